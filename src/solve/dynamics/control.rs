//! What becomes of a part of a step that has been tried: it is kept, shortened, or taken again by backward Euler.
//!
//! With no integrator stated, BDF2 takes parts as long as two bounds allow: one on a part's error in position, and one on the energy that
//! it loses or makes. The second finds the brief events, such as the crack of a whip, in which a method that damps would lose most.
//!
//! A second-order method carries the stop of an impact into its next step, as a rebound. So an impact is taken by backward Euler, which
//! lands dead as long as its part outlasts the barrier's own vibration.

use super::ledger::{jolt, lost, surplus};
use crate::description::{Integrator, Settings};
use crate::discretization::Model;
use crate::solve::continuation::stage::Until;
use crate::solve::tuning::TUNING;
use crate::state::State;

/// An energy below this share of the whole, heights included, is lost in the errors of the solves.
const ROUNDING: f64 = 1e-6;

/// The bounds on the parts of one step.
pub struct Control {
    /// A part's error in position (m), and the share of the energy that it may lose or make.
    position: Option<f64>,
    energy: Option<f64>,
    /// The shortest part that the energy asks for, and the shortest of a landing.
    pub shortest: f64,
    pub landing: f64,
    /// A time in which only the stiffest forces move the cloth.
    pub instant: f64,
    /// The energy that the cloth is taken to have while it is all but at rest.
    stirred: f64,
    /// The sum of the loads' magnitudes.
    pub loads: f64,
    /// A person's hand, pins and sliders give and take energy that the ledger does not have.
    is_live: bool,
}

/// A part that has been tried.
pub struct Judgement {
    pub is_impact: bool,
    pub makes_energy: bool,
    /// Whether its error in position is past the bound.
    pub is_rough: bool,
    /// Whether a shorter one is called for.
    pub is_too_long: bool,
    /// The length that would just meet the bounds.
    pub fitting: f64,
}

impl Settings {
    /// The error that a motion aims at.
    pub(crate) fn wanted_motion_error(&self, model: &Model) -> f64 {
        self.motion_error.unwrap_or(TUNING.motion.of_size * model.0.space.length)
    }

    /// The error that a motion or its check aims at, over the default.
    pub(crate) fn looseness(&self, model: &Model) -> f64 {
        let of_check = if self.is_check { TUNING.motion.check } else { 1.0 };
        of_check * self.wanted_motion_error(model) / (TUNING.motion.of_size * model.0.space.length)
    }
}

impl Control {
    pub fn new(settings: &Settings, state: &State) -> Self {
        let (model, tuning, gravity) = (&*state.model.0, &TUNING.motion, Model::GRAVITY.norm());
        let looseness = settings.looseness(&state.model);
        // The whole error goes as the square of the step, and a part's own as its cube.
        let chosen = |default: f64| settings.chooses_steps().then_some(default * looseness.powf(1.5));
        let loads: f64 = model.potential.load_gradient(&state.current()).iter().map(|load| load.abs()).sum();
        let stored = state.whole_energy() - model.potential.load_energy(&state.current());
        // A part of `h` leaves the barrier at `gap/h` at most, and then rises by no more than the gap.
        let gap = model.pieces.iter().map(|piece| piece.thickness() / 2.0).fold(0.0, f64::max);
        let landing = (gap / (2.0 * gravity)).sqrt() * looseness.max(tuning.least_landing);
        let fall = (model.space.length / gravity).sqrt();
        Self {
            position: settings.step_error.or(chosen(tuning.position * model.space.length)),
            energy: chosen(tuning.energy),
            shortest: (tuning.of_step * settings.timing.dt).min(tuning.of_fall * fall * looseness.sqrt()),
            landing,
            loads,
            is_live: settings.is_endless,
            instant: TUNING.following.instant * fall,
            stirred: tuning.stirred * (loads * model.space.length + stored.abs()),
        }
    }

    pub fn is_active(&self) -> bool {
        self.position.is_some()
    }

    /// The energy that matters by `state`: the `peak` of its supply, and all that has been lost to a real cause.
    pub fn scale(&self, state: &State, peak: f64) -> f64 {
        let rounding = ROUNDING * state.ledger.opening.abs();
        peak.max(state.supply()) + state.physical_loss() + self.stirred + rounding
    }

    /// How far to solve a part that no result is read from. Its own error is far above the tolerance, and friction in a law takes most of its
    /// iterations to bring the forces there.
    pub fn until(&self, from: &State, peak: f64) -> Until {
        let share = self.energy.map(|share| share * TUNING.motion.unsolved);
        share.map_or(Until::Converged, |share| Until::Settled(share * self.scale(from, peak)))
    }

    pub fn judge(&self, [from, to]: [&State; 2], method: Integrator, peak: f64) -> Judgement {
        let (length, scale) = (to.past.step, self.scale(to, peak));
        let (loss, gain) = (lost(to) - lost(from), TUNING.motion.gain * scale);
        let to_surplus = if self.is_live { 0.0 } else { surplus(to) };
        let is_impact = jolt(from, to) > TUNING.motion.jolt * scale;
        // An error that is `excess` times its bound goes as the length to the method's order and one.
        let fitting = |excess: f64| length * excess.powf(-1.0 / (method.order() + 1.0));
        let for_position = self.position.map_or(f64::INFINITY, |most| fitting(method.error(from, to) / most));
        let for_energy = self.energy.map_or(f64::INFINITY, |most| fitting(loss.abs() / (most * scale)));
        let (longest, floor) = match is_impact || from.past.has_landed {
            true => (for_position.max(self.landing), self.landing),
            false => (for_position.min(for_energy.max(self.shortest)), 0.0),
        };
        let aimed = (TUNING.motion.margin * longest).max(floor).max(self.shortest.min(for_position / 2.0));
        Judgement {
            is_impact,
            makes_energy: loss < -gain || (to_surplus > gain && to_surplus > surplus(from)),
            is_rough: length > for_position.max(floor) * (1.0 + f64::EPSILON.sqrt()),
            is_too_long: length > longest * (1.0 + f64::EPSILON.sqrt()),
            fitting: aimed.min(longest),
        }
    }
}
