//! From one state to the next: a time step, or the way to an equilibrium.

use super::failure::StepFailure;
use super::increment::Increment;
use super::ledger;
use super::midway::{Midway, PathStage};
use super::stepper::Stepper;
use super::target::Target;
use crate::description::Integrator;
use crate::forces::ContactMode;
use crate::numerics::newton::Goal;
use crate::state::{ContactState, Past, State};

/// The imperfect cloth only has to find its way into a basin. A tighter solve would be thrown away with the
/// imperfection.
const IMPERFECT_TOLERANCE: f64 = 1e-2;

/// The dampers' rates at a fresh start are differences over this share of a step: short enough to be rates, and
/// long enough to keep their digits.
const INSTANT: f64 = 1e-4;

impl Stepper<'_> {
    /// The state at `time`.
    pub fn advance(&mut self, from: &State, time: f64) -> Result<State, StepFailure> {
        let to = self.advance_toward(from, time, &Target::new(from, time, self.settings, self.schedules)?)?;
        let clock = from.keyframe_time(time);
        let handle_moves = from
            .handle_moves
            .iter()
            .zip(self.schedules)
            .map(|(moved, schedule)| moved.map(|_| schedule.path.at(clock)));
        Ok(State { handle_moves: handle_moves.collect(), ..to })
    }

    fn advance_toward(&mut self, from: &State, time: f64, target: &Target) -> Result<State, StepFailure> {
        if !from.is_static {
            let increment = Increment::in_time(from, time, self.settings.integrator);
            self.forces.contact.begin(from, ContactMode::Ordinary(1.0 / (time - from.time)))?;
            let to = self.solve(&increment, target, increment.guesses(), self.settings.goal())?;
            return Ok(State {
                ledger: ledger::after_step(from, &to, self.settings.integrator.after(from)),
                ..to
            });
        }
        let increment = Increment::new(from, time);
        // Until friction acts, the way to an equilibrium does not matter.
        let direct = match self.resumed.as_ref().map(|midway| midway.path_stage) {
            Some(PathStage::Sinking { .. }) => Err(StepFailure::FrictionBegins),
            _ => self
                .forces
                .contact
                .begin(from, ContactMode::UntilFriction)
                .map_err(StepFailure::from)
                .and_then(|()| self.check_for_grip(from, time))
                .and_then(|()| self.equilibrate(&increment, target)),
        };
        match direct {
            Err(StepFailure::FrictionBegins) => self.settle(from, time, target),
            other => other,
        }
    }

    /// Gives a state with no past the forces that a second-order method needs. At the start of the run,
    /// it also gives the pins and handles their speed.
    pub fn launch(&mut self, start: &State, step: f64) -> Result<State, StepFailure> {
        let mut start = start.clone();
        if start.is_static || self.settings.integrator == Integrator::BackwardEuler {
            return Ok(start);
        }
        let (model, space) = (self.model, start.space.clone());
        if start.time == 0.0 {
            let held = Target::new(&start, step, self.settings, self.schedules)?.held;
            for unknown in (0..held.len()).filter(|&unknown| !space.free[unknown]) {
                start.velocity[unknown] = (held[unknown] - start.x[unknown]) / step;
            }
        }
        let increment = Increment::instant(&start, INSTANT * step);
        self.forces.contact.begin(&start, ContactMode::Ordinary(1.0 / step))?;
        self.forces.begin_solve(&start, start.time, &increment.coefficients);
        self.minimizer
            .visit(&increment, self.forces, &start.x)
            .map_err(|failure| StepFailure::of(failure, &self.forces.contact))?;
        let mut damping = increment.damper_gradient(&start.x);
        let [mut reaction, mut acceleration] = [(); 2].map(|()| vec![0.0; start.x.len()]);
        for (unknown, gradient) in self.minimizer.gradient().iter().enumerate() {
            let force = gradient + model.drag[unknown] * start.velocity[unknown];
            if !space.free[unknown] {
                reaction[unknown] = force;
            } else if model.space.mass[unknown] > 0.0 {
                acceleration[unknown] = -force / model.space.mass[unknown];
            } else if let Some(damping) = damping.get_mut(unknown) {
                // What has no mass takes at once the speed at which its dampers balance it.
                *damping -= force;
            }
        }
        // Only the forces are new: no time has passed, so the pairs keep their slip and their work.
        let contact = ContactState { gradient: self.forces.contact.gradient(), ..start.contact.clone() };
        self.forces.record(&mut start);
        Ok(State { reaction, damping, contact, past: Past { acceleration, ..Past::default() }, ..start })
    }

    fn equilibrate(&mut self, increment: &Increment<'_>, target: &Target) -> Result<State, StepFailure> {
        if self.model.most_smoothing() > 1.0 {
            return self.relax_wrinkles(increment, target);
        }
        let is_past =
            |midway: &Midway| matches!(midway.path_stage, PathStage::Direct { is_imperfect: false });
        let is_imperfect =
            self.model.has_imperfection() && !self.is_warm && !self.resumed.as_ref().is_some_and(is_past);
        self.path_stage = Some(PathStage::Direct { is_imperfect });
        if !is_imperfect {
            return self.solve(increment, target, Vec::new(), self.settings.goal());
        }
        let rough = Goal { tolerance: IMPERFECT_TOLERANCE, stable: false, ..self.settings.goal() };
        let mut x = self.solve(&increment.clone().imperfect(), target, Vec::new(), rough)?.x;
        self.path_stage = Some(PathStage::Direct { is_imperfect: false });
        let outcome = self.minimize(increment, &mut x, None, self.settings.goal())?;
        Ok(self.state(increment, x, outcome))
    }
}
