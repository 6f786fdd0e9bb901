//! Makes a Python class of one of the library's builders.

/// The class never changes: each of its `methods` gives a new one, as the library's of that name does. Its `constructors` are the library's too.
/// It pickles through serde. Whatever follows those two lists is added as it stands.
///
/// A struct that was declared with `keys!` has a macro of its own name, which calls this one and adds the methods of its keys.
macro_rules! builder {
    (@keys { $($class:tt)* } $({ $docs:tt $type:ty; $($method:ident $argument:ident)? })*) => {
        builder! { [$($($docs $method($argument: $type);)?)*] $($class)* }
    };
    (
        $([$([$($key_doc:literal)*] $key:ident($value:ident: $value_type:ty);)*])?
        $(#[doc = $doc:literal])*
        $class:ident $name:tt ($inner:ty);
        constructors { $($(#[doc = $made_doc:literal])* fn $made:ident($($part:ident: $part_type:ty),*);)* }
        methods { $($(#[doc = $method_doc:literal])* fn $method:ident($($argument:ident: $argument_type:ty),*);)* }
        $($more:tt)*
    ) => {
        $(#[doc = $doc])*
        #[pyclass(frozen, from_py_object, module = "selvedge", name = $name)]
        #[derive(Clone)]
        pub struct $class(pub $inner);

        impl Argument for $inner {
            type Given = $class;

            fn of(given: $class) -> Self {
                given.0
            }
        }

        #[pymethods]
        impl $class {
            $(
                $(#[doc = $made_doc])*
                #[staticmethod]
                fn $made($($part: Given<$part_type>),*) -> Self {
                    Self(<$inner>::$made($(<$part_type as Argument>::of($part)),*))
                }
            )*

            $($(
                $(#[doc = $key_doc])*
                fn $key(&self, $value: Given<$value_type>) -> Self {
                    Self(self.0.clone().$key(<$value_type as Argument>::of($value)))
                }
            )*)?

            $(
                $(#[doc = $method_doc])*
                fn $method(&self, $($argument: Given<$argument_type>),*) -> Self {
                    Self(self.0.clone().$method($(<$argument_type as Argument>::of($argument)),*))
                }
            )*

            #[staticmethod]
            fn _from_json(text: &str) -> PyResult<Self> {
                serde_json::from_str(text).map(Self).map_err(super::errors::refused)
            }

            fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
                let text = serde_json::to_string(&self.0).map_err(super::errors::refused)?;
                Ok((py.get_type::<Self>().getattr("_from_json")?, (text,)))
            }

            $($more)*
        }
    };
}

pub(super) use builder;
