//! What to solve for, and how closely.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::error::{ModelError, require};
use crate::numerics::effort::Cancellation;
use crate::numerics::linear::LinearSolver;
use crate::numerics::math::is_positive;
use crate::numerics::newton::{Goal, Policy, Tactics};

/// Each step keeps a row of results, and this many take some gigabytes.
const MAX_STEPS: f64 = 1e7;
/// Far below any mesh's error, and above the rounding of a stiff sheet. Newton's method ends quadratically, so each
/// further factor of ten costs less than an iteration.
const TOLERANCE: f64 = 1e-6;
/// A drape forms its folds one after another, in up to about a thousand iterations.
const STATIC_ITERATIONS: usize = 2000;
/// A time step that needs more is done sooner in two halves.
const DYNAMIC_ITERATIONS: usize = 300;
/// A factor of so many takes about a second, and the solve 2 GB.
const MAX_UNKNOWNS: usize = 200_000;
/// Slip is taken as straight within a stage, so this must be small beside what the cloth wraps round.
const STRIDE: f64 = 0.05;
/// A stage only has to go the right way.
const PATH_TOLERANCE: f64 = 0.05;
pub const MAX_SEEDS: usize = 100;
/// A duration may be past a whole number of steps by this share of itself, and still be that number.
const SLIVER_OF_DURATION: f64 = 1e-6;
/// A duration that is past a whole number of steps by more than this share of a step has one more.
const SLIVER_OF_STEP: f64 = 1e-3;

/// What to solve for, and how closely.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub(crate) is_static: bool,
    /// A static solve's time is the share of its loads, so its duration is one.
    pub(crate) dt: f64,
    pub(crate) duration: f64,
    pub(crate) integrator: Integrator,
    /// The largest error in position that a time step may make, if that is controlled.
    pub(crate) step_error: Option<f64>,
    /// The error in shape that a static solve adapts its mesh to, if that is stated.
    #[serde(default)]
    pub(crate) shape_error: Option<f64>,
    #[serde(default)]
    pub(crate) max_unknowns: Option<usize>,
    #[serde(default)]
    pub(crate) seeds: Option<usize>,
    /// The stride of the path that a static solve with friction takes.
    #[serde(default)]
    pub(crate) stride: Option<f64>,
    #[serde(default)]
    pub(crate) path_tolerance: Option<f64>,
    /// In a study, how often each cubic triangle is cut into four. The mesh then does not adapt.
    #[serde(skip)]
    pub(crate) mesh_level: Option<usize>,
    /// Whether a motion goes on past its duration, as it does while it is played.
    #[serde(skip)]
    pub(crate) is_endless: bool,
    pub(crate) tolerance: f64,
    pub(crate) max_iterations: usize,
    pub(crate) linear_solver: LinearSolver,
    #[serde(skip)]
    pub(crate) tactics: Tactics,
    #[serde(skip)]
    pub(crate) cancellation: Cancellation,
}

impl Settings {
    /// The static equilibrium under the full loads.
    pub fn equilibrium() -> Self {
        Self::load_steps(1)
    }

    /// The equilibria along the way, as gravity, forces and the pins' moves rise in equal `steps`.
    pub fn load_steps(steps: usize) -> Self {
        let dynamic = Self::dynamic(1.0 / steps as f64, 1.0);
        Self { is_static: true, max_iterations: STATIC_ITERATIONS, ..dynamic }
    }

    /// Motion for `duration` seconds, in steps of `dt`.
    pub fn dynamic(dt: f64, duration: f64) -> Self {
        Self {
            is_static: false,
            integrator: Integrator::default(),
            step_error: None,
            shape_error: None,
            max_unknowns: None,
            seeds: None,
            stride: None,
            path_tolerance: None,
            mesh_level: None,
            is_endless: false,
            dt,
            duration,
            tolerance: TOLERANCE,
            max_iterations: DYNAMIC_ITERATIONS,
            linear_solver: LinearSolver::default(),
            tactics: Tactics::default(),
            cancellation: Cancellation::default(),
        }
    }

    /// Sets the force residual to reach, relative to the loads and reactions. The default is 1e-6.
    #[must_use]
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// Sets the Newton iterations after which a step is given up and tried in smaller parts.
    /// The default is 2,000 in a static solve and 300 in a dynamic one.
    #[must_use]
    pub fn max_iterations(mut self, max_iterations: usize) -> Self {
        self.max_iterations = max_iterations;
        self
    }

    /// Chooses the method of a dynamic solve.
    #[must_use]
    pub fn integrator(self, integrator: Integrator) -> Self {
        Self { integrator, ..self }
    }

    /// Cuts time steps into halves, quarters and so on, until each part's own error in position is estimated to be
    /// below `step_error` (m), as a root mean square by mass.
    #[must_use]
    pub fn step_error(self, step_error: f64) -> Self {
        Self { step_error: Some(step_error), ..self }
    }

    /// Makes a static solve use curved elements, and adapt its mesh until the shape's error is estimated to be below
    /// `shape_error` (m), as a root mean square by mass. A cloth with no mesh of its own has a default.
    #[must_use]
    pub fn shape_error(self, shape_error: f64) -> Self {
        Self { shape_error: Some(shape_error), ..self }
    }

    /// Sets the most unknowns that a mesh may be cut to. The default is 200,000.
    #[must_use]
    pub fn max_unknowns(self, max_unknowns: usize) -> Self {
        Self { max_unknowns: Some(max_unknowns), ..self }
    }

    /// Makes a static [scene](crate::Scene) be solved from this many imperfections, its own among them, to show the spread
    /// between patterns of folds.
    #[must_use]
    pub fn seeds(self, seeds: usize) -> Self {
        Self { seeds: Some(seeds), ..self }
    }

    /// Sets how far the cloth moves in a stage of a static solve with friction, as a share of its size. The default is 0.05.
    #[must_use]
    pub fn stride(self, stride: f64) -> Self {
        Self { stride: Some(stride), ..self }
    }

    /// Sets the force residual that those stages aim at, relative to the loads. The default is 0.05.
    #[must_use]
    pub fn path_tolerance(self, path_tolerance: f64) -> Self {
        Self { path_tolerance: Some(path_tolerance), ..self }
    }

    /// How far a stage with friction moves the cloth, as a share of its size.
    pub(crate) fn stage_stride(&self) -> f64 {
        self.stride.unwrap_or(STRIDE)
    }

    /// The residual that a stage with friction aims at.
    pub(crate) fn stage_tolerance(&self) -> f64 {
        self.path_tolerance.unwrap_or(PATH_TOLERANCE)
    }

    pub(crate) fn budget(&self) -> usize {
        self.max_unknowns.unwrap_or(MAX_UNKNOWNS)
    }

    /// Chooses the linear solver.
    #[must_use]
    pub fn linear_solver(self, linear_solver: LinearSolver) -> Self {
        Self { linear_solver, ..self }
    }

    /// Lets another thread cancel the solve. Within an iteration of `flag` being set, it fails with
    /// [`Cause::Stopped`](crate::Cause::Stopped), and keeps the last state that met the tolerance.
    #[must_use]
    pub fn stop_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancellation: Cancellation { flag, deadline: None }, ..self }
    }

    /// Only an equilibrium is checked for stability.
    pub(crate) fn goal(&self) -> Goal {
        Goal { tolerance: self.tolerance, max_iterations: self.max_iterations, stable: self.is_static }
    }

    pub(crate) fn policy(&self) -> Policy {
        Policy {
            linear_solver: self.linear_solver,
            tactics: self.tactics,
            cancellation: self.cancellation.clone(),
        }
    }

    /// Whether it seeks an equilibrium, and not a motion.
    pub fn is_static(&self) -> bool {
        self.is_static
    }

    pub(crate) fn check_static(&self) -> Result<(), ModelError> {
        require(self.is_static, "a motion has no equilibrium to differentiate", "use mode = \"static\"")
    }

    /// The number of time or load steps.
    pub fn steps(&self) -> usize {
        // A step such as 1/120 s, written to a few digits, must not leave a sliver at the end.
        (self.duration / self.dt * (1.0 - SLIVER_OF_DURATION) - SLIVER_OF_STEP).ceil().max(1.0) as usize
    }

    /// The time at the end of a step. The last step ends on the duration.
    pub(crate) fn time(&self, step: usize) -> f64 {
        if step >= self.steps() && !self.is_endless { self.duration } else { step as f64 * self.dt }
    }

    /// The share of the whole solve that has passed at `time`.
    pub(crate) fn progress(&self, time: f64) -> f64 {
        (time / self.duration).min(1.0)
    }

    /// Whether a Cholesky factor is needed, if only to check stability.
    pub(crate) fn factorizes(&self) -> bool {
        self.is_static || self.linear_solver != LinearSolver::BlockJacobi
    }

    pub(crate) fn check(&self) -> Result<(), ModelError> {
        require(
            is_positive(self.dt) && is_positive(self.duration) && (!self.is_static || self.duration == 1.0),
            "there are no steps to take",
            "give a step and a duration above zero",
        )?;
        require(
            self.duration / self.dt <= MAX_STEPS,
            "there are over 10 million steps",
            "take longer steps, or check their unit",
        )?;
        require(
            is_positive(self.tolerance) && self.tolerance < 1.0,
            "the tolerance is out of range",
            "give a tolerance between 0 and 1, such as 1e-6",
        )?;
        require(
            self.step_error.is_none_or(is_positive),
            "no step can be that accurate",
            "give a step error above zero",
        )?;
        require(
            self.shape_error.is_none_or(is_positive),
            "no mesh can be that accurate",
            "give a shape error above zero",
        )?;
        require(
            self.seeds.is_none_or(|seeds| (1..=MAX_SEEDS).contains(&seeds)),
            "the number of seeds is out of range",
            "give 1 to 100",
        )?;
        let (stride, path_tolerance) = (self.stage_stride(), self.stage_tolerance());
        require(
            (1e-3..=0.5).contains(&stride),
            "the stride is out of range",
            "give a share of the cloth's size from 0.001 to 0.5",
        )?;
        require(
            is_positive(path_tolerance) && path_tolerance < 1.0,
            "the path's tolerance is out of range",
            "give one between 0 and 1, such as 0.05",
        )?;
        require(self.max_iterations > 0, "no iterations are allowed", "allow at least one")
    }
}

/// In words.
impl std::fmt::Display for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let method = match self.integrator {
            Integrator::BackwardEuler => "backward Euler",
            Integrator::Bdf2 => "BDF2",
            Integrator::Newmark => "Newmark's method",
        };
        match (self.is_static, self.steps()) {
            (true, 1) => write!(f, "Static equilibrium")?,
            (true, steps) => write!(f, "Static equilibrium in {steps} load steps")?,
            (false, steps) => write!(f, "Motion for {} s, in {steps} steps of {method}", self.duration)?,
        }
        write!(f, ", to a force residual of {:e} of the loads.", self.tolerance)
    }
}

/// The method of time stepping.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Integrator {
    /// First order. It damps strongly, and never gains energy from a stiff vibration.
    #[default]
    BackwardEuler,
    /// Second order. It damps only what the step cannot resolve.
    Bdf2,
    /// Second order, with `β = ¼` and `γ = ½`. It has no damping at all.
    Newmark,
}
