//! One load step on one mesh.

use crate::forces::ContactMode;
use crate::numerics::newton::Goal;
use crate::solve::continuation::iterate::Place;
use crate::solve::continuation::stage::{Loads, Stage};
use crate::solve::continuation::target::Target;

pub struct LoadStep {
    /// The share of the loads at its end.
    pub load_factor: f64,
    pub target: Target,
    /// Whether it starts from an equilibrium under the same loads. The imperfection has then done its work.
    pub is_warm: bool,
}

impl LoadStep {
    /// The true problem under its loads, at this `place` on its path.
    pub fn stage(&self, contact: ContactMode, goal: Goal, place: Place) -> Stage {
        Stage { place: Some(place), ..Stage::new(Loads::At(self.load_factor), contact, goal) }
    }
}
