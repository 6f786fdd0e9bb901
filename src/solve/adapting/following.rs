//! The meshes of a motion.
//!
//! An energy that the mesh holds back changes the cloth's way by about that over the force on it. So the sum of the [indicators](super::marking) is
//! kept under a share of that force times the error that is aimed at. A fold may be sharp and hold little energy, so its turn is bounded too.

use super::marking::{Marks, cuts_of};
use crate::description::Settings;
use crate::discretization::Model;
use crate::numerics::math::Vec2;
use crate::solve::tuning::TUNING;
use crate::state::State;

/// A force below this share of the weight is none, and its indicators are rounding.
const UNLOADED: f64 = 1e-6;

impl Settings {
    /// Whether cubic triangles adapt. A study's are its own to choose, and a live page has no time for it.
    pub(crate) fn adapts(&self) -> bool {
        self.mesh_level.is_none() && !self.is_endless
    }

    /// Whether a motion's mesh is to be judged before it goes on from a `state`. A new mesh is built from the cloths as they were whole.
    pub(crate) fn is_mesh_due(&self, state: &State) -> bool {
        let (model, interval) =
            (&state.model, TUNING.following.interval * (state.space.length / Model::GRAVITY.norm()).sqrt());
        let is_due = (state.time / interval).floor() > ((state.time - state.past.step) / interval).floor();
        is_due && self.adapts() && model.0.curving.is_some() && model.0.damage == model.flat().0.damage
    }

    /// The `state` of a motion under about this `force` on another mesh, if its own will not do or is much finer than it need be.
    pub(crate) fn following(&self, state: &State, force: f64) -> Option<State> {
        let (tuning, wanted) = (&TUNING.following, self.wanted_motion_error(&state.model));
        let (looseness, model) = (self.looseness(&state.model), &state.model.0);
        let counts = model.pieces.iter().zip(&model.setup.cloths).filter_map(|(piece, cloth)| {
            let mesh = &piece.curved()?.mesh;
            Some(Vec2::new((mesh.first.triangles.len() << cloth.coarsening) as f64, mesh.cells.len() as f64))
        });
        let counts: Vec2 = counts.sum();
        let worthwhile = tuning.most_triangles * counts.x / counts.y / looseness.min(1.0);
        let room = worthwhile.min(self.max_unknowns as f64 / state.unknowns() as f64 / TUNING.meshes.finer);
        let weight = Model::GRAVITY.norm() * state.space.mass.iter().sum::<f64>() / 3.0;
        let allowed = tuning.share
            * force.max(UNLOADED * weight)
            * looseness
            * TUNING.motion.of_size
            * state.space.length;
        let mut marks = Marks::new(state, wanted);
        let (has_error, level) = (marks.reducible() > allowed, marks.level_for(tuning.aim * allowed));
        // A cubic's error goes as the fourth power of its edge.
        let too_sharp = marks.bound_turns(level, tuning.turn * looseness.powf(0.25), wanted);
        let (growth, most) = (marks.growth_at(level), tuning.most_growth.min(room));
        let cuts = match (has_error || too_sharp > tuning.sharp) && growth.min(most) > tuning.least_growth {
            true if growth > most => marks.cuts(most),
            is_rough if is_rough || growth < tuning.shrinking => marks.cuts_at(level),
            _ => state.is_too_soft().then(|| cuts_of(state, |_, _| 0))?,
        };
        // Pins are placed by their share of the way.
        let placed = State { time: self.progress(state.time), ..state.clone() };
        let next = placed.recut_where_clear(cuts, state.tautness()).ok()?;
        (next.unknowns() <= self.max_unknowns.max(state.unknowns()))
            .then_some(State { time: state.time, ..next })
    }
}
