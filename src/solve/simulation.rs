//! Steps a model, in smaller parts where a step fails, errs too much or tears.

use std::sync::Arc;

use super::airflow::Airflow;
use super::balance::check_held_up;
use super::contacts::Contacts;
use super::easing::{ease, relax_seams};
use super::sewing::{Unfinished, sew};
use super::stepper::Stepper;
use super::stride::Stride;
use super::tally::Tally;
use super::tearing::{OVERSHOOT, TEARING_PARTS, tear};
use super::{Cause, Iteration, Settings, SolveError, blame};
use crate::effort::Clock;
use crate::measure::Health;
use crate::model::{Model, ModelError, Schedule, State};
use crate::newton::{Failure, Minimizer};

/// A step that fails is cut into at most this many parts.
const RETRY_PARTS: usize = 1024;
/// Smaller loads seldom help a static solve, and each try is long.
const STATIC_RETRIES: usize = 3;
/// A part is doubled if its error is then expected to be below this share of the settings'.
const ERROR_MARGIN: f64 = 0.8;
/// Times that differ by less than this share of a step are one.
const SIMULTANEOUS: f64 = 1e-6;

/// The solver forgets its factor and all else that it has learnt after this many iterations: the first for a large
/// model, and the second for a small one. A solve that is resumed from there gives the same bits.
const MEMORY: [usize; 2] = [30, 300];
const UNKNOWNS_TIMES_ITERATIONS: usize = 1_000_000;

/// A solve in progress.
///
/// Work runs on rayon's current thread pool, and the result does not depend on its size.
pub struct Simulation {
    pub(crate) settings: Settings,
    pub(super) state: State,
    /// One for each handle.
    pub(super) schedules: Vec<Schedule>,
    pub(super) steps_done: usize,
    minimizer: Minimizer,
    contacts: Contacts,
    /// The longest part to begin the next step with.
    pub(super) longest: f64,
    pub(super) trace: Vec<Iteration>,
    pub(crate) tally: Tally,
    pub(crate) clock: Clock,
    /// The steps and the iterations that were done when the solver last forgot what it had learnt.
    pub(super) fresh_at: (usize, usize),
    /// Why the seams are not closed, if they are not. The state is then the stand-in's, and no step can be taken.
    unsewn: Option<Unfinished>,
}

impl Simulation {
    /// Starts with sewn panels drawn together, and with whatever is closer than its thickness eased apart.
    /// Fails if the settings are out of range, a static model is free to fall, or a seam cannot close.
    pub fn new(model: &Model, settings: Settings) -> Result<Self, ModelError> {
        Self::check(model, &settings)?;
        let simulation = Self::start(model, settings);
        match &simulation.unsewn {
            Some(unsewn) => Err(ModelError::new(&unsewn.circumstances, unsewn.cause)),
            None => Ok(simulation),
        }
    }

    pub(crate) fn check(model: &Model, settings: &Settings) -> Result<(), ModelError> {
        settings.check()?;
        if settings.is_static { check_held_up(&State::start(model, true)) } else { Ok(()) }
    }

    /// For a model and settings that have passed [`Self::check`].
    pub(crate) fn start(model: &Model, settings: Settings) -> Self {
        let model = &match sew(model, &settings.policy) {
            Ok(sewn) => sewn,
            Err(stopped) => {
                let (state, unsewn) = *stopped;
                let state = State { is_static: settings.is_static, ..state };
                return Self { unsewn: Some(unsewn), ..Self::at(state, settings) };
            }
        };
        let (mut state, mut contacts) = (State::start(model, settings.is_static), Contacts::new(&model.0));
        let mut minimizer = Minimizer::new(&state.space, &settings.policy);
        relax_seams(&mut state, &mut minimizer, &mut contacts);
        if !model.0.is_worn() {
            ease(&mut state, &mut minimizer, &mut contacts);
        }
        // A garment may be meant to be tight.
        let is_tight = model.0.is_worn() && !state.space.free.contains(&false);
        let sewn_strain =
            if model.0.is_newly_sewn && !is_tight { Health::of(&state).yarn_strain } else { 0.0 };
        let mut simulation = Self::at(state, settings);
        simulation.tally.sewn_strain = sewn_strain;
        simulation
    }

    /// With no steps done, and a solver that has learnt nothing.
    pub(super) fn at(state: State, settings: Settings) -> Self {
        Self {
            minimizer: Minimizer::new(&state.space, &settings.policy),
            contacts: Contacts::new(&state.model.0),
            schedules: state.model.0.handles.iter().map(|handle| handle.schedule.clone()).collect(),
            state,
            settings,
            steps_done: 0,
            longest: f64::INFINITY,
            trace: Vec::new(),
            tally: Tally::default(),
            clock: Clock::default(),
            fresh_at: (0, 0),
            unsewn: None,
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
        self.tally.warnings(&self.settings, &self.state)
    }

    /// How many unstable equilibria were reached, and left along their unstable mode.
    pub fn saddles_left(&self) -> usize {
        self.tally.saddles_left
    }

    /// Takes all the remaining steps.
    pub fn run(&mut self) -> Result<&State, SolveError> {
        while self.step(|_| ())? {}
        Ok(&self.state)
    }

    /// Takes the next step, showing `observe` each iteration. Returns `false` if there was none left.
    pub fn step(&mut self, mut observe: impl FnMut(&Iteration)) -> Result<bool, SolveError> {
        if let Some(Unfinished { cause, circumstances }) = self.unsewn.clone() {
            return Err(self.failed(cause, circumstances));
        }
        if self.steps_done == self.settings.steps() {
            return Ok(false);
        }
        let (start, end) = (self.state.time, self.settings.time(self.steps_done + 1));
        // The step is broken where a handle takes hold or lets go, and where a force jumps. Error control
        // looks only at the ends of a part, so it must also stop at every other key of a force.
        let margin = SIMULTANEOUS * (end - start);
        let changes = self.schedules.iter().flat_map(|schedule| [schedule.held.start, schedule.held.end]);
        let keys =
            self.state.model.0.force_keys().filter(|&(_, jumps)| jumps || self.settings.step_error.is_some());
        let mut stops: Vec<_> = changes
            .chain(keys.map(|key| key.0))
            .filter(|&time| !self.settings.is_static && time > start + margin && time < end - margin)
            .collect();
        stops.sort_by(f64::total_cmp);
        stops.dedup_by(|later, earlier| *later - *earlier < margin);
        for stop in stops.into_iter().chain([end]) {
            self.state.grip(&self.schedules, (self.state.time + stop) / 2.0);
            self.state.pass_jumps(margin);
            self.reach(stop, &mut observe)?;
        }
        self.steps_done += 1;
        let memory = (UNKNOWNS_TIMES_ITERATIONS / self.state.x.len()).clamp(MEMORY[0], MEMORY[1]);
        if self.trace.len() - self.fresh_at.1 + self.steps_done - self.fresh_at.0 >= memory {
            self.fresh_at = (self.steps_done, self.trace.len());
            self.minimizer = Minimizer::new(&self.state.space, &self.settings.policy);
            self.contacts = Contacts::new(&self.state.model.0);
        }
        Ok(true)
    }

    /// Whether its seams are closed, so that it can take steps.
    pub(crate) fn is_sewn(&self) -> bool {
        self.unsewn.is_none()
    }

    /// Whether a solve that is resumed from here goes on to the same bits.
    pub(crate) fn is_resumable(&self) -> bool {
        self.steps_done > 0
            && (self.fresh_at.0 == self.steps_done || self.steps_done == self.settings.steps())
    }

    fn reach(&mut self, end: f64, observe: &mut dyn FnMut(&Iteration)) -> Result<(), SolveError> {
        let (mut stride, mut newton_failures) = (Stride::new(self.state.time, end, self.longest), 0);
        while let Some(time) = stride.next_time() {
            let next = match self.advance(time, observe) {
                Ok(next) => next,
                Err(failure) => {
                    newton_failures += usize::from(!matches!(failure, Failure::TooFar | Failure::Blocked));
                    if matches!(failure, Failure::OutOfMemory | Failure::Escaped | Failure::Halted)
                        || (self.settings.is_static && newton_failures > STATIC_RETRIES)
                        || !stride.shorten(RETRY_PARTS)
                    {
                        return Err(self.error(failure, time));
                    }
                    self.tally.retries += usize::from(failure != Failure::TooFar);
                    continue;
                }
            };
            let (error, overloads) =
                (self.relative_error(&next), if next.is_static { Vec::new() } else { next.overloads() });
            let has_overshot = overloads.first().is_some_and(|worst| worst.ratio > OVERSHOOT);
            if (error > 1.0 && stride.shorten(usize::MAX)) || (has_overshot && stride.shorten(TEARING_PARTS))
            {
                continue;
            }
            self.tally.rough_parts += usize::from(error > 1.0);
            self.tally.record(&next);
            self.state = next;
            let may_grow = error * self.settings.integrator.growth() < ERROR_MARGIN && overloads.is_empty();
            let duration = stride.duration();
            stride.advance(may_grow);
            if !overloads.is_empty() {
                self.state = tear(&self.state, &overloads, &self.settings)
                    .map_err(|_| self.error(Failure::NotFinite, time))?;
                self.contacts = Contacts::new(&self.state.model.0);
                // What is still overloaded gives way one at a time, and must not wait long for its turn.
                while !self.state.overloads().is_empty() && stride.shorten(TEARING_PARTS) {}
            }
            self.longest = match (error > 0.0 || !overloads.is_empty(), may_grow) {
                (false, _) => f64::INFINITY,
                (true, true) => 2.0 * duration,
                (true, false) => stride.duration(),
            };
        }
        Ok(())
    }

    /// The error of the part that leads to `next` over the settings', or zero if it is not controlled.
    fn relative_error(&self, next: &State) -> f64 {
        let allowed = self.settings.step_error.filter(|_| !next.is_static);
        allowed.map_or(0.0, |allowed| self.settings.integrator.error(&self.state, next) / allowed)
    }

    /// One solve, from the last state.
    fn advance(&mut self, time: f64, observe: &mut dyn FnMut(&Iteration)) -> Result<State, Failure> {
        if !Arc::ptr_eq(self.minimizer.space(), &self.state.space) {
            self.minimizer = Minimizer::new(&self.state.space, &self.settings.policy);
        }
        let mut count = 0;
        let mut report = |progress| {
            count += 1;
            let iteration = Iteration::new(self.steps_done + 1, time, count, progress);
            observe(&iteration);
            self.trace.push(iteration);
        };
        let model = self.state.model.clone();
        let mut stepper = Stepper {
            model: &model.0,
            settings: &self.settings,
            schedules: &self.schedules,
            minimizer: &mut self.minimizer,
            contacts: &mut self.contacts,
            airflow: Airflow::new(&model.0),
            report: &mut report,
            saddles_left: 0,
        };
        if self.state.past.step == 0.0 {
            self.state = stepper.launch(&self.state, time - self.state.time)?;
        }
        if self.state.time == 0.0 {
            self.state.ledger.opening = self.state.energies().total();
        }
        let next = stepper.advance(&self.state, time);
        self.tally.saddles_left += if next.is_ok() { stepper.saddles_left } else { 0 };
        self.clock.add(self.minimizer.take_clock());
        next
    }

    fn error(&self, failure: Failure, time: f64) -> SolveError {
        let handles = self.state.model.0.handles.iter().zip(&self.schedules).zip(&self.state.grips);
        let moving = handles.filter(|((_, schedule), grip)| {
            grip.is_some_and(|now| now != schedule.path.at(self.state.keyframe_time(time)))
        });
        let moving: Vec<_> = moving.map(|((handle, _), _)| handle.support.name.as_str()).collect();
        let (cause, circumstances) = blame::explain(failure, &self.state, time, &self.minimizer, &moving);
        self.failed(cause, circumstances)
    }

    fn failed(&self, cause: Cause, circumstances: String) -> SolveError {
        SolveError {
            cause,
            step: self.steps_done + 1,
            circumstances,
            state: Box::new(self.state.clone()),
            trace: self.trace.clone(),
        }
    }
}
