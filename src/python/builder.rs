//! Makes a Python class of one of the library's builders.

/// The class never changes: each of its `methods` gives a new one, as the library's of that name does. Its `constructors` are the library's too.
/// It pickles through serde. Whatever follows those two lists is added as it stands.
macro_rules! builder {
    (
        $(#[doc = $doc:literal])*
        $class:ident($inner:ty);
        constructors { $($(#[doc = $made_doc:literal])* fn $made:ident($($part:ident: $part_type:ty),*);)* }
        methods { $($(#[doc = $method_doc:literal])* fn $method:ident($($argument:ident: $argument_type:ty),*);)* }
        $($more:tt)*
    ) => {
        $(#[doc = $doc])*
        #[pyclass(frozen, from_py_object, module = "selvedge")]
        #[derive(Clone)]
        pub struct $class(pub $inner);

        impl Argument for $class {
            type Value = $inner;

            fn value(self) -> $inner {
                self.0
            }
        }

        #[pymethods]
        impl $class {
            $(
                $(#[doc = $made_doc])*
                #[staticmethod]
                fn $made($($part: $part_type),*) -> Self {
                    Self(<$inner>::$made($($part.value()),*))
                }
            )*

            $(
                $(#[doc = $method_doc])*
                fn $method(&self, $($argument: $argument_type),*) -> Self {
                    Self(self.0.clone().$method($($argument.value()),*))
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
