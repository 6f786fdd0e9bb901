//! How far a point is from balance, and how much of that is rounding.

use super::objective::{Space, Value};

/// Rounding errors are taken to be at most this many times their operands: a force is the sum of about eight
/// rounded terms.
pub const ROUNDING: f64 = 8.0 * f64::EPSILON;
/// A body with no load of its own is judged against this share of the others' loads. With none, it would have to
/// balance to the last bit.
const IDLE_BODY: f64 = 1e-6;
/// Keeps the ratio defined in a problem with no force at all (N).
const LEAST_SCALE: f64 = 1e-100;
/// The typical stiffness is the one that this many tenths of the rows are below. Slivers are rarer than one in ten.
const TYPICAL_TENTHS: usize = 9;

#[derive(Clone, Copy, Default)]
pub struct Residual {
    /// `Σ |gradient|` over the free unknowns.
    pub force: f64,
    /// `Σ |loads| + Σ |reactions|`.
    pub scale: f64,
    /// The largest ratio of the two in any body, so that a taut sheet cannot excuse a light one.
    pub relative: f64,
    /// The residual that rounding each unknown cannot explain.
    pub unexplained: f64,
    /// The energy that rounding the unknowns stores.
    pub energy_floor: f64,
    /// The largest unknown's magnitude.
    reach: f64,
}

impl Residual {
    /// `loads` has the magnitude of the load on each unknown. There is no result if something is not finite.
    pub fn new(space: &Space, x: &[f64], gradient: &[f64], loads: &[f64], diagonal: &[f64]) -> Option<Self> {
        if !gradient.iter().chain(loads).chain(diagonal).map(|value| value.abs()).sum::<f64>().is_finite() {
            return None;
        }
        let reach = x.iter().fold(0.0, |reach, value| value.abs().max(reach));
        let resolution = ROUNDING * reach;
        // A few nearly singular elements must not excuse a residual elsewhere, so the stiffest rows
        // are left out of every estimate of rounding but their own.
        let mut stiffnesses: Vec<_> =
            diagonal.iter().zip(&space.free).filter(|entry| *entry.1).map(|entry| entry.0.abs()).collect();
        let count = stiffnesses.len();
        let typical = if count == 0 {
            0.0
        } else {
            *stiffnesses.select_nth_unstable_by(count * TYPICAL_TENTHS / 10, f64::total_cmp).1
        };

        let mut bodies = vec![Self::default(); space.body.iter().max().map_or(0, |last| last + 1)];
        for (unknown, force) in gradient.iter().map(|force| force.abs()).enumerate() {
            let body = &mut bodies[space.body[unknown]];
            body.scale += loads[unknown];
            if space.free[unknown] {
                body.force += force;
                body.unexplained += (force - diagonal[unknown].abs().max(typical) * resolution).max(0.0);
            } else {
                body.scale += force;
            }
        }
        let scale: f64 = bodies.iter().map(|body| body.scale).sum();
        let noise = typical * count as f64 * resolution;
        let least_scale = (IDLE_BODY * scale).max(ROUNDING * noise).max(LEAST_SCALE);
        let worst = |part: fn(&Self) -> f64| {
            bodies.iter().map(|body| part(body) / body.scale.max(least_scale)).fold(0.0, f64::max)
        };
        let force = bodies.iter().map(|body| body.force).sum();
        Some(Self {
            force,
            scale,
            relative: worst(|body| body.force),
            unexplained: worst(|body| body.unexplained),
            energy_floor: noise * resolution,
            reach,
        })
    }

    /// The least change in the objective that is surely not rounding. A strain error changes an
    /// elastic energy `E` by about `√(E × floor)` at most.
    pub fn value_noise(&self, value: Value) -> f64 {
        ROUNDING * (value.magnitude + self.scale * self.reach)
            + (value.magnitude * self.energy_floor).sqrt()
            + self.energy_floor
    }
}
