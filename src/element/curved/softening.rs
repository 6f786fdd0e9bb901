//! A cubic triangle that is easier to fold, for the way to an equilibrium.
//!
//! A Newton step strains a triangle at second order, and stiff yarns make that so costly that the steps must be short. Most of it
//! is variation within the triangle. So the law is given `ē + s (e − ē)`, where `ē` is the mean over the material points and `s`
//! has a share for each component. A uniform strain keeps its whole stiffness, so what is taut or tight stays so.

use super::reference::POINTS;
use super::tensors::Tensors;
use crate::numerics::lanes::{LANES, Lanes, Line, Triple, transposed};
use crate::numerics::math::Vec3;

/// The shares `s`.
#[derive(Clone, Copy, PartialEq)]
pub struct Softening(pub Vec3);

impl Softening {
    pub const NONE: Self = Self(Vec3::new(1.0, 1.0, 1.0));

    pub fn apply(self, strains: [Vec3; 6]) -> [Vec3; 6] {
        let mean: Vec3 = strains.iter().zip(POINTS).map(|(strain, point)| strain * point.1).sum();
        strains.map(|strain| mean + (strain - mean).component_mul(&self.0))
    }
}

/// The softenings of eight triangles.
pub struct Softenings([Line; 3]);

impl Softenings {
    pub fn new(softenings: [Softening; LANES]) -> Self {
        Self(transposed(softenings.map(|softening| softening.0)))
    }

    #[inline(always)]
    pub fn strains<V: Lanes>(&self, strains: Tensors<V>) -> Tensors<V> {
        self.mixed(strains, [POINTS.map(|point| point.1), [1.0; 6]])
    }

    /// The transpose of that map.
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
