//! The friction that makes KES's slope and FAST's cantilever agree.

use super::fabric::yield_curvatures;
use crate::numerics::math::bisect;

const SEGMENTS: usize = 100;
/// The two yarns' frictions set each other's yield curvature, but only weakly.
const ROUNDS: usize = 6;

/// The frictional moments with which strips of rigidity `slope` droop as elastic ones of rigidity `secant`
/// do, at an overhang of two bending lengths. `weight` is per area.
pub fn friction_for(slope: [f64; 2], secant: [f64; 2], weight: f64) -> [f64; 2] {
    let lengths = secant.map(|rigidity| 2.0 * (rigidity / weight).cbrt());
    (0..ROUNDS).fold([1.0; 2], |friction, _| {
        if friction == [0.0; 2] {
            return friction;
        }
        let yields = yield_curvatures(friction);
        [0, 1].map(|yarn| {
            let elastic = droop(lengths[yarn], weight, |moment| moment / secant[yarn]);
            let is_too_limp = |friction: f64| {
                let curvature = |moment: f64| {
                    (moment / (slope[yarn] + friction / yields[yarn])).max((moment - friction) / slope[yarn])
                };
                droop(lengths[yarn], weight, curvature) > elastic
            };
            bisect(weight * lengths[yarn].powi(2) + secant[yarn] * yields[yarn], is_too_limp)
        })
    })
}

/// The slope of the chord from the clamp to the tip of a heavy level strip (rad).
fn droop(length: f64, weight: f64, curvature: impl Fn(f64) -> f64) -> f64 {
    let step = length / SEGMENTS as f64;
    // From the tip, where the moment is zero, to the clamp: the angle there, the reach and the drop.
    let march = |tip: f64| {
        let (mut angle, mut moment, mut chord) = (tip, 0.0, [0.0; 2]);
        for segment in 0..SEGMENTS {
            let middle = angle - curvature(moment) * step / 2.0;
            moment += weight * (segment as f64 + 0.5) * step * middle.cos().max(0.0) * step;
            angle = middle - curvature(moment) * step / 2.0;
            chord = [chord[0] + middle.cos(), chord[1] + middle.sin()];
        }
        (angle, chord)
    };
    let [reach, drop] = march(bisect(std::f64::consts::FRAC_PI_2, |tip| march(tip).0 < 0.0)).1;
    drop.atan2(reach)
}

#[test]
fn an_elastic_strip_droops_as_the_elastica() {
    approx::assert_relative_eq!(
        droop(1.0, 10.0, |moment| moment),
        f64::atan2(0.700_199_7, 0.656_353_8),
        max_relative = 1e-3
    );
}
