//! A tester's curve in a CSV file or a workbook.

use std::path::Path;

use super::curves::{Measure, Rows};
use crate::document::{Column, DataTable, InputError};
use crate::units::{ANGLE, CURVATURE, Dimension, FORCE, LENGTH, RATIO, STIFFNESS};

const EXTENSIONS: &[&str] = &[
    "extension",
    "strain",
    "elongation",
    "displacement",
    "stroke",
    "travel",
    "deformation",
    "crosshead",
    "position",
    "distance",
    "separation",
    "dehnung",
    "standardweg",
    "weg",
    "allongement",
];
const FORCES: &[&str] = &["force", "load", "tension", "standardkraft", "kraft"];

/// What a card may say of a curve's file.
#[derive(Clone, Copy, Default)]
pub struct Layout<'a> {
    /// The specimen's length between the jaws and its width, where the file has a displacement or a whole force.
    pub specimen: [Option<f64>; 2],
    pub columns: Option<[Column<'a>; 2]>,
    pub sheet: Option<&'a str>,
}

impl Measure {
    pub fn dimensions(self) -> [Dimension; 2] {
        match self {
            Self::Stretch => [RATIO, STIFFNESS],
            Self::Shear => [ANGLE, STIFFNESS],
            Self::Bending => [CURVATURE, FORCE],
        }
    }

    /// What the two columns may be called, and the remedy if they are not.
    fn headings(self) -> ([&'static [&'static str]; 2], &'static str) {
        match self {
            Self::Stretch => (
                [EXTENSIONS, FORCES],
                "head two columns like `extension (%)` and `force (gf/cm)`; with no unit they are SI; a card can name the `columns`, by heading or number, and for mm and N it gives the specimen's `length` and `width`",
            ),
            Self::Shear => (
                [&["angle", "winkel"], FORCES],
                "head two columns like `angle (deg)` and `force (gf/cm)`; with no unit they are SI; a card can name the `columns`, by heading or number",
            ),
            Self::Bending => (
                [&["curvature"], &["moment"]],
                "head two columns like `curvature (1/cm)` and `moment (gf cm/cm)`; with no unit they are SI; a card can name the `columns`, by heading or number",
            ),
        }
    }

    /// Every row in SI, and a warning if a row of totals was left out.
    pub fn read(self, path: &Path, layout: Layout<'_>) -> Result<(Rows, Option<String>), InputError> {
        let (names, remedy) = self.headings();
        let columns = layout.columns.unwrap_or(names.map(Column::Like));
        let mut table = DataTable::read(path, layout.sheet, &columns, remedy)?;
        // For each axis: the whole specimen's reading if its size is known, and else the reading per size.
        let dimensions = [0, 1].map(|axis| {
            Vec::from_iter(
                layout.specimen[axis]
                    .map(|_| [LENGTH, FORCE][axis])
                    .into_iter()
                    .chain([self.dimensions()[axis]]),
            )
        });
        let (rows, kinds) = table.curve([0, 1].map(|axis| (columns[axis], &dimensions[axis][..])))?;
        let sizes = [0, 1].map(|axis| layout.specimen[axis].filter(|_| kinds[axis] == 0).unwrap_or(1.0));
        Ok((rows.iter().map(|row| [row[0] / sizes[0], row[1] / sizes[1]]).collect(), table.warning()))
    }
}

/// Reads `(extension, force per width)` in SI from the columns `extension` and `force` of a CSV or `.xlsx` file. A heading may
/// have a unit in brackets, as in `extension (%)`.
pub fn read_tensile_curve(path: impl AsRef<Path>) -> Result<Vec<(f64, f64)>, InputError> {
    Ok(Measure::Stretch
        .read(path.as_ref(), Layout::default())?
        .0
        .into_iter()
        .map(<(f64, f64)>::from)
        .collect())
}
