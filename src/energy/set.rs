//! Friction between fibres in bending: a moment that is elastic at first, and then saturates.
//!
//! Beside its spring, a plate has a second one in series with a slider. With `s` the side rotations
//! less their permanent set, and `|s|² = sᵀ F s`, the slider holds until `|s| = Y`. A step therefore
//! has the potential `½ |s|²` up to `Y`, and `Y (|s| − Y/2)` beyond, after which the set moves just far
//! enough to bring `|s|` back to `Y`. That loses `Y (|s| − Y)`.

use nalgebra::Matrix3;

use crate::math::Vec3;

pub struct Slider {
    /// The place of its set among the model's.
    pub index: usize,
    /// `F`.
    pub stiffness: Matrix3<f64>,
    /// `Y`.
    pub limit: f64,
}

impl Slider {
    fn size(&self, strain: Vec3) -> f64 {
        strain.dot(&(self.stiffness * strain)).max(0.0).sqrt()
    }

    pub fn energy(&self, strain: Vec3) -> f64 {
        let size = self.size(strain);
        if size <= self.limit { size * size / 2.0 } else { self.limit * (size - self.limit / 2.0) }
    }

    /// The moments, and their derivatives.
    pub fn respond(&self, strain: Vec3) -> (Vec3, Matrix3<f64>) {
        let (size, moments) = (self.size(strain), self.stiffness * strain);
        // A slider that has just stopped is at its limit but for rounding, and may go either way.
        if size <= self.limit * (1.0 + 1e-9) {
            return (moments, self.stiffness);
        }
        let share = self.limit / size;
        (moments * share, (self.stiffness - moments * moments.transpose() / (size * size)) * share)
    }

    /// How far the set moves, and the energy that is lost.
    pub fn slide(&self, strain: Vec3) -> (Vec3, f64) {
        let size = self.size(strain).max(self.limit);
        (strain * (1.0 - self.limit / size), self.limit * (size - self.limit))
    }
}
