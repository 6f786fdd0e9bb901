//! Steps a model, and retries a step that fails in smaller parts.

use super::airflow::Airflow;
use super::balance::check_held_up;
use super::contacts::Contacts;
use super::easing::ease;
use super::stepper::Stepper;
use super::{Iteration, Settings, SolveError};
use crate::measure::Health;
use crate::model::{Model, ModelError, State};
use crate::newton::{Failure, Minimizer};

/// A step is cut into at most this many parts.
const PARTS: usize = 1024;
/// Smaller loads seldom help a static solve, and each try is long.
const STATIC_RETRIES: usize = 3;
/// Below this share of its range, a gap is worth a warning.
const SQUEEZED: f64 = 0.25;

/// A solve in progress.
///
/// Work runs on rayon's current thread pool, and the result does not depend on its size.
pub struct Simulation<'a> {
    settings: Settings,
    model: &'a Model,
    minimizer: Minimizer<'a>,
    contacts: Contacts<'a>,
    state: State,
    steps_done: usize,
    trace: Vec<Iteration>,
    retries: usize,
    saddles_left: usize,
    least_clearance: f64,
    health: Health,
}

impl<'a> Simulation<'a> {
    /// Starts with whatever is closer than its thickness eased apart.
    /// Fails if the settings are out of range, or a static model is free to fall.
    pub fn new(model: &'a Model, settings: Settings) -> Result<Self, ModelError> {
        Self::check(model, &settings).map(|()| Self::start(model, settings))
    }

    pub(crate) fn check(model: &Model, settings: &Settings) -> Result<(), ModelError> {
        settings.check()?;
        if settings.is_static { check_held_up(&State::start(model, true)) } else { Ok(()) }
    }

    /// For a model and settings that have passed [`Self::check`].
    pub(crate) fn start(model: &'a Model, settings: Settings) -> Self {
        let minimizer = || Minimizer::new(&model.0.space, settings.linear_solver);
        let (mut state, mut contacts) = (State::start(model, settings.is_static), Contacts::new(&model.0));
        ease(&mut state, &mut minimizer(), &mut contacts);
        Self {
            model,
            minimizer: minimizer(),
            contacts,
            state,
            settings,
            steps_done: 0,
            trace: Vec::new(),
            retries: 0,
            saddles_left: 0,
            least_clearance: 1.0,
            health: Health::default(),
        }
    }

    /// The last state that met the tolerance, or the start.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Every Newton iteration so far, those of failed tries included.
    pub fn trace(&self) -> &[Iteration] {
        &self.trace
    }

    /// The number of steps taken.
    pub fn steps_done(&self) -> usize {
        self.steps_done
    }

    /// What a user should know of the solve so far.
    pub fn warnings(&self) -> Vec<String> {
        let retried = format!("{} tries failed, and their steps were cut into smaller parts", self.retries);
        let unstable =
            "the equilibrium is a saddle that the solver could not leave; try an imperfection".into();
        let ignored = "a dynamic solve ignores imperfections".into();
        let squeezed = format!(
            "contact squeezed a gap to {:.0} % of what the thickness asks for",
            100.0 * self.least_clearance
        );
        let ignored_velocity = "a static solve ignores velocities".into();
        let warnings = [
            (
                self.settings.is_static && self.model.0.velocity.iter().any(|&speed| speed != 0.0),
                ignored_velocity,
            ),
            (self.least_clearance < SQUEEZED, squeezed),
            (self.retries > 0, retried),
            (self.state.stable == Some(false), unstable),
            (!self.settings.is_static && self.state.model.0.has_imperfection, ignored),
        ];
        warnings
            .into_iter()
            .filter_map(|(applies, warning)| applies.then_some(warning))
            .chain(self.health.warnings())
            .collect()
    }

    /// The worst of any step so far.
    pub(crate) fn health(&self) -> &Health {
        &self.health
    }

    /// How many unstable equilibria were reached, and left along their unstable mode.
    pub fn saddles_left(&self) -> usize {
        self.saddles_left
    }

    /// Takes all the remaining steps.
    pub fn run(&mut self) -> Result<&State, SolveError> {
        while self.step(|_| ())? {}
        Ok(&self.state)
    }

    /// Takes the next step, showing `observe` each iteration. Returns `false` if there was none left.
    pub fn step(&mut self, mut observe: impl FnMut(&Iteration)) -> Result<bool, SolveError> {
        if self.steps_done == self.settings.steps() {
            return Ok(false);
        }
        let (start, end) = (self.state.time, self.settings.time(self.steps_done + 1));
        let (mut done, mut stride, mut newton_failures) = (0, PARTS, 0);
        while done < PARTS {
            let time = end - (end - start) * (PARTS - done - stride) as f64 / PARTS as f64;
            let Err(failure) = self.advance(time, &mut observe) else {
                done += stride;
                stride *= if done % (2 * stride) == 0 { 2 } else { 1 };
                continue;
            };
            newton_failures += usize::from(!matches!(failure, Failure::TooFar | Failure::Blocked));
            if stride == 1
                || matches!(failure, Failure::OutOfMemory | Failure::Escaped)
                || (self.settings.is_static && newton_failures > STATIC_RETRIES)
            {
                return Err(self.error(failure, time));
            }
            self.retries += usize::from(failure != Failure::TooFar);
            stride /= 2;
        }
        self.steps_done += 1;
        Ok(true)
    }

    /// One solve, which changes the state only if it converges.
    fn advance(&mut self, time: f64, observe: &mut dyn FnMut(&Iteration)) -> Result<(), Failure> {
        let mut count = 0;
        let mut report = |progress| {
            count += 1;
            let iteration = Iteration::new(self.steps_done + 1, time, count, progress);
            observe(&iteration);
            self.trace.push(iteration);
        };
        let (minimizer, contacts) = (&mut self.minimizer, &mut self.contacts);
        let mut stepper = Stepper {
            model: &self.model.0,
            settings: &self.settings,
            minimizer,
            contacts,
            airflow: Airflow::new(&self.model.0),
            report: &mut report,
            saddles_left: 0,
        };
        if self.state.time == 0.0 {
            self.state = stepper.launch(&self.state)?;
            self.state.ledger.opening = self.state.energies().total();
        }
        self.state = stepper.advance(&self.state, time)?;
        self.saddles_left += stepper.saddles_left;
        self.health = std::mem::take(&mut self.health).worst(Health::of(&self.state));
        self.least_clearance = self.least_clearance.min(self.state.bearing.clearance);
        Ok(())
    }

    fn error(&self, failure: Failure, time: f64) -> SolveError {
        let (quantity, unit) = if self.settings.is_static { ("load factor", "") } else { ("time", " s") };
        let mut circumstances =
            format!("the last try went from {quantity} {:.6}{unit} to {time:.6}{unit}", self.state.time);
        let model = &*self.state.model.0;
        let unbalanced = |node| {
            let free = model.potential.layout.unknowns(node).filter(|&unknown| model.space.free[unknown]);
            free.map(|unknown| self.minimizer.gradient()[unknown].powi(2)).sum::<f64>()
        };
        let vertices = model.pieces.iter().flat_map(|piece| {
            piece.vertex_of.iter().enumerate().map(move |(index, &vertex)| (piece, index, piece.node(vertex)))
        });
        let worst = vertices.max_by(|a, b| unbalanced(a.2).total_cmp(&unbalanced(b.2)));
        if let (Failure::OutOfIterations | Failure::NoDescent, Some((piece, vertex, _))) = (failure, worst) {
            let residual = self.minimizer.relative_residual();
            circumstances += &format!(
                ", and left a relative residual of {residual:.1e}, largest at vertex {vertex} of cloth {:?}",
                piece.name
            );
        }
        SolveError {
            cause: failure.into(),
            step: self.steps_done + 1,
            circumstances,
            state: Box::new(self.state.clone()),
            trace: self.trace.clone(),
        }
    }
}
