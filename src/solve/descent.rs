//! One search for a minimum, and what is watched on the way.

use std::ops::ControlFlow;

use super::failure::StepFailure;
use super::increment::Increment;
use super::midway::{Midway, PathStage};
use super::roughing::Laps;
use super::stepper::Stepper;
use crate::discretization::Piece;
use crate::numerics::newton::{Goal, Lag, Objective, Outcome, Progress};
use crate::state::{ContactState, State};

/// The limit on extension is put back once this many iterates in a row are past it. A long turn overshoots it for
/// about a dozen, and a limit that really acts wastes this many.
const PAST_LIMIT: usize = 20;
/// Each move of the barriers is followed by this. More iterations would only let the cloth stretch up to them.
const ENTERING: Goal = Goal { tolerance: 1e-2, max_iterations: 2, stable: false };
/// A limit that bears a heavy load gains a few per cent in each move, so this only caps the loop.
const MAX_ENTRIES: usize = 100;
/// A barrier is moved this share of the way to the worst strain.
const TOWARD_STRAIN: f64 = 0.9;

impl Stepper<'_> {
    /// A limit that is idle at the start is first left out. Every long step stretches the sheet for a moment, and the
    /// limit's barrier would cut it short though the answer is nowhere near.
    pub(super) fn minimize(
        &mut self,
        increment: &Increment<'_>,
        x: &mut Vec<f64>,
        lag: Option<Lag<'_>>,
        goal: Goal,
    ) -> Result<Outcome, StepFailure> {
        if self.is_warm {
            self.enter(increment, x)?;
        }
        if self.settings.max_iterations < PAST_LIMIT || increment.limit_energy(x) != Some(0.0) {
            return self.descend(increment, x, lag, goal, &mut |_| Ok(true));
        }
        let (mut within, mut past) = (x.clone(), 0);
        let mut watch = |x: &[f64]| {
            let is_within = increment.limit_energy(x) == Some(0.0);
            past = if is_within { 0 } else { past + 1 };
            if is_within {
                within.copy_from_slice(x);
            }
            if past < PAST_LIMIT { Ok(is_within) } else { Err(StepFailure::Blocked) }
        };
        let outcome = self.descend(&increment.clone().unlimited(), x, lag, goal, &mut watch);
        if past == 0
            || matches!(
                outcome,
                Err(StepFailure::Cancelled
                    | StepFailure::OutOfMemory
                    | StepFailure::FrictionBegins
                    | StepFailure::Cycling)
            )
        {
            return outcome;
        }
        *x = within;
        let (from, still) = (x.clone(), vec![0.0; x.len()]);
        self.descend(increment, x, Some(Lag { from: &from, step: &still }), goal, &mut |_| Ok(true))
    }

    /// Brings `x` inside the barriers on strain. Finer or stiffer triangles see strain that the last ones did not, and may start outside. So the
    /// barriers are first shown a share of the strain, and more of it as it relaxes.
    fn enter(&mut self, increment: &Increment<'_>, x: &mut Vec<f64>) -> Result<(), StepFailure> {
        let (mut share, seeing) = (0.0, |share: f64| increment.clone().within(share));
        for _ in 0..MAX_ENTRIES {
            if increment.value(x).total.is_finite() {
                return Ok(());
            }
            let [mut inside, mut outside] = [share, 1.0];
            for _ in 0..12 {
                let middle = (inside + outside) / 2.0;
                *if seeing(middle).value(x).total.is_finite() { &mut inside } else { &mut outside } = middle;
            }
            share += TOWARD_STRAIN * (inside - share);
            let (from, still) = (x.clone(), vec![0.0; x.len()]);
            match self.descend(
                &seeing(share),
                x,
                Some(Lag { from: &from, step: &still }),
                ENTERING,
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
        x: &mut Vec<f64>,
        lag: Option<Lag<'_>>,
        goal: Goal,
        is_valid: &mut dyn FnMut(&[f64]) -> Result<bool, StepFailure>,
    ) -> Result<Outcome, StepFailure> {
        let (from, obstacles) = (increment.from, self.forces.contact.obstacles[0].clone());
        self.watch.begin_search();
        let (has_loads, mut ended) = (self.forces.has_loads(), None);
        let has_folds = !(self.model.pieces.iter().all(Piece::wrinkles)
            && self.model.airs.iter().any(|air| air.wind.blows()));
        let may_end = match self.path_stage {
            Some(PathStage::Direct { .. }) => self.is_rough,
            Some(PathStage::Sinking { .. }) => self.is_rough && self.is_unstressing,
            None => false,
        };
        let (mut laps, mut has_ended) = (Laps::default(), false);
        let mut observe = |progress: Progress, x: &[f64]| {
            let is_valid = is_valid(x);
            let midway = self.path_stage.filter(|_| is_valid == Ok(true)).map(|path_stage| {
                let contact = ContactState { obstacles: obstacles.clone(), ..from.contact.clone() };
                let iterate = State { x: x.to_vec(), time: increment.time, contact, ..from.clone() };
                Midway { from: from.clone(), iterate, path_stage }
            });
            if (self.report)(progress, midway).is_break() {
                ended = Some(StepFailure::Cancelled);
                return ControlFlow::Break(());
            }
            if from.is_static {
                self.stall = self.watch.see(&progress, x, &from.space, [has_loads, has_folds]);
            }
            ended = self.stall.map(|stall| stall.failure()).or(is_valid.err());
            if let Some(gain) = laps.gain(&progress).filter(|_| may_end && is_valid == Ok(true)) {
                has_ended = State { x: x.to_vec(), time: increment.time, ..from.clone() }.gains_little(gain);
            }
            if ended.is_some() || has_ended { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let outcome = self.minimizer.minimize(increment, self.forces, x, lag, goal, &mut observe);
        if has_ended {
            return Ok(Outcome::default());
        }
        let outcome =
            outcome.map_err(|failure| ended.unwrap_or(StepFailure::of(failure, &self.forces.contact)))?;
        self.saddles_left += outcome.saddles_left;
        Ok(outcome)
    }
}
