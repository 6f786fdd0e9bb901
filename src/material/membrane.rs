//! The membrane law of a measured fabric: `w = w₁(p) + w₂(q) + wₛ(s) + C p q`, with friction and jamming.
//!
//! Each of the three is the energy of a [curve](super::spline), which is that of the first loading. Fibres rub harder as the load grows, so
//! the way back has the stress `(1 − ℓ g) w′`. Here `g` goes from zero to one, linearly in `w`, while the first third of the work comes back:
//!
//! ```text
//! g = clamp((W − w)/(W/3), 0, 1)
//! ```
//!
//! The history `W` is the energy at which the curve was left. It follows `w` whenever the clamp acts, so every cycle makes a loop. The stress
//! is then a function of `w` times `w′`, and its potential is a function of `w`. That is the work that can come back, which is `1 − 5ℓ/6`
//! of a first loading's. So the loss is booked on the way out.

use super::curves::Measure;
use super::fabric::Fabric;
use super::law::{Law, Response};
use super::spline::Spline;

/// The share of the work that comes back while the friction turns round. Half of it would be a sharper corner for Newton's method, and
/// twice would leave too little of the way back for a loop as wide as a knit's.
const TURNING: f64 = 1.0 / 3.0;
/// The shear at which its friction is fully developed. KES takes its slope from 0.5° upward, where that is over.
const YIELD_SHEAR: f64 = 0.5_f64.to_radians();
/// A point that has just stopped is at a corner but for rounding. Within this share it goes on as it came.
const JUST_STOPPED: f64 = 1e-9;

/// `ℓ`, for the share of a first loading's work that is lost.
pub fn force_loss(work_loss: f64) -> f64 {
    work_loss / (1.0 - TURNING / 2.0)
}

#[derive(Clone, Debug)]
pub struct MembraneLaw {
    splines: [Spline; 3],
    /// Each one's `ℓ`.
    losses: [f64; 3],
    shear_friction: f64,
    /// The `s` at which jamming starts, that at which it is complete, and the stiffness that it has added then.
    jamming: Option<[f64; 3]>,
    has_friction: bool,
    /// Whether it has a curve or friction.
    is_measured: bool,
    coupling: f64,
    /// The shares of the three that act.
    shares: [f64; 3],
}

impl MembraneLaw {
    pub fn of(fabric: &Fabric) -> Self {
        let (curves, [warp, weft]) = (&fabric.curves, fabric.stretch);
        let yarn = |yarn: usize| Measure::Stretch.spline(&curves.stretch[yarn], fabric.stretch[yarn]);
        Self {
            splines: [yarn(0), yarn(1), Measure::Shear.spline(&curves.shear, fabric.shear)],
            losses: curves.losses.map(force_loss),
            shear_friction: curves.shear_friction,
            jamming: curves.jamming.map(|angle| [(angle / 2.0).sin(), angle.sin(), warp.min(weft)]),
            has_friction: curves.has_friction(),
            is_measured: curves.has_measured_membrane(),
            coupling: fabric.coupling,
            shares: [1.0; 3],
        }
    }

    /// The part of it that has these `shares` of the warp, the weft and the shear, and this `coupling`.
    pub fn part(self, shares: [f64; 3], coupling: f64) -> Self {
        Self { shares, coupling, ..self }
    }

    /// The least tangent along each yarn, on any path.
    pub fn least_stretch(&self) -> [f64; 2] {
        [0, 1].map(|yarn| self.splines[yarn].least_slope() * (1.0 - self.losses[yarn]))
    }

    /// The stiffnesses of the three on first loading, without friction. A yarn whose stress falls has that of its tension instead.
    pub fn slopes(&self, strain: [f64; 3]) -> [f64; 3] {
        let slope = |mode: usize| {
            let [_, stress, slope] = self.loading(mode, strain[mode]);
            if slope > 0.0 { slope } else { stress / (1.0 + 2.0 * strain[mode]) }
        };
        [slope(0), slope(1), slope(2) + self.jammed(strain[2])[2]]
    }

    fn loading(&self, mode: usize, strain: f64) -> [f64; 3] {
        if mode < 2 { self.splines[mode].at(strain) } else { self.splines[mode].mirrored(strain) }
    }

    /// `left` is `W`, with the sign of the strain that it was reached at.
    fn with_loop(&self, mode: usize, strain: f64, left: f64) -> [f64; 3] {
        let [work, stress, slope] = self.loading(mode, strain);
        if left * strain <= 0.0 {
            return [work, stress, slope];
        }
        let (left, loss) = (left.abs(), self.losses[mode]);
        let band = TURNING * left;
        let turned = ((left - work) / band).clamp(0.0, 1.0);
        // ∫ g dw from zero.
        let rubbed = work.min(left - band) + band * (1.0 - turned * turned) / 2.0;
        let is_turning = turned > JUST_STOPPED && turned < 1.0 - JUST_STOPPED;
        let share = 1.0 - loss * turned;
        [
            work - loss * rubbed,
            share * stress,
            share * slope + if is_turning { loss * stress * stress / band } else { 0.0 },
        ]
    }

    /// The added tangent grows as the cube of the way from the start of jamming to its end, and then stays.
    fn jammed(&self, shear: f64) -> [f64; 3] {
        let Some([start, end, stiffness]) = self.jamming.filter(|angles| shear.abs() > angles[0]) else {
            return [0.0; 3];
        };
        let (width, beyond) = (end - start, (shear.abs() - end).max(0.0));
        let way = ((shear.abs() - start) / width).min(1.0);
        let stress = width * way.powi(4) / 4.0;
        [
            stiffness * (stress * (width * way / 5.0 + beyond) + beyond * beyond / 2.0),
            (stiffness * (stress + beyond)).copysign(shear),
            stiffness * way.powi(3),
        ]
    }

    /// A spring in series with a slider that has `slipped` so far, as in [bending](crate::Fabric::bending_friction).
    fn sliding(&self, shear: f64, slipped: f64) -> [f64; 3] {
        let (stiffness, strain) = (self.shear_friction / YIELD_SHEAR, shear - slipped);
        let held = strain.clamp(-YIELD_SHEAR, YIELD_SHEAR);
        let holds = strain.abs() <= YIELD_SHEAR * (1.0 + JUST_STOPPED);
        [stiffness * held * (strain - held / 2.0), stiffness * held, if holds { stiffness } else { 0.0 }]
    }
}

impl Law for MembraneLaw {
    fn respond(&self, strain: [f64; 3], history: &[f64]) -> Response {
        let history: [f64; 4] = history.try_into().unwrap_or_default();
        let mut modes = [0, 1, 2].map(|mode| self.with_loop(mode, strain[mode], history[mode]));
        for more in [self.jammed(strain[2]), self.sliding(strain[2], history[3])] {
            modes[2].iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        }
        let [warp, weft, shear] = [0, 1, 2].map(|mode| modes[mode].map(|value| value * self.shares[mode]));
        let (coupling, [p, q, _]) = (self.coupling, strain);
        Response::new(
            warp[0] + weft[0] + shear[0] + coupling * p * q,
            [warp[1] + coupling * q, weft[1] + coupling * p, shear[1]],
            [[warp[2], coupling, 0.0], [coupling, weft[2], 0.0], [0.0, 0.0, shear[2]]],
        )
    }

    fn linear_range(&self) -> f64 {
        self.jamming.filter(|_| !self.is_measured).map_or(0.0, |jamming| jamming[0])
    }

    fn history_size(&self) -> usize {
        4 * usize::from(self.has_friction)
    }

    fn update(&self, strain: [f64; 3], history: &mut [f64]) {
        let [left @ .., slipped] = history else { return };
        for (mode, left) in left.iter_mut().enumerate() {
            // A yarn that is pushed does not rub.
            let strain = if mode < 2 { strain[mode].max(0.0) } else { strain[mode] };
            let (work, before) =
                (self.loading(mode, strain)[0], if *left * strain > 0.0 { left.abs() } else { 0.0 });
            *left = before.max(work).min(work / (1.0 - TURNING)).copysign(strain);
        }
        *slipped = slipped.max(strain[2] - YIELD_SHEAR).min(strain[2] + YIELD_SHEAR);
    }
}
