//! One search for a minimum, and what is watched on the way.

use std::ops::ControlFlow;

use super::driver::Driver;
use super::failure::{Retreat, StepFailure};
use super::increment::Increment;
use super::inexact::Laps;
use super::iterate::Iterate;
use super::stage::{Homotopy, Stage};
use crate::discretization::Piece;
use crate::numerics::newton::{Lag, Objective, Outcome, Progress};
use crate::solve::tuning::TUNING;
use crate::state::{ContactState, State};

impl Driver<'_> {
    /// A limit that is idle at the start is first left out. Every long step stretches the sheet for a moment, and the
    /// limit's barrier would cut it short though the answer is nowhere near. So is one that a new mesh starts past,
    /// since a few iterations shed the strain of the transfer.
    pub(super) fn minimize(
        &mut self,
        increment: &Increment<'_>,
        stage: &Stage,
        x: &mut Vec<f64>,
        lag: Option<Lag<'_>>,
    ) -> Result<Outcome, StepFailure> {
        let unlimited = increment.with(Homotopy { is_limited: false, ..increment.homotopy });
        let is_outside = stage.is_transferred && !increment.value(x).total.is_finite();
        let may_leave_out = self.settings.iteration_cap() >= TUNING.descent.past_limit;
        let is_past = is_outside && may_leave_out && unlimited.value(x).total.is_finite();
        if is_outside && !is_past {
            self.enter(increment, stage, x)?;
        }
        if !may_leave_out || !(is_past || increment.limit_energy(x) == Some(0.0)) {
            return self.descend(increment, stage, x, lag, &mut |_| Ok(true));
        }
        let (mut within, mut past) = (x.clone(), usize::from(is_past));
        let mut watch = |x: &[f64]| {
            let is_within = increment.limit_energy(x) == Some(0.0);
            past = if is_within { 0 } else { past + 1 };
            if is_within {
                within.copy_from_slice(x);
            }
            if past < TUNING.descent.past_limit { Ok(is_within) } else { Err(StepFailure::Blocked) }
        };
        let outcome = self.descend(&unlimited, stage, x, lag, &mut watch);
        let is_final = |failure: &StepFailure| {
            failure.retreat() == Retreat::Interrupted
                || matches!(failure, StepFailure::FrictionBegins | StepFailure::Cycling)
        };
        if past == 0 || outcome.as_ref().is_err_and(is_final) {
            return outcome;
        }
        *x = within;
        self.enter(increment, stage, x)?;
        let (from, still) = (x.clone(), vec![0.0; x.len()]);
        self.descend(increment, stage, x, Some(Lag { from: &from, step: &still }), &mut |_| Ok(true))
    }

    /// Brings `x` inside the barriers on strain. Finer or stiffer triangles see strain that the last ones did not, and may start outside. So the
    /// barriers are first shown a share of the strain, and more of it as it relaxes.
    pub(crate) fn enter(
        &mut self,
        increment: &Increment<'_>,
        stage: &Stage,
        x: &mut Vec<f64>,
    ) -> Result<(), StepFailure> {
        let seeing = |barrier_share: f64| increment.with(Homotopy { barrier_share, ..increment.homotopy });
        let (mut share, stage) = (0.0, Stage::new(stage.loads, stage.contact, TUNING.descent.entering));
        for entry in 0..TUNING.descent.max_entries {
            if increment.value(x).total.is_finite() {
                return Ok(());
            }
            let [mut inside, mut outside] = [share, 1.0];
            for _ in 0..12 {
                let middle = (inside + outside) / 2.0;
                *if seeing(middle).value(x).total.is_finite() { &mut inside } else { &mut outside } = middle;
            }
            share += TUNING.descent.toward_strain[entry.min(1)] * (inside - share);
            let (from, still) = (x.clone(), vec![0.0; x.len()]);
            match self.descend(
                &seeing(share),
                &stage,
                x,
                Some(Lag { from: &from, step: &still }),
                &mut |_| Ok(false),
            ) {
                Ok(_) | Err(StepFailure::OutOfIterations) => {}
                Err(failure) => return Err(failure),
            }
        }
        Err(StepFailure::Blocked)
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
        let (has_loads, mut failure) = (self.forces.has_loads(), None);
        let has_folds =
            !(model.pieces.iter().all(Piece::wrinkles) && model.airs.iter().any(|air| air.wind.blows()));
        let (mut laps, mut gains_little) = (Laps::default(), false);
        let mut observe = |progress: Progress, x: &[f64]| {
            let (is_valid, moved) =
                (is_valid(x), || State { x: x.to_vec(), time: increment.time, ..from.clone() });
            self.monitor.see(progress);
            if let Some((place, start)) =
                stage.place.zip(self.step_start.as_ref()).filter(|_| is_valid == Ok(true))
            {
                let contact = ContactState { obstacles: obstacles.clone(), ..from.contact.clone() };
                let iterate = self.iterate.insert(Iterate {
                    from: from.clone(),
                    state: State { contact, ..moved() },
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
            if let Some(gain) = laps.gain(&progress).filter(|_| stage.is_inexact && is_valid == Ok(true)) {
                gains_little = moved().gains_little(gain);
            }
            if failure.is_some() || gains_little { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let outcome = self.minimizer.minimize(increment, self.forces, x, lag, stage.goal, &mut observe);
        if gains_little {
            return Ok(Outcome::default());
        }
        let outcome =
            outcome.map_err(|ended| failure.unwrap_or(StepFailure::of(ended, &self.forces.contact)))?;
        self.saddles_left += outcome.saddles_left;
        Ok(outcome)
    }
}
