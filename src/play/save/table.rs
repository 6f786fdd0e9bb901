//! A table of a scene, as it is amended.

use serde_json::{Map, Value};

pub type Table = Map<String, Value>;

/// The keys that place a mesh.
pub const PLACING: [&str; 4] = ["unit", "scale", "turn", "move"];

/// The tables of the list under `key`.
pub fn tables<'a>(table: &'a mut Table, key: &str) -> impl Iterator<Item = &'a mut Table> + use<'a> {
    table.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}

pub fn remove(table: &mut Table, keys: &[&str]) {
    table.retain(|key, _| !keys.contains(&key.as_str()));
}
