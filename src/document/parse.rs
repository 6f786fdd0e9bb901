//! Text to a tree of values.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::InputError;
use super::value::{Data, Value};
use crate::units;

/// The largest file that is read (bytes).
const MAX_SIZE: u64 = 1 << 30;

/// A file's contents.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, InputError> {
    let unreadable = |error| {
        InputError::new(
            path.display(),
            None,
            format!("cannot be read: {error}"),
            "check the path and the file's permissions",
        )
    };
    let (file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    // A pipe has no size until it has been read.
    let fits = file.metadata().map_err(unreadable)?.len() <= MAX_SIZE
        && file.take(MAX_SIZE + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 <= MAX_SIZE;
    if fits {
        Ok(bytes)
    } else {
        Err(InputError::new(path.display(), None, "is larger than 1 GiB", "give a smaller file"))
    }
}

/// A text file's contents, from UTF-8 or marked UTF-16. Stray bytes, such as a Latin-1 comment,
/// become U+FFFD and so matter only where they stand in a value.
pub fn read_text(path: &Path) -> Result<String, InputError> {
    read_bytes(path).map(|bytes| decode(&bytes))
}

/// The text of such a file.
pub fn decode(bytes: &[u8]) -> String {
    let wide = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes[..] {
        [0xff, 0xfe, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] => wide(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    text.trim_start_matches('\u{feff}').to_owned()
}

/// Reads and parses a TOML file.
pub fn load(path: &Path) -> Result<Value, InputError> {
    parse(&read_text(path)?, &path.display().to_string())
}

/// Parses a TOML document. `file` is its name in messages.
pub fn parse(text: &str, file: &str) -> Result<Value, InputError> {
    let source =
        Source { file: file.into(), newlines: Some(text.match_indices('\n').map(|(at, _)| at).collect()) };
    let table = DeTable::parse(text).map_err(|error| {
        InputError::new(
            file,
            error.span().and_then(|span| source.line(span.start)),
            format!("not valid TOML: {}", error.message()),
            "give each key once, write decimals with a point, and put text and quantities with units in quotes, as in \"5 mm\"",
        )
    })?;
    source.convert(&Spanned::new(0..0, DeValue::Table(table.into_inner())), "".into())
}

/// Parses the value of an override. Anything that is not TOML is text, so `5mm` needs no quotes.
pub fn parse_value(text: &str, origin: &str, key: &str) -> Result<Value, InputError> {
    let source = Source { file: origin.into(), newlines: None };
    let value = DeValue::parse(text).unwrap_or_else(|_| Spanned::new(0..0, DeValue::String(text.into())));
    source.convert(&value, key.into())
}

impl Value {
    /// The tree that a program gave as JSON. A key whose value is null is left out. `origin` is its name in messages.
    #[cfg(feature = "python")]
    pub fn of_json(json: &serde_json::Value, origin: &str) -> Result<Self, InputError> {
        fn convert(json: &serde_json::Value, key: Arc<str>, file: &Arc<str>) -> Result<Value, InputError> {
            use serde_json::Value as Json;
            let data = match json {
                Json::Null => {
                    return Err(InputError::new(
                        file,
                        None,
                        format!("`{key}` has a None in it"),
                        "give a value",
                    ));
                }
                Json::Bool(flag) => Data::Flag(*flag),
                Json::Number(own) => {
                    own.as_i64().map_or(Data::Number(own.as_f64().unwrap_or_default()), Data::Integer)
                }
                Json::String(text) => Data::Text(text.clone()),
                Json::Array(items) => Data::List(
                    items.iter().map(|item| convert(item, key.clone(), file)).collect::<Result<_, _>>()?,
                ),
                Json::Object(entries) => {
                    let entries = entries.iter().filter(|entry| !entry.1.is_null()).map(|(name, item)| {
                        let path = if key.is_empty() { name.clone() } else { format!("{key}.{name}") };
                        Ok((name.clone(), convert(item, path.into(), file)?))
                    });
                    Data::Table(entries.collect::<Result<_, InputError>>()?)
                }
            };
            Ok(Value { data, key, file: file.clone(), line: None })
        }
        convert(json, "".into(), &origin.into())
    }
}

struct Source {
    file: Arc<str>,
    newlines: Option<Vec<usize>>,
}

impl Source {
    fn line(&self, offset: usize) -> Option<usize> {
        Some(self.newlines.as_ref()?.partition_point(|&newline| newline < offset) + 1)
    }

    fn convert(&self, value: &Spanned<DeValue<'_>>, key: Arc<str>) -> Result<Value, InputError> {
        let line = self.line(value.span().start);
        let unreadable = |what| {
            InputError::new(
                &self.file,
                line,
                format!("`{key}` is {what}"),
                "write an ordinary number, such as 0.25 or 1e-6",
            )
        };
        let data = match value.get_ref() {
            DeValue::String(text) => Data::Text(text.to_string()),
            DeValue::Boolean(flag) => Data::Flag(*flag),
            DeValue::Integer(integer) => Data::Integer(
                i64::from_str_radix(integer.as_str(), integer.radix())
                    .map_err(|_| unreadable("too large an integer"))?,
            ),
            DeValue::Float(float) => {
                let finite = float.as_str().parse().ok().filter(|number: &f64| number.is_finite());
                Data::Number(finite.ok_or_else(|| unreadable("not a finite number"))?)
            }
            DeValue::Datetime(_) => return Err(unreadable("a date or a time of day")),
            DeValue::Array(items) => Data::List(
                items.iter().map(|item| self.convert(item, key.clone())).collect::<Result<_, _>>()?,
            ),
            DeValue::Table(table) => {
                let entries = table.iter().map(|(name, item)| {
                    let name = name.get_ref().to_string();
                    let path = if key.is_empty() { name.clone() } else { format!("{key}.{name}") };
                    Ok((name, self.convert(item, path.into())?))
                });
                Data::Table(entries.collect::<Result<_, InputError>>()?)
            }
        };
        Ok(Value { data, key, file: self.file.clone(), line })
    }
}

/// A length such as `"5 mm"`, in metres. A bare number is in metres already.
pub fn parse_length(text: &str) -> Result<f64, InputError> {
    units::quantity(text, units::LENGTH)
        .map_err(|error| InputError::new(text, None, error, "write it like 5mm"))
}

/// An angle such as `"0.5 rad"`, in radians. A bare number is in degrees.
pub fn parse_angle(text: &str) -> Result<f64, InputError> {
    let factor = if text.trim().parse::<f64>().is_ok() { 1_f64.to_radians() } else { 1.0 };
    units::quantity(text, units::ANGLE)
        .map(|angle| angle * factor)
        .map_err(|error| InputError::new(text, None, error, "write it like 45 or 45deg"))
}

/// A force per width such as `"50 gf/cm"`, in N/m. A bare number is in N/m already.
pub fn parse_load(text: &str) -> Result<f64, InputError> {
    units::quantity(text, units::STIFFNESS)
        .map_err(|error| InputError::new(text, None, error, "write it like 500gf/cm"))
}
