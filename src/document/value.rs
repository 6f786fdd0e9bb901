//! Typed access to values, with errors that point at them.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use super::error::InputError;
use super::key::Key;
use crate::units;
use crate::units::Dimension;

/// The version of the scene, card and result formats.
pub const FORMAT: usize = 1;

pub const YARNS: [&str; 2] = ["warp", "weft"];

#[derive(Clone, Debug)]
pub enum Data {
    Text(String),
    Flag(bool),
    Integer(i64),
    Number(f64),
    List(Vec<Value>),
    Table(Vec<(String, Value)>),
}

#[derive(Clone, Debug)]
pub struct Value {
    pub(super) data: Data,
    pub(super) key: Key,
    pub(super) file: Arc<str>,
    pub(super) line: Option<usize>,
}

impl Value {
    pub fn error(&self, problem: impl Display, remedy: impl Display) -> InputError {
        let problem =
            if self.key.is_root() { problem.to_string() } else { format!("`{}`: {problem}", self.key) };
        InputError::new(&self.file, self.line, problem, remedy)
    }

    /// The folder of its file. An override has none.
    pub fn folder(&self) -> Option<&Path> {
        self.line.and(Path::new(&*self.file).parent())
    }

    fn mismatch(&self, expected: &str, example: impl Display) -> InputError {
        let found = match &self.data {
            Data::Text(text) => format!("{text:?}"),
            Data::Flag(flag) => flag.to_string(),
            Data::Integer(integer) => integer.to_string(),
            Data::Number(number) => format!("{number:?}"),
            Data::List(items) => format!("a list of {}", items.len()),
            Data::Table(_) => "a table".into(),
        };
        self.error(format!("expected {expected}, found {found}"), format!("write it like {example}"))
    }

    /// A table as a document.
    pub fn to_toml(&self) -> String {
        self.to_toml_value().as_table().map(ToString::to_string).unwrap_or_default()
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.data {
            Data::Text(text) => text.as_str().into(),
            Data::Flag(flag) => (*flag).into(),
            Data::Integer(integer) => (*integer).into(),
            Data::Number(number) => (*number).into(),
            Data::List(items) => items.iter().map(Self::to_json).collect(),
            Data::Table(entries) => {
                entries.iter().map(|(key, value)| (key.clone(), value.to_json())).collect()
            }
        }
    }

    fn to_toml_value(&self) -> toml::Value {
        match &self.data {
            Data::Text(text) => text.as_str().into(),
            Data::Flag(flag) => (*flag).into(),
            Data::Integer(integer) => (*integer).into(),
            Data::Number(number) => (*number).into(),
            Data::List(items) => toml::Value::Array(items.iter().map(Self::to_toml_value).collect()),
            Data::Table(entries) => toml::Value::Table(
                entries.iter().map(|(key, value)| (key.clone(), value.to_toml_value())).collect(),
            ),
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    /// Whether it is this `word`, spelt as a [choice](Self::choice) may be.
    pub fn says(&self, word: &str) -> bool {
        self.as_text().is_some_and(|text| is_word(text, word))
    }

    pub fn text(&self) -> Result<&str, InputError> {
        self.as_text().ok_or_else(|| self.mismatch("text", "\"this\", in quotes"))
    }

    pub fn flag(&self) -> Result<bool, InputError> {
        if let Data::Flag(flag) = self.data {
            Ok(flag)
        } else {
            Err(self.mismatch("true or false", "true, without quotes"))
        }
    }

    pub fn integer(&self) -> Result<i64, InputError> {
        if let Data::Integer(integer) = self.data {
            Ok(integer)
        } else {
            Err(self.mismatch("a whole number", 2))
        }
    }

    /// A whole number, zero or more.
    pub fn whole(&self) -> Result<usize, InputError> {
        let whole = if let Data::Integer(integer) = self.data { usize::try_from(integer).ok() } else { None };
        whole.ok_or_else(|| self.mismatch("a whole number that is not negative", 12))
    }

    /// A whole number, one or more.
    pub fn count(&self) -> Result<usize, InputError> {
        self.whole()
            .ok()
            .filter(|&count| count > 0)
            .ok_or_else(|| self.mismatch("a whole number above zero", 12))
    }

    /// A bare SI number, or text with a unit.
    pub fn quantity(&self, dimension: Dimension) -> Result<f64, InputError> {
        match &self.data {
            Data::Integer(integer) => Ok(*integer as f64),
            Data::Number(number) => Ok(*number),
            Data::Text(text) => units::quantity(text, dimension).map_err(|error| {
                self.error(
                    error,
                    format!("give {}, such as {}; a bare number is SI", dimension.name, dimension.example),
                )
            }),
            _ => Err(self.mismatch(dimension.name, dimension.example)),
        }
    }

    pub fn positive(&self, dimension: Dimension) -> Result<f64, InputError> {
        let value = self.quantity(dimension)?;
        if value > 0.0 { Ok(value) } else { Err(self.mismatch("a value above zero", dimension.example)) }
    }

    pub fn list<'a, T>(
        &'a self,
        read: impl FnMut(&'a Value) -> Result<T, InputError>,
    ) -> Result<Vec<T>, InputError> {
        match &self.data {
            Data::List(items) => items.iter().map(read).collect(),
            Data::Table(_) => Err(self.mismatch("a list", format!("[[{}]], with double brackets", self.key))),
            _ => Err(self.mismatch("a list", "[a, b, ...]")),
        }
    }

    pub fn array<'a, T, const N: usize>(
        &'a self,
        read: impl FnMut(&'a Value) -> Result<T, InputError>,
    ) -> Result<[T; N], InputError> {
        let wrong = || self.mismatch(&format!("a list of {N}"), format!("[{}]", ["…"; N].join(", ")));
        match &self.data {
            Data::List(items) if items.len() == N => self.list(read)?.try_into().map_err(|_| wrong()),
            _ => Err(wrong()),
        }
    }

    /// A value for each yarn: one for both, a list of two, or a table of `warp` and `weft`, which may leave one `known`.
    pub fn per_yarn(
        &self,
        known: Option<[f64; 2]>,
        mut read: impl FnMut(&Value) -> Result<f64, InputError>,
    ) -> Result<[f64; 2], InputError> {
        match self.data {
            Data::List(_) => self.array(read),
            Data::Table(_) => {
                let table = self.table(&YARNS)?;
                let [warp, weft] =
                    [0, 1].map(|yarn| match known.filter(|_| table.get(YARNS[yarn]).is_none()) {
                        Some(known) => Ok(known[yarn]),
                        None => read(table.require(YARNS[yarn])?),
                    });
                Ok([warp?, weft?])
            }
            _ => Ok([read(self)?; 2]),
        }
    }

    /// One of the `choices`, spelt in any case and with a space or `_` for a hyphen, unless that leaves a doubt.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, InputError> {
        let text = self.text()?;
        let mut alike = choices.iter().filter(|choice| is_word(text, choice.0));
        let exact = choices.iter().find(|choice| choice.0 == text);
        let chosen = exact.or_else(|| alike.next().filter(|_| alike.next().is_none()));
        chosen.map(|choice| choice.1).ok_or_else(|| {
            let names = Vec::from_iter(choices.iter().map(|choice| choice.0));
            self.error(format!("{text:?} is not one of the choices"), suggest(text, &names))
        })
    }

    /// The value under `key`, if this is a table that has it.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let Data::Table(entries) = &self.data else { return None };
        entries.iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    /// The item at `index`, if this is a list that has it.
    pub fn item(&self, index: usize) -> Option<&Value> {
        if let Data::List(items) = &self.data { items.get(index) } else { None }
    }

    /// The keys and values of a table whose keys are the user's to choose.
    pub fn entries(&self) -> Result<&[(String, Value)], InputError> {
        match &self.data {
            Data::Table(entries) => Ok(entries),
            _ => Err(self.mismatch("a table", format!("[{}] or {{ key = value }}", self.key))),
        }
    }

    /// This value as a table whose keys are checked elsewhere.
    pub fn unchecked(&self) -> Table<'_> {
        Table(self)
    }

    /// This value as a table that has no keys but the `known` ones.
    pub fn table(&self, known: &[&str]) -> Result<Table<'_>, InputError> {
        match self.entries()?.iter().find(|entry| !known.contains(&entry.0.as_str())) {
            Some((key, value)) => Err(value.error("unknown key", suggest(key, known))),
            None => Ok(Table(self)),
        }
    }
}

/// A table whose keys have been checked.
#[derive(Clone, Copy)]
pub struct Table<'a>(&'a Value);

impl<'a> Table<'a> {
    pub fn get(self, key: &str) -> Option<&'a Value> {
        self.0.get(key)
    }

    pub fn error(self, problem: impl Display, remedy: impl Display) -> InputError {
        self.0.error(problem, remedy)
    }

    pub fn require(self, key: &str) -> Result<&'a Value, InputError> {
        self.get(key).ok_or_else(|| self.0.error(format!("`{key}` is missing"), format!("add `{key} = ...`")))
    }

    pub fn optional<T>(
        self,
        key: &str,
        read: impl FnOnce(&'a Value) -> Result<T, InputError>,
    ) -> Result<Option<T>, InputError> {
        self.get(key).map(read).transpose()
    }

    /// Reads each item of the list under `key`; no key is an empty list.
    pub fn each<T>(
        self,
        key: &str,
        read: impl FnMut(&'a Value) -> Result<T, InputError>,
    ) -> Result<Vec<T>, InputError> {
        Ok(self.optional(key, |items| items.list(read))?.unwrap_or_default())
    }

    /// Refuses a file that declares a format other than this version's.
    pub fn check_format(self) -> Result<(), InputError> {
        match self.get("format") {
            Some(format) if format.whole()? != FORMAT => Err(format.error(
                format!("this version of selvedge reads format {FORMAT}"),
                format!("upgrade selvedge, or write `format = {FORMAT}`"),
            )),
            _ => Ok(()),
        }
    }

    /// The one key of `keys` that the table has, with its value.
    pub fn one_of<'k>(self, keys: &[&'k str]) -> Result<(&'k str, &'a Value), InputError> {
        let mut present = keys.iter().filter_map(|&key| Some((key, self.get(key)?)));
        let remedy = || format!("give exactly one of: {}", keys.join(", "));
        match (present.next(), present.next()) {
            (Some(only), None) => Ok(only),
            (Some((first, _)), Some((_, second))) => {
                Err(second.error(format!("conflicts with `{first}`"), remedy()))
            }
            (None, _) => Err(self.0.error("a key is missing", remedy())),
        }
    }
}

fn is_word(text: &str, word: &str) -> bool {
    let plain = |letter: char| if " _".contains(letter) { '-' } else { letter }.to_lowercase();
    text.trim().chars().flat_map(plain).eq(word.chars().flat_map(plain))
}

pub fn suggest(given: &str, known: &[&str]) -> String {
    let likeness = |name: &str| strsim::jaro_winkler(&given.to_lowercase(), &name.to_lowercase());
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest.filter(|name| likeness(name) > 0.8) {
        Some(name) => format!("did you mean `{name}`? Allowed here: {}", known.join(", ")),
        None => format!("allowed here: {}", known.join(", ")),
    }
}
