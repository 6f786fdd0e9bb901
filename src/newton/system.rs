//! The quadratic model at one point, and solves with its shifted Hessian.

use super::{Failure, Lag, Objective, Space, Value};
use crate::linear::{LinearError, LinearSolver, Solver, SymmetricMatrix};

/// Rounding errors are taken to be at most this many times `ε` times their operands.
const ROUNDING: f64 = 8.0 * f64::EPSILON;
const MAX_SHIFTS: usize = 40;

pub struct System<'a> {
    pub space: &'a Space,
    pub solver: Solver,
    /// Over all unknowns. At held ones it is the reaction.
    pub gradient: Vec<f64>,
    pub hessian: SymmetricMatrix,
    /// `Σ |gradient|` over the free unknowns.
    pub residual: f64,
    /// `Σ |loads| + Σ |reactions|`.
    pub force_scale: f64,
    /// The part of the residual that rounding each unknown cannot explain.
    pub unexplained: f64,
    /// The residual that rounding typically leaves.
    residual_noise: f64,
    /// The energy that rounding the unknowns stores.
    pub energy_floor: f64,
    /// The largest unknown's magnitude.
    reach: f64,
    /// `σ`, in the objective's unit.
    pub shift: f64,
    /// The last shift that was needed, as a first guess at the next.
    needed_shift: f64,
}

impl<'a> System<'a> {
    pub fn new(space: &'a Space, method: LinearSolver) -> Self {
        Self {
            space,
            solver: Solver::new(method, space.pattern.clone(), space.free.clone()),
            gradient: vec![0.0; space.free.len()],
            hessian: SymmetricMatrix::zeros(space.pattern.clone()),
            residual: 0.0,
            force_scale: 0.0,
            unexplained: 0.0,
            residual_noise: 0.0,
            energy_floor: 0.0,
            reach: 0.0,
            shift: 0.0,
            needed_shift: 0.0,
        }
    }

    pub fn linearize(
        &mut self,
        objective: &dyn Objective,
        x: &[f64],
        lag: Option<Lag<'_>>,
    ) -> Result<(), Failure> {
        self.force_scale = objective.linearize(x, lag, &mut self.gradient, &mut self.hessian);
        self.reach = x.iter().fold(0.0, |reach, value| value.abs().max(reach));
        let resolution = ROUNDING * self.reach;
        (self.residual, self.unexplained) = (0.0, 0.0);
        let mut stiffnesses = Vec::with_capacity(x.len());
        for ((force, stiffness), &free) in
            self.gradient.iter().zip(self.hessian.diagonal()).zip(&self.space.free)
        {
            if free {
                self.residual += force.abs();
                stiffnesses.push(stiffness.abs());
            } else {
                self.force_scale += force.abs();
            }
        }
        if !(self.residual + self.force_scale + stiffnesses.iter().sum::<f64>()).is_finite() {
            return Err(Failure::NotFinite);
        }
        // A few nearly singular elements must not excuse a residual elsewhere, so the stiffest rows
        // are left out of every estimate of rounding but their own.
        let count = stiffnesses.len();
        let typical = if count == 0 {
            0.0
        } else {
            *stiffnesses.select_nth_unstable_by(count * 9 / 10, f64::total_cmp).1
        };
        for ((force, stiffness), &free) in
            self.gradient.iter().zip(self.hessian.diagonal()).zip(&self.space.free)
        {
            self.unexplained +=
                if free { (force.abs() - stiffness.abs().max(typical) * resolution).max(0.0) } else { 0.0 };
        }
        self.residual_noise = typical * count as f64 * resolution;
        self.energy_floor = self.residual_noise * resolution;
        Ok(())
    }

    pub fn relative_residual(&self) -> f64 {
        self.residual / self.force_scale.max(self.residual_noise).max(f64::MIN_POSITIVE)
    }

    /// The least change in the objective that is surely not rounding. A strain error `δe` changes
    /// an elastic energy `E` by at most `2 √(E × floor)`.
    pub fn value_noise(&self, value: Value) -> f64 {
        ROUNDING * (value.magnitude + self.force_scale * self.reach)
            + (value.magnitude * self.energy_floor).sqrt()
            + self.energy_floor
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
        self.solver.set_matrix(&self.hessian, shift, &self.space.metric, reuse);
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
                Ok(solution) if solution.iter().all(|value| value.is_finite()) => {
                    if attempt > 0 {
                        self.needed_shift = self.shift;
                    }
                    return Ok(solution);
                }
                Err(LinearError::OutOfMemory) => return Err(Failure::OutOfMemory),
                Ok(_) | Err(LinearError::Indefinite) => {
                    let guess = if self.shift > 0.0 { 0.0 } else { self.needed_shift / 4.0 };
                    let raised = self.shift * if attempt < 2 { 4.0 } else { 16.0 };
                    let relevant = 1e-3 * self.residual.min(self.force_scale) * self.space.length;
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
