//! The quadratic model at one point, and solves with its shifted Hessian.

use std::sync::Arc;

use super::failure::Failure;
use super::interaction::Interaction;
use super::metric::Metric;
use super::neutral::Neutral;
use super::objective::{Lag, Objective, Space};
use super::policy::Policy;
use super::residual::{ROUNDING, Residual};
use crate::numerics::effort::Phase;
use crate::numerics::linear::{LinearError, Solver, SymmetricMatrix};

/// So many raises span over forty orders of magnitude, so a matrix that is still indefinite is not finite.
const MAX_SHIFTS: usize = 40;
/// A shift that fails is first multiplied by this. Each try is a factorisation, but a shift that is too large makes the step short.
const GENTLE_RAISE: f64 = 4.0;
/// After [`GENTLE_RAISES`], a shift that fails is multiplied by this.
const STEEP_RAISE: f64 = 16.0;
/// The last shift is seldom more than two gentle raises from the next.
const GENTLE_RAISES: usize = 2;
/// The least first shift, as a share of the residual's work over the problem's size. Less would not keep the step
/// inside the trust region.
const FIRST_SHIFT: f64 = 1e-3;

pub struct System {
    pub policy: Policy,
    pub space: Arc<Space>,
    pub solver: Solver,
    /// `W`.
    pub metric: Metric,
    /// Over all unknowns. At held ones it is the reaction.
    pub gradient: Vec<f64>,
    /// A steady force that is counted in the gradient for one step, or nothing.
    pub nonsymmetric: Vec<f64>,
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
        solver.cancellation = policy.cancellation.clone();
        Self {
            policy: policy.clone(),
            space: space.clone(),
            solver,
            metric: Metric::new(space),
            gradient: vec![0.0; space.free.len()],
            hessian: SymmetricMatrix::zeros(space.pattern.clone()),
            residual: Residual::default(),
            neutral: Neutral::default(),
            nonsymmetric: Vec::new(),
            shift: 0.0,
            needed_shift: 0.0,
        }
    }

    pub fn linearize(
        &mut self,
        objective: &dyn Objective,
        interaction: &mut dyn Interaction,
        x: &[f64],
        lag: Option<Lag<'_>>,
    ) -> Result<(), Failure> {
        let pattern = self.solver.clock.time(Phase::Contact, || interaction.linearize(x, lag.is_some()))?;
        if let Some(pattern) = pattern.filter(|pattern| !Arc::ptr_eq(pattern, self.hessian.pattern())) {
            self.hessian.set_pattern(pattern);
        }
        let mut loads = self.solver.clock.time(Phase::Assembly, || {
            objective.linearize(
                x,
                lag.filter(|_| self.policy.tactics.lagged_stress),
                &mut self.gradient,
                &mut self.hessian,
            )
        });
        self.solver
            .clock
            .time(Phase::Contact, || interaction.add_to(&mut self.gradient, &mut self.hessian, &mut loads));
        self.nonsymmetric.clear();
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
        if shift > 0.0 {
            self.solver.set_metric(self.metric.matrix.values());
        }
        self.solver.set_matrix(&self.hessian, shift, reuse);
    }

    /// Solves with the shifted Hessian, raising the shift until that is positive definite.
    pub fn solve(&mut self, rhs: &[f64], tolerance: f64) -> Result<Vec<f64>, Failure> {
        self.shift_until(|solver| solver.solve(rhs, tolerance))
    }

    /// A loose solve, for a vector that only shapes the step.
    pub fn solve_roughly(&mut self, rhs: &[f64]) -> Result<Vec<f64>, Failure> {
        self.shift_until(|solver| solver.solve_roughly(rhs))
    }

    /// Applies the factor that the last solve made, on the free unknowns.
    pub fn precondition(&self, rhs: Vec<f64>) -> Result<Vec<f64>, Failure> {
        let rhs = self.space.on_free(rhs);
        let mut solution = vec![0.0; rhs.len()];
        self.solver.precondition(&rhs, &mut solution);
        self.neutral.remove_from(&self.space, &mut solution);
        if self.policy.cancellation.is_due() { Err(Failure::Cancelled) } else { Ok(solution) }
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
                Err(LinearError::Cancelled) => return Err(Failure::Cancelled),
                Ok(_) | Err(LinearError::Indefinite) => self.set_shift(self.raised_shift(attempt), false),
            }
        }
        Err(Failure::NotFinite)
    }

    /// The shift to try once the present one has failed, in this `attempt` of a solve.
    fn raised_shift(&self, attempt: usize) -> f64 {
        let raised = self.shift * if attempt < GENTLE_RAISES { GENTLE_RAISE } else { STEEP_RAISE };
        if self.shift > 0.0 {
            return raised.max(self.least_shift());
        }
        let relevant = FIRST_SHIFT * self.residual.force.min(self.residual.scale) * self.space.length;
        raised.max(self.needed_shift / GENTLE_RAISE).max(relevant).max(self.least_shift())
    }
}
