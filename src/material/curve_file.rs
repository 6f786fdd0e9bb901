//! A tester's curve in a CSV file.

use std::path::Path;

use super::curves::{Measure, Rows};
use crate::document::{Csv, InputError};
use crate::units::{ANGLE, CURVATURE, Dimension, FORCE, LENGTH, RATIO, STIFFNESS};

/// A specimen's length between the jaws and its width, where a file has a displacement or a whole force.
pub type Specimen = [Option<f64>; 2];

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
                [&["extension", "strain", "elongation", "displacement"], &["force", "load"]],
                "head two columns like `extension (%)` and `force (gf/cm)`; with no unit they are SI; for mm and N, name the file in a card with the specimen's `length` and `width`",
            ),
            Self::Shear => (
                [&["angle", "shear_angle", "shear angle"], &["force", "load"]],
                "head two columns like `angle (deg)` and `force (gf/cm)`; with no unit they are SI",
            ),
            Self::Bending => (
                [&["curvature"], &["moment"]],
                "head two columns like `curvature (1/cm)` and `moment (gf cm/cm)`; with no unit they are SI",
            ),
        }
    }

    /// Every row, in SI.
    pub fn read(self, path: &Path, specimen: Specimen) -> Result<Rows, InputError> {
        let ([firsts, seconds], remedy) = self.headings();
        let table = Csv::read_any(path, &[firsts, seconds], remedy)?;
        let column = |index: usize, names: &[&str]| {
            let (dimension, whole) = match specimen[index] {
                Some(size) => ([LENGTH, FORCE][index], size),
                None => (self.dimensions()[index], 1.0),
            };
            // A tester may write both a displacement and a strain. The one with the right unit is meant.
            let columns =
                names.iter().filter(|name| table.has(name)).map(|name| table.column(name, dimension));
            let column = columns.reduce(|first, next| first.or_else(|error| next.map_err(|_| error)));
            Ok(column
                .unwrap_or_else(|| table.column(names[0], dimension))?
                .into_iter()
                .map(move |value| value / whole))
        };
        Ok(column(0, firsts)?.zip(column(1, seconds)?).map(<[f64; 2]>::from).collect())
    }
}

/// Reads `(extension, force per width)` in SI from the CSV columns `extension` and `force`. A heading may
/// have a unit in brackets, as in `extension (%)`.
pub fn read_tensile_curve(path: impl AsRef<Path>) -> Result<Vec<(f64, f64)>, InputError> {
    Ok(Measure::Stretch.read(path.as_ref(), [None; 2])?.into_iter().map(<(f64, f64)>::from).collect())
}
