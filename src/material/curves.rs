//! What a fabric has beyond its linear constants, as data: measured curves, friction in its plane, and jamming.

use super::spline::Spline;
use crate::numerics::math::is_positive;

/// The least share of the work that can come back. The [law](super::membrane) needs a sixth for itself.
pub const LEAST_RECOVERY: f64 = 0.2;

/// The rows of a test's first loading, without the origin. It is empty where the law is straight.
pub type Rows = Vec<[f64; 2]>;

/// What a curve's rows are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// Extension as a share of the length, and force per width at rest.
    Stretch,
    /// The angle of shear, and the force per width of a hinged frame: its work per area and angle.
    Shear,
    /// Curvature, and moment per width.
    Bending,
}

impl Measure {
    /// A row as the law's strain and stress.
    pub fn conjugate(self, [x, y]: [f64; 2]) -> [f64; 2] {
        match self {
            Self::Stretch => [x + x * x / 2.0, y / (1.0 + x)],
            Self::Shear => [x.sin(), y / x.cos()],
            Self::Bending => [x, y],
        }
    }

    /// The number of leading rows that the law can follow: both numbers rise, and so does the law's strain, which a shear past 90° does not.
    pub fn rising(self, rows: &[[f64; 2]]) -> usize {
        let mut last = [0.0; 3];
        let rises = |row: &&[f64; 2]| {
            let [strain, stress] = self.conjugate(**row);
            let next = [row[0], row[1], strain];
            let before = std::mem::replace(&mut last, next);
            is_positive(stress)
                && next.iter().zip(before).all(|(next, before)| next.is_finite() && *next > before)
        };
        rows.iter().take_while(rises).count()
    }

    /// The constant that stands for a curve. A yarn's is the secant to the last row, as a lab sheet gives it. The others' are to the first.
    pub fn constant(self, rows: &[[f64; 2]]) -> Option<f64> {
        let [strain, stress] =
            self.conjugate(*if self == Self::Stretch { rows.last() } else { rows.first() }?);
        Some(stress / strain)
    }

    /// The rows, with their forces scaled to have this constant.
    pub fn scaled(self, rows: &[[f64; 2]], constant: f64) -> Rows {
        let factor = self.constant(rows).map_or(1.0, |implied| constant / implied);
        rows.iter().map(|&[x, y]| [x, y * factor]).collect()
    }

    pub fn spline(self, rows: &[[f64; 2]], constant: f64) -> Spline {
        let rows = self.scaled(rows, constant);
        match Vec::from_iter(rows.iter().map(|&row| self.conjugate(row))) {
            points if points.is_empty() => Spline::through(&[[1.0, constant]]),
            points if self != Self::Stretch || points.is_sorted_by(|a, b| a[1] < b[1]) => {
                Spline::through(&points)
            }
            _ => Spline::through_extensions(&rows),
        }
    }
}

/// The curves give only shapes. The fabric's constants scale them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curves {
    pub stretch: [Rows; 2],
    pub shear: Rows,
    pub bending: [Rows; 2],
    /// The share of the work on the warp's, the weft's and the shear's curve that does not come back.
    pub losses: [f64; 3],
    /// In N/m.
    pub shear_friction: f64,
    /// The angle at which shear has become as stiff as the softer yarn.
    pub jamming: Option<f64>,
    /// Whether nobody stated that angle.
    pub is_jamming_assumed: bool,
}

impl Curves {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn has_membrane(&self) -> bool {
        self.has_measured_membrane() || self.jamming.is_some()
    }

    pub fn has_measured_membrane(&self) -> bool {
        self.stretch.iter().chain([&self.shear]).any(|rows| !rows.is_empty()) || self.has_friction()
    }

    pub fn has_friction(&self) -> bool {
        self.losses != [0.0; 3] || self.shear_friction != 0.0
    }

    pub fn has_bending(&self) -> bool {
        self.bending.iter().any(|rows| !rows.is_empty())
    }
}
