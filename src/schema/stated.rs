//! What every value of a scene can do.

use serde::{Deserialize, Deserializer};

use super::context::Context;
use crate::document::{InputError, Value};
use crate::units::{Dimension, RATIO};

pub use serde_json::Value as Json;

/// The schema of each table, by its name.
pub type Definitions = serde_json::Map<String, Json>;

/// A type that a scene can state. The `unit` is that of its key, and passes through lists to the numbers in them.
pub trait Stated: Sized {
    /// Whether it is a table, or a list of tables.
    const HAS_KEYS: bool = false;

    fn read(value: &Value, unit: Unit, context: &mut Context) -> Result<Self, InputError>;

    /// In SI units, and with no files. It reads back as the same value.
    fn write(&self, unit: Unit) -> Json;

    fn schema(unit: Unit, definitions: &mut Definitions) -> Json;

    /// Shows the `visitor` each number in it that is [varied](Unit::varied). `key` is its own path.
    fn visit(&mut self, _key: &str, _unit: Unit, _visitor: &mut Visitor<'_>) {}
}

/// How the numbers under a key are read.
#[derive(Clone, Copy)]
pub struct Unit {
    pub dimension: Dimension,
    pub is_positive: bool,
    pub is_varied: bool,
    pub may_be_infinite: bool,
    pub may_be_one: bool,
    pub may_be_file: bool,
    pub is_rival: bool,
}

impl Unit {
    pub const NONE: Self = Self::of(RATIO);

    pub const fn of(dimension: Dimension) -> Self {
        Self {
            dimension,
            is_positive: false,
            is_varied: false,
            may_be_infinite: false,
            may_be_one: false,
            may_be_file: false,
            is_rival: false,
        }
    }

    pub const fn positive(self) -> Self {
        Self { is_positive: true, ..self }
    }

    /// An equilibrium has a derivative by it.
    pub const fn varied(self) -> Self {
        Self { is_varied: true, ..self }
    }

    /// It may be `"inf"` or `"-inf"`.
    pub const fn or_infinite(self) -> Self {
        Self { may_be_infinite: true, ..self }
    }

    /// One number may stand for a whole list.
    pub const fn or_one(self) -> Self {
        Self { may_be_one: true, ..self }
    }

    /// It may be a file's path instead, which its table reads [by hand](super::ByHand).
    pub const fn or_file(self) -> Self {
        Self { may_be_file: true, ..self }
    }

    /// Its key may stand in the place of those of the table's last `one_of!`. The table reads it [by hand](super::ByHand).
    pub const fn rival(self) -> Self {
        Self { is_rival: true, ..self }
    }
}

/// A number that an equilibrium has a derivative by.
pub struct Number<'a> {
    /// Its path, in which lists are stepped into by index.
    pub key: &'a str,
    pub unit: &'static str,
    pub value: &'a mut f64,
    /// The size of the vector that it is a part of, or zero.
    pub scale: f64,
}

pub type Visitor<'a> = dyn FnMut(Number<'_>) + 'a;

/// Reads a value from any format that describes itself. Its paths are relative to the working folder.
pub fn deserialize<'a, T: Stated, D: Deserializer<'a>>(deserializer: D) -> Result<T, D::Error> {
    Value::of_json(&Json::deserialize(deserializer)?, "the serialised scene")
        .and_then(|value| T::read(&value, Unit::NONE, &mut Context::default()))
        .map_err(serde::de::Error::custom)
}
