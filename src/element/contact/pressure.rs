//! The barrier on a gap `g` within its range `r`: `E = A κ r b(g/r)`, with `b` the [`barrier`].
//!
//! The pressure is `κ φ(y)` at `y = g/r`, with `φ = −b′ = 1/y² − 3 + 2y`.

use crate::element::barrier::barrier;

#[derive(Clone, Copy)]
pub struct Pressure {
    /// `A κ`.
    pub scale: f64,
    pub range: f64,
}

impl Pressure {
    pub fn energy(&self, gap: f64) -> f64 {
        self.scale * self.range * barrier(gap / self.range)[0]
    }

    pub fn force(&self, gap: f64) -> f64 {
        -self.scale * barrier(gap / self.range)[1]
    }

    /// The gap at which the force is `force`: `1/y` is the largest root of `u³ − (3 + φ) u + 2`.
    pub fn gap_under(&self, force: f64) -> f64 {
        let root = (1.0 + force / self.scale / 3.0).sqrt();
        self.range / (2.0 * root * ((-root.powi(-3)).acos() / 3.0).cos()).max(1.0)
    }

    /// The slope of the chord of the force between two gaps, the second within range.
    /// For equal gaps it is the stiffness.
    pub fn secant(&self, gap: f64, other: f64) -> f64 {
        if gap > self.range {
            return self.force(other) / (gap - other);
        }
        let (a, b) = (gap / self.range, other / self.range);
        self.scale / self.range * ((a + b) / (a * b).powi(2) - 2.0)
    }
}
