//! The barrier on extension along each yarn.
//!
//! With `p` a yarn's Green strain and `p̂` that at its limit, `E = A K p̂ δ b((p̂ − p)/δ)`, where `b`
//! is [`barrier`] and `δ` the range of strain in which it acts. The factor makes the barrier's force
//! comparable to the yarn's own in the middle of that range.

use nalgebra::Matrix3;

use super::element::{Configuration, Element, Local};
use super::{Gauge, Node};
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

pub struct YarnLimit {
    gauge: Gauge,
    yarns: [Yarn; 2],
}

impl YarnLimit {
    pub fn new(gauge: Gauge, area: f64, stretch: [f64; 2], ratios: [f64; 2]) -> Self {
        let green = |ratio: f64| (ratio * ratio - 1.0) / 2.0;
        let yarn = |yarn: usize| {
            let ratio = ratios[yarn];
            let onset = ratio - (RANGE * ratio).min(RANGE_OF_EXTENSION * (ratio - 1.0));
            let (limit, range) = (green(ratio), green(ratio) - green(onset));
            Yarn { limit, range, scale: area * stretch[yarn] * limit * range }
        };
        Self { gauge, yarns: [yarn(0), yarn(1)] }
    }

    /// The energy, and its first and second derivatives by each strain.
    fn law(&self, at: &Configuration<'_>) -> (f64, Vec3, Vec3) {
        let strain = self.gauge.strain(at, at.x);
        let (mut energy, mut stress, mut stiffness) = (0.0, Vec3::zeros(), Vec3::zeros());
        for (index, Yarn { limit, range, scale }) in self.yarns.into_iter().enumerate() {
            let [value, slope, curvature] = barrier((limit - strain[index]) / range);
            energy += scale * value;
            stress[index] = -scale * slope / range;
            stiffness[index] = scale * curvature / (range * range);
        }
        (energy, stress, stiffness)
    }
}

impl Element for YarnLimit {
    fn nodes(&self) -> &[Node] {
        self.gauge.nodes()
    }

    fn energy(&self, at: &Configuration<'_>) -> f64 {
        self.law(at).0
    }

    fn derive(&self, at: &Configuration<'_>, local: &mut Local) {
        let (energy, stress, stiffness) = self.law(at);
        if energy > 0.0 {
            self.gauge.derive(at, stress, &Matrix3::from_diagonal(&stiffness), stress, local);
        }
    }

    fn overshoot(&self, at: &Configuration<'_>, step: &[f64], local: &mut Local) {
        let (energy, _, stiffness) = self.law(at);
        if energy > 0.0 {
            self.gauge.pull(at, stiffness.component_mul(&self.gauge.excess(at, step)), local);
        }
    }

    /// The positive root of `excess t² + rate t = gap`, in the form that does not cancel.
    fn safe_fraction(&self, at: &Configuration<'_>, step: &[f64]) -> f64 {
        let (strain, rate, excess) =
            (self.gauge.strain(at, at.x), self.gauge.rate(at, at.x, step), self.gauge.excess(at, step));
        let root = |yarn: usize| {
            let (gap, rate, excess) =
                ((self.yarns[yarn].limit - strain[yarn]).max(0.0), rate[yarn], excess[yarn].max(0.0));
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
