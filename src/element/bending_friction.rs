//! Friction between fibres in bending: a moment that is elastic at first, and then saturates.
//!
//! This is perfect plasticity, beside the plate's elastic law: a second spring in series with a slider. With `s` the
//! side rotations less those of the plastic curvature, and `|s|² = sᵀ F s`, the slider holds until `|s| = Y`. A step
//! therefore has the incremental potential `½ |s|²` up to `Y`, and `Y (|s| − Y/2)` beyond. The return mapping then moves the
//! plastic curvature just far enough to bring `|s|` back to `Y`, which dissipates `Y (|s| − Y)`.

use nalgebra::Matrix3;

use crate::numerics::lanes::{LANES, Lanes, Line, Symmetric, Triple, transposed};
use crate::numerics::math::{Vec3, add_scaled};

/// A slider that has just stopped is at its limit but for rounding, and may go either way. Within this share it
/// counts as holding.
const JUST_STOPPED: f64 = 1e-9;

pub struct Slider {
    plastic: PlasticCurvature,
    to_curvature: Matrix3<f64>,
    /// `F`.
    stiffness: Matrix3<f64>,
    /// `Y`.
    limit: f64,
}

/// It is stored as a tensor in yarn axes, which means the same on any mesh.
#[derive(Clone, Copy)]
struct PlasticCurvature {
    /// Its place in the model's history.
    first: usize,
    to_rotations: Matrix3<f64>,
}

impl PlasticCurvature {
    #[inline]
    fn rotations(&self, history: &[f64]) -> Vec3 {
        self.to_rotations * Vec3::new(history[self.first], history[self.first + 1], history[self.first + 2])
    }
}

impl Slider {
    pub fn new(first: usize, to_curvature: Matrix3<f64>, stiffness: Matrix3<f64>, limit: f64) -> Self {
        let plastic =
            PlasticCurvature { first, to_rotations: to_curvature.try_inverse().unwrap_or_default() };
        Self { plastic, to_curvature, stiffness, limit }
    }

    /// The return mapping, for a step that ends with these side rotations. Returns the energy that is lost.
    pub fn update(&self, rotations: Vec3, history: &mut [f64]) -> f64 {
        let strain = rotations - self.plastic.rotations(history);
        let size = strain.dot(&(self.stiffness * strain)).sqrt().max(self.limit);
        let flow = self.to_curvature * strain;
        add_scaled(&mut history[self.plastic.first..][..3], 1.0 - self.limit / size, flow.as_slice());
        self.limit * (size - self.limit)
    }
}

pub struct Sliders {
    plastic: [PlasticCurvature; LANES],
    stiffness: Symmetric,
    limit: Line,
}

impl Sliders {
    pub fn new(sliders: [&Slider; LANES]) -> Self {
        Self {
            plastic: sliders.map(|slider| slider.plastic),
            stiffness: Symmetric::new(sliders.map(|slider| &slider.stiffness)),
            limit: sliders.map(|slider| slider.limit),
        }
    }

    #[inline(never)]
    fn plastic_rotations(&self, history: &[f64]) -> [Line; 3] {
        transposed(self.plastic.each_ref().map(|plastic| plastic.rotations(history)))
    }

    /// The energy, the moments, and their derivatives.
    #[inline(always)]
    pub fn respond<V: Lanes>(
        &self,
        zero: V,
        rotations: Triple<V>,
        history: &[f64],
    ) -> (V, Triple<V>, [Triple<V>; 3]) {
        let strain = rotations - Triple::load(zero, &self.plastic_rotations(history));
        let (mut stiffness, limit) = (self.stiffness.load(zero), zero.load(&self.limit));
        let moments = strain.by(&stiffness);
        let size = strain.dot(moments).max(zero).sqrt();
        let slips_from = limit * (1.0 + JUST_STOPPED);
        let share = slips_from.if_below(size, limit / size, zero.splat(1.0));
        let softening = moments * slips_from.if_below(size, -(size * size).recip(), zero);
        for (row, moment) in stiffness.iter_mut().zip(moments.0) {
            *row = row.plus_scaled(softening, moment) * share;
        }
        let held = size.min(limit);
        (held * (size - held * 0.5), moments * share, stiffness)
    }
}
