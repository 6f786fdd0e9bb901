//! The barrier on extension along each yarn.
//!
//! With `p` a yarn's Green strain and `p̂` that at its limit, `E = A K p̂ δ b((p̂ − p)/δ)`, where `b`
//! is [`barrier`] and `δ` the range of strain in which it acts. The factor makes the barrier's force
//! comparable to the yarn's own in the middle of that range.

use super::barrier::{BarrierEnergy, Bound, Bounds, barrier, relaxed_barrier};
use super::interface::Configuration;
use crate::numerics::lanes::{LANES, Lanes, Line, Triple};

/// The barrier acts within this share of the limiting length ratio.
const RANGE: f64 = 0.01;
/// The barrier acts on no more than this share of the extension, so that a tight limit leaves rest alone.
const RANGE_OF_EXTENSION: f64 = 0.25;

#[derive(Clone, Copy)]
struct Yarn<T = f64> {
    limit: T,
    range: T,
    scale: T,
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
    type Pack = YarnLimits;

    fn pack(bounds: [&Self; LANES]) -> YarnLimits {
        YarnLimits([0, 1].map(|yarn| Yarn {
            limit: bounds.map(|bound| bound.0[yarn].limit),
            range: bounds.map(|bound| bound.0[yarn].range),
            scale: bounds.map(|bound| bound.0[yarn].scale),
        }))
    }
}

#[repr(align(64))]
pub struct YarnLimits([Yarn<Line>; 2]);

impl Bounds for YarnLimits {
    #[inline(always)]
    fn respond<V: Lanes>(
        &self,
        zero: V,
        strain: Triple<V>,
        at: &Configuration<'_>,
    ) -> Option<BarrierEnergy<V>> {
        let (none, mut acts) = (Triple([zero; 3]), false);
        let mut response = BarrierEnergy { energy: zero, stress: none, stiffness: [none; 3] };
        for (index, yarn) in self.0.iter().enumerate() {
            let (gap, range) = (zero.load(&yarn.limit) - strain.0[index], zero.load(&yarn.range));
            if gap.is_any_below(range) {
                let (scale, over_range) = (zero.load(&yarn.scale), range.recip());
                let [value, slope, curvature] = match at.limit_floor {
                    0.0 => barrier(gap * over_range),
                    floor => relaxed_barrier(gap * over_range, floor),
                };
                response.energy += scale * value;
                response.stress.0[index] = -scale * slope * over_range;
                response.stiffness[index].0[index] = scale * curvature * over_range * over_range;
                acts = true;
            }
        }
        acts.then_some(response)
    }

    /// The positive root of `excess t² + rate t = gap`, in the form that does not cancel.
    #[inline(always)]
    fn reached_at<V: Lanes>(
        &self,
        zero: V,
        [strain, rate, excess]: [Triple<V>; 3],
        at: &Configuration<'_>,
    ) -> V {
        let mut least = zero.splat(f64::INFINITY);
        if at.limit_floor > 0.0 {
            return least;
        }
        for (index, yarn) in self.0.iter().enumerate() {
            let gap = (zero.load(&yarn.limit) - strain.0[index]).max(zero);
            let (rate, excess) = (rate.0[index], excess.0[index].max(zero));
            let sum = (rate * rate + excess * gap * 4.0).sqrt() + rate.abs();
            let root = zero.if_below(rate, gap * 2.0, sum) / zero.if_below(rate, sum, excess * 2.0);
            least = zero.if_below(rate.max(excess), least.min(root), least);
        }
        least
    }
}
