//! Steps a model, and retries a step that fails in smaller parts.

use super::balance::check_held_up;
use super::increment::Increment;
use super::prediction::predict;
use super::{Iteration, Settings, SolveError};
use crate::math::add_scaled;
use crate::model::{Model, ModelError, State};
use crate::newton::{Failure, Goal, Lag, Minimizer};

/// A step is cut into at most this many parts.
const PARTS: usize = 1024;
/// Smaller loads seldom help a static solve, and each try is long.
const STATIC_RETRIES: usize = 3;
/// The imperfect cloth only has to find its way into a basin.
const IMPERFECT_TOLERANCE: f64 = 1e-2;

/// A solve in progress.
///
/// Work runs on rayon's current thread pool, and the result does not depend on its size.
pub struct Simulation<'a> {
    settings: Settings,
    minimizer: Minimizer<'a>,
    state: State,
    steps_done: usize,
    trace: Vec<Iteration>,
    retries: usize,
    saddles_left: usize,
}

impl<'a> Simulation<'a> {
    /// Starts at rest. Fails if the settings are out of range, or a static model is free to fall.
    pub fn new(model: &'a Model, settings: Settings) -> Result<Self, ModelError> {
        Self::check(model, &settings).map(|()| Self::start(model, settings))
    }

    pub(crate) fn check(model: &Model, settings: &Settings) -> Result<(), ModelError> {
        settings.check()?;
        if settings.is_static { check_held_up(&State::start(model, true)) } else { Ok(()) }
    }

    /// For a model and settings that have passed [`Self::check`].
    pub(crate) fn start(model: &'a Model, settings: Settings) -> Self {
        let minimizer = Minimizer::new(&model.0.space, settings.linear_solver);
        Self {
            state: State::start(model, settings.is_static),
            settings,
            minimizer,
            steps_done: 0,
            trace: Vec::new(),
            retries: 0,
            saddles_left: 0,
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
        let warnings = [
            (self.retries > 0, retried),
            (self.state.stable == Some(false), unstable),
            (!self.settings.is_static && self.state.model.0.has_imperfection, ignored),
        ];
        warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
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
                || failure == Failure::OutOfMemory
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
        let from = &self.state;
        let increment = Increment::new(from, time);
        let prediction = predict(&mut self.minimizer, &increment, from, time, self.settings.progress(time))?;
        let mut x = from.x.clone();
        add_scaled(&mut x, 1.0, &prediction);

        let mut count = 0;
        let mut report = |progress| {
            count += 1;
            let iteration = Iteration::new(self.steps_done + 1, time, count, progress);
            observe(&iteration);
            self.trace.push(iteration);
        };
        let mut lag = Some(Lag { from: &from.x, step: &prediction });
        if from.is_static && from.model.0.has_imperfection {
            let rough = Goal { tolerance: IMPERFECT_TOLERANCE, stable: false, ..self.settings.goal };
            self.minimizer.minimize(&increment.imperfect(), &mut x, lag.take(), rough, &mut report)?;
        }
        let outcome = self.minimizer.minimize(&increment, &mut x, lag, self.settings.goal, &mut report)?;
        self.saddles_left += outcome.saddles_left;

        let velocity = (0..x.len()).map(|unknown| increment.velocity(&x, unknown)).collect();
        let forces = self.minimizer.gradient().iter().zip(&from.model.0.space.free);
        let reaction = forces.map(|(&force, &free)| if free { 0.0 } else { force }).collect();
        self.state = State {
            model: from.model.clone(),
            x,
            velocity,
            reaction,
            time,
            is_static: from.is_static,
            stable: outcome.stable,
        };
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
