//! Where Newton's method starts: a point inside the barriers, with the pins and obstacles in place.

use super::driver::Driver;
use super::failure::StepFailure;
use super::increment::Increment;
use super::stage::Stage;
use super::target::Target;
use crate::numerics::math::{add_scaled, difference, sum};
use crate::numerics::newton::{Interaction, Lag, Objective, START_RADIUS};
use crate::numerics::sorting::Sorting;
use crate::solve::tuning::TUNING;

impl Driver<'_> {
    /// The step to the start of the iteration. The cloth only follows what pushes it, or
    /// makes one of the stage's guesses: whichever has the least energy.
    pub(crate) fn predict(
        &mut self,
        increment: &Increment<'_>,
        stage: &Stage,
        target: &Target,
    ) -> Result<Vec<f64>, StepFailure> {
        let from = &increment.from.x;
        let guesses = match (increment.has_inertia, stage.drag > 0.0) {
            (true, _) => increment.guesses_in_time(),
            // Cloth that touches something would fly into it, and that is a long way to sweep.
            (false, true) if self.forces.contact.clearance() == 1.0 => vec![increment.flight()],
            (false, _) => Vec::new(),
        };
        let following = self.follow(increment, from, target, true);
        if following == Err(StepFailure::TooFar) {
            return following;
        }
        let guesses = guesses.into_iter().map(|guess| self.with_pins(guess, from, target));
        let safe = guesses.filter(|step| increment.safe_fraction(from, step) > 1.0);
        let mut steps: Vec<_> = following
            .iter()
            .cloned()
            .chain(safe)
            .map(|step| (self.energy_after(increment, &step), step))
            .collect();
        steps.order_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = (f64::INFINITY, None);
        // Contact only adds energy, so the costly look at it can often be spared.
        for (mut energy, mut step) in steps {
            if energy >= best.0 {
                break;
            }
            let mut safe_fraction = self.forces.contact.sweep(from, &step);
            if safe_fraction <= 1.0 && self.deflect(increment, from, &mut step) {
                energy = self.energy_after(increment, &step);
                safe_fraction = f64::INFINITY;
            }
            // If nothing has to reach its place, a part of a guess in time is a guess too.
            if safe_fraction <= 1.0 && target.travel == 0.0 && increment.has_inertia {
                step.iter_mut().for_each(|step| *step *= TUNING.prediction.toward_impact * safe_fraction);
                energy = self.energy_after(increment, &step);
                safe_fraction = self.forces.contact.sweep(from, &step);
            }
            if safe_fraction > 1.0 {
                energy += self.forces.contact.value(&sum(from, &step));
                if energy < best.0 {
                    best = (energy, Some(step));
                }
            }
        }
        let step = match best.1 {
            Some(step) => step,
            None => self.push_into_place(increment, stage, target, following?)?,
        };
        self.forces.contact.obstacles[0] = self.forces.contact.obstacles[1].clone();
        Ok(step)
    }

    /// The energy after a `step` from the stage's start, but for that of contact.
    fn energy_after(&self, increment: &Increment<'_>, step: &[f64]) -> f64 {
        increment.value(&sum(&increment.from.x, step)).total + self.forces.load_change(step)
    }

    /// Bends a step round the obstacles that move into it, if a little will do.
    fn deflect(&mut self, increment: &Increment<'_>, x: &[f64], step: &mut Vec<f64>) -> bool {
        let (contact, mut bent) = (&mut self.forces.contact, step.clone());
        let is_clear = contact.obstacles[0] != contact.obstacles[1]
            && contact.deflect(x, &mut bent, &self.minimizer.space().free).is_ok()
            && increment.safe_fraction(x, &bent) > 1.0
            && contact.sweep(x, &bent) > 1.0;
        if is_clear {
            *step = bent;
        }
        is_clear
    }

    fn with_pins(&self, mut step: Vec<f64>, from: &[f64], target: &Target) -> Vec<f64> {
        for unknown in (0..step.len()).filter(|&unknown| !self.minimizer.space().free[unknown]) {
            step[unknown] = target.held[unknown] - from[unknown];
        }
        step
    }

    /// The linear response to moving the pins and obstacles the rest of the way.
    fn follow(
        &mut self,
        increment: &Increment<'_>,
        x: &[f64],
        target: &Target,
        is_new: bool,
    ) -> Result<Vec<f64>, StepFailure> {
        let pins = self.with_pins(vec![0.0; x.len()], x, target);
        self.forces.contact.send(x, &target.obstacles, is_new);
        if pins.iter().all(|&motion| motion == 0.0) && !self.forces.contact.is_pushed() {
            return Ok(pins);
        }
        // The air is left out: on slack cloth, the least change in its force has a response without bound.
        let step = self.minimizer.linear_response(increment, &mut self.forces.contact, x, &pins);
        let step = step.map_err(|failure| StepFailure::of(failure, &self.forces.contact))?;
        let from = increment.from;
        let is_first = !increment.has_inertia && from.time == 0.0 && from.model.0.curving.is_some();
        if self.minimizer.space().norm(&step)
            > if is_first { TUNING.prediction.first_reach } else { START_RADIUS }
        {
            return Err(StepFailure::TooFar);
        }
        if is_first {
            self.minimizer.suspect_saddle();
        }
        // Near a limit point even a short move has a long response, which overstretches the cloth though the move itself does not.
        [step, pins]
            .into_iter()
            .find(|step| increment.safe_fraction(x, step) > 1.0)
            .ok_or(StepFailure::Blocked)
    }

    /// Moves the pins and obstacles as far as they can go without an impact, lets the cloth yield, and repeats.
    fn push_into_place(
        &mut self,
        increment: &Increment<'_>,
        stage: &Stage,
        target: &Target,
        mut step: Vec<f64>,
    ) -> Result<Vec<f64>, StepFailure> {
        let mut x = increment.from.x.clone();
        // Until the pins and obstacles are in place, there is nothing to resume from.
        let yielding = Stage::new(stage.loads, stage.contact, TUNING.prediction.yielding);
        for push in 0..TUNING.prediction.max_pushes {
            let safe_fraction = self.forces.contact.sweep(&x, &step);
            self.forces.contact.learn(&step);
            if safe_fraction > 1.0 || (push > 0 && self.deflect(increment, &x, &mut step)) {
                return Ok(difference(&sum(&x, &step), &increment.from.x));
            }
            if self.forces.contact.clearance() < TUNING.prediction.trapped {
                break;
            }
            let share = TUNING.prediction.toward_impact * safe_fraction;
            add_scaled(&mut x, share, &step);
            let moved: Vec<_> = self.forces.contact.obstacles[0]
                .iter()
                .zip(&self.forces.contact.obstacles[1])
                .map(|(now, end)| now.toward(end, share))
                .collect();
            self.forces.contact.obstacles = [moved.clone(), moved];
            let (here, still) = (x.clone(), vec![0.0; x.len()]);
            match self.minimize(increment, &yielding, &mut x, Some(Lag { from: &here, step: &still })) {
                Ok(_) | Err(StepFailure::OutOfIterations) => {
                    step = self.follow(increment, &x, target, false)?
                }
                Err(failure) => return Err(failure),
            }
        }
        Err(StepFailure::Trapped)
    }
}
