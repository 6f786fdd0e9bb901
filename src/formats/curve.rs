//! A tensile curve as a CSV table.

use std::path::Path;

use crate::document::{InputError, read_text};
use crate::units::{self, Dimension, RATIO, STIFFNESS};

const REMEDY: &str = "head two columns like `extension (%)` and `force (gf/cm)`; with no unit they are SI";

/// Reads `(extension, force per width)` in SI from the CSV columns `extension` and `force`. A heading may
/// have a unit in brackets, as in `extension (%)`.
pub fn read_tensile_curve(path: impl AsRef<Path>) -> Result<Vec<(f64, f64)>, InputError> {
    let (file, text) = (path.as_ref().display(), read_text(path.as_ref())?);
    let text = text.replace("\r\n", "\n");
    let lines = text.split(['\n', '\r']).map(|line| line.trim_end_matches([' ', ',', ';', '\t'])).zip(1..);
    let mut lines = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    // A title may stand above the headings.
    let headings = lines.find(|(line, _)| {
        ["extension", "force"].iter().all(|name| line.to_lowercase().contains(name))
            && line.contains([',', ';', '\t'])
    });
    let (header, header_line) = headings
        .ok_or_else(|| InputError::new(&file, None, "has no columns `extension` and `force`", REMEDY))?;
    let delimiter = [b';', b'\t'].into_iter().find(|&mark| header.contains(char::from(mark))).unwrap_or(b',');
    let cells = |line: &str| {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .delimiter(delimiter)
            .trim(csv::Trim::All)
            .from_reader(line.as_bytes());
        reader.records().flatten().next().unwrap_or_default()
    };
    let headings = cells(header);
    let column = |name: &str, dimension: Dimension| {
        let refuse = |problem: String| InputError::new(&file, Some(header_line), problem, REMEDY);
        let mut parts = headings
            .iter()
            .map(|heading| heading.split_once(['(', '[']).unwrap_or((heading, "")))
            .enumerate();
        let (index, (_, unit)) = parts
            .find(|(_, (word, _))| word.trim().eq_ignore_ascii_case(name))
            .ok_or_else(|| refuse(format!("has no column `{name}`")))?;
        let unit = unit.trim_end_matches([')', ']']);
        let factor = if unit.is_empty() {
            1.0
        } else {
            units::factor(unit, dimension).map_err(|error| refuse(error.to_string()))?
        };
        Ok((index, factor))
    };
    let columns = [column("extension", RATIO)?, column("force", STIFFNESS)?];
    let point = |(line, number): (&str, usize)| {
        let (row, refuse) = (cells(line), |problem: String| {
            InputError::new(
                &file,
                Some(number),
                problem,
                "give one number in each column, with a decimal point",
            )
        });
        if row.len() != headings.len() {
            return Err(refuse(format!("has {} cells under {} headings", row.len(), headings.len())));
        }
        let [extension, force] = columns.map(|(index, factor)| {
            let value = row[index].parse::<f64>().ok().filter(|value| value.is_finite());
            value
                .map(|value| value * factor)
                .ok_or_else(|| refuse(format!("{:?} is not a number", &row[index])))
        });
        Ok((extension?, force?))
    };
    let points: Vec<_> = lines.map(point).collect::<Result<_, _>>()?;
    if points.is_empty() {
        Err(InputError::new(&file, Some(header_line), "has no rows", "give at least one point"))
    } else {
        Ok(points)
    }
}
