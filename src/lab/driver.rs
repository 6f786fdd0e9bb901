//! Moves a specimen's handles from one equilibrium to the next, so that a rig can choose each move by the last force.

use super::{LabError, Log};
use crate::description::{Cloth, Handle, Integrator, Selection, Settings};
use crate::discretization::Model;
use crate::numerics::math::Vec3;
use crate::solve::{Cause, Simulation};
use crate::state::State;

/// A move takes so long (s) that inertia is nothing beside any cloth's forces. A static solve would bring the weight on by degrees.
const SLOW: f64 = 100.0;
/// No rig takes nearly so many moves.
const MAX_MOVES: usize = 100_000;

pub struct Driver(Simulation);

impl Driver {
    /// Takes each handle to its displacement from the start.
    pub fn move_to(&mut self, moves: impl IntoIterator<Item = Vec3>) -> Result<&State, LabError> {
        for (index, displacement) in moves.into_iter().enumerate() {
            self.0.move_handle(&index.to_string(), displacement)?;
        }
        self.0.step(|_| ())?;
        Ok(self.0.state())
    }

    /// Moves its only handle along x, and returns the force that it pulls with.
    pub fn pull(&mut self, displacement: f64) -> Result<f64, LabError> {
        Ok(self.move_to([Vec3::x() * displacement])?.support("0").map_or(f64::NAN, |jaw| jaw.force().x))
    }
}

impl Log {
    /// Does the `work` on a `cloth` that has a handle on each selection, under this share of the Earth's gravity.
    /// Returns its result and the last state.
    pub(super) fn drive<T>(
        &mut self,
        cloth: Cloth,
        handles: impl IntoIterator<Item = Selection>,
        gravity: f64,
        work: impl FnOnce(&mut Driver) -> Result<T, LabError>,
    ) -> Result<(T, State), LabError> {
        let handle = |(index, vertices): (usize, _)| Handle::new(index.to_string(), vertices);
        let cloth = handles.into_iter().enumerate().map(handle).fold(cloth, Cloth::handle);
        let settings = Settings::dynamic(SLOW, SLOW * MAX_MOVES as f64).integrator(Integrator::BackwardEuler);
        let settings = Settings { cancellation: self.options.journal().cancellation, ..settings };
        let model = Model::new([cloth], Model::GRAVITY * gravity)?;
        let mut driver = Driver(Simulation::new(&model, settings)?);
        let result = work(&mut driver);
        self.add(Self {
            iterations: driver.0.trace().len(),
            health: driver.0.statistics.health.clone(),
            is_stopped: matches!(&result, Err(LabError::Solve(error)) if error.cause() == Cause::Stopped),
            ..Self::default()
        });
        Ok((result?, driver.0.state().clone()))
    }
}
