//! A load step in parts, each of which is halved if it fails, and what the parts of any step share.

use std::sync::Arc;

use super::diagnosis::Evidence;
use super::simulation::Simulation;
use super::substeps::Substeps;
use crate::discretization::Schedule;
use crate::forces::Forces;
use crate::numerics::newton::Minimizer;
use crate::solve::continuation::driver::Driver;
use crate::solve::continuation::failure::{Retreat, StepFailure};
use crate::solve::continuation::log::{Monitor, Observer};
use crate::solve::continuation::target::Target;
use crate::solve::error::SolveError;
use crate::solve::statics::direct::equilibrium;
use crate::solve::statics::load_step::LoadStep;
use crate::solve::tuning::TUNING;
use crate::state::State;

impl Simulation {
    /// Reaches the load factor `end` on the present mesh.
    pub(super) fn reach_load(&mut self, end: f64, observer: &mut dyn Observer) -> Result<(), SolveError> {
        if let Some(load_factor) = self.iterate.as_ref().map(|iterate| iterate.state.time) {
            match self.load_part(load_factor, observer) {
                Ok(next) => self.accept(next),
                Err(StepFailure::Cancelled) => return Err(self.error(StepFailure::Cancelled, load_factor)),
                // The part is then tried as any other.
                Err(_) => {}
            }
            if self.state.time == end {
                return Ok(());
            }
        }
        let (mut substeps, mut failures) = (Substeps::new(self.state.time, end), 0);
        while let Some(load_factor) = substeps.next_time() {
            match self.load_part(load_factor, observer) {
                Ok(next) => {
                    self.accept(next);
                    substeps.advance();
                }
                Err(failure) => {
                    let is_failure = failure.retreat() != Retreat::TooLong;
                    failures += usize::from(is_failure);
                    if !failure.allows_shorter_step()
                        || failures > TUNING.steps.static_retries
                        || !substeps.shorten()
                    {
                        return Err(self.error(failure, load_factor));
                    }
                    self.statistics.retries += usize::from(is_failure);
                }
            }
        }
        Ok(())
    }

    pub(super) fn accept(&mut self, next: State) {
        self.statistics.record(&next);
        self.state = next;
    }

    fn load_part(&mut self, load_factor: f64, observer: &mut dyn Observer) -> Result<State, StepFailure> {
        self.fit_solver();
        let (step_start, resumed) = (Some(self.save()), self.iterate.clone());
        let next = self.drive(load_factor, observer, |driver, from, schedules| {
            (driver.step_start, driver.resumed) = (step_start, resumed);
            let target = Target::new(from, load_factor, driver.settings, schedules)?;
            equilibrium(driver, from, &LoadStep { load_factor, target, is_warm: from.time == load_factor })
        });
        let iterate = self.iterate.take_if(|_| !matches!(next, Err(StepFailure::Cancelled)));
        self.failed_at = iterate.filter(|_| next.is_err()).map(|iterate| iterate.state);
        next
    }

    /// Goes on from a `state` of another model, whose forces must be built anew.
    pub(super) fn change_model(&mut self, state: State) {
        (self.solver.forces, self.state) = (Forces::new(&state.model.0), state);
    }

    /// A solver serves one mesh, with one set of supports.
    pub(super) fn fit_solver(&mut self) {
        if !Arc::ptr_eq(self.solver.minimizer.space(), &self.state.space) {
            self.solver.minimizer = Minimizer::new(&self.state.space, &self.settings.policy());
        }
    }

    /// Gives a driver to the `stages` that lead from the last state to `time`.
    pub(super) fn drive(
        &mut self,
        time: f64,
        observer: &mut dyn Observer,
        stages: impl FnOnce(&mut Driver<'_>, &mut State, &[Schedule]) -> Result<State, StepFailure>,
    ) -> Result<State, StepFailure> {
        let mut monitor = Monitor::new(&mut self.log, observer, self.steps_done + 1, time);
        let mut driver = Driver::new(&mut self.solver, &self.settings, &mut monitor);
        let next = stages(&mut driver, &mut self.state, &self.schedules);
        let Driver { iterate, stall, saddles_left, .. } = driver;
        (self.iterate, self.stall) = (iterate.or(self.iterate.take()), stall);
        self.clock.add(self.solver.minimizer.take_clock());
        let (next, clock) = (next?, self.state.keyframe_time(time));
        self.statistics.saddles_left += saddles_left;
        let moves = self.state.handle_moves.iter().zip(&self.schedules);
        Ok(State {
            handle_moves: moves.map(|(moved, schedule)| moved.map(|_| schedule.path.at(clock))).collect(),
            ..next
        })
    }

    pub(super) fn error(&self, failure: StepFailure, time: f64) -> SolveError {
        let evidence = Evidence {
            state: &self.state,
            time,
            minimizer: &self.solver.minimizer,
            contacts: &self.solver.forces.contact,
            schedules: &self.schedules,
            stall: self.stall.as_ref(),
            iterate: self.failed_at.as_ref(),
        };
        let (cause, circumstances) = evidence.explain(failure);
        self.failed(cause, circumstances)
    }
}
