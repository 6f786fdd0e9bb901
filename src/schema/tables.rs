//! Tables, and groups of keys that several tables share.

use serde_json::json;

use super::context::Context;
use super::stated::{Definitions, Json, Stated, Unit, Visitor};
use crate::document::{InputError, Table, Value};

pub type Entries = serde_json::Map<String, Json>;

/// Some keys. They are a table of their own, or lie flat among the keys of another.
pub trait Keys: Sized {
    const NAME: &'static str;
    const DOC: &'static str;

    fn keys() -> Vec<Key>;

    /// The `table` may have other keys too.
    fn read_keys(table: Table<'_>, unit: Unit, context: &mut Context) -> Result<Self, InputError>;

    fn write_keys(&self, unit: Unit, entries: &mut Entries);

    fn visit_keys(&mut self, _key: &str, _unit: Unit, _visitor: &mut Visitor<'_>) {}

    fn names() -> Vec<&'static str> {
        let mut names = Vec::new();
        for key in Self::keys() {
            if !names.contains(&key.name) {
                names.push(key.name);
            }
        }
        names
    }
}

pub struct Key {
    pub name: &'static str,
    /// The name of the keys that it was declared among.
    pub group: &'static str,
    pub doc: &'static str,
    pub need: Need,
    /// Whether it may stand in the place of the last group of which the table has one key.
    pub is_rival: bool,
    pub schema: fn(&mut Definitions) -> Json,
}

#[derive(Clone, Copy)]
pub enum Need {
    Always,
    /// A table has exactly one key of its group.
    OneOfGroup,
    /// It may be left out, and may then have a default.
    Optional(fn() -> Option<Json>),
}

impl Key {
    pub fn optional(self) -> Self {
        if let Need::Optional(_) = self.need { self } else { Self { need: Need::Optional(|| None), ..self } }
    }
}

/// A table whose keys depend on each other, or name files. Its reader leaves the plain keys to the `amend` that it was declared with.
pub trait ByHand: Sized {
    fn by_hand(table: Table<'_>, context: &mut Context) -> Result<Self, InputError>;
}

/// A type that is stated by the keys of another.
pub trait Via: Sized {
    type Keys: Keys;

    fn from_keys(keys: Self::Keys, table: Table<'_>, context: &mut Context) -> Result<Self, InputError>;

    fn to_keys(&self) -> Self::Keys;
}

impl<T: Via> Keys for T {
    const NAME: &'static str = T::Keys::NAME;
    const DOC: &'static str = T::Keys::DOC;

    fn keys() -> Vec<Key> {
        T::Keys::keys()
    }

    fn read_keys(table: Table<'_>, unit: Unit, context: &mut Context) -> Result<Self, InputError> {
        Self::from_keys(T::Keys::read_keys(table, unit, context)?, table, context)
    }

    fn write_keys(&self, unit: Unit, entries: &mut Entries) {
        self.to_keys().write_keys(unit, entries);
    }
}

/// Keys that may all be left out.
impl<T: Keys> Keys for Option<T> {
    const NAME: &'static str = T::NAME;
    const DOC: &'static str = T::DOC;

    fn keys() -> Vec<Key> {
        T::keys().into_iter().map(Key::optional).collect()
    }

    fn read_keys(table: Table<'_>, unit: Unit, context: &mut Context) -> Result<Self, InputError> {
        let is_stated = T::names().iter().any(|name| table.get(name).is_some());
        is_stated.then(|| T::read_keys(table, unit, context)).transpose()
    }

    fn write_keys(&self, unit: Unit, entries: &mut Entries) {
        self.iter().for_each(|keys| keys.write_keys(unit, entries));
    }

    fn visit_keys(&mut self, key: &str, unit: Unit, visitor: &mut Visitor<'_>) {
        self.iter_mut().for_each(|keys| keys.visit_keys(key, unit, visitor));
    }
}

impl<T: Keys> Stated for T {
    const HAS_KEYS: bool = true;

    fn read(value: &Value, unit: Unit, context: &mut Context) -> Result<Self, InputError> {
        Self::read_keys(value.table(&Self::names())?, unit, context)
    }

    fn write(&self, unit: Unit) -> Json {
        let mut entries = Entries::new();
        self.write_keys(unit, &mut entries);
        entries.into()
    }

    fn schema(_: Unit, definitions: &mut Definitions) -> Json {
        if !definitions.contains_key(Self::NAME) {
            let schema = table_schema(Self::DOC, &Self::keys(), definitions);
            definitions.insert(Self::NAME.into(), schema);
        }
        json!({ "$ref": format!("#/$defs/{}", Self::NAME) })
    }

    fn visit(&mut self, key: &str, unit: Unit, visitor: &mut Visitor<'_>) {
        self.visit_keys(key, unit, visitor);
    }
}

/// Each property's comment is its group, which lets the manual show shared keys once.
fn table_schema(doc: &str, keys: &[Key], definitions: &mut Definitions) -> Json {
    let (mut properties, mut required) = (Entries::new(), Vec::new());
    for key in keys {
        let mut schema = (key.schema)(definitions);
        (schema["description"], schema["$comment"]) = (key.doc.trim().into(), key.group.into());
        match key.need {
            Need::Always => required.push(key.name),
            Need::Optional(default) => default().into_iter().for_each(|value| schema["default"] = value),
            Need::OneOfGroup => {}
        }
        properties.entry(key.name).or_insert(schema);
    }
    let mut schema = json!({
        "description": doc.trim(), "type": "object", "properties": properties, "required": required, "additionalProperties": false,
    });
    let rivals =
        Vec::from_iter(keys.iter().filter(|key| key.is_rival || matches!(key.need, Need::OneOfGroup)));
    let one_of = |group: &[&Key]| json!({ "oneOf": Vec::from_iter(group.iter().map(|key| json!({ "required": [key.name] }))) });
    if !rivals.is_empty() {
        schema["allOf"] = rivals.chunk_by(|a, b| a.group == b.group || b.is_rival).map(one_of).collect();
    }
    schema
}

/// Refuses a table that has any of these keys.
pub fn refuse_keys(table: Table<'_>, names: &[&str], problem: &str, remedy: &str) -> Result<(), InputError> {
    names.iter().find_map(|name| table.get(name)).map_or(Ok(()), |value| Err(value.error(problem, remedy)))
}
