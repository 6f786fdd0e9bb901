//! One solve, from a state to the next.

use super::airflow::Airflow;
use super::contacts::{Contacts, Manner};
use super::increment::Increment;
use super::prediction::Target;
use super::{Integrator, Settings, ledger};
use crate::math::{difference, sum};
use crate::model::{Assembled, Past, State};
use crate::newton::{Failure, Goal, Lag, Minimizer, Outcome, Progress};

/// The imperfect cloth only has to find its way into a basin.
const IMPERFECT_TOLERANCE: f64 = 1e-2;
/// Obstacles and pins move along straight lines in a solve. This is the most that they may turn (rad),
/// and the longest detour that may be cut short, as a share of the cloth's size.
const MAX_TURN: f64 = 0.2;
const MAX_DETOUR: f64 = 0.01;

pub struct Stepper<'s, 'a> {
    pub model: &'a Assembled,
    pub settings: &'s Settings,
    pub minimizer: &'s mut Minimizer<'a>,
    pub contacts: &'s mut Contacts<'a>,
    pub airflow: Airflow<'a>,
    pub report: &'s mut dyn FnMut(Progress),
    pub saddles_left: usize,
}

impl Stepper<'_, '_> {
    /// The state at `time`.
    pub fn advance(&mut self, from: &State, time: f64) -> Result<State, Failure> {
        let target = self.target(from, time)?;
        if !from.is_static {
            let increment = Increment::in_time(from, time, self.settings.integrator);
            self.contacts.begin(from, Manner::Ordinary(1.0 / (time - from.time)))?;
            let to = self.solve(&increment, &target, increment.guesses(), self.settings.goal)?;
            return Ok(State {
                ledger: ledger::after_step(from, &to, self.settings.integrator.after(from)),
                ..to
            });
        }
        let increment = Increment::new(from, time);
        // Until friction acts, the way to an equilibrium does not matter.
        let direct = self
            .contacts
            .begin(from, Manner::UntilFriction)
            .and_then(|()| self.equilibrate(&increment, &target));
        match direct {
            Err(Failure::Friction) => self.settle(from, time, &target),
            other => other,
        }
    }

    /// Gives the start the forces that a second-order method needs, and its pins their speed.
    pub fn launch(&mut self, start: &State) -> Result<State, Failure> {
        let mut start = start.clone();
        if start.is_static || self.settings.integrator == Integrator::BackwardEuler {
            return Ok(start);
        }
        let (model, step) = (self.model, self.settings.time(1));
        let held = model.pinned_at(self.settings.progress(step));
        for unknown in (0..held.len()).filter(|&unknown| !model.space.free[unknown]) {
            start.velocity[unknown] = (held[unknown] - start.x[unknown]) / step;
        }
        let increment = Increment::new(&start, 0.0);
        self.contacts.begin(&start, Manner::Ordinary(1.0 / step))?;
        self.airflow.begin(&start, 0.0, &increment.paces);
        self.minimizer.visit(&increment, &mut (&mut *self.contacts, &mut self.airflow), &start.x)?;
        let forces = |unknown: usize| {
            let force = self.minimizer.gradient()[unknown] + model.drag[unknown] * start.velocity[unknown];
            match (model.space.free[unknown], model.mass[unknown]) {
                (false, _) => (force, 0.0),
                (true, mass) => (0.0, if mass > 0.0 { -force / mass } else { 0.0 }),
            }
        };
        let (reaction, acceleration) = (0..held.len()).map(forces).unzip();
        Ok(State {
            reaction,
            air: self.airflow.forces(),
            past: Past { acceleration, ..Past::default() },
            ..start
        })
    }

    fn target(&self, from: &State, time: f64) -> Result<Target, Failure> {
        let [start, end] = [from.time, time]
            .map(|time| if from.is_static { time * self.model.last_keyframe() } else { time });
        let (held, length) = (self.model.pinned_at(self.settings.progress(time)), self.model.space.length);
        let pins = (0..held.len()).filter(|&unknown| !self.model.space.free[unknown]);
        let mut travel = pins.map(|unknown| (held[unknown] - from.x[unknown]).abs()).fold(0.0, f64::max);
        let orbits = self
            .model
            .orbits
            .iter()
            .map(|orbit| [orbit.turn.norm() * self.settings.progress(time - from.time), 0.0, 0.0]);
        for [angle, way, detour] in
            self.model.courses.iter().map(|course| course.between(start, end)).chain(orbits)
        {
            if angle > MAX_TURN || detour > MAX_DETOUR * length {
                return Err(Failure::TooFar);
            }
            travel = travel.max(way + angle * length / 2.0);
        }
        Ok(Target { held, obstacles: self.model.placements(end), travel })
    }

    fn equilibrate(&mut self, increment: &Increment<'_>, target: &Target) -> Result<State, Failure> {
        if !self.model.has_imperfection {
            return self.solve(increment, target, Vec::new(), self.settings.goal);
        }
        let rough = Goal { tolerance: IMPERFECT_TOLERANCE, stable: false, ..self.settings.goal };
        let mut x = self.solve(&increment.clone().imperfect(), target, Vec::new(), rough)?.x;
        let outcome = self.minimize(increment, &mut x, None, self.settings.goal)?;
        Ok(self.state(increment, x, outcome))
    }

    /// Minimises `increment`, starting from the best of the `guesses` at the step.
    pub(super) fn solve(
        &mut self,
        increment: &Increment<'_>,
        target: &Target,
        guesses: Vec<Vec<f64>>,
        goal: Goal,
    ) -> Result<State, Failure> {
        let from = &increment.from.x;
        self.airflow.begin(increment.from, increment.time, &increment.paces);
        let step = self.predict(increment, target, guesses)?;
        let mut x = sum(from, &step);
        let outcome = self.minimize(increment, &mut x, Some(Lag { from, step: &step }), goal)?;
        Ok(self.state(increment, x, outcome))
    }

    pub(super) fn minimize(
        &mut self,
        increment: &Increment<'_>,
        x: &mut Vec<f64>,
        lag: Option<Lag<'_>>,
        goal: Goal,
    ) -> Result<Outcome, Failure> {
        let outcome = self.minimizer.minimize(
            increment,
            &mut (&mut *self.contacts, &mut self.airflow),
            x,
            lag,
            goal,
            self.report,
        )?;
        self.saddles_left += outcome.saddles_left;
        Ok(outcome)
    }

    /// The state at the minimum that was just found.
    fn state(&self, increment: &Increment<'_>, x: Vec<f64>, outcome: Outcome) -> State {
        let (from, forces) = (increment.from, self.minimizer.gradient().iter().zip(&self.model.space.free));
        let moved = difference(&x, &from.x);
        let (velocity, acceleration): (Vec<_>, _) = increment
            .paces
            .iter()
            .zip(&moved)
            .map(|(pace, &moved)| (pace.velocity(moved), pace.acceleration(moved)))
            .unzip();
        let sped_up = difference(&velocity, &from.velocity);
        let state = State {
            air: self.airflow.forces(),
            ledger: from.ledger,
            past: Past { step: increment.time - from.time, moved, sped_up, acceleration },
            sets: from.sets.clone(),
            bending_loss: from.bending_loss,
            model: from.model.clone(),
            velocity,
            reaction: forces.map(|(&force, &free)| if free { 0.0 } else { force }).collect(),
            bearing: self.contacts.bearing(&from.bearing),
            x,
            time: increment.time,
            is_static: from.is_static,
            stable: outcome.stable,
        };
        state.with_sets_moved()
    }
}
