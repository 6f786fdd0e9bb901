//! One solve: a prediction, a minimisation, and the state at its end.

use super::failure::StepFailure;
use super::increment::Increment;
use super::midway::{Midway, PathStage};
use super::stall::{Stall, Watch};
use super::target::Target;
use crate::description::Settings;
use crate::discretization::{Discretization, Schedule};
use crate::forces::Forces;
use crate::numerics::math::{difference, sum};
use crate::numerics::newton::{Goal, Lag, Minimizer, Outcome, Progress};
use crate::state::{Past, State};

pub struct Stepper<'a> {
    pub model: &'a Discretization,
    pub settings: &'a Settings,
    /// One for each handle.
    pub schedules: &'a [Schedule],
    pub minimizer: &'a mut Minimizer,
    pub forces: &'a mut Forces,
    /// Is shown each iteration and, in a static step, where that could be resumed from. It may stop the solve.
    pub report: &'a mut dyn FnMut(Progress, Option<Midway>) -> std::ops::ControlFlow<()>,
    pub path_stage: Option<PathStage>,
    /// The iterate to go on from, until its stage of the path is reached.
    pub resumed: Option<Midway>,
    /// Whether it starts from another mesh's equilibrium under the same loads. The imperfection has then done its work.
    pub is_warm: bool,
    /// Whether it may end [short](super::roughing) of an equilibrium.
    pub is_rough: bool,
    /// Whether it is in the long first stage of a start that is stressed. The other stages of a path are too short to end early.
    pub is_unstressing: bool,
    pub saddles_left: usize,
    pub watch: Watch,
    /// What the last search that stalled saw.
    pub stall: Option<Stall>,
}

impl Stepper<'_> {
    /// Minimises `increment`, starting from the best of the `guesses` at the step.
    pub(super) fn solve(
        &mut self,
        increment: &Increment<'_>,
        target: &Target,
        guesses: Vec<Vec<f64>>,
        goal: Goal,
    ) -> Result<State, StepFailure> {
        let (state, has_converged) = self.approach(increment, target, guesses, goal)?;
        if has_converged { Ok(state) } else { Err(StepFailure::OutOfIterations) }
    }

    /// As [`Self::solve`], but when the iterations run out it gives the last iterate, and `false`.
    pub(super) fn approach(
        &mut self,
        increment: &Increment<'_>,
        target: &Target,
        guesses: Vec<Vec<f64>>,
        goal: Goal,
    ) -> Result<(State, bool), StepFailure> {
        let from = &increment.from.x;
        self.forces.begin_solve(increment.from, increment.time, &increment.coefficients);
        if let Some(Midway { iterate: State { mut x, contact, .. }, .. }) = self.resumed.take() {
            self.forces.contact.obstacles = [contact.obstacles.clone(), contact.obstacles];
            let outcome = self.minimize(increment, &mut x, None, goal);
            return self.reached(increment, x, outcome);
        }
        // Until the pins and obstacles are in place, there is nothing to resume from.
        let path_stage = self.path_stage.take();
        let step = self.predict(increment, target, guesses)?;
        self.path_stage = path_stage;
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
        outcome: Result<Outcome, StepFailure>,
    ) -> Result<(State, bool), StepFailure> {
        match outcome {
            Err(StepFailure::OutOfIterations) => Ok((self.state(increment, x, Outcome::default()), false)),
            outcome => Ok((self.state(increment, x, outcome?), true)),
        }
    }

    /// The state at the minimum that was just found.
    pub(super) fn state(&self, increment: &Increment<'_>, x: Vec<f64>, outcome: Outcome) -> State {
        let (from, forces) =
            (increment.from, self.minimizer.gradient().iter().zip(&increment.from.space.free));
        let moved = difference(&x, &from.x);
        let (velocity, acceleration): (Vec<_>, _) = increment
            .coefficients
            .iter()
            .zip(&moved)
            .map(|(own, &moved)| (own.velocity(moved), own.acceleration(moved)))
            .unzip();
        let velocity_change = difference(&velocity, &from.velocity);
        let history = if from.is_static { from.history.clone() } else { Default::default() };
        let mut state = State {
            air: Default::default(),
            damping: increment.damper_gradient(&x),
            space: from.space.clone(),
            handle_moves: from.handle_moves.clone(),
            ledger: from.ledger,
            touch: from.touch.clone(),
            past: Past { step: increment.time - from.time, moved, velocity_change, acceleration, history },
            history: from.history.clone(),
            bending_loss: from.bending_loss,
            law_loss: from.law_loss,
            model: from.model.clone(),
            velocity,
            reaction: forces.map(|(&force, &free)| if free { 0.0 } else { force }).collect(),
            contact: from.contact.clone(),
            x,
            time: increment.time,
            is_static: from.is_static,
            is_softened: from.is_softened,
            stable: outcome.stable,
        };
        self.forces.record(&mut state);
        state.with_history_updated()
    }
}
