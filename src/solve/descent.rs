//! One search for a minimum, and what is watched on the way.

use super::increment::Increment;
use super::midway::Midway;
use super::stepper::Stepper;
use crate::model::{Bearing, State};
use crate::newton::{Failure, Goal, Lag, Outcome};

/// A limit on extension acts after all if this many iterates in a row are past it. Long turns overshoot it for a dozen.
const PAST_LIMIT: usize = 20;

impl Stepper<'_> {
    /// A limit that is idle at the start is first left out. Every long step stretches the sheet for a moment, and the
    /// limit's barrier would cut it short though the answer is nowhere near.
    pub(super) fn minimize(
        &mut self,
        increment: &Increment<'_>,
        x: &mut Vec<f64>,
        lag: Option<Lag<'_>>,
        goal: Goal,
    ) -> Result<Outcome, Failure> {
        if self.settings.goal.max_iterations < PAST_LIMIT || increment.limit_energy(x) != Some(0.0) {
            return self.descend(increment, x, lag, goal, &mut |_| Ok(true));
        }
        let (mut within, mut past) = (x.clone(), 0);
        let mut watch = |x: &[f64]| {
            let is_within = increment.limit_energy(x) == Some(0.0);
            past = if is_within { 0 } else { past + 1 };
            if is_within {
                within.copy_from_slice(x);
            }
            if past < PAST_LIMIT { Ok(is_within) } else { Err(Failure::Blocked) }
        };
        let outcome = self.descend(&increment.clone().unlimited(), x, lag, goal, &mut watch);
        if past == 0
            || matches!(
                outcome,
                Err(Failure::Halted | Failure::OutOfMemory | Failure::Friction | Failure::Cycling)
            )
        {
            return outcome;
        }
        *x = within;
        let (from, still) = (x.clone(), vec![0.0; x.len()]);
        self.descend(increment, x, Some(Lag { from: &from, step: &still }), goal, &mut |_| Ok(true))
    }

    /// `is_valid` is asked of each iterate whether a solve could go on from there.
    fn descend(
        &mut self,
        increment: &Increment<'_>,
        x: &mut Vec<f64>,
        lag: Option<Lag<'_>>,
        goal: Goal,
        is_valid: &mut dyn FnMut(&[f64]) -> Result<bool, Failure>,
    ) -> Result<Outcome, Failure> {
        let (from, obstacles) = (increment.from, self.contacts.obstacles[0].clone());
        self.watch.begin_search();
        let outcome = self.minimizer.minimize(
            increment,
            &mut (&mut *self.contacts, &mut self.airflow),
            x,
            lag,
            goal,
            &mut |progress, x| {
                let is_valid = is_valid(x);
                let midway = self.leg.filter(|_| is_valid == Ok(true)).map(|leg| {
                    let bearing = Bearing { obstacles: obstacles.clone(), ..from.bearing.clone() };
                    let iterate = State { x: x.to_vec(), time: increment.time, bearing, ..from.clone() };
                    Midway { from: from.clone(), iterate, leg }
                });
                (self.report)(progress, midway);
                if from.is_static {
                    self.stall = self.watch.see(&progress, x, &from.space, !self.model.airs.is_empty());
                }
                self.stall.map_or(is_valid.map(drop), |stall| Err(stall.failure()))
            },
        )?;
        self.saddles_left += outcome.saddles_left;
        Ok(outcome)
    }
}
