//! TOML as a tree whose every value remembers its file and line, so that any complaint about a
//! value can point at it. Tables of numbers likewise.

mod digits;
mod error;
mod grid;
mod heading;
mod key;
mod numerals;
mod overrides;
mod parse;
mod record;
mod table;
mod text;
mod value;

pub use digits::{number, rounded};
pub use error::InputError;
pub use heading::Column;
pub use parse::{load, parse, parse_angle, parse_length, parse_load};
pub use record::Record;
pub use table::DataTable;
pub use text::{MAX_SIZE, NOT_UTF8, SAVE_AS_UTF8, decode, ending, is_garbled, read_bytes, read_text};
pub use value::{FORMAT, Table, Value, YARNS, suggest};
