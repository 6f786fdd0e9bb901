//! The Newton loop.

use super::search::Search;
use super::subspace::Subspace;
use super::system::System;
use super::{Lag, Objective, Space};
use crate::linear::{LinearSolver, Work};
use crate::math::{add_scaled, dot};

const START_RADIUS: f64 = 0.25;
const KRYLOV_VECTORS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The residual to reach, relative to the loads and reactions.
    pub tolerance: f64,
    pub max_iterations: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    OutOfIterations,
    NoDescent,
    NotFinite,
    OutOfMemory,
    /// Moving the held unknowns in one go would leave the objective's domain.
    Blocked,
    /// Moving the held unknowns in one go is too far for a linear prediction.
    TooFar,
}

/// One iteration, as it ends.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub relative_residual_before: f64,
    pub relative_residual: f64,
    pub residual: f64,
    pub value: f64,
    pub step_norm: f64,
    pub shift: f64,
    pub refused: usize,
    pub work: Work,
}

/// Minimises a sequence of objectives on one space, keeping the factor from each to the next.
pub struct Minimizer<'a> {
    system: System<'a>,
    radius: f64,
    next_shift: f64,
    /// The length of the path since the last factorisation.
    drift: f64,
    /// The drift up to which an old factor is worth trying.
    reusable_drift: f64,
}

impl<'a> Minimizer<'a> {
    pub fn new(space: &'a Space, method: LinearSolver) -> Self {
        Self {
            system: System::new(space, method),
            radius: START_RADIUS,
            next_shift: 0.0,
            drift: 0.0,
            reusable_drift: 0.01,
        }
    }

    /// The gradient at the last point. At held unknowns it is the reaction.
    pub fn gradient(&self) -> &[f64] {
        &self.system.gradient
    }

    pub fn relative_residual(&self) -> f64 {
        self.system.relative_residual()
    }

    /// Moves the held unknowns by `motion`, and the free ones by their linear response to it.
    /// Returns the whole step.
    pub fn carry(
        &mut self,
        objective: &dyn Objective,
        x: &[f64],
        motion: &[f64],
    ) -> Result<Vec<f64>, Failure> {
        let system = &mut self.system;
        let mut step = motion.to_vec();
        if system.space.free.contains(&true) {
            system.linearize(objective, x, None)?;
            system.set_shift(self.next_shift.max(system.least_shift()), self.drift <= self.reusable_drift);
            let force = system.solver.matrix().times(motion);
            add_scaled(&mut step, -1.0, &system.solve(&force, 1e-6)?);
            if system.space.norm(&step) > START_RADIUS {
                return Err(Failure::TooFar);
            }
        }
        if objective.safe_fraction(x, &step) > 1.0 { Ok(step) } else { Err(Failure::Blocked) }
    }

    /// Moves `x` to a stationary point, through points of ever lower value inside the domain.
    /// `lag` tells how `x` was predicted, if it was.
    pub fn minimize(
        &mut self,
        objective: &dyn Objective,
        x: &mut Vec<f64>,
        lag: Option<Lag<'_>>,
        limits: Limits,
        report: &mut dyn FnMut(Progress),
    ) -> Result<(), Failure> {
        self.radius = self.radius.max(START_RADIUS);
        let mut value = objective.value(x);
        self.system.linearize(objective, x, lag)?;
        let mut last_step = None;
        for _ in 0..limits.max_iterations {
            let before = self.system.relative_residual();
            if self.system.residual <= limits.tolerance * self.system.force_scale {
                return Ok(());
            }
            let Some(subspace) = self.model(limits.tolerance, last_step.take())? else { return Ok(()) };
            let (trial, refused) =
                Search { objective, system: &mut self.system, x, value }.run(&subspace, &mut self.radius)?;
            let shift = self.system.shift;
            let least = subspace.least_curvature();
            self.next_shift = if trial.whole && shift < least {
                0.0
            } else if trial.whole {
                shift / 4.0
            } else {
                trial.multiplier.max(-2.0 * least).max(shift / 8.0)
            };
            self.drift += trial.norm;

            let from = std::mem::replace(x, trial.point);
            value = trial.value;
            self.system.linearize(objective, x, Some(Lag { from: &from, step: &trial.straight }))?;
            last_step = Some(trial.straight);
            report(Progress {
                relative_residual_before: before,
                relative_residual: self.system.relative_residual(),
                residual: self.system.residual,
                value: value.total,
                step_norm: trial.norm,
                shift,
                refused,
                work: self.system.solver.take_work(),
            });
        }
        if self.system.residual <= limits.tolerance * self.system.force_scale {
            Ok(())
        } else {
            Err(Failure::OutOfIterations)
        }
    }

    /// The directions to step in, or none if the point is as near the minimum as rounding allows.
    fn model(&mut self, tolerance: f64, last_step: Option<Vec<f64>>) -> Result<Option<Subspace>, Failure> {
        let system = &mut self.system;
        let reuse = self.drift <= self.reusable_drift;
        system.set_shift(self.next_shift, reuse);
        let tried_old_factor = system.solver.is_reusing();
        let gradient = system.gradient.clone();
        let newton = system.solve(&gradient, forcing(system.relative_residual(), tolerance))?;
        if system.solver.is_reusing() {
            self.reusable_drift = self.reusable_drift.max(1.5 * self.drift);
        } else {
            self.reusable_drift = if tried_old_factor { self.drift / 4.0 } else { 1.1 * self.reusable_drift };
            self.drift = 0.0;
        }

        // A small residual alone could hide a real load on a soft mode, so the step's worth must vanish too.
        if system.unexplained <= tolerance * system.force_scale
            && dot(&gradient, &newton) <= system.energy_floor
        {
            return Ok(None);
        }
        let plain = system.shift == 0.0 && system.space.norm(&newton) <= self.radius;
        let mut subspace = Subspace::default();
        if !subspace.add(system, newton) {
            return Err(Failure::NoDescent);
        }
        if !plain {
            subspace.extend(system, KRYLOV_VECTORS)?;
            last_step.map(|step| subspace.add(system, step));
        }
        Ok(Some(subspace))
    }
}

/// The linear solve's relative tolerance. It shrinks with the residual, which keeps the convergence
/// quadratic (Dembo, Eisenstat and Steihaug, 1982), but asks for no more than the last step needs.
fn forcing(relative_residual: f64, tolerance: f64) -> f64 {
    let wanted = (0.1 * relative_residual * relative_residual).clamp(0.1 * tolerance.min(0.1), 0.01);
    (wanted / relative_residual).clamp(1e-12, 0.01)
}
