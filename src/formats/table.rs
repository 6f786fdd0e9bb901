//! CSV tables of numbers, as spreadsheets save them.

use std::path::Path;

use crate::document::{InputError, read_text};
use crate::units::{self, Dimension};

pub struct Table {
    file: String,
    /// How the columns should be headed.
    remedy: &'static str,
    headings: (usize, csv::StringRecord),
    /// Each with its line.
    rows: Vec<(usize, csv::StringRecord)>,
    has_decimal_commas: bool,
}

impl Table {
    /// The headings are the first line that has all the `names`, so that a title may stand above them.
    pub fn read(path: &Path, names: &[&str], remedy: &'static str) -> Result<Self, InputError> {
        let (file, text) = (path.display().to_string(), read_text(path)?.replace("\r\n", "\n"));
        let lines =
            (1..).zip(text.split(['\n', '\r']).map(|line| line.trim_end_matches([' ', ',', ';', '\t'])));
        let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let delimiter = |line: &str| {
            [b';', b'\t'].into_iter().find(|&mark| line.contains(char::from(mark))).unwrap_or(b',')
        };
        let has_names =
            |line: &str| names.iter().all(|name| place(&cells(line, delimiter(line)), name).is_some());
        let missing = || {
            InputError::new(
                &file,
                None,
                format!(
                    "has no column {}",
                    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(" or no column ")
                ),
                remedy,
            )
        };
        let (number, header) = lines.find(|(_, line)| has_names(line)).ok_or_else(missing)?;
        let rows: Vec<_> = lines.map(|(number, line)| (number, cells(line, delimiter(header)))).collect();
        if rows.is_empty() {
            return Err(InputError::new(&file, Some(number), "has no rows", "give at least one"));
        }
        let has_decimal_commas = has_decimal_commas(rows.iter().flat_map(|row| &row.1));
        Ok(Self {
            has_decimal_commas,
            file,
            remedy,
            headings: (number, cells(header, delimiter(header))),
            rows,
        })
    }

    pub fn has(&self, name: &str) -> bool {
        place(&self.headings.1, name).is_some()
    }

    /// Whether a heading starts with one of the `words`.
    pub fn mentions(&self, words: &[&str]) -> bool {
        self.headings
            .1
            .iter()
            .any(|heading| words.iter().any(|word| heading.to_lowercase().starts_with(word)))
    }

    /// A column in SI. Its heading may have a unit in brackets.
    pub fn column(&self, name: &str, dimension: Dimension) -> Result<Vec<f64>, InputError> {
        let headings = &self.headings.1;
        let (index, unit) =
            place(headings, name).ok_or_else(|| self.error(format!("has no column `{name}`")))?;
        let factor = if unit.is_empty() {
            1.0
        } else {
            units::factor(unit, dimension).map_err(|error| self.error(error.to_string()))?
        };
        let value = |(line, row): &(usize, csv::StringRecord)| {
            let refuse = |problem| {
                InputError::new(
                    &self.file,
                    Some(*line),
                    problem,
                    "give one number in each column, with a decimal point",
                )
            };
            if row.len() > headings.len() || row.len() <= index {
                return Err(refuse(format!("has {} cells under {} headings", row.len(), headings.len())));
            }
            let value = row[index]
                .replace(if self.has_decimal_commas { ',' } else { '.' }, ".")
                .parse::<f64>()
                .ok()
                .filter(|value| value.is_finite());
            value
                .map(|value| value * factor)
                .ok_or_else(|| refuse(format!("{:?} is not a number", &row[index])))
        };
        self.rows.iter().map(value).collect()
    }

    /// A fault of a whole column.
    pub fn error(&self, problem: String) -> InputError {
        InputError::new(&self.file, Some(self.headings.0), problem, self.remedy)
    }
}

/// Whether no number has a point, and one has a comma that cannot part thousands. `1,250` alone could be either.
fn has_decimal_commas<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let mut numbers = cells.filter(|cell| cell.replace(',', ".").parse::<f64>().is_ok());
    let is_decimal =
        |(whole, part): (&str, &str)| part.len() != 3 || whole.trim_start_matches('-').starts_with('0');
    !numbers.clone().any(|cell| cell.contains('.'))
        && numbers.any(|cell| cell.split_once(',').is_some_and(is_decimal))
}

fn cells(line: &str, delimiter: u8) -> csv::StringRecord {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter)
        .trim(csv::Trim::All)
        .from_reader(line.as_bytes());
    reader.records().flatten().next().unwrap_or_default()
}

/// A column's index and unit.
fn place<'a>(headings: &'a csv::StringRecord, name: &str) -> Option<(usize, &'a str)> {
    let parts = headings.iter().map(|heading| heading.split_once(['(', '[']).unwrap_or((heading, "")));
    let (index, (_, unit)) =
        parts.enumerate().find(|(_, (word, _))| word.trim().eq_ignore_ascii_case(name))?;
    Some((index, unit.trim_end_matches([')', ']'])))
}
