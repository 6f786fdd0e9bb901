//! What a live page changes between steps.

use std::sync::Arc;

use super::simulation::Simulation;
use crate::description::{ModelError, Setup};
use crate::discretization::Model;
use crate::numerics::math::Vec3;
use crate::state::{Spot, State, Touch};

impl State {
    pub(crate) fn place(&self, spot: Spot) -> Vec3 {
        Vec3::from_column_slice(&self.x[self.unknowns_of(spot)])
    }
}

impl Simulation {
    /// Goes on with other values of the same cloths. It stays as it is if those make no model.
    pub(crate) fn change(&mut self, setup: Setup) -> Result<(), ModelError> {
        let old = &self.state.model.0;
        let (model, map) = old.rebuilt(Arc::new(setup), old.damage.clone())?;
        self.change_model(self.state.transferred(&Model(Arc::new(model)), &map));
        Ok(())
    }

    pub(crate) fn touch(&mut self, touch: Touch) {
        let has_other_pins = touch.pins != self.state.touch.pins;
        self.state.touch = Arc::new(touch);
        if has_other_pins {
            self.state.hold(self.state.handle_moves.clone().iter().map(Option::is_some));
            let held =
                self.state.velocity.iter_mut().zip(&self.state.space.free).filter(|(_, is_free)| !**is_free);
            held.for_each(|(velocity, _)| *velocity = 0.0);
        }
    }

    /// A solve that has no end cannot keep its iterations.
    pub(crate) fn drop_trace(&mut self) {
        if self.fresh_at.iterations == self.log.trace.len() {
            (self.log, self.fresh_at.iterations) = (Default::default(), 0);
        }
    }
}
