//! One solve, from a state to the next.

use super::airflow::Airflow;
use super::contacts::{Contacts, Manner};
use super::increment::Increment;
use super::midway::{Leg, Midway};
use super::prediction::Target;
use super::stall::{Stall, Watch};
use super::{Integrator, Settings, ledger};
use crate::math::{difference, sum};
use crate::model::{Assembled, Past, Schedule, State};
use crate::newton::{Failure, Goal, Lag, Minimizer, Outcome, Progress};

/// The imperfect cloth only has to find its way into a basin.
const IMPERFECT_TOLERANCE: f64 = 1e-2;
/// Obstacles and pins move along straight lines in a solve. This is the most that they may turn (rad),
/// and the longest detour that may be cut short, as a share of the cloth's size.
const MAX_TURN: f64 = 0.2;
const MAX_DETOUR: f64 = 0.01;
/// The dampers' rates at a fresh start are taken over this share of a step.
const INSTANT: f64 = 1e-4;

pub struct Stepper<'a> {
    pub model: &'a Assembled,
    pub settings: &'a Settings,
    /// One for each handle.
    pub schedules: &'a [Schedule],
    pub minimizer: &'a mut Minimizer,
    pub contacts: &'a mut Contacts,
    pub airflow: Airflow<'a>,
    /// Is shown each iteration and, in a static step, where that could be resumed from.
    pub report: &'a mut dyn FnMut(Progress, Option<Midway>),
    pub leg: Option<Leg>,
    /// The iterate to go on from, until its leg is reached.
    pub resumed: Option<Midway>,
    pub saddles_left: usize,
    pub watch: Watch,
    /// What the last search that stalled saw.
    pub stall: Option<Stall>,
}

impl Stepper<'_> {
    /// The state at `time`.
    pub fn advance(&mut self, from: &State, time: f64) -> Result<State, Failure> {
        let to = self.advance_toward(from, time, &self.target(from, time)?)?;
        let clock = from.keyframe_time(time);
        let grips = from
            .grips
            .iter()
            .zip(self.schedules)
            .map(|(grip, schedule)| grip.map(|_| schedule.path.at(clock)));
        Ok(State { grips: grips.collect(), ..to })
    }

    fn advance_toward(&mut self, from: &State, time: f64, target: &Target) -> Result<State, Failure> {
        if !from.is_static {
            let increment = Increment::in_time(from, time, self.settings.integrator);
            self.contacts.begin(from, Manner::Ordinary(1.0 / (time - from.time)))?;
            let to = self.solve(&increment, target, increment.guesses(), self.settings.goal)?;
            return Ok(State {
                ledger: ledger::after_step(from, &to, self.settings.integrator.after(from)),
                ..to
            });
        }
        let increment = Increment::new(from, time);
        // Until friction acts, the way to an equilibrium does not matter.
        let direct = match self.resumed.as_ref().map(|midway| midway.leg) {
            Some(Leg::Sinking { .. }) => Err(Failure::Friction),
            _ => self
                .contacts
                .begin(from, Manner::UntilFriction)
                .and_then(|()| self.check_for_grip(from, time))
                .and_then(|()| self.equilibrate(&increment, target)),
        };
        match direct {
            Err(Failure::Friction) => self.settle(from, time, target),
            other => other,
        }
    }

    /// Gives a state with no past the forces that a second-order method needs. At the start of the run,
    /// it also gives the pins and handles their speed.
    pub fn launch(&mut self, start: &State, step: f64) -> Result<State, Failure> {
        let mut start = start.clone();
        if start.is_static || self.settings.integrator == Integrator::BackwardEuler {
            return Ok(start);
        }
        let (model, space) = (self.model, start.space.clone());
        if start.time == 0.0 {
            let held = self.target(&start, step)?.held;
            for unknown in (0..held.len()).filter(|&unknown| !space.free[unknown]) {
                start.velocity[unknown] = (held[unknown] - start.x[unknown]) / step;
            }
        }
        let increment = Increment::instant(&start, INSTANT * step);
        self.contacts.begin(&start, Manner::Ordinary(1.0 / step))?;
        self.airflow.begin(&start, start.time, &increment.paces);
        self.minimizer.visit(&increment, &mut (&mut *self.contacts, &mut self.airflow), &start.x)?;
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
        start.bearing.gradient = self.contacts.gradient();
        Ok(State {
            reaction,
            damping,
            air: self.airflow.forces(),
            past: Past { acceleration, ..Past::default() },
            ..start
        })
    }

    fn target(&self, from: &State, time: f64) -> Result<Target, Failure> {
        let [start, end] = [from.time, time].map(|time| from.keyframe_time(time));
        let (mut held, length) =
            (self.model.pinned_at(self.settings.progress(time)), self.model.space.length);
        let mut ways: Vec<_> = self.model.courses.iter().map(|course| course.between(start, end)).collect();
        let turns = self
            .model
            .orbits
            .iter()
            .map(|orbit| orbit.turn.norm() * self.settings.progress(time - from.time));
        ways.extend(turns.map(|angle| [angle, 0.0, 0.0]));
        for ((handle, schedule), grip) in self.model.handles.iter().zip(self.schedules).zip(&from.grips) {
            let Some(displacement) = grip else { continue };
            let [way, detour] = schedule.path.way(start, end);
            ways.push([0.0, way, detour]);
            let motion = schedule.path.at(end) - displacement;
            for &(unknown, axis) in &handle.support.unknowns {
                held[unknown] = from.x[unknown] + motion[axis];
            }
        }
        let pins = (0..held.len()).filter(|&unknown| !from.space.free[unknown]);
        let mut travel = pins.map(|unknown| (held[unknown] - from.x[unknown]).abs()).fold(0.0, f64::max);
        for [angle, way, detour] in ways {
            if angle > MAX_TURN || detour > MAX_DETOUR * length {
                return Err(Failure::TooFar);
            }
            travel = travel.max(way + angle * length / 2.0);
        }
        Ok(Target { held, obstacles: self.model.placements(end), travel })
    }

    fn equilibrate(&mut self, increment: &Increment<'_>, target: &Target) -> Result<State, Failure> {
        let is_past = |midway: &Midway| matches!(midway.leg, Leg::Direct { is_imperfect: false });
        let is_imperfect = self.model.has_imperfection && !self.resumed.as_ref().is_some_and(is_past);
        self.leg = Some(Leg::Direct { is_imperfect });
        if !is_imperfect {
            return self.solve(increment, target, Vec::new(), self.settings.goal);
        }
        let rough = Goal { tolerance: IMPERFECT_TOLERANCE, stable: false, ..self.settings.goal };
        let mut x = self.solve(&increment.clone().imperfect(), target, Vec::new(), rough)?.x;
        self.leg = Some(Leg::Direct { is_imperfect: false });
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
        let (state, has_converged) = self.approach(increment, target, guesses, goal)?;
        if has_converged { Ok(state) } else { Err(Failure::OutOfIterations) }
    }

    /// As [`Self::solve`], but when the iterations run out it gives the last iterate, and `false`.
    pub(super) fn approach(
        &mut self,
        increment: &Increment<'_>,
        target: &Target,
        guesses: Vec<Vec<f64>>,
        goal: Goal,
    ) -> Result<(State, bool), Failure> {
        let from = &increment.from.x;
        self.airflow.begin(increment.from, increment.time, &increment.paces);
        if let Some(Midway { iterate: State { mut x, .. }, .. }) = self.resumed.take() {
            self.contacts.obstacles = [(); 2].map(|()| target.obstacles.clone());
            let outcome = self.minimize(increment, &mut x, None, goal);
            return self.reached(increment, x, outcome);
        }
        // Until the pins and obstacles are in place, there is nothing to resume from.
        let leg = self.leg.take();
        let step = self.predict(increment, target, guesses)?;
        self.leg = leg;
        let mut x = sum(from, &step);
        // A time step's guess is not a linear response, and the last step's stress is nearer the truth than its own.
        let lagged = if increment.from.is_static { step } else { vec![0.0; step.len()] };
        let outcome = self.minimize(increment, &mut x, Some(Lag { from, step: &lagged }), goal);
        self.reached(increment, x, outcome)
    }

    fn reached(
        &self,
        increment: &Increment<'_>,
        x: Vec<f64>,
        outcome: Result<Outcome, Failure>,
    ) -> Result<(State, bool), Failure> {
        match outcome {
            Err(Failure::OutOfIterations) => Ok((self.state(increment, x, Outcome::default()), false)),
            outcome => Ok((self.state(increment, x, outcome?), true)),
        }
    }

    /// The state at the minimum that was just found.
    fn state(&self, increment: &Increment<'_>, x: Vec<f64>, outcome: Outcome) -> State {
        let (from, forces) =
            (increment.from, self.minimizer.gradient().iter().zip(&increment.from.space.free));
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
            damping: increment.damper_gradient(&x),
            space: from.space.clone(),
            grips: from.grips.clone(),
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
