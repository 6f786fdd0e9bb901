//! A solve's steps, one after another.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::simulation::{Done, Phase, Simulation};
use crate::document::Record;
use crate::forces::Forces;
use crate::numerics::newton::Minimizer;
use crate::solve::continuation::log::{Observer, Task};
use crate::solve::continuation::trace::Iteration;
use crate::solve::error::{SolveError, Unfinished};
use crate::solve::tuning::TUNING;
use crate::state::State;

impl Simulation {
    /// Takes all the remaining steps.
    pub fn run(&mut self) -> Result<&State, SolveError> {
        self.finish(&mut ()).map(|()| &self.state)
    }

    /// Takes the next step, showing `observe` each iteration. Returns `false` if there was none left.
    pub fn step(&mut self, observe: impl FnMut(&Iteration)) -> Result<bool, SolveError> {
        self.take_step(&mut (observe, |_: &dyn Fn() -> Record, _: &[Iteration]| ControlFlow::Continue(())))
    }

    /// Takes all the remaining steps before an `observer`.
    pub(crate) fn finish(&mut self, observer: &mut dyn Observer) -> Result<(), SolveError> {
        while self.take_step(observer)? {}
        Ok(())
    }

    pub(crate) fn take_step(&mut self, observer: &mut dyn Observer) -> Result<bool, SolveError> {
        self.prepare(observer);
        if let Phase::Unfinished(Unfinished { cause, circumstances }, _) = &self.phase {
            return Err(self.failed(*cause, circumstances.clone()));
        }
        if self.steps_done == self.settings.steps() && !self.settings.is_endless {
            return Ok(false);
        }
        self.log.resume();
        let end = self.settings.time(self.steps_done + 1);
        if self.settings.is_static() {
            let before = self.state.clone();
            self.reach_on_meshes(end, observer)?;
            self.extend_load_path(&before, observer)?;
        } else {
            self.track.begin(&self.state, &self.settings);
            self.log.begin(Task::Motion, self.state.unknowns());
            let reached = self.move_until(end, observer);
            self.log.charge(Task::Motion, self.state.unknowns());
            reached?;
            self.track.follow(&self.state, self.steps_done + 1, &self.settings);
        }
        self.steps_done += 1;
        self.forget();
        Ok(true)
    }

    /// The solver forgets its factor after each step, so that any step's end can be resumed from to the same bits.
    fn forget(&mut self) {
        let (minimizer, iterations) = (&mut self.solver.minimizer, self.log.trace.len());
        let memory = (TUNING.steps.unknowns_times_iterations / self.state.x.len())
            .clamp(TUNING.steps.shortest_memory, TUNING.steps.longest_memory);
        let is_stale =
            iterations - self.fresh_at.iterations + self.steps_done - self.fresh_at.steps >= memory;
        if is_stale || !Arc::ptr_eq(minimizer.space(), &self.state.space) {
            self.fresh_at = Done { steps: self.steps_done, iterations };
            *minimizer = Minimizer::new(&self.state.space, &self.settings.policy());
        }
        minimizer.forget_factor();
        self.solver.forces = Forces::new(&self.state.model.0);
    }
}
