//! Solves stages. Each has a prediction, a minimisation, and a state at its end.

use std::ops::ControlFlow;

use super::failure::{Retreat, StepFailure};
use super::increment::Increment;
use super::iterate::Iterate;
use super::log::Monitor;
use super::stage::{Stage, Until};
use super::stall::{Stall, Watch};
use super::target::Target;
use crate::description::Settings;
use crate::document::Record;
use crate::forces::{ContactMode, Contacts, Forces};
use crate::numerics::math::{difference, sum};
use crate::numerics::newton::{self, Lag, Minimizer, Objective};
use crate::state::{Past, State};

/// What is learnt on one mesh, and kept from stage to stage: the factor, the trust radius and the pairs that are near.
pub struct Solver {
    pub minimizer: Minimizer,
    pub forces: Forces,
}

impl Solver {
    pub fn new(state: &State, settings: &Settings) -> Self {
        Self {
            minimizer: Minimizer::new(&state.space, &settings.policy()),
            forces: Forces::new(&state.model.0),
        }
    }

    /// With contact as the only force besides the potential, since no wind blows while a start is prepared.
    pub fn in_still_air(state: &State, settings: &Settings) -> Self {
        Self {
            minimizer: Minimizer::new(&state.space, &settings.policy()),
            forces: Forces::of_contact(&state.model.0),
        }
    }
}

/// How a sequence of stages has ended, short of a failure.
pub enum Outcome {
    Converged(State),
    /// Its iterations ran out at this iterate, as its last stage allows.
    Spent(State),
    /// Friction has begun to act, in stages that go only so far.
    FrictionBegins,
}

/// Where a [relaxation](Driver::relax) has ended.
pub struct Relaxed {
    pub x: Vec<f64>,
    /// Why it did not converge, if it did not.
    pub shortfall: Option<StepFailure>,
}

pub struct Driver<'a> {
    pub settings: &'a Settings,
    pub minimizer: &'a mut Minimizer,
    pub forces: &'a mut Forces,
    pub monitor: Monitor<'a>,
    /// The record of the solve at the start of its load step. Each iterate is offered to be saved with it.
    pub step_start: Option<Record>,
    /// The iterate of a stopped solve, from which the next stage goes on.
    pub resumed: Option<Iterate>,
    /// The last iterate that a solve could go on from.
    pub iterate: Option<Iterate>,
    pub saddles_left: usize,
    pub watch: Watch,
    /// What the last search that stalled saw.
    pub stall: Option<Stall>,
}

impl<'a> Driver<'a> {
    pub fn new(solver: &'a mut Solver, settings: &'a Settings, monitor: &'a mut Monitor<'_>) -> Self {
        Self {
            settings,
            minimizer: &mut solver.minimizer,
            forces: &mut solver.forces,
            monitor: monitor.again(),
            step_start: None,
            resumed: None,
            iterate: None,
            saddles_left: 0,
            watch: Watch::default(),
            stall: None,
        }
    }

    /// Goes from a state through the `leading` stages to the `last`, with the supports at their `target`. Each stage starts where the one before
    /// it ended, but only the last moves the material's history and the frictional slip on.
    pub fn run(
        &mut self,
        from: &State,
        target: &Target,
        leading: &[Stage],
        last: &Stage,
    ) -> Result<Outcome, StepFailure> {
        match self.run_all(from, target, leading, last) {
            Err(StepFailure::FrictionBegins) => Ok(Outcome::FrictionBegins),
            outcome => outcome,
        }
    }

    fn run_all(
        &mut self,
        from: &State,
        target: &Target,
        leading: &[Stage],
        last: &Stage,
    ) -> Result<Outcome, StepFailure> {
        let mut x = None;
        for stage in leading {
            x = Some(self.solve(&Increment::new(from, stage), stage, target, x)?.0);
        }
        let increment = Increment::new(from, last);
        Ok(match self.solve(&increment, last, target, x)? {
            (x, Some(outcome)) => Outcome::Converged(self.state(&increment, x, outcome.stable)),
            (x, None) => Outcome::Spent(self.state(&increment, x, None)),
        })
    }

    /// Minimises from `start`, or else from a prediction. There is no outcome if the stage's iterations were spent.
    fn solve(
        &mut self,
        increment: &Increment<'_>,
        stage: &Stage,
        target: &Target,
        start: Option<Vec<f64>>,
    ) -> Result<(Vec<f64>, Option<newton::Outcome>), StepFailure> {
        let from = increment.from;
        if start.is_none() {
            self.forces.contact.begin(from, stage.contact)?;
            self.forces.begin_solve(from, increment.time, &increment.coefficients);
        }
        let (mut x, lagged) = match (start, self.resumed.take()) {
            (Some(x), _) => (x, None),
            (None, Some(Iterate { state: State { x, contact, .. }, .. })) => {
                self.forces.contact.obstacles = [contact.obstacles.clone(), contact.obstacles];
                (x, None)
            }
            (None, None) => {
                let step = self.predict(increment, stage, target)?;
                let x = sum(&from.x, &step);
                // A time step's guess is not a linear response, and the last step's stress is nearer the truth than its own.
                (x, Some(if stage.inertia.is_some() { vec![0.0; step.len()] } else { step }))
            }
        };
        let lag = lagged.as_ref().map(|step| Lag { from: &from.x, step });
        match self.minimize(increment, stage, &mut x, lag) {
            Err(StepFailure::OutOfIterations) if stage.until == Until::Spent => Ok((x, None)),
            outcome => Ok((x, Some(outcome?))),
        }
    }

    /// Solves a stage in which the supports stay where they are, with what `objective` adds to its energy. Every iterate is a valid
    /// shape, so a search that fails only leaves some of the work to the next stage.
    pub fn relax<'s, O: Objective>(
        &mut self,
        from: &'s State,
        stage: &Stage,
        objective: impl FnOnce(Increment<'s>) -> O,
    ) -> Result<Relaxed, StepFailure> {
        let (objective, mut x, still) =
            (objective(Increment::new(from, stage)), from.x.clone(), vec![0.0; from.x.len()]);
        let begun = self.forces.contact.begin(from, stage.contact).map_err(StepFailure::from);
        let outcome = begun.and_then(|()| {
            let lag = Some(Lag { from: &from.x, step: &still });
            let mut observe = |progress, _: &[f64]| {
                self.monitor.see(progress);
                ControlFlow::Continue(())
            };
            let outcome =
                self.minimizer.minimize(&objective, self.forces, &mut x, lag, stage.goal, &mut observe);
            outcome.map_err(|failure| StepFailure::of(failure, &self.forces.contact))
        });
        match outcome.err() {
            Some(failure) if failure.retreat() == Retreat::Interrupted => Err(failure),
            shortfall => Ok(Relaxed { x, shortfall }),
        }
    }

    /// The state at the point that was just found.
    fn state(&self, increment: &Increment<'_>, x: Vec<f64>, stable: Option<bool>) -> State {
        let from = increment.from;
        let moved = difference(&x, &from.x);
        let (velocity, acceleration): (Vec<_>, _) = increment
            .coefficients
            .iter()
            .zip(&moved)
            .map(|(coefficients, &moved)| (coefficients.velocity(moved), coefficients.acceleration(moved)))
            .unzip();
        let velocity_change = difference(&velocity, &from.velocity);
        let history = if increment.has_inertia { Default::default() } else { from.history.clone() };
        let mut state = State {
            air: Default::default(),
            damping: increment.damper_gradient(&x),
            space: from.space.clone(),
            handle_moves: from.handle_moves.clone(),
            ledger: from.ledger,
            touch: from.touch.clone(),
            past: Past {
                step: increment.time - from.time,
                moved,
                velocity_change,
                acceleration,
                has_landed: false,
                history,
            },
            history: from.history.clone(),
            bending_loss: from.bending_loss,
            law_loss: from.law_loss,
            model: from.model.clone(),
            velocity,
            reaction: from.reaction_to(self.minimizer.gradient()),
            contact: from.contact.clone(),
            x,
            time: increment.time,
            is_static: from.is_static,
            stable,
        };
        self.forces.record(&mut state);
        state.with_history_updated()
    }
}

/// Gives a state that no step has led to the pairs that touch in it.
pub fn note_contact(state: &mut State, contacts: &mut Contacts) {
    if contacts.begin(state, ContactMode::Frictionless(1.0)).is_ok() {
        state.contact = contacts.state_after(&state.contact);
    }
}
