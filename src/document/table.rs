//! CSV tables of numbers, as spreadsheets save them.

use std::path::Path;

use super::error::InputError;
use super::parse::read_text;
use crate::units;
use crate::units::Dimension;

/// The first that gives the headings is taken. A space is NumPy's.
const DELIMITERS: [u8; 4] = *b";\t, ";

/// A row's line, and its cells without the empty ones at its end.
type Row = (usize, Vec<String>);

pub struct Csv {
    file: String,
    /// How the columns should be headed.
    remedy: &'static str,
    headings: Row,
    /// The row under the headings, if it has units.
    units: Vec<String>,
    rows: Vec<Row>,
    has_decimal_commas: bool,
}

impl Csv {
    /// The headings are the first row that has all the `names`, so that a title may stand above them.
    pub fn read(path: &Path, names: &[&str], remedy: &'static str) -> Result<Self, InputError> {
        Self::read_any(path, &Vec::from_iter(names.iter().map(std::slice::from_ref)), remedy)
    }

    /// The same, where each column has several names.
    pub fn read_any(path: &Path, names: &[&[&str]], remedy: &'static str) -> Result<Self, InputError> {
        let (file, text) =
            (path.display().to_string(), read_text(path)?.replace("\r\n", "\n").replace('\r', "\n"));
        let found = DELIMITERS.into_iter().filter_map(|delimiter| from_headings(&text, delimiter, names));
        // Headings are sought in a comment last. A row is one cell under the wrong delimiter, so more cells win.
        let rank = |(headings, _): &(Row, _)| {
            (headings.1[0].starts_with('#'), headings.0, usize::from(headings.1.len() < 2))
        };
        let (mut headings, mut rows) = found.min_by_key(rank).ok_or_else(|| {
            let names = Vec::from_iter(names.iter().map(|name| format!("`{}`", name[0])));
            InputError::new(&file, None, format!("has no column {}", names.join(" or no column ")), remedy)
        })?;
        headings.1[0] = headings.1[0].trim_start_matches(['#', ' ']).into();
        let is_unit = |cell: &String| {
            cell == "-" || !cell.starts_with(|c: char| c.is_ascii_digit() || "+-.,#".contains(c))
        };
        let has_units = rows.first().is_some_and(|row| row.1.iter().all(is_unit));
        let units = if has_units { rows.remove(0).1 } else { Vec::new() };
        if rows.is_empty() {
            return Err(InputError::new(&file, Some(headings.0), "has no rows", "give at least one"));
        }
        let has_decimal_commas =
            has_decimal_commas(rows.iter().flat_map(|row| &row.1).map(|cell| split_unit(cell).0));
        Ok(Self { has_decimal_commas, file, remedy, headings, units, rows })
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

    /// A column in SI. Its unit may be in brackets in its heading, in a row under that, or in each cell.
    pub fn column(&self, name: &str, dimension: Dimension) -> Result<Vec<f64>, InputError> {
        let headings = &self.headings.1;
        let (index, unit) =
            place(headings, name).ok_or_else(|| self.error(format!("has no column `{name}`")))?;
        let below = self.units.get(index).map_or("", |unit| unit.trim_matches(['(', ')', '[', ']']));
        let stated = [unit, below].into_iter().filter(|unit| !["", "-", "1"].contains(&unit.trim()));
        let factors = stated.map(|unit| {
            units::factor_in_any_case(unit, dimension).map_err(|error| self.error(error.to_string()))
        });
        let factor = match factors.collect::<Result<Vec<_>, _>>()?[..] {
            [first, second] if first != second => {
                return Err(self.error(format!("gives `{name}` in both {unit} and {below}")));
            }
            [factor, ..] => factor,
            [] => 1.0,
        };
        let value = |(line, row): &Row| {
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
            let (number, unit) = split_unit(&row[index]);
            let number =
                number.replace(if self.has_decimal_commas { ',' } else { '.' }, ".").replace('\u{2212}', "-");
            let factor =
                if unit.is_empty() { Some(factor) } else { units::factor_in_any_case(unit, dimension).ok() };
            let value = number.parse::<f64>().ok().zip(factor).map(|(number, factor)| number * factor);
            value.filter(|value| value.is_finite()).ok_or_else(|| {
                refuse(format!(
                    "{:?} is not {}",
                    row[index],
                    if unit.is_empty() || number.is_empty() { "a number" } else { dimension.name }
                ))
            })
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

/// A cell's number, and what follows it.
fn split_unit(cell: &str) -> (&str, &str) {
    let end = cell.find(|c: char| !c.is_ascii_digit() && !"+-\u{2212}.,eE".contains(c));
    cell.split_at(end.unwrap_or(cell.len()))
}

/// The row that has the `names`, and those under it but for comments.
fn from_headings(text: &str, delimiter: u8, names: &[&[&str]]) -> Option<(Row, Vec<Row>)> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.records().flatten() {
        let mut cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        if delimiter == b' ' {
            // Spaces come in runs, and a unit in brackets belongs to the heading before it.
            cells.retain(|cell| !cell.is_empty());
            cells.dedup_by(|next, last| {
                let is_part = next.starts_with(['(', '[']) || last == "#";
                is_part.then(|| *last = format!("{last} {next}")).is_some()
            });
        }
        while cells.pop_if(|cell| cell.trim_matches([' ', ',', ';', '\t']).is_empty()).is_some() {}
        // The reader counts a record from the blank lines before it.
        let (line, byte) = record.position().map(|start| (start.line() as usize, start.byte() as usize))?;
        let blanks = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
        rows.extend((!cells.is_empty()).then_some((line + blanks, cells)));
    }
    let has_names = |row: &Row| names.iter().all(|own| own.iter().any(|name| place(&row.1, name).is_some()));
    let is_heading = |index: usize| {
        // A sentence is no heading, though its words are parted by spaces.
        has_names(&rows[index])
            && (delimiter != b' '
                || rows.get(index + 1).is_some_and(|next| next.1.len() == rows[index].1.len()))
    };
    let first = (0..rows.len())
        .filter(|&index| is_heading(index))
        .min_by_key(|&index| is_comment(&rows[index].1[0]))?;
    let below = rows.drain(first + 1..).filter(|row| !is_comment(&row.1[0])).collect();
    Some((rows.pop()?, below))
}

/// A spreadsheet's errors start with the same mark, as `#DIV/0!`, `#N/A` and `####` do.
fn is_comment(cell: &str) -> bool {
    cell.strip_prefix('#').is_some_and(|rest| {
        let is_shouted =
            rest.starts_with(char::is_uppercase) && !rest.contains(|c: char| c.is_lowercase() || c == ' ');
        !(is_shouted || (2..=12).contains(&rest.len()) && rest.bytes().all(|byte| byte == b'#'))
    })
}

/// A column's index and unit.
fn place<'a>(headings: &'a [String], name: &str) -> Option<(usize, &'a str)> {
    let parts = headings.iter().map(|heading| heading.split_once(['(', '[']).unwrap_or((heading, "")));
    let (index, (_, unit)) = parts
        .enumerate()
        .find(|(_, (word, _))| word.trim_start_matches('#').trim().eq_ignore_ascii_case(name))?;
    Some((index, unit.trim_end_matches([')', ']'])))
}
