//! Numbers, flags, text and words.

use serde_json::json;

use super::context::Context;
use super::stated::{Definitions, Json, Number, Stated, Unit, Visitor};
use crate::document::{InputError, Value};
use crate::numerics::linear::LinearSolver;

impl Stated for f64 {
    fn read(value: &Value, unit: Unit, _: &mut Context) -> Result<Self, InputError> {
        match value.as_text().filter(|_| unit.may_be_infinite) {
            Some("inf") => Ok(Self::INFINITY),
            Some("-inf") => Ok(Self::NEG_INFINITY),
            _ if unit.is_positive => value.positive(unit.dimension),
            _ => value.quantity(unit.dimension),
        }
    }

    fn write(&self, _: Unit) -> Json {
        if self.is_finite() { json!(self) } else { json!(self.to_string()) }
    }

    fn schema(unit: Unit, _: &mut Definitions) -> Json {
        let mut schema = json!({ "title": unit.dimension.name, "type": ["number", "string"] });
        if unit.is_positive {
            schema["exclusiveMinimum"] = 0.into();
        }
        schema
    }

    fn visit(&mut self, key: &str, unit: Unit, visitor: &mut Visitor<'_>) {
        visitor(Number { key, unit: unit.dimension.unit(), value: self, scale: 0.0 });
    }
}

/// Implements [`Stated`] for a type that is one value of JSON.
macro_rules! plain {
    ($kind:ty, |$value:ident, $unit:pat_param| $read:expr, $schema:tt) => {
        impl Stated for $kind {
            fn read($value: &Value, $unit: Unit, _: &mut Context) -> Result<Self, InputError> {
                $read
            }

            fn write(&self, _: Unit) -> Json {
                json!(self)
            }

            fn schema($unit: Unit, _: &mut Definitions) -> Json {
                json!($schema)
            }
        }
    };
}

plain!(bool, |value, _| value.flag(), { "type": "boolean" });
plain!(String, |value, _| value.text().map(Into::into), { "type": "string" });
plain!(i64, |value, _| value.integer(), { "type": "integer" });
plain!(usize, |value, unit| if unit.is_positive { value.count() } else { value.whole() }, {
    "type": "integer", "minimum": usize::from(unit.is_positive)
});

/// TOML's integers have a sign, so the largest of these are written as text.
impl Stated for u64 {
    fn read(value: &Value, _: Unit, _: &mut Context) -> Result<Self, InputError> {
        let digits = value.as_text().and_then(|text| text.parse().ok());
        digits.map_or_else(|| value.whole().map(|whole| whole as Self), Ok)
    }

    fn write(&self, _: Unit) -> Json {
        i64::try_from(*self).map_or_else(|_| self.to_string().into(), Json::from)
    }

    fn schema(_: Unit, _: &mut Definitions) -> Json {
        json!({ "type": ["integer", "string"], "minimum": 0 })
    }
}

/// Some of the letters x, y and z.
impl Stated for [bool; 3] {
    fn read(value: &Value, _: Unit, _: &mut Context) -> Result<Self, InputError> {
        let letters = value.text()?.to_lowercase();
        if letters.is_empty() || !letters.chars().all(|letter| "xyz".contains(letter)) {
            let remedy = "give some of the letters x, y and z, such as \"xz\"";
            return Err(value.error(format!("{letters:?} is not a set of axes"), remedy));
        }
        Ok(['x', 'y', 'z'].map(|axis| letters.contains(axis)))
    }

    fn write(&self, _: Unit) -> Json {
        String::from_iter("xyz".chars().zip(self).filter(|axis| *axis.1).map(|axis| axis.0)).into()
    }

    fn schema(_: Unit, _: &mut Definitions) -> Json {
        json!({ "type": "string", "pattern": "^[xyzXYZ]+$" })
    }
}

/// An enum that is stated as one of a few words.
pub trait Choices: Stated + Copy + PartialEq + 'static {
    const WORDS: &'static [(&'static str, Self)];

    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|choice| choice.1 == self).map_or("", |choice| choice.0)
    }
}

pub fn choice_schema<T: Choices>() -> Json {
    json!({ "enum": Vec::from_iter(T::WORDS.iter().map(|choice| choice.0)) })
}

choices!(LinearSolver: "cholesky" => Cholesky, "block-jacobi" => BlockJacobi, "direct" => Direct);

/// A name that may be typed as a whole number, as a size may.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Label(pub String);

plain!(Label, |value, _| value.whole().map(|whole| whole.to_string()).or_else(|_| value.text().map(Into::into)).map(Self), {
    "type": ["string", "integer"]
});
