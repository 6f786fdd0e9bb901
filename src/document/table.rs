//! Tables of numbers, as spreadsheets and testers save them.

use std::path::Path;

use super::error::InputError;
use super::grid;
use super::grid::{Grid, Row};
use super::heading::{Column, Match};
use super::numerals::{DecimalMark, is_number, split_unit};
use super::text::{NOT_UTF8, SAVE_AS_UTF8, is_garbled};
use crate::units;
use crate::units::{ANGLE, Dimension, LENGTH};

/// A row that has a cell with one of these words sums up the others.
const SUMMARIES: [&str; 24] = [
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "summe",
    "gesamt",
    "mean",
    "average",
    "avg",
    "mittelwert",
    "median",
    "max",
    "maximum",
    "min",
    "minimum",
    "sd",
    "std",
    "stdev",
    "std dev",
    "standard deviation",
    "count",
    "cv",
    "cv %",
];
/// A last row with no label is a total if it is the sum of at least so many. Fewer rows may add up by chance.
const FEWEST_SUMMED: usize = 4;
/// A message lists at most so many headings.
const LISTED: usize = 24;

pub struct DataTable {
    file: String,
    /// How the columns should be headed.
    remedy: &'static str,
    headings: Row,
    /// The row under the headings, if it has units.
    units: Option<Row>,
    rows: Vec<Row>,
    mark: DecimalMark,
    /// The lines of the rows that sum up the others, which are left out.
    summaries: Vec<usize>,
}

impl DataTable {
    /// The headings are the first row that has all the `columns`, so that a title may stand above them.
    /// A workbook must have one such sheet, unless the `sheet` is named.
    pub fn read(
        path: &Path,
        sheet: Option<&str>,
        columns: &[Column<'_>],
        remedy: &'static str,
    ) -> Result<Self, InputError> {
        let (file, mut grids) = (path.display().to_string(), grid::read(path)?);
        if let Some(name) = sheet {
            keep_sheet(&file, &mut grids, name)?;
        }
        let (grid, index) = find_headings(&file, &grids, columns, remedy)?;
        let headings = grid.rows[index].clone();
        let mut below = grid.rows[index + 1..].iter().filter(|row| !row.is_comment()).cloned().peekable();
        let units = below.next_if(has_units);
        let (mut summaries, mut rows): (Vec<_>, Vec<_>) = below.partition(is_summary);
        // A footer has labels in a column that began with numbers.
        if rows.first().is_some_and(|first| is_number(first.cell(0))) {
            summaries.extend(
                rows.drain(rows.len() - rows.iter().rev().take_while(|row| is_label(row.cell(0))).count()..),
            );
        }
        if rows.is_empty() {
            return Err(InputError::new(&file, Some(headings.line), "has no rows", "give at least one"));
        }
        let mark = DecimalMark::of(rows.iter().flat_map(|row| &row.cells).map(String::as_str));
        let mut summaries = Vec::from_iter(summaries.iter().map(|row| row.line));
        summaries.sort_unstable();
        Ok(Self { file, remedy, headings, units, rows, mark, summaries })
    }

    pub fn has(&self, column: Column<'_>) -> bool {
        matches(&self.headings, column).next().is_some()
    }

    /// Whether a heading starts with one of the `words`.
    pub fn mentions(&self, words: &[&str]) -> bool {
        let mut headings = self.headings.cells.iter();
        headings.any(|heading| words.iter().any(|word| heading.to_lowercase().starts_with(word)))
    }

    /// A column in SI, with a number in every row.
    pub fn column(&self, column: Column<'_>, dimension: Dimension) -> Result<Vec<f64>, InputError> {
        let (index, factor, _) = self.locate(column, &[dimension])?;
        self.rows.iter().map(|row| self.number(row, index, factor, dimension)).collect()
    }

    /// The points of a curve in SI, and for each column which of its dimensions it has. The curve may end before other columns do.
    pub fn curve(
        &mut self,
        columns: [(Column<'_>, &[Dimension]); 2],
    ) -> Result<(Vec<[f64; 2]>, [usize; 2]), InputError> {
        let [first, second] = columns.map(|(column, dimensions)| self.locate(column, dimensions));
        let (places, mut points, mut last_line) = ([first?, second?], Vec::new(), 0);
        for row in self.rows.iter().filter(|row| places.iter().any(|place| !row.cell(place.0).is_empty())) {
            let [x, y] = [0, 1].map(|axis| {
                let (index, factor, kind) = places[axis];
                self.number(row, index, factor, columns[axis].1[kind])
            });
            points.push([x?, y?]);
            last_line = row.line;
        }
        if let [others @ .., last] = &points[..]
            && others.len() >= FEWEST_SUMMED
            && [0, 1].into_iter().all(|axis| {
                (others.iter().map(|point| point[axis]).sum::<f64>() / last[axis] - 1.0).abs() < 1e-6
            })
        {
            points.pop();
            self.summaries.push(last_line);
        }
        Ok((points, places.map(|place| place.2)))
    }

    /// What was left out, in words.
    pub fn warning(&self) -> Option<String> {
        let (first, more) = (self.summaries.first()?, self.summaries.len() - 1);
        let more = if more == 0 { String::new() } else { format!(", as are {more} more such rows") };
        Some(format!(
            "{}:{first}: this row sums up the others or is a footer, and is left out{more}",
            self.file
        ))
    }

    /// A fault of a whole column.
    pub fn error(&self, problem: String) -> InputError {
        InputError::new(&self.file, Some(self.headings.line), problem, self.remedy)
    }

    /// A column's index, its unit in SI, and which of the `dimensions` it has. A tester may write both a displacement and a strain, and
    /// the one with the right unit is meant. Two that are as likely must agree.
    fn locate(
        &self,
        column: Column<'_>,
        dimensions: &[Dimension],
    ) -> Result<(usize, f64, usize), InputError> {
        let (mut found, mut fault) = (Vec::new(), None);
        for (index, heading) in matches(&self.headings, column) {
            for (kind, &dimension) in dimensions.iter().enumerate() {
                match self.factor(index, &heading, dimension) {
                    Ok(factor) => found.push(((kind, heading.rank), index, factor)),
                    Err(error) => fault = fault.or(Some(error)),
                }
            }
        }
        let Some(&(rank, index, factor)) = found.iter().min_by_key(|found| found.0) else {
            return Err(fault.unwrap_or_else(|| self.error(format!("has no column {}", column.name()))));
        };
        let differs = |&&(other_rank, other, other_factor): &&(_, usize, f64)| {
            let value = |row, index, factor| self.number(row, index, factor, dimensions[rank.0]).ok();
            other_rank == rank
                && self.rows.iter().any(|row| {
                    match (value(row, index, factor), value(row, other, other_factor)) {
                        (Some(first), Some(second)) => (first - second).abs() > 1e-9 * first.abs(),
                        (first, second) => first != second,
                    }
                })
        };
        match found.iter().find(differs) {
            None => Ok((index, factor, rank.0)),
            Some(&(_, other, _)) => {
                let [first, second] =
                    [index, other].map(|at| format!("{} ({:?})", at + 1, self.headings.cell(at)));
                Err(self.error(format!("its columns {first} and {second} could both be {}", column.name())))
            }
        }
    }

    /// The SI value of a column's unit, which may be in its heading or in the row under that. Each cell may also have its own.
    fn factor(&self, index: usize, heading: &Match<'_>, dimension: Dimension) -> Result<f64, InputError> {
        let below = self.units.as_ref().map_or("", |row| row.cell(index)).trim_matches(['(', ')', '[', ']']);
        let rest =
            Some(heading.rest).filter(|rest| heading.unit.is_empty() && factor(rest, dimension).is_ok());
        let stated = Vec::from_iter(
            [rest.unwrap_or(heading.unit), below].into_iter().filter(|unit| !unit.trim().is_empty()),
        );
        let of_unit = |unit: &&str| match unit.trim() {
            "-" | "1" if dimension.name == LENGTH.name => {
                Err(self.error(format!("{unit:?} is no unit of {}", LENGTH.name)))
            }
            "-" | "1" => Ok(None),
            _ => factor(unit, dimension).map(Some).map_err(|error| match is_garbled(unit) {
                true => garbled(&self.file, self.headings.line, unit),
                false => self.error(error.to_string()),
            }),
        };
        let factors =
            stated.iter().map(of_unit).filter_map(Result::transpose).collect::<Result<Vec<_>, _>>()?;
        let (title, cell_unit) = (self.headings.cell(index), split_unit(self.rows[0].cell(index)).1);
        match factors[..] {
            [first, second] if first != second => Err(self.error(format!("gives {title:?} in {below} too"))),
            [factor, ..] => Ok(factor),
            [] if !cell_unit.is_empty() && is_number(self.rows[0].cell(index)) => {
                of_unit(&cell_unit).map(|_| 1.0)
            }
            [] if heading.is_plain || !stated.is_empty() => Ok(1.0),
            [] => Err(self.error(format!("its column {title:?} has no unit of {}", dimension.name))),
        }
    }

    fn number(&self, row: &Row, index: usize, unit: f64, dimension: Dimension) -> Result<f64, InputError> {
        let refuse = |problem| {
            InputError::new(
                &self.file,
                Some(row.line),
                problem,
                "give one number in each column, with a decimal point",
            )
        };
        let (cells, headings) = (row.cells.len(), self.headings.cells.len());
        if cells > headings || cells <= index {
            return Err(refuse(format!("has {cells} cells under {headings} headings")));
        }
        let cell = row.cell(index);
        let (number, own_unit) = split_unit(cell);
        let unit = if own_unit.is_empty() { Some(unit) } else { factor(own_unit, dimension).ok() };
        let value = self.mark.read(number).zip(unit).map(|(number, unit)| number * unit);
        value.filter(|value| value.is_finite()).ok_or_else(|| match unit {
            _ if is_garbled(cell) => garbled(&self.file, row.line, cell),
            _ if self.mark.is_unclear(number) => {
                refuse(format!("the comma in {cell:?} could be a decimal mark or part thousands"))
            }
            None if !number.is_empty() => refuse(format!("{cell:?} is not {}", dimension.name)),
            _ => refuse(format!("{cell:?} is not a number")),
        })
    }
}

/// Drops every grid but the sheet of this `name`, in any case.
fn keep_sheet(file: &str, grids: &mut Vec<Grid>, name: &str) -> Result<(), InputError> {
    let names = Vec::from_iter(grids.iter().filter_map(|grid| grid.sheet.clone()));
    grids.retain(|grid| grid.sheet.as_ref().is_some_and(|sheet| sheet.to_lowercase() == name.to_lowercase()));
    if grids.is_empty() {
        return Err(InputError::new(
            file,
            None,
            format!("has no sheet {name:?}"),
            format!("it has {names:?}"),
        ));
    }
    Ok(())
}

/// The grid that has the `columns`, and the index of the row that heads them.
fn find_headings<'a>(
    file: &str,
    grids: &'a [Grid],
    columns: &[Column<'_>],
    remedy: &str,
) -> Result<(&'a Grid, usize), InputError> {
    let found = Vec::from_iter(grids.iter().filter_map(|grid| Some((grid, heading_row(grid, columns)?))));
    let sheets = Vec::from_iter(found.iter().filter_map(|found| found.0.sheet.as_ref()));
    if sheets.len() > 1 {
        let problem = format!("has such a table on each of the sheets {sheets:?}");
        return Err(InputError::new(file, None, problem, "name one with `sheet`, or save it on its own"));
    }
    // A row is one cell under the wrong delimiter, so more cells win.
    let rank = |&(grid, index): &(&Grid, usize)| {
        let row = &grid.rows[index];
        (!has_numbers_below(grid, index), row.is_comment(), row.line, row.cells.len() < 2)
    };
    found.into_iter().min_by_key(rank).ok_or_else(|| missing(file, grids, columns, remedy))
}

/// The degree is the only unit of an angle that is one sign outside ASCII, so it is known even where that sign was lost.
fn factor(unit: &str, dimension: Dimension) -> Result<f64, units::UnitError> {
    let is_degree =
        dimension.name == ANGLE.name && unit.trim().parse::<char>().is_ok_and(|sign| !sign.is_ascii());
    units::factor_in_any_case(if is_degree { "deg" } else { unit }, dimension)
}

fn garbled(file: &str, line: usize, text: &str) -> InputError {
    InputError::new(file, Some(line), format!("{text:?} {NOT_UTF8}"), SAVE_AS_UTF8)
}

fn matches<'a>(row: &'a Row, column: Column<'a>) -> impl Iterator<Item = (usize, Match<'a>)> {
    row.cells.iter().enumerate().filter_map(move |(index, cell)| Some((index, column.find(index, cell)?)))
}

/// Whether a row has units and no numbers. The unit `1` must stand beside another.
fn has_units(row: &Row) -> bool {
    let is_word = |cell: &String| {
        cell == "-"
            || cell.starts_with("1/")
            || !cell.starts_with(|c: char| c.is_ascii_digit() || "+-\u{2212}.,#".contains(c))
    };
    let has_unit = row.cells.iter().any(|cell| is_word(cell) && is_unit(cell));
    row.cells.iter().all(|cell| is_word(cell) || (has_unit && cell == "1"))
}

fn is_unit(cell: &str) -> bool {
    !cell.is_empty() && units::is_unit(cell.trim_matches(['(', ')', '[', ']']))
}

/// Whether a cell is words, and not a number that went missing.
fn is_label(cell: &str) -> bool {
    cell.starts_with(char::is_alphabetic)
        && !["nan", "inf", "na", "n/a", "null"].contains(&cell.to_lowercase().as_str())
}

fn is_summary(row: &Row) -> bool {
    let is_total = |cell: &String| {
        SUMMARIES.iter().any(|word| cell.trim_end_matches([':', '.']).eq_ignore_ascii_case(word))
    };
    row.cells.iter().any(is_total)
}

fn count_numbers(row: &Row) -> usize {
    row.cells.iter().filter(|cell| is_number(cell)).count()
}

/// Whether the row after this one, or after a row of units, has as many numbers as half its cells.
fn has_numbers_below(grid: &Grid, index: usize) -> bool {
    let cells = grid.rows[index].cells.iter().filter(|cell| !cell.is_empty()).count();
    grid.rows[index + 1..].iter().take(2).any(|row| 2 * count_numbers(row) >= cells.min(4))
}

/// The index of the row that heads the `columns`, each with a cell of its own. Headings are sought in a comment last.
fn heading_row(grid: &Grid, columns: &[Column<'_>]) -> Option<usize> {
    let is_by_place = columns.iter().all(|column| matches!(column, Column::At(_)));
    let is_heading = |&index: &usize| {
        let row = &grid.rows[index];
        let mut taken = Vec::new();
        let has_cell = |&column: &Column<'_>| {
            let free = matches(row, column).map(|found| found.0).find(|place| !taken.contains(place));
            free.inspect(|&place| taken.push(place)).is_some()
        };
        // A sentence is no heading, though its words are parted by spaces.
        columns.iter().all(has_cell)
            && (!grid.is_spaced
                || grid.rows.get(index + 1).is_some_and(|next| next.cells.len() == row.cells.len()))
    };
    if is_by_place {
        return likely_headings(grid).filter(is_heading);
    }
    let rank = |&index: &usize| (!has_numbers_below(grid, index), grid.rows[index].is_comment());
    (0..grid.rows.len()).filter(is_heading).min_by_key(rank)
}

/// The index of the row that stands over the first row of numbers, or over its units.
fn likely_headings(grid: &Grid) -> Option<usize> {
    let first = grid.rows.iter().position(|row| !row.is_comment() && count_numbers(row) >= 2)?;
    let is_wide = |&index: &usize| grid.rows[index].cells.len() >= grid.rows[first].cells.len();
    let (above, over_units) = (first.checked_sub(1)?, first.checked_sub(2).filter(is_wide));
    let has_units = grid.rows[above].cells.iter().any(|cell| is_unit(cell));
    Some(over_units.filter(|_| has_units).unwrap_or(above))
}

fn missing(file: &str, grids: &[Grid], columns: &[Column<'_>], remedy: &str) -> InputError {
    let likely = grids.iter().find_map(|grid| Some(&grid.rows[likely_headings(grid)?]));
    let row = likely.or(grids.iter().find_map(|grid| grid.rows.first()));
    if row.is_some_and(|row| row.cells[0].contains('\0')) {
        return InputError::new(file, None, "is not text in UTF-8", SAVE_AS_UTF8);
    }
    let lacks = |column: &&Column<'_>| row.is_none_or(|row| matches(row, **column).next().is_none());
    let mut names = Vec::from_iter(columns.iter().filter(lacks).map(|column| column.name()));
    if names.is_empty() {
        names.extend(columns.iter().map(|column| column.name()));
    }
    let shown = |cell: &String| String::from_iter(cell.chars().take(60));
    let found = row.map_or("it is empty".into(), |row| {
        format!("its headings seem to be {:?}", Vec::from_iter(row.cells.iter().take(LISTED).map(shown)))
    });
    if is_garbled(&found) && columns.iter().any(|column| !column.name().is_ascii()) {
        return garbled(file, row.map_or(1, |row| row.line), &found);
    }
    let problem = format!("has no column {}; {found}", names.join(" and no column "));
    InputError::new(file, row.map(|row| row.line), problem, remedy)
}
