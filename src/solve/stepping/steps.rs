//! A solve's steps, one after another.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::simulation::{Phase, Simulation};
use crate::document::Record;
use crate::forces::Forces;
use crate::numerics::newton::Minimizer;
use crate::numerics::sorting::Sorting;
use crate::solve::continuation::log::{Observer, Task};
use crate::solve::continuation::trace::Iteration;
use crate::solve::error::{Cause, SolveError, Unfinished};
use crate::solve::tuning::TUNING;
use crate::state::State;

/// Times that differ by less than this share of a step are one. A shorter part would have no digits left in its
/// velocities.
const SIMULTANEOUS: f64 = 1e-6;

impl Simulation {
    /// Takes all the remaining steps. Fails, with [`Cause::BlownUp`], once a motion has made several times the energy
    /// that it was given.
    pub fn run(&mut self) -> Result<&State, SolveError> {
        self.finish(&mut ()).map(|()| &self.state)
    }

    /// Takes the next step, showing `observe` each iteration. Returns `false` if there was none left.
    ///
    /// A motion that gains energy gets one of the [`Self::warnings`], and it is for the caller to stop.
    pub fn step(&mut self, observe: impl FnMut(&Iteration)) -> Result<bool, SolveError> {
        self.take_step(&mut (observe, |_: &dyn Fn() -> Record, _: &[Iteration]| ControlFlow::Continue(())))
    }

    /// Takes all the remaining steps before an `observer`.
    pub(crate) fn finish(&mut self, observer: &mut dyn Observer) -> Result<(), SolveError> {
        while self.step_of_run(observer)? {}
        Ok(())
    }

    /// One step of a whole run, which does not go on from a motion that has blown up.
    pub(crate) fn step_of_run(&mut self, observer: &mut dyn Observer) -> Result<bool, SolveError> {
        let has_stepped = self.take_step(observer)?;
        match self.statistics.blow_up(&self.settings, &self.state) {
            Some(circumstances) => {
                Err(SolveError { step: self.steps_done, ..self.failed(Cause::BlownUp, circumstances) })
            }
            None => Ok(has_stepped),
        }
    }

    fn take_step(&mut self, observer: &mut dyn Observer) -> Result<bool, SolveError> {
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
            self.reach_on_meshes(end, observer)?;
            self.statistics.record_load_step(&self.state, self.steps_done + 1);
        } else {
            self.log.begin(Task::Motion, self.state.unknowns());
            let reached = self.move_until(end, observer);
            self.log.charge(Task::Motion, self.state.unknowns());
            reached?;
        }
        self.steps_done += 1;
        self.forget();
        Ok(true)
    }

    /// A time step is broken where a handle takes hold or lets go, and where a force jumps. Error control looks only at the ends
    /// of a part, so it must also stop at every other key of a force.
    fn move_until(&mut self, end: f64, observer: &mut dyn Observer) -> Result<(), SolveError> {
        let start = self.state.time;
        let margin = SIMULTANEOUS * (end - start);
        let changes = self.schedules.iter().flat_map(|schedule| [schedule.held.start, schedule.held.end]);
        let keys =
            self.state.model.0.force_keys().filter(|&(_, jumps)| jumps || self.settings.step_error.is_some());
        let mut stops: Vec<_> = changes
            .chain(keys.map(|(time, _)| time))
            .filter(|&time| time > start + margin && time < end - margin)
            .collect();
        stops.order_by(f64::total_cmp);
        stops.dedup_by(|later, earlier| *later - *earlier < margin);
        for stop in stops.into_iter().chain([end]) {
            self.state.update_handles(&self.schedules, (self.state.time + stop) / 2.0);
            self.state.pass_jumps(margin);
            self.reach_in_time(stop, observer)?;
        }
        Ok(())
    }

    /// The solver forgets its factor after each step, so that any step's end can be resumed from to the same bits.
    fn forget(&mut self) {
        let (minimizer, iterations) = (&mut self.solver.minimizer, self.log.trace.len());
        let memory = (TUNING.steps.unknowns_times_iterations / self.state.x.len())
            .clamp(TUNING.steps.shortest_memory, TUNING.steps.longest_memory);
        let is_stale = iterations - self.fresh_at.1 + self.steps_done - self.fresh_at.0 >= memory;
        if is_stale || !Arc::ptr_eq(minimizer.space(), &self.state.space) {
            self.fresh_at = (self.steps_done, iterations);
            *minimizer = Minimizer::new(&self.state.space, &self.settings.policy());
        }
        minimizer.forget_factor();
        self.solver.forces = Forces::new(&self.state.model.0);
    }
}
