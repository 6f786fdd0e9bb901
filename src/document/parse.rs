//! Text to a tree of values.

use std::path::Path;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::InputError;
use super::key::Key;
use super::text::{NOT_UTF8, SAVE_AS_UTF8, ending, is_garbled, read_text};
use super::value::{Data, Value};
use crate::units;
use crate::units::Dimension;

/// Signs that look like TOML's own.
const LOOKALIKES: [(&[char], &str); 3] = [
    (&['\u{a0}', '\u{202f}'], "a no-break space"),
    (&['“', '”', '„', '‘', '’'], "a curved quote"),
    (&['\u{2212}', '\u{2013}'], "a long minus sign"),
];

/// Reads and parses a TOML file. It may have any ending, but one that is no TOML and does not claim to be is of an unknown kind.
pub fn load(path: &Path) -> Result<Value, InputError> {
    let (text, ending) = (read_text(path)?, ending(path));
    parse(&text, &path.display().to_string()).map_err(|error| {
        if ["", "toml", "txt"].contains(&ending.as_str()) || DeTable::parse(&text).is_ok() {
            return error;
        }
        InputError::new(
            path.display(),
            None,
            format!("is a .{ending} file, which is an unknown kind of file here"),
            "give a scene or a card, in TOML; a scene names meshes (.obj, .ply, .stl) and patterns (.json, .dxf), \
             a card names curves (.csv, .xlsx), and `selvedge fit` makes a card of a .u3m or .u3ma file",
        )
    })
}

/// Parses a TOML document. `file` is its name in messages.
pub fn parse(text: &str, file: &str) -> Result<Value, InputError> {
    let text = &text.replace("\r\n", "\n").replace('\r', "\n");
    let source =
        Source { file: file.into(), newlines: Some(text.match_indices('\n').map(|(at, _)| at).collect()) };
    let table = DeTable::parse(text).map_err(|error| {
        let line = error.span().and_then(|span| source.line(span.start));
        // UTF-16 with no mark has a zero beside each letter.
        if text.contains('\0') || error.span().and_then(|span| text.get(span)).is_some_and(is_garbled) {
            return InputError::new(file, line, "is not text in UTF-8", SAVE_AS_UTF8);
        }
        let faulty = line.and_then(|line| text.lines().nth(line - 1)?.split('#').next()).unwrap_or_default();
        if let Some((_, name)) = LOOKALIKES.iter().find(|(signs, _)| faulty.contains(*signs)) {
            let problem = format!("not valid TOML: this line has {name}, as text from a web page or a word processor may");
            return InputError::new(file, line, problem, "type the plain sign in its place");
        }
        InputError::new(
            file,
            line,
            format!("not valid TOML: {}", error.message()),
            "give each key once, write decimals with a point, and put text and quantities with units in quotes, as in \"5 mm\"",
        )
    })?;
    source.convert(&Spanned::new(0..0, DeValue::Table(table.into_inner())), Key::default())
}

/// Parses the value of an override. Anything that is not TOML is text, so `5mm` needs no quotes.
pub fn parse_value(text: &str, origin: &str, key: &str) -> Result<Value, InputError> {
    let source = Source { file: origin.into(), newlines: None };
    let value = DeValue::parse(text).unwrap_or_else(|_| Spanned::new(0..0, DeValue::String(text.into())));
    source.convert(&value, key.into())
}

impl Value {
    /// The tree that a program gave as JSON. A key whose value is null is left out. `origin` is its name in messages.
    pub fn of_json(json: &serde_json::Value, origin: &str) -> Result<Self, InputError> {
        fn convert(json: &serde_json::Value, key: Key, file: &Arc<str>) -> Result<Value, InputError> {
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
                Json::Number(number) => {
                    number.as_i64().map_or(Data::Number(number.as_f64().unwrap_or_default()), Data::Integer)
                }
                Json::String(text) => Data::Text(text.clone()),
                Json::Array(items) => Data::List(
                    items.iter().map(|item| convert(item, key.clone(), file)).collect::<Result<_, _>>()?,
                ),
                Json::Object(entries) => {
                    let entries = entries
                        .iter()
                        .filter(|entry| !entry.1.is_null())
                        .map(|(name, item)| Ok((name.clone(), convert(item, key.child(name), file)?)));
                    Data::Table(entries.collect::<Result<_, InputError>>()?)
                }
            };
            Ok(Value { data, key, file: file.clone(), line: None })
        }
        convert(json, Key::default(), &origin.into())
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

    fn convert(&self, value: &Spanned<DeValue<'_>>, key: Key) -> Result<Value, InputError> {
        let line = self.line(value.span().start);
        let unreadable = |what| {
            InputError::new(
                &self.file,
                line,
                format!("`{key}` is {what}"),
                "write an ordinary number, such as 0.25 or 1e-6",
            )
        };
        let intact = |text: &str, line| match is_garbled(text) {
            true => Err(InputError::new(&self.file, line, format!("{text:?} {NOT_UTF8}"), SAVE_AS_UTF8)),
            false => Ok(text.to_owned()),
        };
        let data = match value.get_ref() {
            DeValue::String(text) => Data::Text(intact(text, line)?),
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
                    let name = intact(name.get_ref(), self.line(name.span().start))?;
                    self.convert(item, key.child(&name)).map(|value| (name, value))
                });
                Data::Table(entries.collect::<Result<_, InputError>>()?)
            }
        };
        Ok(Value { data, key, file: self.file.clone(), line })
    }
}

fn parse_quantity(text: &str, dimension: Dimension, example: &str) -> Result<f64, InputError> {
    units::quantity(text, dimension)
        .map_err(|error| InputError::new(text, None, error, format!("write it like {example}")))
}

/// A length such as `"5 mm"`, in metres. A bare number is in metres already.
pub fn parse_length(text: &str) -> Result<f64, InputError> {
    parse_quantity(text, units::LENGTH, "5mm")
}

/// An angle such as `"0.5 rad"`, in radians. A bare number is in degrees.
pub fn parse_angle(text: &str) -> Result<f64, InputError> {
    let factor = if text.trim().parse::<f64>().is_ok() { 1_f64.to_radians() } else { 1.0 };
    Ok(parse_quantity(text, units::ANGLE, "45 or 45deg")? * factor)
}

/// A force per width such as `"50 gf/cm"`, in N/m. A bare number is in N/m already.
pub fn parse_load(text: &str) -> Result<f64, InputError> {
    parse_quantity(text, units::STIFFNESS, "500gf/cm")
}
