//! Friction between fibres in bending: a moment that is elastic at first, and then saturates.
//!
//! Beside its spring, a plate has a second one in series with a slider. With `s` the side rotations
//! less their permanent set, and `|s|² = sᵀ F s`, the slider holds until `|s| = Y`. A step therefore
//! has the potential `½ |s|²` up to `Y`, and `Y (|s| − Y/2)` beyond, after which the set moves just far
//! enough to bring `|s|` back to `Y`. That loses `Y (|s| − Y)`.

use nalgebra::Matrix3;

use crate::lanes::{LANES, Lanes, Line, Symmetric, Triple, transposed};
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
    /// How far the set moves, and the energy that is lost.
    pub fn slide(&self, strain: Vec3) -> (Vec3, f64) {
        let size = strain.dot(&(self.stiffness * strain)).sqrt().max(self.limit);
        (strain * (1.0 - self.limit / size), self.limit * (size - self.limit))
    }
}

pub struct Sliders {
    indices: [usize; LANES],
    stiffness: Symmetric,
    limit: Line,
}

impl Sliders {
    pub fn new(sliders: [&Slider; LANES]) -> Self {
        Self {
            indices: sliders.map(|slider| slider.index),
            stiffness: Symmetric::new(sliders.map(|slider| &slider.stiffness)),
            limit: sliders.map(|slider| slider.limit),
        }
    }

    /// The energy, the moments, and their derivatives.
    #[inline(always)]
    pub fn respond<V: Lanes>(
        &self,
        zero: V,
        rotations: Triple<V>,
        sets: &[Vec3],
    ) -> (V, Triple<V>, [Triple<V>; 3]) {
        let strain = rotations - Triple::load(zero, &transposed(self.indices.map(|index| sets[index])));
        let (mut stiffness, limit) = (self.stiffness.load(zero), zero.load(&self.limit));
        let moments = strain.by(&stiffness);
        let size = strain.dot(moments).max(zero).sqrt();
        // A slider that has just stopped is at its limit but for rounding, and may go either way.
        let slips_from = limit * (1.0 + 1e-9);
        let share = slips_from.if_below(size, limit / size, zero.splat(1.0));
        let softening = moments * slips_from.if_below(size, -(size * size).recip(), zero);
        for (row, moment) in stiffness.iter_mut().zip(moments.0) {
            *row = row.plus_scaled(softening, moment) * share;
        }
        let held = size.min(limit);
        (held * (size - held * 0.5), moments * share, stiffness)
    }
}
