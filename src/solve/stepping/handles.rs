//! A host program's hold on the handles.

use super::simulation::Simulation;
use crate::description::{ModelError, require};
use crate::discretization::Schedule;
use crate::element::Keyframes;
use crate::numerics::math::{Vec3, is_finite};

impl Simulation {
    /// Makes the next step take a handle to `displacement` (m) from where it took hold. It takes hold now if it
    /// has none, and its own keyframes and times no longer apply.
    pub fn move_handle(&mut self, name: &str, displacement: impl Into<Vec3>) -> Result<(), ModelError> {
        let displacement = displacement.into();
        let (index, now) = (self.handle(name)?, self.state.time);
        require(
            is_finite(&displacement),
            format!("handle {name:?} cannot move without bound"),
            "give a finite move",
        )?;
        let keys = [
            (now, self.state.handle_moves[index].unwrap_or_default()),
            (self.settings.time(self.steps_done + 1), displacement),
        ];
        let schedule = Schedule { path: Keyframes(keys.into()), held: now..f64::INFINITY };
        let handles = &self.state.model.0.constraints.handles;
        for (other, its) in
            handles.iter().zip(&self.schedules).filter(|(other, _)| other.support.name != name)
        {
            let are_at_odds = schedule.overlaps(its) && handles[index].shares_vertex(other);
            require(
                !are_at_odds,
                format!("handle {:?} holds a vertex of {name:?}", other.support.name),
                "release it first",
            )?;
        }
        self.schedules[index] = schedule;
        Ok(())
    }

    /// Makes a handle let go before the next step.
    pub fn release_handle(&mut self, name: &str) -> Result<(), ModelError> {
        let index = self.handle(name)?;
        self.schedules[index].held = 0.0..0.0;
        Ok(())
    }

    fn handle(&self, name: &str) -> Result<usize, ModelError> {
        require(
            !self.settings.is_static(),
            "a static solve's handles follow their keyframes",
            "use a dynamic solve",
        )?;
        let names: Vec<_> =
            self.state.model.0.constraints.handles.iter().map(|handle| &handle.support.name).collect();
        let missing =
            || ModelError::new(format!("there is no handle {name:?}"), format!("there are {names:?}"));
        names.iter().position(|known| *known == name).ok_or_else(missing)
    }
}
