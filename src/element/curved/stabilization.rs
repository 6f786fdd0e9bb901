//! The stabilisation that keeps a cubic triangle of stiff yarns from locking.
//!
//! A triangle that is as large as a fold cannot bend without some strain, most of which is variation within it. So the law is given
//! `ē + s (e − ē)`, where `ē` is the mean over the material points and `s` has a share for each component. That is a mixed method with
//! a constant stress, stabilised by `s²` times the stiffness. A uniform strain keeps its whole stiffness, so what is taut or tight stays so.

use super::reference::POINTS;
use super::tensors::Tensors;
use crate::numerics::lanes::{LANES, Lanes, Line, Triple, transposed};
use crate::numerics::math::Vec3;

/// The mean over the area of the values at a triangle's material points.
pub fn mean(values: [Vec3; 6]) -> Vec3 {
    values.iter().zip(POINTS).map(|(value, point)| value * point.1).sum()
}

/// The shares `s`.
#[derive(Clone, Copy, PartialEq)]
pub struct Stabilization(pub Vec3);

impl Stabilization {
    pub const NONE: Self = Self(Vec3::new(1.0, 1.0, 1.0));
    /// It leaves only the mean.
    pub const MEAN: Self = Self(Vec3::new(0.0, 0.0, 0.0));

    pub fn apply(self, strains: [Vec3; 6]) -> [Vec3; 6] {
        let mean = mean(strains);
        strains.map(|strain| mean + (strain - mean).component_mul(&self.0))
    }
}

/// The stabilizations of eight triangles.
pub struct Stabilizations([Line; 3]);

impl Stabilizations {
    pub fn new(stabilizations: [Stabilization; LANES]) -> Self {
        Self(transposed(stabilizations.map(|stabilization| stabilization.0)))
    }

    #[inline(always)]
    pub fn strains<V: Lanes>(&self, strains: Tensors<V>) -> Tensors<V> {
        self.mixed(strains, [POINTS.map(|point| point.1), [1.0; 6]])
    }

    /// The transpose of [`Self::strains`].
    #[inline(always)]
    pub fn stresses<V: Lanes>(&self, stresses: Tensors<V>) -> Tensors<V> {
        self.mixed(stresses, [[1.0; 6], POINTS.map(|point| point.1)])
    }

    #[inline(always)]
    fn mixed<V: Lanes>(&self, mut values: Tensors<V>, [gathered, spread]: [[f64; 6]; 2]) -> Tensors<V> {
        let zero = values[0].0[0].splat(0.0);
        let (shares, mut sum) = (Triple::load(zero, &self.0), Triple([zero; 3]));
        for (&value, weight) in values.iter().zip(gathered) {
            sum = sum.plus_scaled(value, zero.splat(weight));
        }
        for (value, weight) in values.iter_mut().zip(spread) {
            for part in 0..3 {
                let mean = sum.0[part] * weight;
                value.0[part] = mean + shares.0[part] * (value.0[part] - mean);
            }
        }
        values
    }
}
