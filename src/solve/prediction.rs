//! Where Newton's method starts: a point inside the barriers, with the pins and obstacles in place.

use super::increment::Increment;
use super::stepper::Stepper;
use crate::collision::Placement;
use crate::math::{add_scaled, difference, sum};
use crate::newton::{Failure, Goal, Lag, Objective, Obstruction};

/// The most shoves that bring pins and obstacles to their places in one step.
const MAX_SHOVES: usize = 200;
/// A shove goes this share of the way to the first impact.
const TOWARD_IMPACT: f64 = 0.8;
/// After each shove the cloth only has to get out of the way.
const YIELDING: Goal = Goal { tolerance: 1e-2, max_iterations: 2, stable: false };
/// Cloth that is squeezed to this share of its range cannot yield.
const TRAPPED: f64 = 1e-3;

/// Where what is prescribed must be at the end of a step.
pub struct Target {
    /// For every unknown, though only the held ones count.
    pub held: Vec<f64>,
    pub obstacles: Vec<Placement>,
    /// About how far they have to go.
    pub travel: f64,
}

impl Stepper<'_> {
    /// The step to the start of the iteration. The cloth only follows what pushes it, or
    /// makes one of the `guesses`: whichever has the least energy.
    pub(super) fn predict(
        &mut self,
        increment: &Increment<'_>,
        target: &Target,
        guesses: Vec<Vec<f64>>,
    ) -> Result<Vec<f64>, Failure> {
        let from = &increment.from.x;
        let following = self.follow(increment, from, target);
        if following == Err(Failure::TooFar) {
            return following;
        }
        let guesses = guesses.into_iter().map(|guess| self.with_pins(guess, from, target));
        let safe = guesses.filter(|step| increment.safe_fraction(from, step) > 1.0);
        let mut steps: Vec<_> = following
            .iter()
            .cloned()
            .chain(safe)
            .map(|step| (increment.value(&sum(from, &step)).total + self.airflow.change(&step), step))
            .collect();
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = (f64::INFINITY, None);
        // Contact only adds energy, so the costly look at it can often be spared.
        for (mut energy, mut step) in steps {
            if energy >= best.0 {
                break;
            }
            let mut safe_fraction = self.contacts.sweep(from, &step);
            // If nothing has to reach its place, a part of a guess in time is a guess too.
            if safe_fraction <= 1.0 && target.travel == 0.0 && !increment.from.is_static {
                step.iter_mut().for_each(|step| *step *= TOWARD_IMPACT * safe_fraction);
                energy = increment.value(&sum(from, &step)).total + self.airflow.change(&step);
                safe_fraction = self.contacts.sweep(from, &step);
            }
            if safe_fraction > 1.0 {
                energy += self.contacts.value(&sum(from, &step));
                if energy < best.0 {
                    best = (energy, Some(step));
                }
            }
        }
        let step = match best.1 {
            Some(step) => step,
            None => self.shove(increment, target, following?)?,
        };
        self.contacts.obstacles[0].clone_from(&target.obstacles);
        Ok(step)
    }

    fn with_pins(&self, mut step: Vec<f64>, from: &[f64], target: &Target) -> Vec<f64> {
        for unknown in (0..step.len()).filter(|&unknown| !self.minimizer.space().free[unknown]) {
            step[unknown] = target.held[unknown] - from[unknown];
        }
        step
    }

    /// The linear response to moving the pins and obstacles the rest of the way.
    fn follow(&mut self, increment: &Increment<'_>, x: &[f64], target: &Target) -> Result<Vec<f64>, Failure> {
        let pins = self.with_pins(vec![0.0; x.len()], x, target);
        self.contacts.obstacles[1].clone_from(&target.obstacles);
        if pins.iter().all(|&motion| motion == 0.0) && !self.contacts.is_pushed() {
            return Ok(pins);
        }
        // The air is left out: on slack cloth, the least change in its force has a response without bound.
        self.minimizer.carry(increment, self.contacts, x, &pins)
    }

    /// Moves the pins and obstacles as far as they can go without an impact, lets the cloth yield, and repeats.
    fn shove(
        &mut self,
        increment: &Increment<'_>,
        target: &Target,
        mut step: Vec<f64>,
    ) -> Result<Vec<f64>, Failure> {
        let mut x = increment.from.x.clone();
        for _ in 0..MAX_SHOVES {
            let safe_fraction = self.contacts.sweep(&x, &step);
            self.contacts.learn(&step);
            if safe_fraction > 1.0 {
                return Ok(difference(&sum(&x, &step), &increment.from.x));
            }
            if self.contacts.clearance() < TRAPPED {
                break;
            }
            let share = TOWARD_IMPACT * safe_fraction;
            add_scaled(&mut x, share, &step);
            let moved: Vec<_> = self.contacts.obstacles[0]
                .iter()
                .zip(&target.obstacles)
                .map(|(now, end)| now.toward(end, share))
                .collect();
            self.contacts.obstacles = [moved.clone(), moved];
            let (here, still) = (x.clone(), vec![0.0; x.len()]);
            match self.minimize(increment, &mut x, Some(Lag { from: &here, step: &still }), YIELDING) {
                Ok(_) | Err(Failure::OutOfIterations) => step = self.follow(increment, &x, target)?,
                Err(failure) => return Err(failure),
            }
        }
        Err(Failure::Trapped)
    }
}
