//! The meshes of a motion.
//!
//! An energy that the mesh holds back changes the cloth's way by about that over the force on it. So the sum of the [indicators](super::marking) is
//! kept under a share of that force times the error that is aimed at. A fold may be sharp and hold little energy, so its turn is bounded too.

use super::marking::Marks;
use crate::description::Settings;
use crate::discretization::Model;
use crate::solve::tuning::TUNING;
use crate::state::State;

impl Settings {
    /// Whether cubic triangles adapt. A study's are its own to choose, and a live page has no time for it.
    pub(crate) fn adapts(&self) -> bool {
        self.mesh_level.is_none() && !self.is_endless
    }

    /// Whether a motion's mesh is to be judged after a part that has led from the time `before` to a `state`.
    pub(crate) fn is_mesh_due(&self, before: f64, state: &State) -> bool {
        let interval = TUNING.following.interval * (state.space.length / Model::GRAVITY.norm()).sqrt();
        let is_due = (state.time / interval).floor() > (before / interval).floor()
            && state.time < self.timing.duration;
        is_due && self.adapts() && state.model.0.curving.is_some()
    }

    /// The `state` of a motion under about this `force` on another mesh, if its own will not do or is much finer than it need be.
    pub(crate) fn following(&self, state: &State, force: f64) -> Option<State> {
        let (tuning, wanted) = (&TUNING.following, self.wanted_motion_error(&state.model));
        let (looseness, room) =
            (self.looseness(&state.model), self.max_unknowns as f64 / state.unknowns() as f64);
        let allowed = tuning.share * force * looseness * TUNING.motion.of_size * state.space.length;
        // A cubic's error goes as the fourth power of its edge.
        let marks = Marks::new(state, wanted).with_turns(tuning.turn * looseness.powf(0.25), wanted);
        let is_rough = marks.reducible() > allowed || marks.too_sharp > tuning.sharp;
        let (cuts, growth) = marks.cuts_for(tuning.aim * allowed, room.min(tuning.most_growth));
        ((is_rough && growth > tuning.least_growth) || growth < tuning.shrinking || state.is_too_soft())
            .then_some(())?;
        // Pins are placed by their share of the way.
        let placed = State { time: self.progress(state.time), ..state.clone() };
        let next = placed.recut_where_clear(cuts, state.tautness()).ok()?;
        (next.unknowns() <= self.max_unknowns.max(state.unknowns()))
            .then_some(State { time: state.time, ..next })
    }
}
