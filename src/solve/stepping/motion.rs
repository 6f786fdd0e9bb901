//! A time step, in as many parts as its [control](crate::solve::dynamics::control), its failures and its tears ask for.

use super::simulation::Simulation;
use super::substeps::SAME_LENGTH;
use crate::description::Integrator;
use crate::numerics::sorting::Sorting;
use crate::solve::continuation::failure::{Retreat, StepFailure};
use crate::solve::continuation::log::Observer;
use crate::solve::continuation::stage::Until;
use crate::solve::continuation::target::Target;
use crate::solve::dynamics::control::{Control, Judgement};
use crate::solve::dynamics::ledger::{lost, with_impact};
use crate::solve::dynamics::step::{launch, time_step};
use crate::solve::dynamics::sudden::{Untorn, tear, transfer, with_steady_forces};
use crate::solve::error::{Cause, SolveError};
use crate::solve::tuning::TUNING;
use crate::state::{Overload, State};

/// Times that differ by less than this share of a step are one. A shorter part would have no digits left in its
/// velocities.
const SIMULTANEOUS: f64 = 1e-6;

impl Simulation {
    /// A time step is broken where a handle takes hold or lets go, and where a force jumps. Error control looks only at the ends
    /// of a part, so it must also stop at every other keyframe.
    pub(super) fn move_until(&mut self, end: f64, observer: &mut dyn Observer) -> Result<(), SolveError> {
        let (start, control) = (self.state.time, Control::new(&self.settings, &self.state));
        let margin = SIMULTANEOUS * (end - start);
        let changes = self.schedules.iter().flat_map(|schedule| [schedule.held.start, schedule.held.end]);
        let jumps = self.state.model.0.force_keys().filter(|&(_, jumps)| jumps);
        let moves = self.state.model.0.keyframe_times().flatten().filter(|_| control.is_active());
        let mut stops: Vec<_> = changes
            .chain(moves)
            .chain(jumps.map(|(time, _)| time))
            .filter(|&time| time > start + margin && time < end - margin)
            .collect();
        stops.order_by(f64::total_cmp);
        stops.dedup_by(|later, earlier| *later - *earlier < margin);
        for stop in stops.into_iter().chain([end]) {
            self.state.update_handles(&self.schedules, (self.state.time + stop) / 2.0);
            self.state.pass_jumps(margin);
            let whole = stop - self.state.time;
            while self.state.time < stop {
                // A step must end on a state that was solved, and has all its forces.
                if self.settings.is_mesh_due(&self.state) {
                    self.follow_with_mesh(&control)?;
                }
                self.take_part(stop, (whole, &control), observer)?;
            }
        }
        if !control.is_active() && self.state.overloads().is_empty() {
            self.longest = f64::INFINITY;
        }
        let gain = -lost(&self.state);
        if gain > TUNING.motion.blown_up * control.scale(&self.state, self.statistics.peak_supply) {
            let circumstances =
                format!("by {end:.6} s even the shortest parts of steps had made {gain:.2e} J");
            return Err(self.failed(Cause::BlownUp, circumstances));
        }
        Ok(())
    }

    /// Takes one part on the way to `end`, which was a time of `whole` away at first. Each try is shorter than the last, but for
    /// the first of a landing.
    fn take_part(
        &mut self,
        end: f64,
        (whole, control): (f64, &Control),
        observer: &mut dyn Observer,
    ) -> Result<(), SolveError> {
        let usual = if control.is_active() { whole.min(control.shortest) } else { whole };
        let [least, of_tearing, of_gain] = [
            (usual, TUNING.steps.retry_parts),
            (whole, TUNING.tearing.tearing_parts),
            (usual, TUNING.motion.gain_parts),
        ]
        .map(|(length, parts)| SAME_LENGTH * length / parts as f64);
        let inner = control.until(&self.state, self.statistics.peak_supply);
        let mut method = self.settings.method().after(&self.state);
        loop {
            let (start, left) = (self.state.time, end - self.state.time);
            let count = (left / (SAME_LENGTH * self.longest)).ceil().max(1.0);
            let (length, time) = (left / count, if count > 1.0 { start + left / count } else { end });
            let until = if count > 1.0 || self.settings.is_check { inner } else { Until::Converged };
            let next = match self.time_part((time, method, until), observer) {
                Ok(next) => next,
                Err(failure) => {
                    if !failure.allows_shorter_step() || length <= least {
                        return Err(self.error(failure, time));
                    }
                    self.statistics.retries +=
                        usize::from(failure.retreat() != Retreat::TooLong && !control.is_active());
                    self.longest = length / 2.0;
                    continue;
                }
            };
            let Judgement { is_impact, makes_energy, is_rough, is_too_long, fitting } =
                control.judge([&self.state, &next], method, self.statistics.peak_supply);
            let overloads = next.overloads();
            let has_overshot = overloads.first().is_some_and(|worst| worst.ratio > TUNING.tearing.overshoot);
            let is_sound = method == Integrator::BackwardEuler;
            if is_impact && !is_sound {
                (method, self.longest) = (Integrator::BackwardEuler, self.longest.max(control.landing));
            } else if is_too_long && length > least {
                self.longest =
                    fitting.max(length / TUNING.motion.most_shortening).min(length / SAME_LENGTH.powi(2));
            } else if makes_energy && !is_sound {
                (method, self.statistics.retaken) = (Integrator::BackwardEuler, self.statistics.retaken + 1);
                self.longest = TUNING.motion.retaken * length;
            } else if (has_overshot && length > of_tearing) || (makes_energy && length > of_gain) {
                self.longest = length / 2.0;
            } else {
                self.statistics.rough_parts += usize::from(is_rough);
                self.accept(if is_impact { with_impact(&self.state, next) } else { next });
                // BDF2 is stable only while its steps grow gently. A landing's parts must be long whatever came before.
                let base = if is_impact { self.longest } else { length };
                self.longest = fitting
                    .min(if overloads.is_empty() { 2.0 * base } else { length })
                    .max(least / SAME_LENGTH.powi(2));
                return if overloads.is_empty() { Ok(()) } else { self.tear(&overloads, of_tearing) };
            }
        }
    }

    /// A mesh that would leave the motion with more energy than it was given is not taken.
    fn follow_with_mesh(&mut self, control: &Control) -> Result<(), SolveError> {
        let (state, energy) = (&self.state, control.scale(&self.state, self.statistics.peak_supply));
        let Some(carried) = self
            .settings
            .following(&with_steady_forces(state), control.loads.max(energy / state.space.length))
        else {
            return Ok(());
        };
        let next = transfer(state, carried, control.instant, &self.settings)
            .map_err(|failure| self.error(failure, state.time))?;
        let least = lost(state).min(-TUNING.motion.gain * energy);
        if let Some(next) = next.filter(|next| lost(next) >= least) {
            self.change_model(next);
        }
        Ok(())
    }

    fn tear(&mut self, overloads: &[Overload], shortest: f64) -> Result<(), SolveError> {
        let time = self.state.time;
        let torn = tear(&self.state, overloads, &self.settings).map_err(|untorn| match untorn {
            Untorn::Unsound(problem) => self.failed(Cause::CannotTear, format!("at {time:.6} s, {problem}")),
            Untorn::Solve(failure) => self.error(failure, time),
        })?;
        self.change_model(torn);
        // What is still overloaded gives way one at a time, and must not wait long for its turn.
        if !self.state.overloads().is_empty() {
            self.longest = self.longest.min(shortest / SAME_LENGTH);
        }
        Ok(())
    }

    fn time_part(
        &mut self,
        (time, method, until): (f64, Integrator, Until),
        observer: &mut dyn Observer,
    ) -> Result<State, StepFailure> {
        self.fit_solver();
        self.drive(time, observer, |driver, from, schedules| {
            if from.past.step == 0.0 {
                *from = launch(driver, from, time - from.time, schedules)?;
            }
            if from.time == 0.0 {
                from.ledger.opening = from.whole_energy();
            }
            time_step(
                driver,
                from,
                (time, method, until),
                &Target::new(from, time, driver.settings, schedules)?,
            )
        })
    }
}
