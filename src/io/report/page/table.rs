//! A table of a report, or of the terminal.

use serde::Serialize;

use crate::document::rounded;

/// A longer one is cut short.
const MAX_ROWS: usize = 300;

/// An SI value to so many `digits`, with its unit. A ratio is in per cent, and an angle in degrees.
pub fn with_unit(value: f64, unit: &str, digits: usize) -> String {
    match unit {
        "m/m" => format!("{} %", rounded(100.0 * value, digits)),
        "rad" => format!("{}°", rounded(value.to_degrees(), digits)),
        _ => format!("{} {}", rounded(value, digits), unit.replace("m2", "m²")).trim_end().into(),
    }
}

#[derive(Serialize)]
pub struct Table {
    title: String,
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
    left_out: usize,
    is_in_words: bool,
}

impl Table {
    pub fn new(title: &str, headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let mut rows = rows.into_iter();
        Self {
            title: title.into(),
            headings: headings.iter().map(ToString::to_string).collect(),
            rows: rows.by_ref().take(MAX_ROWS).collect(),
            left_out: rows.count(),
            is_in_words: false,
        }
    }

    /// Its cells are set as text is, and not as numbers.
    pub fn in_words(self) -> Self {
        Self { is_in_words: true, ..self }
    }
}

/// In columns of plain text.
impl std::fmt::Display for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let lines = || [&self.headings].into_iter().chain(&self.rows);
        let widths: Vec<_> = (0..self.headings.len())
            .map(|column| lines().map(|line| line[column].chars().count()).max().unwrap_or(0) + 2)
            .collect();
        lines().try_for_each(|line| {
            writeln!(
                f,
                "{}",
                line.iter()
                    .zip(&widths)
                    .map(|(cell, width)| format!("{cell:<width$}"))
                    .collect::<String>()
                    .trim_end()
            )
        })?;
        match self.left_out {
            0 => Ok(()),
            count => writeln!(f, "{count} more rows are left out here; the folder's tables have all."),
        }
    }
}
