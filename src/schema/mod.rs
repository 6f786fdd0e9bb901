//! One statement of each key.
//!
//! A table of a scene is a struct that is declared with `keys!`. From that follow its reader, its serde form, its JSON Schema, its builder's
//! methods in Rust and in Python, and the numbers that a solve is differentiated by. Serde's own derive is not used, since its flattened
//! tables lose both the line of a value and the check for unknown keys.

#[macro_use]
mod declaring;
mod context;
mod lists;
mod plain;
mod stated;
mod tables;
mod up;

pub use context::{Context, Up};
pub use plain::{Choices, Label, choice_schema};
pub use stated::{Definitions, Json, Number, Stated, Unit, Visitor, deserialize};
pub use tables::{ByHand, Entries, Key, Keys, Need, Via, refuse_keys};
