//! Lists, arrays, vectors, and tables whose keys are the user's names.

use nalgebra::SVector;
use serde_json::json;

use super::context::Context;
use super::stated::{Definitions, Json, Number, Stated, Unit, Visitor};
use crate::document::{InputError, Value};

fn visit_items<T: Stated>(items: &mut [T], key: &str, unit: Unit, visitor: &mut Visitor<'_>) {
    items
        .iter_mut()
        .enumerate()
        .for_each(|(index, item)| item.visit(&format!("{key}.{index}"), unit, visitor));
}

impl<T: Stated> Stated for Vec<T> {
    const HAS_KEYS: bool = T::HAS_KEYS;

    fn read(value: &Value, unit: Unit, context: &mut Context) -> Result<Self, InputError> {
        match value.as_text().filter(|_| unit.may_be_one) {
            Some(_) => T::read(value, unit, context).map(|only| vec![only]),
            None => value.list(|item| T::read(item, unit, context)),
        }
    }

    fn write(&self, unit: Unit) -> Json {
        self.iter().map(|item| item.write(unit)).collect()
    }

    fn schema(unit: Unit, definitions: &mut Definitions) -> Json {
        let kind = if unit.may_be_one { json!(["array", "string"]) } else { json!("array") };
        json!({ "type": kind, "items": T::schema(unit, definitions) })
    }

    fn visit(&mut self, key: &str, unit: Unit, visitor: &mut Visitor<'_>) {
        visit_items(self, key, unit, visitor);
    }
}

/// What an array of fixed length may hold. Flags are left out, since three of them are a set of axes.
pub trait Item: Stated + Copy {}

impl Item for f64 {}
impl Item for usize {}
impl<const N: usize> Item for SVector<f64, N> {}

impl<T: Item, const N: usize> Stated for [T; N] {
    fn read(value: &Value, unit: Unit, context: &mut Context) -> Result<Self, InputError> {
        match unit.may_be_one && value.item(0).is_none() {
            true => T::read(value, unit, context).map(|all| [all; N]),
            false => value.array(|item| T::read(item, unit, context)),
        }
    }

    fn write(&self, unit: Unit) -> Json {
        self.iter().map(|item| item.write(unit)).collect()
    }

    fn schema(unit: Unit, definitions: &mut Definitions) -> Json {
        let item = T::schema(unit, definitions);
        let list = json!({ "type": "array", "items": item, "minItems": N, "maxItems": N });
        if unit.may_be_one { json!({ "anyOf": [list, item] }) } else { list }
    }

    fn visit(&mut self, key: &str, unit: Unit, visitor: &mut Visitor<'_>) {
        visit_items(self, key, unit, visitor);
    }
}

impl<const N: usize> Stated for SVector<f64, N> {
    fn read(value: &Value, unit: Unit, context: &mut Context) -> Result<Self, InputError> {
        <[f64; N]>::read(value, unit, context).map(Into::into)
    }

    fn write(&self, unit: Unit) -> Json {
        self.data.0[0].write(unit)
    }

    fn schema(unit: Unit, definitions: &mut Definitions) -> Json {
        <[f64; N]>::schema(unit, definitions)
    }

    fn visit(&mut self, key: &str, unit: Unit, visitor: &mut Visitor<'_>) {
        let scale = Some(self.norm()).filter(|&size| size > 0.0).unwrap_or(1.0);
        visit_items(self.as_mut_slice(), key, unit, &mut |number| visitor(Number { scale, ..number }));
    }
}

/// A table of values by their names. Where a name repeats, it is a list of such tables.
impl<T: Stated> Stated for Vec<(String, T)> {
    fn read(value: &Value, unit: Unit, context: &mut Context) -> Result<Self, InputError> {
        let tables =
            if value.item(0).is_some() { value.list(Value::entries)? } else { vec![value.entries()?] };
        let read = |(name, item): &(String, Value)| Ok((name.clone(), T::read(item, unit, context)?));
        tables.into_iter().flatten().map(read).collect()
    }

    fn write(&self, unit: Unit) -> Json {
        let entries = || self.iter().map(|(name, item)| (name.clone(), item.write(unit)));
        let table = serde_json::Map::from_iter(entries());
        if table.len() == self.len() {
            table.into()
        } else {
            entries().map(|entry| Json::from_iter([entry])).collect()
        }
    }

    fn schema(unit: Unit, definitions: &mut Definitions) -> Json {
        let table = json!({ "type": "object", "additionalProperties": T::schema(unit, definitions) });
        json!({ "anyOf": [table, { "type": "array", "items": table }] })
    }
}
