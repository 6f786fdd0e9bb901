//! A step in parts. A part is halved if it fails, errs too much or overshoots a tear.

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
use crate::solve::dynamics::step::{launch, time_step};
use crate::solve::dynamics::tearing::{Untorn, tear};
use crate::solve::error::{Cause, SolveError};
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
        let (mut substeps, mut failures) = (Substeps::new(self.state.time, end, f64::INFINITY), 0);
        while let Some(load_factor) = substeps.next_time() {
            match self.load_part(load_factor, observer) {
                Ok(next) => {
                    self.accept(next);
                    substeps.advance(true);
                }
                Err(failure) => {
                    failures += usize::from(failure.retreat() != Retreat::TooLong);
                    self.shorten(
                        &mut substeps,
                        (failure, load_factor),
                        failures <= TUNING.steps.static_retries,
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Reaches the time `end`.
    pub(super) fn reach_in_time(&mut self, end: f64, observer: &mut dyn Observer) -> Result<(), SolveError> {
        let mut substeps = Substeps::new(self.state.time, end, self.longest);
        while let Some(time) = substeps.next_time() {
            let next = match self.time_part(time, observer) {
                Ok(next) => next,
                Err(failure) => {
                    self.shorten(&mut substeps, (failure, time), true)?;
                    continue;
                }
            };
            let integrator = self.settings.integrator;
            let error = self
                .settings
                .step_error
                .map_or(0.0, |allowed| integrator.error(&self.state, &next) / allowed);
            let overloads = next.overloads();
            let has_overshot = overloads.first().is_some_and(|worst| worst.ratio > TUNING.tearing.overshoot);
            if (error > 1.0 && substeps.shorten(usize::MAX))
                || (has_overshot && substeps.shorten(TUNING.tearing.tearing_parts))
            {
                continue;
            }
            self.statistics.rough_parts += usize::from(error > 1.0);
            self.accept(next);
            let (may_grow, duration) = (
                error * integrator.growth() < TUNING.steps.error_margin && overloads.is_empty(),
                substeps.duration(),
            );
            substeps.advance(may_grow);
            if !overloads.is_empty() {
                self.state =
                    tear(&self.state, &overloads, &self.settings).map_err(|untorn| match untorn {
                        Untorn::Unsound(problem) => {
                            self.failed(Cause::CannotTear, format!("at {time:.6} s, {problem}"))
                        }
                        Untorn::Solve(failure) => self.error(failure, time),
                    })?;
                self.solver.forces = Forces::new(&self.state.model.0);
                // What is still overloaded gives way one at a time, and must not wait long for its turn.
                while !self.state.overloads().is_empty() && substeps.shorten(TUNING.tearing.tearing_parts) {}
            }
            self.longest = match (error > 0.0 || !overloads.is_empty(), may_grow) {
                (false, _) => f64::INFINITY,
                (true, true) => 2.0 * duration,
                (true, false) => substeps.duration(),
            };
        }
        Ok(())
    }

    fn accept(&mut self, next: State) {
        self.statistics.record(&next);
        self.state = next;
    }

    /// Halves the part that has failed on its way to a time, if it `may_retry` and that could help.
    fn shorten(
        &mut self,
        substeps: &mut Substeps,
        (failure, time): (StepFailure, f64),
        may_retry: bool,
    ) -> Result<(), SolveError> {
        if matches!(failure.retreat(), Retreat::Hopeless | Retreat::Interrupted)
            || !may_retry
            || !substeps.shorten(TUNING.steps.retry_parts)
        {
            return Err(self.error(failure, time));
        }
        self.statistics.retries += usize::from(failure.retreat() != Retreat::TooLong);
        Ok(())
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

    fn time_part(&mut self, time: f64, observer: &mut dyn Observer) -> Result<State, StepFailure> {
        self.fit_solver();
        self.drive(time, observer, |driver, from, schedules| {
            if from.past.step == 0.0 {
                *from = launch(driver, from, time - from.time, schedules)?;
            }
            if from.time == 0.0 {
                from.ledger.opening = from.energies().total();
            }
            time_step(driver, from, time, &Target::new(from, time, driver.settings, schedules)?)
        })
    }

    /// A solver serves one mesh, with one set of supports.
    fn fit_solver(&mut self) {
        if !Arc::ptr_eq(self.solver.minimizer.space(), &self.state.space) {
            self.solver.minimizer = Minimizer::new(&self.state.space, &self.settings.policy());
        }
    }

    /// Gives a driver to the `stages` that lead from the last state to `time`.
    fn drive(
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

    fn error(&self, failure: StepFailure, time: f64) -> SolveError {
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
