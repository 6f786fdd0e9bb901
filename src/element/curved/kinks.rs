//! The penalty on sharp kinks between cubic triangles.
//!
//! A kink `r` can cancel the curvature beside it, so a scalloped surface costs little. A mesh that is coarse for its folds then sheds
//! compression in scallops: it drapes too softly, and has minima that the cloth has not. So each of a side's Gauss points stores
//!
//! ```text
//! k r⁴/4r₀²,     k = 12 ω B L/h
//! ```
//!
//! where `k r²/2` is about what that kink alone would store, `ω` is the point's share of the side, `L` the side's length and `h` the triangle's
//! height. It is of fourth order, so it leaves the element's rate of convergence as it is.

use super::reference::ALONG;
use super::rest::RestShape;
use crate::numerics::lanes::{LANES, Lanes, Line, transposed};
use crate::numerics::math::Vec3;

/// `r₀` (rad). A third of this drapes alike.
const SHARP: f64 = 0.1;

/// At Gauss's three points on each side.
pub type Kinks<V> = [V; 9];

/// The `k/r₀²` of eight triangles.
pub struct Penalties([[Line; 3]; 3]);

impl Penalties {
    pub fn new(shapes: [&RestShape; LANES], rigidities: [f64; LANES]) -> Self {
        let of_side = |corner: usize, lane: usize| {
            let (shape, shares) = (shapes[lane], Vec3::from(ALONG.map(|point| point.1)));
            let aspects =
                shape.doubled_heights(corner).map(|doubled| 8.0 * shape.area() / (doubled * doubled));
            aspects.component_mul(&shares) * (12.0 * rigidities[lane] / (SHARP * SHARP))
        };
        Self(std::array::from_fn(|corner| transposed(std::array::from_fn(|lane| of_side(corner, lane)))))
    }

    #[inline(always)]
    pub fn energy<V: Lanes>(&self, kinks: Kinks<V>) -> V {
        let mut energy = kinks[0].splat(0.0);
        for (&kink, penalty) in kinks.iter().zip(self.0.as_flattened()) {
            energy += kink.load(penalty) * (kink * kink) * (kink * kink) * 0.25;
        }
        energy
    }

    /// The first and second derivatives by each kink.
    #[inline(always)]
    pub fn respond<V: Lanes>(&self, kinks: Kinks<V>) -> [Kinks<V>; 2] {
        let (mut moments, mut slopes) = (kinks, kinks);
        for (index, penalty) in self.0.as_flattened().iter().enumerate() {
            let secant = kinks[index].load(penalty) * kinks[index] * kinks[index];
            (moments[index], slopes[index]) = (secant * kinks[index], secant * 3.0);
        }
        [moments, slopes]
    }
}
