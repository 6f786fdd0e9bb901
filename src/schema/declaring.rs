//! The macros that declare keys.

/// Declares structs that are tables of a scene.
///
/// ```text
/// /// What the table is.
/// pub struct Name(
///     needed keys, which are the arguments of `Name::stating`
/// ) {
///     /// What the key means.
///     KIND field "key": Type [DIMENSION, flag, ...] = default => method(argument: Type);
/// }
/// ```
///
/// | kind | field | in a scene |
/// | --- | --- | --- |
/// | `required` | `Type` | must be stated |
/// | `optional` | `Option<Type>` | may be left out |
/// | `default` | `Type` | is the `default` if it is left out |
/// | `list` | `Vec<Type>` | is empty if it is left out; its method adds one |
/// | `flat` | `Type` | has its own keys among these |
/// | `hidden` | `Type` | is not stated |
///
/// Only the kind, the field and the type are always given. The key is the field's name unless it is stated. The flags are methods of
/// [`Unit`](super::Unit), and `[INHERITED]` is the unit of the table's own key. With a `method`, the builder has that in Rust and in Python.
///
/// `#[also(Other)]` allows the keys of another struct, and `#[by_hand]` reads the table with [`ByHand`](super::ByHand).
macro_rules! keys {
    ($(
        $(#[doc = $about:literal])*
        $(#[derive($($derive:ident),*)])?
        $(#[also($also:ty)])?
        $(#[by_hand $($by_hand:literal)?])?
        pub struct $name:ident($(
            $(#[doc = $need_doc:literal])*
            $need_kind:ident $need:ident $($need_key:literal)?: $need_type:ty $([$($need_unit:ident),*])?;
        )*) {$(
            $(#[doc = $doc:literal])*
            $kind:ident $field:ident $($key:literal)?: $type:ty $([$($unit:ident),*])? $(= $default:expr)?
                $(=> $method:ident($argument:ident $(: $given:ty)?))?;
        )*}
    )*) => {$(
        $(#[doc = $about])*
        #[derive(Clone, Debug $($(, $derive)*)?)]
        pub struct $name {
            $($(#[doc = $need_doc])* pub(crate) $need: $need_type,)*
            $($(#[doc = $doc])* pub(crate) $field: key!(@field $kind $type),)*
        }

        #[allow(unused_variables, unused_mut)]
        impl $name {
            /// With every other key at its default.
            pub(crate) fn stating($($need: $need_type),*) -> Self {
                Self { $($need,)* $($field: key!(@first $($default,)? Default::default()),)* }
            }

            /// Reads the keys that are not needed, but for those to `skip`.
            pub(crate) fn amend(
                mut self,
                (table, unit): ($crate::document::Table<'_>, $crate::schema::Unit),
                skip: &[&str],
                context: &mut $crate::schema::Context,
            ) -> Result<Self, $crate::document::InputError> {
                $(
                    let name = key!(@first $($key,)? stringify!($field));
                    if !skip.contains(&name) {
                        key!(@amend $kind $type, self.$field, name, key!(@unit unit $($($unit)*)?), table, context);
                    }
                )*
                Ok(self)
            }

            $(key!(@method [$($doc)*] $kind $field $type $(=> $method($argument $(: $given)?))?);)*
        }

        #[allow(unused_variables, unused_mut, clippy::vec_init_then_push)]
        impl $crate::schema::Keys for $name {
            const NAME: &'static str = stringify!($name);
            const DOC: &'static str = concat!($($about),*);

            fn keys() -> Vec<$crate::schema::Key> {
                let mut keys = Vec::new();
                $(key!(@declare $need_kind $need_type, keys, key!(@first $($need_key,)? stringify!($need)), [$($need_doc)*] [$($($need_unit)*)?] []);)*
                $(key!(@declare $kind $type, keys, key!(@first $($key,)? stringify!($field)), [$($doc)*] [$($($unit)*)?] [$($default)?]);)*
                $(keys.extend(<Option<$also>>::keys());)?
                keys
            }

            fn read_keys(
                table: $crate::document::Table<'_>,
                unit: $crate::schema::Unit,
                context: &mut $crate::schema::Context,
            ) -> Result<Self, $crate::document::InputError> {
                key!(@first $({ $($by_hand;)? $crate::schema::ByHand::by_hand(table, context) },)? {
                    $(let $need = key!(@need $need_kind $need_type, key!(@first $($need_key,)? stringify!($need)), key!(@unit unit $($($need_unit)*)?), table, context);)*
                    Self::stating($($need),*).amend((table, unit), &[], context)
                })
            }

            fn write_keys(&self, unit: $crate::schema::Unit, entries: &mut $crate::schema::Entries) {
                $(key!(@write $need_kind $need_type, self.$need, key!(@first $($need_key,)? stringify!($need)), key!(@unit unit $($($need_unit)*)?), entries);)*
                $(key!(@write $kind $type, self.$field, key!(@first $($key,)? stringify!($field)), key!(@unit unit $($($unit)*)?), entries $(, $default)?);)*
            }

            fn visit_keys(&mut self, key: &str, unit: $crate::schema::Unit, visitor: &mut $crate::schema::Visitor<'_>) {
                $(key!(@visit $need_kind $need_type, self.$need, key!(@first $($need_key,)? stringify!($need)), key!(@unit unit $($($need_unit)*)?), key, visitor);)*
                $(key!(@visit $kind $type, self.$field, key!(@first $($key,)? stringify!($field)), key!(@unit unit $($($unit)*)?), key, visitor);)*
            }
        }

        serde_as_stated!($name);

        /// Hands the builder's methods to the macro that makes its Python class.
        #[allow(unused_macros)]
        macro_rules! $name {
            ($class:tt) => {
                builder! { @keys $class $({ [$($doc)*] $type; $($method $argument)? })* }
            };
        }
    )*};
}

/// What each kind of key does. It is the inside of `keys!`.
macro_rules! key {
    (@first $first:expr $(, $rest:expr)*) => { $first };

    (@field optional $type:ty) => { Option<$type> };
    (@field list $type:ty) => { Vec<$type> };
    (@field $kind:ident $type:ty) => { $type };

    (@unit $outer:tt) => { $crate::schema::Unit::NONE };
    (@unit $outer:tt INHERITED) => { $outer };
    (@unit $outer:tt $dimension:ident $($flag:ident)*) => { $crate::schema::Unit::of($crate::units::$dimension)$(.$flag())* };

    (@declare hidden $($rest:tt)*) => {};
    (@declare flat $type:ty, $keys:ident, $($rest:tt)*) => { $keys.extend(<$type as $crate::schema::Keys>::keys()) };
    (@declare $kind:ident $type:ty, $keys:ident, $name:expr, [$($doc:literal)*] [$($unit:ident)*] [$($default:expr)?]) => {{
        const UNIT: $crate::schema::Unit = key!(@unit { $crate::schema::Unit::NONE } $($unit)*);
        $keys.push($crate::schema::Key {
            name: $name,
            group: Self::NAME,
            is_rival: UNIT.is_rival,
            doc: concat!($($doc),*),
            need: key!(@need_of $kind, || key!(@first $(Some(<$type as $crate::schema::Stated>::write(&$default, UNIT)),)? None)),
            schema: |definitions| {
                let schema = <key!(@stated $kind $type) as $crate::schema::Stated>::schema(UNIT, definitions);
                if UNIT.may_be_file { serde_json::json!({ "anyOf": [schema, { "type": "string" }] }) } else { schema }
            },
        })
    }};

    (@stated list $type:ty) => { Vec<$type> };
    (@stated $kind:ident $type:ty) => { $type };

    (@need_of required, $default:expr) => { $crate::schema::Need::Always };
    (@need_of rival, $default:expr) => { $crate::schema::Need::OneOfGroup };
    (@need_of $kind:ident, $default:expr) => { $crate::schema::Need::Optional($default) };

    (@need flat $type:ty, $name:expr, $unit:expr, $table:ident, $context:ident) => {
        <$type as $crate::schema::Keys>::read_keys($table, $unit, $context)?
    };
    (@need required $type:ty, $name:expr, $unit:expr, $table:ident, $context:ident) => {
        <$type as $crate::schema::Stated>::read($table.require($name)?, $unit, $context)?
    };

    (@amend hidden $($rest:tt)*) => {};
    (@amend flat $type:ty, $field:expr, $name:expr, $unit:expr, $table:ident, $context:ident) => {
        $field = key!(@need flat $type, $name, $unit, $table, $context)
    };
    (@amend $kind:ident $type:ty, $field:expr, $name:expr, $unit:expr, $table:ident, $context:ident) => {
        if let Some(value) = $table.get($name) {
            let read = <key!(@stated $kind $type) as $crate::schema::Stated>::read(value, $unit, $context)?;
            key!(@set $kind $field, read, read);
        }
    };

    (@set optional $field:expr, $one:expr, $all:expr) => { $field = Some($one) };
    (@set default $field:expr, $one:expr, $all:expr) => { $field = $one };
    (@set list $field:expr, $one:expr, $all:expr) => { $field.extend($all) };

    (@write hidden $($rest:tt)*) => {};
    (@write flat $type:ty, $field:expr, $name:expr, $unit:expr, $entries:ident $(, $default:expr)?) => {
        $crate::schema::Keys::write_keys(&$field, $unit, $entries)
    };
    (@write optional $type:ty, $field:expr, $name:expr, $unit:expr, $entries:ident) => {
        if let Some(value) = &$field {
            key!(@write required $type, *value, $name, $unit, $entries);
        }
    };
    (@write list $type:ty, $field:expr, $name:expr, $unit:expr, $entries:ident) => {
        if !$field.is_empty() {
            key!(@write required Vec<$type>, $field, $name, $unit, $entries);
        }
    };
    (@write $kind:ident $type:ty, $field:expr, $name:expr, $unit:expr, $entries:ident $(, $default:expr)?) => {{
        let written = <$type as $crate::schema::Stated>::write(&$field, $unit);
        if key!(@first $(written != <$type as $crate::schema::Stated>::write(&$default, $unit),)? true) {
            $entries.insert($name.into(), written);
        }
    }};

    (@visit hidden $($rest:tt)*) => {};
    (@visit flat $type:ty, $field:expr, $name:expr, $unit:expr, $key:ident, $visitor:ident) => {
        $crate::schema::Keys::visit_keys(&mut $field, $key, $unit, $visitor)
    };
    (@visit optional $type:ty, $field:expr, $name:expr, $unit:expr, $key:ident, $visitor:ident) => {
        if let Some(value) = &mut $field {
            key!(@visit required $type, *value, $name, $unit, $key, $visitor);
        }
    };
    (@visit $kind:ident $type:ty, $field:expr, $name:expr, $unit:expr, $key:ident, $visitor:ident) => {
        if <key!(@stated $kind $type) as $crate::schema::Stated>::HAS_KEYS || $unit.is_varied {
            $crate::schema::Stated::visit(&mut $field, &format!("{}.{}", $key, $name), $unit, $visitor);
        }
    };

    (@method $docs:tt $kind:ident $field:ident $type:ty) => {};
    (@method $docs:tt $kind:ident $field:ident $type:ty => $method:ident($argument:ident)) => {
        key!(@method $docs $kind $field $type => $method($argument: $type));
    };
    (@method [$($doc:literal)*] $kind:ident $field:ident $type:ty => $method:ident($argument:ident: $given:ty)) => {
        $(#[doc = $doc])*
        #[must_use]
        pub fn $method(mut self, $argument: $given) -> Self {
            let given: $type = $argument.into();
            key!(@set $kind self.$field, given, [given]);
            self
        }
    };
}

/// Gives an enum a key for each variant, of which a table has exactly one.
///
/// In `"key": Type [unit] = (value) => (variant)`, the value and the variant are each both a pattern and an expression.
macro_rules! one_of {
    ($(#[doc = $about:literal])* $name:ident {$(
        $(#[doc = $doc:literal])*
        $key:literal: $type:ty $([$($unit:ident),*])? = $value:tt => $variant:tt;
    )*}) => {
        #[allow(unused_parens, unused_variables, clippy::vec_init_then_push)]
        impl $crate::schema::Keys for $name {
            const NAME: &'static str = stringify!($name);
            const DOC: &'static str = concat!($($about),*);

            fn keys() -> Vec<$crate::schema::Key> {
                let mut keys = Vec::new();
                $(key!(@declare rival $type, keys, $key, [$($doc)*] [$($($unit)*)?] []);)*
                keys
            }

            fn read_keys(
                table: $crate::document::Table<'_>,
                unit: $crate::schema::Unit,
                context: &mut $crate::schema::Context,
            ) -> Result<Self, $crate::document::InputError> {
                let (name, _) = table.one_of(&[$($key),*])?;
                $(if name == $key {
                    let $value = key!(@need required $type, $key, key!(@unit unit $($($unit)*)?), table, context);
                    return Ok($variant);
                })*
                unreachable!("the table has one of the keys")
            }

            fn write_keys(&self, unit: $crate::schema::Unit, entries: &mut $crate::schema::Entries) {
                match self.clone() {
                    $($variant => key!(@write required $type, $value, $key, key!(@unit unit $($($unit)*)?), entries),)*
                }
            }

            fn visit_keys(&mut self, key: &str, unit: $crate::schema::Unit, visitor: &mut $crate::schema::Visitor<'_>) {
                *self = match self.clone() {
                    $($variant => {
                        let mut value = $value;
                        key!(@visit required $type, value, $key, key!(@unit unit $($($unit)*)?), key, visitor);
                        let $value = value;
                        $variant
                    })*
                };
            }
        }

        serde_as_stated!($name);
    };
}

/// Gives an enum a word for each variant.
macro_rules! choices {
    ($name:ident: $($word:literal => $variant:ident),* $(,)?) => {
        impl $crate::schema::Choices for $name {
            const WORDS: &'static [(&'static str, Self)] = &[$(($word, Self::$variant)),*];
        }

        impl $crate::schema::Stated for $name {
            fn read(
                value: &$crate::document::Value,
                _: $crate::schema::Unit,
                _: &mut $crate::schema::Context,
            ) -> Result<Self, $crate::document::InputError> {
                value.choice(<Self as $crate::schema::Choices>::WORDS)
            }

            fn write(&self, _: $crate::schema::Unit) -> $crate::schema::Json {
                $crate::schema::Choices::word(*self).into()
            }

            fn schema(_: $crate::schema::Unit, _: &mut $crate::schema::Definitions) -> $crate::schema::Json {
                $crate::schema::choice_schema::<Self>()
            }
        }

        serde_as_stated!($name);
    };
}

/// Makes a type's serde form the one that it has in a scene.
macro_rules! serde_as_stated {
    ($name:ty) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::schema::Stated::write(self, $crate::schema::Unit::NONE).serialize(serializer)
            }
        }

        impl<'a> serde::Deserialize<'a> for $name {
            fn deserialize<D: serde::Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::schema::deserialize(deserializer)
            }
        }
    };
}
