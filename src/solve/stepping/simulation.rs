//! A solve in progress, and what can be read of it.

use std::sync::Arc;

use super::statistics::Statistics;
use super::track::{MotionError, Track};
use crate::description::{ModelError, Settings};
use crate::discretization::{Model, Schedule};
use crate::forces::Forces;
use crate::numerics::effort::Clock;
use crate::numerics::linear::Order;
use crate::results::Health;
use crate::solve::adapting::adaptation::{Adaptation, MeshLevel};
use crate::solve::continuation::driver::Solver;
use crate::solve::continuation::iterate::Iterate;
use crate::solve::continuation::log::{Log, Monitor, Observer, TaskCost};
use crate::solve::continuation::stall::Stall;
use crate::solve::continuation::trace::Iteration;
use crate::solve::error::{Cause, SolveError, Unfinished};
use crate::solve::preparing::dressing::dress;
use crate::solve::preparing::sewing;
use crate::solve::statics::balance::check_held_up;
use crate::state::State;

/// A solve in progress.
///
/// Work runs on rayon's current thread pool, and the result does not depend on its size.
pub struct Simulation {
    pub(crate) settings: Settings,
    pub(super) phase: Phase,
    pub(super) state: State,
    /// One for each handle.
    pub(super) schedules: Vec<Schedule>,
    pub(super) steps_done: usize,
    pub(super) solver: Solver,
    /// The longest that a motion's next part may be.
    pub(super) longest: f64,
    pub(super) log: Log,
    pub(crate) statistics: Statistics,
    pub(crate) clock: Clock,
    /// What had been done when the solver last forgot what it had learnt.
    pub(super) fresh_at: Done,
    /// The last iterate of a static step that has not ended.
    pub(super) iterate: Option<Iterate>,
    pub(crate) adaptation: Adaptation,
    /// The error of a mesh that does not adapt, once it has been [compared](Self::compare).
    pub(super) compared: Option<f64>,
    pub(super) track: Track,
    /// Once a motion has been [checked](Self::check_motion).
    pub(crate) motion_error: Option<MotionError>,
    /// What the last search that stalled saw.
    pub(super) stall: Option<Stall>,
    /// The last iterate of a static try that failed.
    pub(super) failed_at: Option<State>,
}

/// The work that a solve has done up to some moment.
#[derive(Clone, Copy, Default)]
pub(super) struct Done {
    pub steps: usize,
    pub iterations: usize,
}

/// How far a solve has come with its start. Until it is dressed, each phase keeps the sewing that has been done.
pub(super) enum Phase {
    /// The state has the cloths as they were placed.
    Placed(Option<sewing::Progress>),
    /// The start could not be prepared. The state may be a stand-in's, and no step can be taken.
    Unfinished(Unfinished, Option<sewing::Progress>),
    Dressed,
}

impl Simulation {
    /// Starts with sewn panels drawn together, what is to be untangled repaired, and whatever is closer than its thickness eased apart.
    /// Fails if the settings are out of range, a static model is free to fall, a seam cannot close, or a tangle cannot be repaired.
    pub fn new(model: &Model, settings: Settings) -> Result<Self, ModelError> {
        Self::check(model, &settings)?;
        let mut simulation = Self::placed(model, settings);
        simulation.prepare(&mut ());
        match &simulation.phase {
            Phase::Unfinished(unfinished, _) => {
                Err(ModelError::new(&unfinished.circumstances, unfinished.cause))
            }
            _ => Ok(simulation),
        }
    }

    pub(crate) fn check(model: &Model, settings: &Settings) -> Result<(), ModelError> {
        settings.check()?;
        settings.check_fine_names(model)?;
        model.0.demand().check_solve(settings.factorizes())?;
        if settings.is_static() { check_held_up(&State::start(model, true)) } else { Ok(()) }
    }

    /// A solve whose start has yet to be [prepared](Self::prepare). The model and the settings must have passed [`Self::check`].
    pub(crate) fn placed(model: &Model, settings: Settings) -> Self {
        Self { phase: Phase::Placed(None), ..Self::at(State::start(model, settings.is_static()), settings) }
    }

    /// Counts the work in a `log` as its own first.
    pub(crate) fn after_work(self, log: Log) -> Self {
        Self { log, ..self }
    }

    /// A solve from a state that is dressed, with no steps done and a solver that has learnt nothing.
    pub(super) fn at(state: State, settings: Settings) -> Self {
        Self {
            solver: Solver::new(&state, &settings),
            schedules: state
                .model
                .0
                .constraints
                .handles
                .iter()
                .map(|handle| handle.schedule.clone())
                .collect(),
            phase: Phase::Dressed,
            state,
            settings,
            steps_done: 0,
            longest: f64::INFINITY,
            log: Log::default(),
            statistics: Statistics::default(),
            clock: Clock::default(),
            fresh_at: Done::default(),
            iterate: None,
            adaptation: Adaptation::default(),
            compared: None,
            track: Track::default(),
            motion_error: None,
            stall: None,
            failed_at: None,
        }
    }

    /// Dresses the start, unless that has been done. If that fails, the next step says why. Its iterations count as the first step's, at time zero.
    pub(crate) fn prepare(&mut self, observer: &mut dyn Observer) {
        let Phase::Placed(sewing) = &mut self.phase else { return };
        self.log.resume();
        let mut monitor = Monitor::new(&mut self.log, observer, 1, 0.0);
        (self.state, self.phase) = match dress(&self.state.model, &self.settings, &mut monitor, sewing) {
            Ok(dressed) => {
                (self.statistics.sewn_strain, self.statistics.repair) = (dressed.sewn_strain, dressed.repair);
                self.adaptation.shortfall = dressed.stays_flat;
                (dressed.state, Phase::Dressed)
            }
            Err(unready) => {
                let ((state, unfinished), is_static) = (*unready, self.settings.is_static());
                // Sewing that has led to a failure would only lead there again.
                let sewing = sewing.take().filter(|_| unfinished.cause == Cause::Stopped);
                (State { is_static, ..state }, Phase::Unfinished(unfinished, sewing))
            }
        };
        self.solver = Solver::new(&self.state, &self.settings);
        self.fresh_at = Done { steps: 0, iterations: self.log.trace.len() };
    }

    /// The last state that met the tolerance, or the start.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Every Newton iteration so far, those of failed tries included. Those that prepared the start have the first step and the time zero.
    pub fn trace(&self) -> &[Iteration] {
        &self.log.trace
    }

    pub(crate) fn costs(&self) -> &[TaskCost] {
        &self.log.costs
    }

    /// The number of steps taken.
    pub fn steps_done(&self) -> usize {
        self.steps_done
    }

    /// What a user should know of the solve so far.
    pub fn warnings(&self) -> Vec<String> {
        let of_fit =
            Vec::from_iter(self.state.fit_warnings().filter(|_| self.steps_done == self.settings.steps()));
        let mut warnings = self.statistics.warnings(&self.settings, &self.state, !of_fit.is_empty());
        warnings.extend(self.snap().into_iter().chain(of_fit));
        warnings.extend(self.adaptation.warning(&self.settings, &self.state));
        warnings
    }

    /// The estimate of the error that the mesh leaves in the last equilibrium's shape, as a root mean square by mass (m).
    /// A mesh that does not adapt has one only after a [run into a folder](crate::Scene::run). It does not include the spread between fold patterns.
    pub fn shape_error(&self) -> Option<f64> {
        self.adaptation.whole_error(&self.state).or(self.compared)
    }

    /// The estimate of the error that the mesh and the vortex lattice leave in the wind's force (N), and so in each of its components.
    /// Only a mesh that adapts has one. It does not include what the law of the air leaves out.
    pub fn air_force_error(&self) -> Option<f64> {
        self.state.aerodynamics()?;
        Some(
            self.adaptation.error_in(|a, b| (b.air - a.air).norm())?
                + self.state.lattice_error().unwrap_or(0.0),
        )
    }

    /// The estimate of the error that the mesh leaves in the greatest peak stress (N/m). It needs two meshes in the last load step.
    pub fn peak_stress_error(&self) -> Option<f64> {
        self.adaptation
            .error_in(|a, b| (b.peak_stress - a.peak_stress).abs())
            .filter(|error| error.is_finite())
    }

    /// The meshes that a static solve has adapted through.
    pub fn mesh_levels(&self) -> &[MeshLevel] {
        &self.adaptation.levels
    }

    /// How many unstable equilibria were reached, and left along their unstable mode.
    pub fn saddles_left(&self) -> usize {
        self.statistics.saddles_left
    }

    /// The order of elimination that its solver has found, if that is still of its mesh.
    pub(crate) fn order(&self) -> Option<Order> {
        let minimizer = &self.solver.minimizer;
        minimizer.memory().order.filter(|_| Arc::ptr_eq(minimizer.space(), &self.state.space))
    }

    /// Whether its seams are closed and its start is eased, so that it can take steps.
    pub(crate) fn is_dressed(&self) -> bool {
        matches!(self.phase, Phase::Dressed)
    }

    /// The sewing that has been done for a start that is not dressed.
    pub(crate) fn sewing(&self) -> Option<&sewing::Progress> {
        match &self.phase {
            Phase::Placed(sewing) | Phase::Unfinished(_, sewing) => sewing.as_ref(),
            Phase::Dressed => None,
        }
    }

    /// Whether sewing or a static step has been begun, and some of its work would be lost by going back to its start.
    pub(crate) fn is_inside_step(&self) -> bool {
        let has_moved_on = self.iterate.is_some() || self.state.time > self.settings.time(self.steps_done);
        self.sewing().is_some() || (self.settings.is_static() && has_moved_on)
    }

    /// Makes the last iterate the state, for a report, if there is one.
    pub(crate) fn show_iterate(&mut self) {
        match self.iterate.take() {
            Some(iterate) => self.state = iterate.shown(),
            None if self.adaptation.coarser.is_none() => return,
            None => {}
        }
        Forces::record_loads(&mut self.state);
        self.statistics.is_unconverged = true;
        self.statistics.health = std::mem::take(&mut self.statistics.health).worst(Health::of(&self.state));
    }

    /// The error of the step that is being taken.
    pub(crate) fn failed(&self, cause: Cause, circumstances: String) -> SolveError {
        SolveError {
            cause,
            step: self.steps_done + 1,
            circumstances,
            state: Box::new(self.state.clone()),
            trace: self.log.trace.clone(),
        }
    }
}
