//! The Newton loop.

use std::sync::Arc;

use super::feedback;
use super::search::{Search, Trial};
use super::stability::{self, Curvature};
use super::subspace::Subspace;
use super::system::System;
use super::{Lag, Objective, Obstruction, Policy, Space, Value};
use crate::effort::Clock;
use crate::linear::{Ordering, Work};
use crate::math::{add_scaled, difference, dot};

const START_RADIUS: f64 = 0.25;
const KRYLOV_VECTORS: usize = 2;
const MAX_SADDLES: usize = 50;

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The residual to reach, relative to the loads and reactions.
    pub tolerance: f64,
    pub max_iterations: usize,
    /// Whether to check for a saddle, and leave it.
    pub stable: bool,
}

/// What the check of the Hessian found.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// Whether the last point has no negative curvature, if that was checked.
    pub stable: Option<bool>,
    pub saddles_left: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    OutOfIterations,
    /// The iterations have long brought no gain.
    Stalled,
    /// A force with no potential drives the iterates round and round.
    Cycling,
    NoDescent,
    NotFinite,
    OutOfMemory,
    /// Moving the held unknowns in one go would leave the objective's domain.
    Blocked,
    /// Moving the held unknowns in one go is too far for a linear prediction.
    TooFar,
    /// What moves cannot go on without passing through something.
    Trapped,
    /// Something has moved off without bound.
    Escaped,
    /// Friction has begun to act, in a solve that cannot allow for it.
    Friction,
    /// It was halted from outside.
    Halted,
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

/// All that a minimiser carries over once its factor is forgotten.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Memory {
    numbers: [f64; 4],
    ordering: Ordering,
}

/// Is shown each iteration and its point, and may end the search.
pub type Observer<'a> = dyn FnMut(Progress, &[f64]) -> Result<(), Failure> + 'a;

/// Minimises a sequence of objectives on one space, keeping the factor from each to the next.
pub struct Minimizer {
    system: System,
    radius: f64,
    next_shift: f64,
    /// The length of the path since the last factorisation.
    drift: f64,
    /// The drift up to which an old factor is worth trying.
    reusable_drift: f64,
}

impl Minimizer {
    pub fn new(space: &Arc<Space>, policy: &Policy) -> Self {
        Self {
            system: System::new(space, policy),
            radius: START_RADIUS,
            next_shift: 0.0,
            drift: 0.0,
            reusable_drift: 0.01,
        }
    }

    pub fn forget_factor(&mut self) {
        self.drift = 0.0;
        self.system.solver.take_work();
        self.system.solver.forget_factor();
    }

    pub fn memory(&self) -> Memory {
        Memory {
            numbers: [self.radius, self.next_shift, self.reusable_drift, self.system.needed_shift],
            ordering: self.system.solver.ordering(),
        }
    }

    /// Makes a new minimiser go on, to the bit, as the one with this `memory` does after [`Self::forget_factor`].
    pub fn recall(&mut self, memory: Memory) {
        [self.radius, self.next_shift, self.reusable_drift, self.system.needed_shift] = memory.numbers;
        self.system.solver.recall(memory.ordering);
    }

    pub fn space(&self) -> &Arc<Space> {
        &self.system.space
    }

    /// The gradient at the last point. At held unknowns it is the reaction.
    pub fn gradient(&self) -> &[f64] {
        &self.system.gradient
    }

    /// Makes `x` the last point, without moving it.
    pub fn visit(
        &mut self,
        objective: &dyn Objective,
        obstruction: &mut dyn Obstruction,
        x: &[f64],
    ) -> Result<(), Failure> {
        self.system.linearize(objective, obstruction, x, None)
    }

    /// The time spent since the last call.
    pub fn take_clock(&mut self) -> Clock {
        std::mem::take(&mut self.system.solver.clock)
    }

    pub fn relative_residual(&self) -> f64 {
        self.system.residual.relative
    }

    /// Moves the held unknowns by `motion`, and the free ones by their linear response to it.
    /// Returns the whole step.
    pub fn carry(
        &mut self,
        objective: &dyn Objective,
        obstruction: &mut dyn Obstruction,
        x: &[f64],
        motion: &[f64],
    ) -> Result<Vec<f64>, Failure> {
        let system = &mut self.system;
        system.linearize(objective, obstruction, x, Some(Lag { from: x, step: &vec![0.0; x.len()] }))?;
        system.set_shift(self.next_shift.max(system.least_shift()), self.drift <= self.reusable_drift);
        let mut force = system.solver.matrix().times(motion);
        obstruction.add_push(&mut force);
        let mut step = motion.to_vec();
        add_scaled(&mut step, -1.0, &system.solve(&force, 1e-6)?);
        if system.space.norm(&step) > START_RADIUS {
            return Err(Failure::TooFar);
        }
        if objective.safe_fraction(x, &step) > 1.0 { Ok(step) } else { Err(Failure::Blocked) }
    }

    /// Moves `x` to a stationary point, through points of ever lower value inside the domain.
    /// `lag` tells how `x` was predicted, if it was.
    pub fn minimize(
        &mut self,
        objective: &dyn Objective,
        obstruction: &mut dyn Obstruction,
        x: &mut Vec<f64>,
        lag: Option<Lag<'_>>,
        goal: Goal,
        report: &mut Observer<'_>,
    ) -> Result<Outcome, Failure> {
        if self.system.policy.halt.is_due() {
            return Err(Failure::Halted);
        }
        self.radius = self.radius.max(START_RADIUS);
        self.drift += lag.map_or(0.0, |lag| self.system.space.norm(&difference(x, lag.from)));
        let mut value = objective.value(x);
        self.system.linearize(objective, obstruction, x, lag)?;
        let (mut last_step, mut saddles_left) = (None, 0);
        for iterations_left in (0..=goal.max_iterations).rev() {
            let mut directions = self.directions(obstruction, value, goal.tolerance, last_step.take())?;
            if directions.is_none() && obstruction.has_feedback() {
                self.system.linearize(objective, obstruction, x, None)?;
                directions = self.directions(obstruction, value, goal.tolerance, None)?;
            }
            let subspace = match directions {
                Some(subspace) => subspace,
                None if !goal.stable => return Ok(Outcome::default()),
                None => match self.check(objective, obstruction, x)? {
                    Curvature::Negative(Some(subspace)) if saddles_left < MAX_SADDLES => {
                        saddles_left += 1;
                        subspace
                    }
                    curvature => {
                        return Ok(Outcome {
                            stable: Some(matches!(curvature, Curvature::Positive)),
                            saddles_left,
                        });
                    }
                },
            };
            if iterations_left == 0 {
                break;
            }
            let relative_residual_before = self.system.residual.relative;
            let (trial, refused) = Search::new(objective, obstruction, &mut self.system, x, value)
                .run(&subspace, &mut self.radius)?;
            self.next_shift = next_shift(self.system.shift, &trial, subspace.least_curvature());
            self.drift += trial.norm;

            let from = std::mem::replace(x, trial.point);
            value = trial.value;
            self.system.linearize(
                objective,
                obstruction,
                x,
                Some(Lag { from: &from, step: &trial.straight }),
            )?;
            last_step = Some(trial.straight);
            let progress = Progress {
                relative_residual_before,
                relative_residual: self.system.residual.relative,
                residual: self.system.residual.force,
                value: value.total + trial.obstruction,
                step_norm: trial.norm,
                shift: self.system.shift,
                refused,
                work: self.system.solver.take_work(),
            };
            report(progress, x)?;
        }
        Err(Failure::OutOfIterations)
    }

    fn check(
        &mut self,
        objective: &dyn Objective,
        obstruction: &mut dyn Obstruction,
        x: &[f64],
    ) -> Result<Curvature, Failure> {
        (self.radius, self.drift) = (START_RADIUS, 0.0);
        self.system.linearize(objective, obstruction, x, None)?;
        stability::check(&mut self.system)
    }

    /// The directions to step in. There are none if the point meets the tolerance, or is as near to
    /// stationary as rounding allows.
    fn directions(
        &mut self,
        obstruction: &dyn Obstruction,
        value: Value,
        tolerance: f64,
        last_step: Option<Vec<f64>>,
    ) -> Result<Option<Subspace>, Failure> {
        let system = &mut self.system;
        if system.residual.relative <= tolerance {
            return Ok(None);
        }
        system.set_shift(self.next_shift, self.drift <= self.reusable_drift);
        let tried_old_factor = system.solver.is_reusing();
        let gradient = system.gradient.clone();
        let mut newton = system.solve(&gradient, forcing(system.residual.relative, tolerance))?;
        if system.solver.is_reusing() {
            self.reusable_drift = self.reusable_drift.max(1.5 * self.drift);
        } else {
            self.reusable_drift = if tried_old_factor { self.drift / 4.0 } else { 1.1 * self.reusable_drift };
            self.drift = 0.0;
        }

        // Rounding could hide a real load on a soft mode, so the step's worth must vanish too.
        let worth = dot(&gradient, &newton);
        if system.residual.unexplained <= tolerance && worth <= system.residual.energy_floor {
            return Ok(None);
        }
        if obstruction.has_feedback() {
            system.feedback = feedback::find(system, obstruction, &mut newton)?.unwrap_or_default();
            add_scaled(&mut system.gradient, 1.0, &system.feedback);
        }
        // Once the energy cannot judge a step, following curvature would only wander along neutral modes.
        let plain = (system.shift == 0.0 && system.space.norm(&newton) <= self.radius)
            || worth <= system.residual.value_noise(value);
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

/// The shift to try first in the next iteration: the trust region's multiplier, with room for the
/// negative curvature seen, or none once the model's own minimum is within reach.
fn next_shift(shift: f64, trial: &Trial, least_curvature: f64) -> f64 {
    match trial.whole {
        true if shift < least_curvature => 0.0,
        true => shift / 10.0,
        false => trial.multiplier.max(-2.0 * least_curvature).max(shift / 4.0),
    }
}

/// The linear solve's relative tolerance. It shrinks with the residual, which keeps the convergence
/// quadratic (Dembo, Eisenstat and Steihaug, 1982), but asks for no more than the last step needs.
fn forcing(relative_residual: f64, tolerance: f64) -> f64 {
    let wanted = (0.1 * relative_residual * relative_residual).max(0.1 * tolerance).min(0.01);
    (wanted / relative_residual).clamp(1e-12, 0.01)
}
