//! Steps a model, in smaller parts where a step fails, errs too much or tears.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::adaptation::{Adaptation, MeshLevel, Pass};
use super::balance::check_held_up;
use super::diagnosis;
use super::easing::{ease, note_contact, relax_seams};
use super::error::{Cause, SolveError, Unfinished};
use super::failure::StepFailure;
use super::midway::Midway;
use super::sewing::sew;
use super::stall::{Stall, Watch};
use super::statistics::Statistics;
use super::stepper::Stepper;
use super::substeps::Substeps;
use super::tearing::{OVERSHOOT, TEARING_PARTS, Untorn, tear};
use super::trace::Iteration;
use super::untangling::untangle;
use crate::description::{ModelError, Settings};
use crate::discretization::{Model, Repair, Schedule};
use crate::document::Record;
use crate::forces::{Contacts, Forces};
use crate::numerics::effort::Clock;
use crate::numerics::linear::Order;
use crate::numerics::newton::Minimizer;
use crate::numerics::sorting::Sorting;
use crate::results::Health;
use crate::state::State;

/// A step that fails is cut into at most this many parts. What fails after ten halvings has another cause than the
/// step.
const RETRY_PARTS: usize = 1024;
/// Smaller loads seldom help a static solve, and each try is long.
const STATIC_RETRIES: usize = 3;
/// A part is doubled if its error is then expected to be below this share of what is allowed. The margin keeps it
/// from being refused at once.
const ERROR_MARGIN: f64 = 0.8;
/// Times that differ by less than this share of a step are one. A shorter part would have no digits left in its
/// velocities.
const SIMULTANEOUS: f64 = 1e-6;

/// The solver forgets its factor after each step, so that any step's end can be resumed from to the same bits. It
/// also forgets its order of elimination, lest that grow stale, after a number of iterations between these two.
const MEMORY: [usize; 2] = [30, 300];
/// That number is this over the unknowns: in a small model, a new analysis costs as much as many iterations.
const UNKNOWNS_TIMES_ITERATIONS: usize = 1_000_000;

/// Is offered a way to save the solve after each iteration of a static step, with the trace up to there. It may stop the solve.
pub type Keeper<'a> = dyn FnMut(&dyn Fn() -> Record, &[Iteration]) -> ControlFlow<()> + 'a;

/// A solve in progress.
///
/// Work runs on rayon's current thread pool, and the result does not depend on its size.
pub struct Simulation {
    pub(crate) settings: Settings,
    pub(super) state: State,
    /// One for each handle.
    pub(super) schedules: Vec<Schedule>,
    pub(super) steps_done: usize,
    pub(super) minimizer: Minimizer,
    pub(super) forces: Forces,
    /// The longest part to begin the next step with.
    pub(super) longest: f64,
    pub(super) trace: Vec<Iteration>,
    pub(crate) statistics: Statistics,
    pub(crate) clock: Clock,
    /// The steps and the iterations that were done when the solver last forgot what it had learnt.
    pub(super) fresh_at: (usize, usize),
    /// The last iterate of a static step that has not ended.
    pub(super) midway: Option<Midway>,
    pub(super) adaptation: Adaptation,
    pass: Pass,
    stall: Option<Stall>,
    /// The last iterate of a static try that failed.
    failed_at: Option<State>,
    /// Why the start is not ready, if it is not. The state may then be a stand-in's, and no step can be taken.
    unready: Option<Unfinished>,
}

impl Simulation {
    /// Starts with sewn panels drawn together, what is to be untangled repaired, and whatever is closer than its thickness eased apart.
    /// Fails if the settings are out of range, a static model is free to fall, a seam cannot close, or a tangle cannot be repaired.
    pub fn new(model: &Model, settings: Settings) -> Result<Self, ModelError> {
        Self::check(model, &settings)?;
        let simulation = Self::start(model, settings);
        match &simulation.unready {
            Some(unready) => Err(ModelError::new(&unready.circumstances, unready.cause)),
            None => Ok(simulation),
        }
    }

    pub(crate) fn check(model: &Model, settings: &Settings) -> Result<(), ModelError> {
        settings.check()?;
        settings.check_fine_names(model)?;
        model.0.demand().check_solve(settings.factorizes())?;
        if settings.is_static { check_held_up(&State::start(model, true)) } else { Ok(()) }
    }

    /// For a model and settings that have passed [`Self::check`].
    pub(crate) fn start(model: &Model, settings: Settings) -> Self {
        let prepared = sew(model, &settings.policy()).and_then(|(sewn, of_panels)| {
            let untangled = untangle(&sewn, &settings.policy());
            Ok((
                untangled.map_err(|tangled| Box::new((State::start(&sewn, false), tangled.into())))?,
                of_panels,
            ))
        });
        let (model, of_panels) = &match prepared {
            Ok(prepared) => prepared,
            Err(stopped) => {
                let (state, unsewn) = *stopped;
                let state = State { is_static: settings.is_static, ..state };
                return Self { unready: Some(unsewn), ..Self::at(state, settings) };
            }
        };
        let (mut state, mut contacts) = (State::start(model, settings.is_static), Contacts::new(&model.0));
        let mut minimizer = Minimizer::new(&state.space, &settings.policy());
        let (cuts, mut stays_flat, mut of_flat) = (settings.first_cuts(model), None, None);
        let eased = relax_seams(&mut state, &mut minimizer, &mut contacts).and_then(|()| {
            // The barriers of a start that touches could crumple cubic triangles, so the flat ones are eased first.
            let is_curved = cuts.iter().any(Option::is_some);
            let is_eased = model.0.start.repair.is_some();
            if is_curved && !model.0.is_worn() && !is_eased {
                ease(&mut state, &mut minimizer, &mut contacts)?;
            }
            // Cubic triangles start with a strain of their own, which says nothing about the seams.
            of_flat = is_curved.then(|| state.clone());
            match is_curved.then(|| state.recut(cuts)) {
                Some(Ok(curved)) => {
                    state = State { bending_loss: 0.0, law_loss: 0.0, ..curved.with_history_updated() };
                    (minimizer, contacts) =
                        (Minimizer::new(&state.space, &settings.policy()), Contacts::new(&state.model.0));
                }
                Some(Err(error)) => stays_flat = Some(error.problem),
                None => {}
            }
            match (model.0.is_worn(), is_eased && !is_curved) {
                (true, _) => {}
                (false, true) => note_contact(&mut state, &mut contacts),
                (false, false) => ease(&mut state, &mut minimizer, &mut contacts)?,
            }
            Ok(())
        });
        if let Err(failure) = eased {
            let unready =
                Unfinished { cause: failure.into(), circumstances: "the start was being eased apart".into() };
            return Self { unready: Some(unready), ..Self::at(state, settings) };
        }
        // A garment may be meant to be tight.
        let is_tight = model.0.is_worn() && !state.space.free.contains(&false);
        let sewn_strain = if state.has_seams_to_relax() && !is_tight {
            Health::of(of_flat.as_ref().unwrap_or(&state)).yarn_strain
        } else {
            0.0
        };
        let mut simulation = Self::at(state, settings);
        simulation.statistics.sewn_strain = sewn_strain;
        simulation.statistics.repair = model.0.start.repair.into_iter().chain(*of_panels).reduce(Repair::and);
        simulation.adaptation.shortfall = stays_flat;
        simulation
    }

    /// With no steps done, and a solver that has learnt nothing.
    pub(super) fn at(state: State, settings: Settings) -> Self {
        Self {
            minimizer: Minimizer::new(&state.space, &settings.policy()),
            forces: Forces::new(&state.model.0),
            schedules: state
                .model
                .0
                .constraints
                .handles
                .iter()
                .map(|handle| handle.schedule.clone())
                .collect(),
            state,
            settings,
            steps_done: 0,
            longest: f64::INFINITY,
            trace: Vec::new(),
            statistics: Statistics::default(),
            clock: Clock::default(),
            fresh_at: (0, 0),
            midway: None,
            adaptation: Adaptation::default(),
            pass: Pass::Exact,
            stall: None,
            failed_at: None,
            unready: None,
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
        let mut warnings = self.statistics.warnings(&self.settings, &self.state);
        warnings.extend(self.adaptation.warning(&self.settings, &self.state));
        warnings
    }

    /// The estimate of the error that the mesh leaves in the last equilibrium's shape, as a root mean square by mass (m).
    /// Only a mesh that adapts has one. It does not include the spread between fold patterns.
    pub fn shape_error(&self) -> Option<f64> {
        self.adaptation.shape_error().filter(|_| self.adaptation.coarser.is_none())
    }

    /// The estimate of the error that the mesh and the vortex lattice leave in the wind's force (N), and so in each of its components.
    /// Only a mesh that adapts has one. It does not include what the law of the air leaves out.
    pub fn air_force_error(&self) -> Option<f64> {
        self.state.aerodynamics()?;
        Some(self.adaptation.force_error()? + self.state.lattice_error().unwrap_or(0.0))
    }

    /// The meshes that a static solve has adapted through.
    pub fn mesh_levels(&self) -> &[MeshLevel] {
        &self.adaptation.levels
    }

    /// How many unstable equilibria were reached, and left along their unstable mode.
    pub fn saddles_left(&self) -> usize {
        self.statistics.saddles_left
    }

    /// Takes all the remaining steps. Fails, with [`Cause::BlownUp`], once a motion has made several times the energy
    /// that it was given.
    pub fn run(&mut self) -> Result<&State, SolveError> {
        while self.step_keeping(&mut |_| (), &mut |_, _| ControlFlow::Continue(()))? {}
        Ok(&self.state)
    }

    /// Takes the next step, showing `observe` each iteration. Returns `false` if there was none left.
    ///
    /// A motion that gains energy gets one of the [`Self::warnings`], and it is for the caller to stop.
    pub fn step(&mut self, mut observe: impl FnMut(&Iteration)) -> Result<bool, SolveError> {
        self.take_step(&mut observe, &mut |_, _| ControlFlow::Continue(()))
    }

    /// One step of a whole run, which does not go on from a motion that has blown up.
    pub(crate) fn step_keeping(
        &mut self,
        observe: &mut dyn FnMut(&Iteration),
        keep: &mut Keeper<'_>,
    ) -> Result<bool, SolveError> {
        let has_stepped = self.take_step(observe, keep)?;
        match self.statistics.blow_up(&self.settings, &self.state) {
            Some(circumstances) => {
                Err(SolveError { step: self.steps_done, ..self.failed(Cause::BlownUp, circumstances) })
            }
            None => Ok(has_stepped),
        }
    }

    fn take_step(
        &mut self,
        observe: &mut dyn FnMut(&Iteration),
        keep: &mut Keeper<'_>,
    ) -> Result<bool, SolveError> {
        if let Some(Unfinished { cause, circumstances }) = self.unready.clone() {
            return Err(self.failed(cause, circumstances));
        }
        if self.steps_done == self.settings.steps() && !self.settings.is_endless {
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
        stops.order_by(f64::total_cmp);
        stops.dedup_by(|later, earlier| *later - *earlier < margin);
        for stop in stops.into_iter().chain([end]) {
            self.state.update_handles(&self.schedules, (self.state.time + stop) / 2.0);
            self.state.pass_jumps(margin);
            self.resolve(stop, observe, keep)?;
        }
        self.steps_done += 1;
        self.statistics.record_load_step(&self.state, self.steps_done);
        let memory = (UNKNOWNS_TIMES_ITERATIONS / self.state.x.len()).clamp(MEMORY[0], MEMORY[1]);
        let is_stale = self.trace.len() - self.fresh_at.1 + self.steps_done - self.fresh_at.0 >= memory;
        if is_stale || !Arc::ptr_eq(self.minimizer.space(), &self.state.space) {
            self.fresh_at = (self.steps_done, self.trace.len());
            self.minimizer = Minimizer::new(&self.state.space, &self.settings.policy());
        }
        self.minimizer.forget_factor();
        self.forces = Forces::new(&self.state.model.0);
        Ok(true)
    }

    /// The order of elimination that its solver has found, if that is still of its mesh.
    pub(crate) fn order(&self) -> Option<Order> {
        self.minimizer.memory().order.filter(|_| Arc::ptr_eq(self.minimizer.space(), &self.state.space))
    }

    /// Whether its seams are closed and its start is eased, so that it can take steps.
    pub(crate) fn is_ready(&self) -> bool {
        self.unready.is_none()
    }

    /// Whether a static step has been begun, and some of its work would be lost by going back to its start.
    pub(crate) fn is_midway(&self) -> bool {
        self.settings.is_static
            && (self.midway.is_some() || self.state.time > self.settings.time(self.steps_done))
    }

    /// Makes the last iterate the state, for a report, if there is one.
    pub(crate) fn show_iterate(&mut self) {
        match self.midway.take() {
            Some(midway) => self.state = midway.shown(),
            None if self.adaptation.coarser.is_none()
                && !self.state.is_softened
                && !self.state.is_rough() =>
            {
                return;
            }
            None => {}
        }
        Forces::record_loads(&mut self.state);
        self.statistics.is_unconverged = true;
        self.statistics.health = std::mem::take(&mut self.statistics.health).worst(Health::of(&self.state));
    }

    /// Reaches `end`, on one mesh after another if that adapts. A finer or a stiffer mesh that fails leaves the one before.
    fn resolve(
        &mut self,
        end: f64,
        observe: &mut dyn FnMut(&Iteration),
        keep: &mut Keeper<'_>,
    ) -> Result<(), SolveError> {
        let mut curved = self.state.model.0.pieces.iter().filter_map(|piece| piece.curved.as_ref());
        self.state.is_softened |=
            self.state.is_static && self.state.time == 0.0 && curved.any(|own| own.can_soften());
        self.pass = if self.settings.wanted_error(&self.state).is_some() { Pass::Rough } else { Pass::Exact };
        loop {
            let next = match self.reach(end, observe, keep) {
                Ok(()) => self.adaptation.after(
                    &self.state,
                    &self.settings,
                    [self.steps_done + 1, self.trace.len()],
                    self.pass,
                ),
                Err(error) => {
                    let Some(coarser) = self.adaptation.retreat(&self.state, &error) else {
                        return Err(error);
                    };
                    let was_finer = coarser.x.len() != self.state.x.len();
                    self.change_mesh(coarser);
                    self.statistics.record(&self.state);
                    let stiffened = was_finer.then(|| self.adaptation.stiffened(&self.state)).flatten();
                    stiffened
                        .map(|state| (state, Pass::Exact))
                        .or(self.state.is_rough().then(|| (self.state.clone(), Pass::Last)))
                }
            };
            let Some((state, pass)) = next else { return Ok(()) };
            self.pass = pass;
            let is_monotonic = self.steps_done == 0 && self.state.has_no_path() && !state.history.is_empty();
            self.change_mesh(if is_monotonic { state.with_history_of_start() } else { state });
        }
    }

    /// Fits a solve that is resumed to a budget other than its `earlier` one. It goes back from a mesh that is now too large, and
    /// on from an end that fell short. Returns whether its last step is to be taken again.
    pub(crate) fn rebudget(&mut self, earlier: usize) -> bool {
        let budget = self.settings.budget();
        let is_over = budget < earlier && self.state.unknowns() > budget;
        if let Some(coarser) =
            self.adaptation.coarser.take_if(|coarser| is_over && coarser.unknowns() <= budget)
        {
            self.midway = None;
            self.change_mesh(coarser);
        }
        let goes_on = budget > earlier
            && self.steps_done == self.settings.steps()
            && self.adaptation.shortfall.is_some();
        if goes_on {
            (self.steps_done, self.adaptation.shortfall) = (self.steps_done - 1, None);
        }
        goes_on
    }

    /// What a coarser mesh got wrong says nothing of this one.
    fn change_mesh(&mut self, state: State) {
        (self.statistics.health, self.statistics.squeeze) = Default::default();
        (self.forces, self.state) = (Forces::new(&state.model.0), state);
    }

    fn reach(
        &mut self,
        end: f64,
        observe: &mut dyn FnMut(&Iteration),
        keep: &mut Keeper<'_>,
    ) -> Result<(), SolveError> {
        if let Some(time) = self.midway.as_ref().map(|midway| midway.iterate.time) {
            match self.advance(time, observe, keep) {
                Ok(next) => {
                    self.statistics.record(&next);
                    self.state = next;
                }
                Err(StepFailure::Cancelled) => return Err(self.error(StepFailure::Cancelled, time)),
                // The part is then tried as any other.
                Err(_) => {}
            }
            if self.state.time == end {
                return Ok(());
            }
        }
        let (mut substeps, mut newton_failures) = (Substeps::new(self.state.time, end, self.longest), 0);
        while let Some(time) = substeps.next_time() {
            let next = match self.advance(time, observe, keep) {
                Ok(next) => next,
                Err(failure) => {
                    newton_failures +=
                        usize::from(!matches!(failure, StepFailure::TooFar | StepFailure::Blocked));
                    if matches!(
                        failure,
                        StepFailure::OutOfMemory
                            | StepFailure::Escaped
                            | StepFailure::Cancelled
                            | StepFailure::Cycling
                            | StepFailure::Unreadable
                    ) || (self.settings.is_static && newton_failures > STATIC_RETRIES)
                        || !substeps.shorten(RETRY_PARTS)
                    {
                        return Err(self.error(failure, time));
                    }
                    self.statistics.retries += usize::from(failure != StepFailure::TooFar);
                    continue;
                }
            };
            let (error, overloads) =
                (self.relative_error(&next), if next.is_static { Vec::new() } else { next.overloads() });
            let has_overshot = overloads.first().is_some_and(|worst| worst.ratio > OVERSHOOT);
            if (error > 1.0 && substeps.shorten(usize::MAX))
                || (has_overshot && substeps.shorten(TEARING_PARTS))
            {
                continue;
            }
            self.statistics.rough_parts += usize::from(error > 1.0);
            self.statistics.record(&next);
            self.state = next;
            let may_grow = error * self.settings.integrator.growth() < ERROR_MARGIN && overloads.is_empty();
            let duration = substeps.duration();
            substeps.advance(may_grow);
            if !overloads.is_empty() {
                self.state =
                    tear(&self.state, &overloads, &self.settings).map_err(|untorn| match untorn {
                        Untorn::Unsound(problem) => {
                            self.failed(Cause::CannotTear, format!("at {time:.6} s, {problem}"))
                        }
                        Untorn::Solve(failure) => self.error(failure, time),
                    })?;
                self.forces = Forces::new(&self.state.model.0);
                // What is still overloaded gives way one at a time, and must not wait long for its turn.
                while !self.state.overloads().is_empty() && substeps.shorten(TEARING_PARTS) {}
            }
            self.longest = match (error > 0.0 || !overloads.is_empty(), may_grow) {
                (false, _) => f64::INFINITY,
                (true, true) => 2.0 * duration,
                (true, false) => substeps.duration(),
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
    fn advance(
        &mut self,
        time: f64,
        observe: &mut dyn FnMut(&Iteration),
        keep: &mut Keeper<'_>,
    ) -> Result<State, StepFailure> {
        if !Arc::ptr_eq(self.minimizer.space(), &self.state.space) {
            self.minimizer = Minimizer::new(&self.state.space, &self.settings.policy());
        }
        let (mut count, resumed, start) =
            (0, self.midway.clone(), self.settings.is_static.then(|| self.save()));
        let mut report = |progress, midway: Option<Midway>| {
            count += 1;
            let iteration = Iteration::new(self.steps_done + 1, time, count, progress);
            observe(&iteration);
            self.trace.push(iteration);
            let Some((start, midway)) = start.as_ref().zip(midway) else { return ControlFlow::Continue(()) };
            let flow = keep(&|| midway.added_to(start.clone()), &self.trace);
            self.midway = Some(midway);
            flow
        };
        let model = self.state.model.clone();
        let mut stepper = Stepper {
            model: &model.0,
            settings: &self.settings,
            schedules: &self.schedules,
            minimizer: &mut self.minimizer,
            forces: &mut self.forces,
            report: &mut report,
            path_stage: None,
            resumed,
            is_warm: self.state.is_static && self.state.time == time,
            is_rough: self.pass == Pass::Rough,
            is_unstressing: false,
            saddles_left: 0,
            watch: Watch::default(),
            stall: None,
        };
        if self.state.past.step == 0.0 {
            self.state = stepper.launch(&self.state, time - self.state.time)?;
        }
        if self.state.time == 0.0 {
            self.state.ledger.opening = self.state.energies().total();
        }
        let next = stepper.advance(&self.state, time);
        self.statistics.saddles_left += if next.is_ok() { stepper.saddles_left } else { 0 };
        self.stall = stepper.stall;
        let midway = self.midway.take_if(|_| !matches!(next, Err(StepFailure::Cancelled)));
        self.failed_at = midway.filter(|_| next.is_err()).map(|midway| midway.iterate);
        self.clock.add(self.minimizer.take_clock());
        next
    }

    fn error(&self, failure: StepFailure, time: f64) -> SolveError {
        let evidence = diagnosis::Evidence {
            state: &self.state,
            time,
            minimizer: &self.minimizer,
            contacts: &self.forces.contact,
            schedules: &self.schedules,
            stall: self.stall.as_ref(),
            iterate: self.failed_at.as_ref(),
        };
        let (cause, circumstances) = evidence.explain(failure);
        self.failed(cause, circumstances)
    }

    pub(super) fn failed(&self, cause: Cause, circumstances: String) -> SolveError {
        SolveError {
            cause,
            step: self.steps_done + 1,
            circumstances,
            state: Box::new(self.state.clone()),
            trace: self.trace.clone(),
        }
    }
}
