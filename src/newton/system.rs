//! The quadratic model at one point, and solves with its shifted Hessian.

use std::sync::Arc;

use super::neutral::Neutral;
use super::residual::{ROUNDING, Residual};
use super::{Failure, Lag, Objective, Obstruction, Space};
use crate::effort::{Halt, Phase};
use crate::linear::{LinearError, LinearSolver, Solver, SymmetricMatrix};

const MAX_SHIFTS: usize = 40;

/// How the minimiser works. No choice here changes what counts as a minimum.
#[derive(Clone, Debug)]
pub struct Policy {
    pub linear_solver: LinearSolver,
    /// Whether steps are bent to follow the stiff terms, and whether their Hessians use the lagged stress.
    pub bends: bool,
    pub lags: bool,
    pub halt: Halt,
}

impl Default for Policy {
    fn default() -> Self {
        Self { linear_solver: LinearSolver::default(), bends: true, lags: true, halt: Halt::default() }
    }
}

pub struct System {
    pub policy: Policy,
    pub space: Arc<Space>,
    pub solver: Solver,
    /// Over all unknowns. At held ones it is the reaction.
    pub gradient: Vec<f64>,
    /// A steady force that is counted in the gradient for one step, or nothing.
    pub feedback: Vec<f64>,
    pub hessian: SymmetricMatrix,
    pub residual: Residual,
    neutral: Neutral,
    /// `σ`, in the objective's unit.
    pub shift: f64,
    /// The last shift that was needed, as a first guess at the next.
    pub needed_shift: f64,
}

impl System {
    pub fn new(space: &Arc<Space>, policy: &Policy) -> Self {
        let mut solver =
            Solver::new(policy.linear_solver, space.pattern.clone(), space.free.clone(), &space.metric);
        solver.halt = policy.halt.clone();
        Self {
            policy: policy.clone(),
            space: space.clone(),
            solver,
            gradient: vec![0.0; space.free.len()],
            hessian: SymmetricMatrix::zeros(space.pattern.clone()),
            residual: Residual::default(),
            neutral: Neutral::default(),
            feedback: Vec::new(),
            shift: 0.0,
            needed_shift: 0.0,
        }
    }

    pub fn linearize(
        &mut self,
        objective: &dyn Objective,
        obstruction: &mut dyn Obstruction,
        x: &[f64],
        lag: Option<Lag<'_>>,
    ) -> Result<(), Failure> {
        let pattern = self.solver.clock.time(Phase::Contact, || obstruction.linearize(x, lag.is_some()))?;
        if let Some(pattern) = pattern.filter(|pattern| !Arc::ptr_eq(pattern, self.hessian.pattern())) {
            self.hessian.set_pattern(pattern);
        }
        let mut loads = self.solver.clock.time(Phase::Assembly, || {
            objective.linearize(x, lag.filter(|_| self.policy.lags), &mut self.gradient, &mut self.hessian)
        });
        self.solver
            .clock
            .time(Phase::Contact, || obstruction.add_to(&mut self.gradient, &mut self.hessian, &mut loads));
        self.feedback.clear();
        let diagonal: Vec<_> = self.hessian.diagonal().collect();
        self.residual =
            Residual::new(&self.space, x, &self.gradient, &loads, &diagonal).ok_or(Failure::NotFinite)?;
        self.neutral = match objective.is_tethered() {
            true => Neutral::default(),
            false => Neutral::find(&self.space, &self.hessian, &self.gradient, &loads),
        };
        Ok(())
    }

    /// The shift below which rounding decides whether a singular Hessian can be factorised.
    pub fn least_shift(&self) -> f64 {
        let stiffness: f64 = self.hessian.diagonal().map(f64::abs).sum();
        let metric: f64 = self
            .space
            .metric
            .triplet_iter()
            .filter(|(row, column, _)| row == column)
            .map(|entry| entry.2)
            .sum();
        (ROUNDING * stiffness / metric).max(f64::MIN_POSITIVE)
    }

    /// Makes `H + σW` the matrix to solve with.
    pub fn set_shift(&mut self, shift: f64, reuse: bool) {
        self.shift = shift;
        self.solver.set_matrix(&self.hessian, shift, reuse);
    }

    /// Solves with the shifted Hessian, raising the shift until that is positive definite.
    pub fn solve(&mut self, rhs: &[f64], tolerance: f64) -> Result<Vec<f64>, Failure> {
        self.shift_until(|solver| solver.solve(rhs, tolerance))
    }

    /// The same, for a vector that only shapes the step.
    pub fn solve_roughly(&mut self, rhs: &[f64]) -> Result<Vec<f64>, Failure> {
        self.shift_until(|solver| solver.solve_roughly(rhs))
    }

    fn shift_until(
        &mut self,
        solve: impl Fn(&mut Solver) -> Result<Vec<f64>, LinearError>,
    ) -> Result<Vec<f64>, Failure> {
        for attempt in 0..MAX_SHIFTS {
            match solve(&mut self.solver) {
                Ok(mut solution) if solution.iter().all(|value| value.is_finite()) => {
                    if attempt > 0 {
                        self.needed_shift = self.shift;
                    }
                    self.neutral.remove_from(&self.space, &mut solution);
                    return Ok(solution);
                }
                Err(LinearError::OutOfMemory) => return Err(Failure::OutOfMemory),
                Err(LinearError::Halted) => return Err(Failure::Halted),
                Ok(_) | Err(LinearError::Indefinite) => {
                    let guess = if self.shift > 0.0 { 0.0 } else { self.needed_shift / 4.0 };
                    let raised = self.shift * if attempt < 2 { 4.0 } else { 16.0 };
                    let relevant = 1e-3 * self.residual.force.min(self.residual.scale) * self.space.length;
                    self.set_shift(
                        raised
                            .max(guess)
                            .max(if self.shift > 0.0 { 0.0 } else { relevant })
                            .max(self.least_shift()),
                        false,
                    );
                }
            }
        }
        Err(Failure::NotFinite)
    }
}
