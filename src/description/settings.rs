//! What to solve for, and how closely.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::error::{ModelError, require};
use crate::document::{InputError, Table};
use crate::numerics::effort::Cancellation;
use crate::numerics::linear::LinearSolver;
use crate::numerics::math::{Vec3, is_positive};
use crate::numerics::newton::{Goal, Policy, Tactics};
use crate::schema::{ByHand, Context, Keys, Unit, Via};
use crate::units::TIME;

/// Each step keeps a row of results, and this many take some gigabytes.
const MAX_STEPS: f64 = 1e7;
/// Far below any mesh's error, and above the rounding of a stiff sheet. Newton's method ends quadratically, so each
/// further factor of ten costs less than an iteration.
const TOLERANCE: f64 = 1e-6;
/// A drape forms its folds one after another, in up to about a thousand iterations.
const STATIC_ITERATIONS: usize = 2000;
/// A time step that needs more is done sooner in two halves.
const DYNAMIC_ITERATIONS: usize = 300;
/// A Cholesky factor of so many unknowns takes about a second, and the solve 2 GB.
pub const MAX_UNKNOWNS: usize = 200_000;
/// Slip is taken as straight within a stage, so this must be small beside what the cloth wraps round.
const STRIDE: f64 = 0.05;
/// A stage only has to go the right way.
const PATH_TOLERANCE: f64 = 0.05;
/// A motion that states no `dt` has so many rows.
const ROWS: f64 = 100.0;
pub const MAX_SEEDS: usize = 100;
/// A duration may be past a whole number of steps by this share of itself, and still be that number.
const SLIVER_OF_DURATION: f64 = 1e-6;
/// A duration that is past a whole number of steps by more than this share of a step has one more.
const SLIVER_OF_STEP: f64 = 1e-3;

keys! {
    /// What to solve for, and how closely.
    #[by_hand]
    pub struct Settings(flat timing: Timing;) {
        /// The method of a motion's steps, which are then `dt` long. With none, the engine chooses and controls its own.
        optional integrator: Integrator => integrator(integrator);
        /// The error that a motion's steps and mesh are chosen for (m), as a root mean square by mass at its worst time. The default is a hundredth of
        /// the cloth's size.
        optional motion_error: f64 [LENGTH, positive] => motion_error(error);
        /// A motion's steps are cut into parts, each of whose own error in position is estimated to be below this (m), as a root mean square by mass.
        optional step_error: f64 [LENGTH, positive] => step_error(error);
        /// A static solve uses curved elements, and adapts its mesh until the shape's error is estimated to be below this (m), as a root mean
        /// square by mass. A cloth with no mesh of its own has a default, from its size and its bending length.
        optional shape_error: f64 [LENGTH, positive] => shape_error(error);
        /// The most unknowns that a mesh may be cut to.
        default max_unknowns: usize [RATIO, positive] = MAX_UNKNOWNS => max_unknowns(count);
        /// A static scene is solved from this many imperfections, its own among them, to show the spread between patterns of folds.
        default seeds: usize [RATIO, positive] = 1 => seeds(count);
        /// How far the cloth moves in a stage of a static solve with friction, as a share of its size.
        default stride: f64 [RATIO, positive] = STRIDE => stride(stride);
        /// The force residual that those stages aim at, relative to the loads.
        default path_tolerance: f64 [RATIO, positive] = PATH_TOLERANCE => path_tolerance(tolerance);
        /// The force residual to reach, relative to the loads and reactions.
        default tolerance: f64 = TOLERANCE => tolerance(tolerance);
        /// The Newton iterations after which a step is given up and tried in smaller parts. The default is 2,000 in a static solve and 300 in a motion.
        optional max_iterations: usize [RATIO, positive] => max_iterations(count);
        /// How the linear systems are solved.
        default linear_solver: LinearSolver = LinearSolver::Cholesky => linear_solver(solver);
        /// In a study, how often each cubic triangle is cut into four. The mesh then does not adapt.
        hidden mesh_level: Option<usize>;
        /// Whether a motion goes on past its duration, as it does while it is played.
        hidden is_endless: bool;
        /// Whether it is the rougher motion that another is checked by.
        hidden is_check: bool;
        /// Whether it goes on from a checkpoint of a release whose motions had backward Euler's steps by default.
        hidden keeps_euler: bool;
        /// The one result that is wanted of a static solve, if its shape is not.
        hidden sought: Option<Sought>;
        hidden tactics: Tactics;
        hidden cancellation: Cancellation;
    }

    pub struct TimingKeys() {
        /// The default is a motion if there is a `dt` or a `duration`, and else a static solve.
        optional mode: Mode;
        /// The equal steps in which a static solve's gravity, forces and moves rise together.
        default load_steps: usize [RATIO, positive] = 1;
        /// The time between a motion's rows and frames, which is a hundredth of its duration by default. With an `integrator` it is the time step.
        optional dt: f64 [TIME, positive];
        /// How long a motion lasts, which it must have. The last step is shortened to end on it.
        optional duration: f64 [TIME, positive];
    }
}

/// A result of the solved surface. A mesh is fine enough once that has settled, wherever the folds still slide.
#[derive(Clone, Copy, Debug)]
pub struct Sought {
    /// Its value, from the corners of the facets.
    pub read: fn(&[[Vec3; 3]]) -> f64,
    /// The error that the mesh may leave in it.
    pub error: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Static,
    Dynamic,
}

choices!(Mode: "static" => Static, "dynamic" => Dynamic);

/// A solve's steps. A static solve's time is the share of its loads, so its duration is one.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub is_static: bool,
    pub dt: f64,
    pub duration: f64,
}

impl Via for Timing {
    type Keys = TimingKeys;

    fn from_keys(keys: TimingKeys, table: Table<'_>, _: &mut Context) -> Result<Self, InputError> {
        if keys.mode.map_or(keys.dt.or(keys.duration).is_none(), |mode| mode == Mode::Static) {
            return Ok(Settings::load_steps(keys.load_steps).timing);
        }
        let duration = table.require("duration")?.positive(TIME)?;
        Ok(Self { is_static: false, dt: keys.dt.unwrap_or(duration / ROWS), duration })
    }

    fn to_keys(&self) -> TimingKeys {
        match self.is_static {
            true => TimingKeys { load_steps: self.dt.recip().round() as usize, ..TimingKeys::stating() },
            false => TimingKeys { dt: Some(self.dt), duration: Some(self.duration), ..TimingKeys::stating() },
        }
    }
}

impl ByHand for Settings {
    fn by_hand(table: Table<'_>, context: &mut Context) -> Result<Self, InputError> {
        let timing = Timing::read_keys(table, Unit::NONE, context)?;
        let (mode, unused) = match timing.is_static {
            true => ("static", &["dt", "duration", "step_error", "motion_error", "integrator"][..]),
            false => ("dynamic", &["load_steps", "shape_error", "seeds", "stride", "path_tolerance"][..]),
        };
        let ignored = unused.iter().filter(|key| table.get(key).is_some());
        context
            .warnings
            .extend(ignored.map(|key| format!("solve.{key} is ignored, because solve.mode is {mode:?}")));
        context.is_motion = !timing.is_static;
        let settings = Self::stating(timing).amend((table, Unit::NONE), &[], context)?;
        settings.check().map(|()| settings).map_err(|error| table.error(error.problem, error.remedy))
    }
}

impl Settings {
    /// The static equilibrium under the full loads.
    pub fn equilibrium() -> Self {
        Self::load_steps(1)
    }

    /// The equilibria along the way, as gravity, forces and the pins' moves rise in equal `steps`.
    pub fn load_steps(steps: usize) -> Self {
        Self::stating(Timing { is_static: true, dt: 1.0 / steps as f64, duration: 1.0 })
    }

    /// Motion for `duration` seconds, with a result after each `dt`. That is also the time step if an [integrator](Self::integrator) is stated.
    pub fn dynamic(dt: f64, duration: f64) -> Self {
        Self::stating(Timing { is_static: false, dt, duration })
    }

    /// These settings with another `timing`. A motion drops the keys that only a static solve uses.
    #[cfg(feature = "play")]
    pub(crate) fn timed(self, timing: Timing) -> Self {
        match timing.is_static {
            true => Self { timing, ..self },
            false => Self {
                timing,
                shape_error: None,
                seeds: 1,
                stride: STRIDE,
                path_tolerance: PATH_TOLERANCE,
                ..self
            },
        }
    }

    pub(crate) fn iteration_cap(&self) -> usize {
        self.max_iterations.unwrap_or(if self.is_static() { STATIC_ITERATIONS } else { DYNAMIC_ITERATIONS })
    }

    /// Lets another thread cancel the solve. Within an iteration of `flag` being set, it fails with
    /// [`Cause::Stopped`](crate::Cause::Stopped), and keeps the last state that met the tolerance.
    #[must_use]
    pub fn stop_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancellation: Cancellation { flag, deadline: None }, ..self }
    }

    /// Only an equilibrium is checked for stability.
    pub(crate) fn goal(&self) -> Goal {
        Goal {
            tolerance: self.tolerance,
            max_iterations: self.iteration_cap(),
            stable: self.timing.is_static,
        }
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
        self.timing.is_static
    }

    pub(crate) fn check_static(&self) -> Result<(), ModelError> {
        require(
            self.timing.is_static,
            "a motion has no equilibrium to differentiate",
            "use mode = \"static\"",
        )
    }

    /// The number of time or load steps.
    pub fn steps(&self) -> usize {
        // A step such as 1/120 s, written to a few digits, must not leave a sliver at the end.
        (self.timing.duration / self.timing.dt * (1.0 - SLIVER_OF_DURATION) - SLIVER_OF_STEP).ceil().max(1.0)
            as usize
    }

    /// The time at the end of a step. The last step ends on the duration.
    pub(crate) fn time(&self, step: usize) -> f64 {
        if step >= self.steps() && !self.is_endless {
            self.timing.duration
        } else {
            step as f64 * self.timing.dt
        }
    }

    /// The share of the whole solve that has passed at `time`.
    pub(crate) fn progress(&self, time: f64) -> f64 {
        (time / self.timing.duration).min(1.0)
    }

    /// Whether a Cholesky factor is needed, if only to check stability.
    pub(crate) fn factorizes(&self) -> bool {
        self.timing.is_static || self.linear_solver != LinearSolver::BlockJacobi
    }

    pub(crate) fn check(&self) -> Result<(), ModelError> {
        require(
            is_positive(self.timing.dt) && is_positive(self.timing.duration),
            "there are no steps to take",
            "give a step and a duration above zero",
        )?;
        require(
            self.timing.duration / self.timing.dt <= MAX_STEPS,
            "there are over 10 million steps",
            "take longer steps, or check their unit",
        )?;
        require(
            is_positive(self.tolerance) && self.tolerance < 1.0,
            "the tolerance is out of range",
            "give a tolerance between 0 and 1, such as 1e-6",
        )?;
        require(
            self.step_error.into_iter().chain(self.motion_error).all(is_positive),
            "no step can be that accurate",
            "give an error above zero",
        )?;
        require(
            self.shape_error.is_none_or(is_positive),
            "no mesh can be that accurate",
            "give a shape error above zero",
        )?;
        require(
            (1..=MAX_SEEDS).contains(&self.seeds),
            "the number of seeds is out of range",
            "give 1 to 100",
        )?;
        let (stride, path_tolerance) = (self.stride, self.path_tolerance);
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
        require(self.iteration_cap() > 0, "no iterations are allowed", "allow at least one")
    }

    /// Whether the engine chooses a motion's steps. A live page has no time for that.
    pub(crate) fn chooses_steps(&self) -> bool {
        !self.is_static() && self.integrator.is_none() && self.method() == Integrator::Bdf2
    }

    /// The integrator of the substeps that have no impact.
    pub(crate) fn method(&self) -> Integrator {
        self.integrator.unwrap_or(if self.is_endless || self.keeps_euler {
            Integrator::BackwardEuler
        } else {
            Integrator::Bdf2
        })
    }
}

impl std::fmt::Display for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let steps = |count: usize| match self.method() {
            _ if self.chooses_steps() => "steps that the engine chose".into(),
            Integrator::BackwardEuler => format!("{count} steps of backward Euler"),
            Integrator::Bdf2 => format!("{count} steps of BDF2"),
            Integrator::Newmark => format!("{count} steps of Newmark's method"),
        };
        match (self.timing.is_static, self.steps()) {
            (true, 1) => write!(f, "Static equilibrium")?,
            (true, steps) => write!(f, "Static equilibrium in {steps} load steps")?,
            (false, count) => write!(f, "Motion for {} s, in {}", self.timing.duration, steps(count))?,
        }
        write!(f, ", to a force residual of {:e} of the loads.", self.tolerance)
    }
}

/// The method of time stepping.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

choices!(Integrator: "backward-euler" => BackwardEuler, "bdf2" => Bdf2, "newmark" => Newmark);
