//! The barrier on extension along each yarn.
//!
//! With `p` a yarn's Green strain and `p̂` that at its limit, `E = A K p̂ δ b((p̂ − p)/δ)`, where `b`
//! is [`barrier`] and `δ` the range of strain in which it acts. The factor makes the barrier's force
//! comparable to the yarn's own in the middle of that range.

use nalgebra::Matrix3;

use super::barrier::{Bound, Response};
use crate::math::{Vec3, barrier};

/// The barrier acts within this share of the limiting length ratio...
const RANGE: f64 = 0.01;
/// ...but on no more than this share of the extension, so that a tight limit leaves rest alone.
const RANGE_OF_EXTENSION: f64 = 0.25;

#[derive(Clone, Copy)]
struct Yarn {
    limit: f64,
    range: f64,
    scale: f64,
}

pub struct YarnLimit([Yarn; 2]);

impl YarnLimit {
    pub fn new(area: f64, stretch: [f64; 2], ratios: [f64; 2]) -> Self {
        let green = |ratio: f64| (ratio * ratio - 1.0) / 2.0;
        Self([0, 1].map(|yarn| {
            let ratio = ratios[yarn];
            let onset = ratio - (RANGE * ratio).min(RANGE_OF_EXTENSION * (ratio - 1.0));
            let (limit, range) = (green(ratio), green(ratio) - green(onset));
            Yarn { limit, range, scale: area * stretch[yarn] * limit * range }
        }))
    }
}

impl Bound for YarnLimit {
    fn respond(&self, strain: Vec3) -> Option<Response> {
        let mut response = Response { energy: 0.0, stress: Vec3::zeros(), stiffness: Matrix3::zeros() };
        for (index, Yarn { limit, range, scale }) in self.0.into_iter().enumerate() {
            let [value, slope, curvature] = barrier((limit - strain[index]) / range);
            response.energy += scale * value;
            response.stress[index] = -scale * slope / range;
            response.stiffness[(index, index)] = scale * curvature / (range * range);
        }
        (response.energy != 0.0).then_some(response)
    }

    /// The positive root of `excess t² + rate t = gap`, in the form that does not cancel.
    fn reached_at(&self, strain: Vec3, rate: Vec3, excess: Vec3) -> f64 {
        let root = |yarn: usize| {
            let (gap, rate, excess) =
                ((self.0[yarn].limit - strain[yarn]).max(0.0), rate[yarn], excess[yarn].max(0.0));
            let radical = (rate * rate + 4.0 * excess * gap).sqrt();
            match (rate > 0.0, excess > 0.0) {
                (true, _) => 2.0 * gap / (rate + radical),
                (false, true) => (radical - rate) / (2.0 * excess),
                (false, false) => f64::INFINITY,
            }
        };
        root(0).min(root(1))
    }
}
