//! One search for a minimum, and what is watched on the way.

use std::ops::ControlFlow;

use super::driver::Driver;
use super::failure::{Retreat, StepFailure};
use super::increment::Increment;
use super::iterate::Iterate;
use super::stage::{Homotopy, Stage, Until};
use crate::discretization::Piece;
use crate::numerics::newton::{Lag, Objective, Outcome, Progress};
use crate::solve::tuning::TUNING;
use crate::state::{ContactState, State};

impl Driver<'_> {
    /// A limit that is idle at the start is first left out. Every long step stretches the sheet for a moment, and the
    /// limit's barrier would cut it short though the answer is nowhere near.
    pub(super) fn minimize(
        &mut self,
        increment: &Increment<'_>,
        stage: &Stage,
        x: &mut Vec<f64>,
        lag: Option<Lag<'_>>,
    ) -> Result<Outcome, StepFailure> {
        if !increment.has_inertia {
            self.enter(increment, stage, x)?;
        }
        if self.settings.iteration_cap() < TUNING.descent.past_limit || increment.limit_energy(x) != Some(0.0)
        {
            return self.descend(increment, stage, x, lag, &mut |_| Ok(true));
        }
        let (mut within, mut past) = (x.clone(), 0);
        let mut watch = |x: &[f64]| {
            let is_within = increment.limit_energy(x) == Some(0.0);
            past = if is_within { 0 } else { past + 1 };
            if is_within {
                within.copy_from_slice(x);
            }
            if past < TUNING.descent.past_limit { Ok(is_within) } else { Err(StepFailure::Blocked) }
        };
        let unlimited = increment.with(Homotopy { is_limited: false, ..increment.homotopy });
        let outcome = self.descend(&unlimited, stage, x, lag, &mut watch);
        let is_final = |failure: &StepFailure| {
            failure.retreat() == Retreat::Interrupted
                || matches!(failure, StepFailure::FrictionBegins | StepFailure::Cycling)
        };
        if past == 0 || outcome.as_ref().is_err_and(is_final) {
            return outcome;
        }
        *x = within;
        let (from, still) = (x.clone(), vec![0.0; x.len()]);
        self.descend(increment, stage, x, Some(Lag { from: &from, step: &still }), &mut |_| Ok(true))
    }

    /// Brings `x` inside the limit on extension. Finer or stiffer triangles see strain that the last ones did not, and may start outside. So the
    /// barrier is continued as a parabola below a floor, which is lowered until no gap is under it.
    pub(crate) fn enter(
        &mut self,
        increment: &Increment<'_>,
        stage: &Stage,
        x: &mut Vec<f64>,
    ) -> Result<(), StepFailure> {
        if increment.value(x).total.is_finite() {
            return Ok(());
        }
        let stage = Stage::new(stage.loads, stage.contact, TUNING.descent.entering);
        for entry in 0..TUNING.descent.max_entries {
            let limit_floor = TUNING.descent.first_floor * 0.5_f64.powi(entry);
            let relaxed = increment.with(Homotopy { limit_floor, ..increment.homotopy });
            let (from, still) = (x.clone(), vec![0.0; x.len()]);
            if relaxed.limit_energy(x) == increment.limit_energy(x) {
                break;
            }
            match self
                .descend(&relaxed, &stage, x, Some(Lag { from: &from, step: &still }), &mut |_| Ok(false))
            {
                Ok(_) | Err(StepFailure::OutOfIterations) => {}
                Err(failure) => return Err(failure),
            }
        }
        if increment.value(x).total.is_finite() { Ok(()) } else { Err(StepFailure::Blocked) }
    }

    /// `is_valid` is asked of each iterate whether a solve could go on from there.
    fn descend(
        &mut self,
        increment: &Increment<'_>,
        stage: &Stage,
        x: &mut Vec<f64>,
        lag: Option<Lag<'_>>,
        is_valid: &mut dyn FnMut(&[f64]) -> Result<bool, StepFailure>,
    ) -> Result<Outcome, StepFailure> {
        let (from, obstacles) = (increment.from, self.forces.contact.obstacles[0].clone());
        let model = &from.model.0;
        self.watch.begin_search();
        let (has_loads, mut failure, mut is_settled) = (self.forces.has_loads(), None, false);
        let has_folds =
            !(model.pieces.iter().all(Piece::wrinkles) && model.airs.iter().any(|air| air.wind.blows()));
        let mut observe = |progress: Progress, x: &[f64]| {
            let is_valid = is_valid(x);
            self.monitor.see(progress);
            if let Some((place, start)) =
                stage.place.zip(self.step_start.as_ref()).filter(|_| is_valid == Ok(true))
            {
                let contact = ContactState { obstacles: obstacles.clone(), ..from.contact.clone() };
                let iterate = self.iterate.insert(Iterate {
                    from: from.clone(),
                    state: State { contact, x: x.to_vec(), time: increment.time, ..from.clone() },
                    place,
                });
                if self.monitor.offer(&|| iterate.added_to(start.clone())).is_break() {
                    failure = Some(StepFailure::Cancelled);
                    return ControlFlow::Break(());
                }
            }
            if !increment.has_inertia {
                self.stall = self.watch.see(&progress, x, &from.space, [has_loads, has_folds]);
            }
            failure = self.stall.map(|stall| stall.failure()).or(is_valid.err());
            // A lagged force may have held the cloth back, which only shows in the residual after the step.
            is_settled = failure.is_none()
                && progress.relative_residual <= progress.relative_residual_before
                && matches!(stage.until, Until::Settled(worth) if progress.worth <= worth);
            if failure.is_some() || is_settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let outcome = self.minimizer.minimize(increment, self.forces, x, lag, stage.goal, &mut observe);
        if is_settled {
            return Ok(Outcome::default());
        }
        let outcome =
            outcome.map_err(|ended| failure.unwrap_or(StepFailure::of(ended, &self.forces.contact)))?;
        self.saddles_left += outcome.saddles_left;
        Ok(outcome)
    }
}
