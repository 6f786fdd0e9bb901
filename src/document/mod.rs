//! TOML as a tree whose every value remembers its file and line, so that any complaint about a
//! value can point at it. CSV tables likewise.

mod digits;
mod error;
mod overrides;
mod parse;
mod record;
mod table;
mod value;

pub use digits::{number, rounded};
pub use error::InputError;
pub use parse::{decode, load, parse, parse_angle, parse_length, parse_load, read_bytes, read_text};
pub use record::Record;
pub use table::Csv;
pub use value::{Table, Value, YARNS, suggest};

/// The version of the scene, card and result formats.
pub const FORMAT: usize = 1;
