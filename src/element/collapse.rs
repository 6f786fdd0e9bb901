//! Keeps a triangle from being crushed to a line, where its normal and so its bending energy are
//! undefined and Newton's method has no stationary point to find.
//!
//! With `J² = (1 + 2p)(1 + 2q) − s²` the squared ratio of area to rest area, `E = A Kₛ J₀ b(J²/J₀²)`,
//! where `b` is [`barrier`]. It is zero for any triangle that keeps `J₀` of its area.

use super::barrier::{BarrierEnergy, Bound, Bounds, barrier};
use super::interface::Configuration;
use crate::numerics::lanes::{LANES, Lanes, Line, Triple};
use crate::numerics::math::first_root;

/// A step may take `J²` down to this share of its value or of `J₀²`, whichever is less. Without
/// that, a long step could jump the barrier and turn the triangle over.
const FLOOR: f64 = 0.01;

pub struct Collapse {
    scale: f64,
    onset: f64,
}

impl Collapse {
    /// The `J₀` of a flat triangle. Real cloth keeps far more, so no sound result feels it.
    pub const CRUSHED: f64 = 0.05;

    /// It acts below the share `onset` of the `area`.
    pub fn new(area: f64, shear: f64, onset: f64) -> Self {
        Self { scale: area * shear * onset, onset }
    }
}

impl Bound for Collapse {
    type Pack = Collapses;

    fn pack(bounds: [&Self; LANES]) -> Collapses {
        Collapses {
            scale: bounds.map(|bound| bound.scale),
            per_onset: bounds.map(|bound| bound.onset.powi(-2)),
        }
    }
}

pub struct Collapses {
    scale: Line,
    /// `1/J₀²`.
    per_onset: Line,
}

impl Bounds for Collapses {
    #[inline(always)]
    fn respond<V: Lanes>(
        &self,
        zero: V,
        Triple([p, q, shear]): Triple<V>,
        _: &Configuration<'_>,
    ) -> Option<BarrierEnergy<V>> {
        let (warp, weft, per_onset) = (p * 2.0 + 1.0, q * 2.0 + 1.0, zero.load(&self.per_onset));
        let gap = (warp * weft - shear * shear) * per_onset;
        if !gap.is_any_below(zero.splat(1.0)) {
            return None;
        }
        let ([value, slope, curvature], scale) = (barrier(gap), zero.load(&self.scale));
        let gradient = Triple([weft, warp, -shear]) * (per_onset * 2.0);
        let (bent, twice) = (gradient * (scale * curvature), scale * slope * per_onset * 2.0);
        Some(BarrierEnergy {
            energy: scale * value,
            stress: gradient * (scale * slope),
            stiffness: [
                Triple([zero, twice * 2.0, zero]).plus_scaled(bent, gradient.0[0]),
                Triple([twice * 2.0, zero, zero]).plus_scaled(bent, gradient.0[1]),
                Triple([zero, zero, -twice]).plus_scaled(bent, gradient.0[2]),
            ],
        })
    }

    #[inline(always)]
    fn reached_at<V: Lanes>(&self, zero: V, mut metric: [Triple<V>; 3], _: &Configuration<'_>) -> V {
        metric[0] += Triple([zero + 0.5, zero + 0.5, zero]);
        let mut area_squared = [zero; 5];
        for (i, Triple(a)) in metric.iter().enumerate() {
            for (j, Triple(b)) in metric.iter().enumerate() {
                area_squared[i + j] += a[0] * b[1] * 4.0 - a[2] * b[2];
            }
        }
        let [a, b, c, d, e] = area_squared;
        let a = a - a.min(zero.load(&self.per_onset).recip()) * FLOOR;
        if !a.is_any_below(b.abs() + c.abs() + d.abs() + e.abs() + f64::MIN_POSITIVE) {
            return zero.splat(f64::INFINITY);
        }
        let lines = [a.line(), b.line(), c.line(), d.line(), e.line()];
        zero.load(&std::array::from_fn(|lane| {
            first_root(lines.map(|line| line[lane])).unwrap_or(f64::INFINITY)
        }))
    }
}
