use super::Integrator;
use crate::linear::LinearSolver;
use crate::math::is_positive;
use crate::model::{ModelError, require};
use crate::newton::{Goal, Policy};

const MAX_STEPS: f64 = 1e7;

/// What to solve for, and how closely.
#[derive(Clone, Debug)]
pub struct Settings {
    pub(crate) is_static: bool,
    /// A static solve's time is the share of its loads, so its duration is one.
    pub(crate) dt: f64,
    pub(crate) duration: f64,
    pub(crate) integrator: Integrator,
    /// The largest error in position that a time step may make, if that is controlled.
    pub(crate) step_error: Option<f64>,
    pub(crate) goal: Goal,
    pub(crate) policy: Policy,
}

impl Settings {
    /// The static equilibrium under the full loads.
    pub fn equilibrium() -> Self {
        Self::load_steps(1)
    }

    /// The equilibria along the way, as gravity, forces and the pins' moves rise in equal `steps`.
    pub fn load_steps(steps: usize) -> Self {
        let dynamic = Self::dynamic(1.0 / steps as f64, 1.0);
        Self { is_static: true, goal: Goal { max_iterations: 2000, stable: true, ..dynamic.goal }, ..dynamic }
    }

    /// Motion for `duration` seconds, in steps of `dt`.
    pub fn dynamic(dt: f64, duration: f64) -> Self {
        Self {
            is_static: false,
            integrator: Integrator::default(),
            step_error: None,
            dt,
            duration,
            goal: Goal { tolerance: 1e-6, max_iterations: 300, stable: false },
            policy: Policy::default(),
        }
    }

    /// Sets the force residual to reach, relative to the loads and reactions. The default is 1e-6.
    #[must_use]
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.goal.tolerance = tolerance;
        self
    }

    /// Sets the Newton iterations after which a step is given up and tried in smaller parts.
    /// The default is 2,000 in a static solve and 300 in a dynamic one.
    #[must_use]
    pub fn max_iterations(mut self, max_iterations: usize) -> Self {
        self.goal.max_iterations = max_iterations;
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

    /// Chooses the linear solver.
    #[must_use]
    pub fn linear_solver(self, linear_solver: LinearSolver) -> Self {
        Self { policy: Policy { linear_solver, ..self.policy }, ..self }
    }

    /// The number of time or load steps.
    pub fn steps(&self) -> usize {
        // A step such as 1/120 s, written to a few digits, must not leave a sliver at the end.
        (self.duration / self.dt * (1.0 - 1e-6) - 1e-3).ceil().max(1.0) as usize
    }

    /// The time at the end of a step. The last step ends on the duration.
    pub(crate) fn time(&self, step: usize) -> f64 {
        if step >= self.steps() { self.duration } else { step as f64 * self.dt }
    }

    /// The share of the whole solve that has passed at `time`.
    pub(super) fn progress(&self, time: f64) -> f64 {
        time / self.duration
    }

    /// Whether a Cholesky factor is needed, if only to check stability.
    pub(crate) fn factorizes(&self) -> bool {
        self.is_static || self.policy.linear_solver != LinearSolver::BlockJacobi
    }

    pub(crate) fn check(&self) -> Result<(), ModelError> {
        require(
            is_positive(self.dt) && is_positive(self.duration),
            "there are no steps to take",
            "give a step and a duration above zero",
        )?;
        require(
            self.duration / self.dt <= MAX_STEPS,
            "there are over 10 million steps",
            "take longer steps, or check their unit",
        )?;
        require(
            is_positive(self.goal.tolerance) && self.goal.tolerance < 1.0,
            "the tolerance is out of range",
            "give a tolerance between 0 and 1, such as 1e-6",
        )?;
        require(
            self.step_error.is_none_or(is_positive),
            "no step can be that accurate",
            "give a step error above zero",
        )?;
        require(self.goal.max_iterations > 0, "no iterations are allowed", "allow at least one")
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
        write!(f, ", to a force residual of {:e} of the loads.", self.goal.tolerance)
    }
}
