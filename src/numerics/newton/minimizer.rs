//! The Newton loop.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::failure::Failure;
use super::interaction::Interaction;
use super::objective::{Lag, Objective, Space, Value};
use super::policy::Policy;
use super::search::{Search, Trial};
use super::stability::Curvature;
use super::subspace::Subspace;
use super::system::System;
use super::{nonsymmetric, stability};
use crate::numerics::effort::Clock;
use crate::numerics::linear::{Order, Work};
use crate::numerics::math::{add_scaled, difference, dot};

/// The first trust radius, as a mean rotation (rad). A turn of this size stretches a straight step by 3 %, which the
/// second-order correction can still remove. The radius adapts, so this only affects the first few steps.
pub const START_RADIUS: f64 = 0.25;
/// The vectors beyond Newton's own that the trust-region problem is solved on. Each costs a solve with the factor, and
/// a few tell the direction of negative curvature from the soft modes that the shift holds back.
const KRYLOV_VECTORS: usize = 4;
/// The Krylov vectors while the residual is above the loads. Most negative curvature is then that of a stress which is about to go,
/// and to follow it would leave dents.
const UNBALANCED_KRYLOV_VECTORS: usize = 2;
/// Each saddle that is left lowers the energy, so this only caps the loop.
const MAX_SADDLES: usize = 50;
/// A step is blind if the matrix needed a shift, and yet the step found a minimum in its own subspace. Symmetry is then
/// hiding the negative curvature from the gradient, as in a flat curtain that is gathered in its plane, and the iterates
/// creep toward a saddle for thousands of steps. After this many in a row, that curvature is sought from noise. A
/// few occur in any solve as its shift dies away, and a search costs about two iterations.
const BLIND_STEPS: usize = 12;
/// The first length of path (rad) over which an old factor is tried. It soon adapts, so its value matters little.
const FIRST_REUSE: f64 = 0.01;
/// An old factor is next tried over this many times the path over which one has just served.
const REUSE_AFTER_SUCCESS: f64 = 1.5;
/// An old factor is next tried over this share of a path over which one has failed. A failed try wastes as much as a new factor costs.
const REUSE_AFTER_FAILURE: f64 = 0.25;
/// While no old factor is tried, the path over which one would be grows by this factor, so that reuse is tried again once the steps have shrunk.
const REUSE_RECOVERY: f64 = 1.1;
/// The shift is divided by this after a step to the model's own minimum. Falling slower delays the quadratic convergence.
const DECAY_AT_MINIMUM: f64 = 10.0;
/// After a step that is not to the model's own minimum, the shift is divided by at most this. Falling faster costs factorisations that fail.
const MOST_DECAY: f64 = 4.0;
/// An unfactored stiffness acts on softer modes than the step shows, so its shift is kept until it is this share of the step's curvature.
const NEGLIGIBLE_SHIFT: f64 = 1e-6;
/// The next shift is at least this many times the negative curvature seen, since that is only a bound from a few vectors.
const CURVATURE_MARGIN: f64 = 2.0;
/// The linear solve aims at this share of the nonlinear residual that is expected next, so that it is not what limits that.
const FORCING: f64 = 0.1;
/// Rounding allows a linear solve no tighter a relative tolerance than this.
const TIGHTEST_SOLVE: f64 = 1e-12;
/// A linear solve with this relative tolerance still gives a good direction.
const LOOSEST_SOLVE: f64 = 0.01;
/// The tolerance of the response to a move of the supports. Its error strains a stiff sheet, so it must be small.
const RESPONSE_TOLERANCE: f64 = 1e-6;
/// A step whose gain is lost in rounding is kept if the slope at its end has risen to no more than this share of the fall at its start.
const OVERSHOT: f64 = 0.5;
/// Each retreat along a step that overshot costs a linearisation.
const MAX_RETREATS: usize = 3;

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

/// One iteration, as it ends.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub relative_residual_before: f64,
    pub relative_residual: f64,
    pub residual: f64,
    pub value: f64,
    /// `g·A⁻¹g` before it: twice what the whole of Newton's step was to gain.
    pub worth: f64,
    pub step_norm: f64,
    pub shift: f64,
    pub refused: usize,
    pub work: Work,
}

/// What a minimiser has learnt.
pub struct Memory {
    pub radius: f64,
    /// The shift to try next, and the last that was needed.
    pub shifts: [f64; 2],
    pub reusable_drift: f64,
    pub order: Option<Order>,
}

/// Is shown each iteration and its point, and may end the search.
pub type Observer<'a> = dyn FnMut(Progress, &[f64]) -> ControlFlow<()> + 'a;

/// Minimises a sequence of objectives on one space, keeping the factor from each to the next.
pub struct Minimizer {
    system: System,
    radius: f64,
    next_shift: f64,
    /// The length of the path since the last factorisation.
    drift: f64,
    /// The drift up to which an old factor is worth trying.
    reusable_drift: f64,
    /// Whether the next search begins by looking for negative curvature.
    suspects_saddle: bool,
}

impl Minimizer {
    pub fn new(space: &Arc<Space>, policy: &Policy) -> Self {
        Self {
            system: System::new(space, policy),
            radius: START_RADIUS,
            next_shift: 0.0,
            drift: 0.0,
            reusable_drift: FIRST_REUSE,
            suspects_saddle: false,
        }
    }

    pub fn forget_factor(&mut self) {
        self.drift = 0.0;
        self.system.metric.forget(&self.system.space);
        self.system.solver.take_work();
        self.system.solver.forget_factor();
    }

    /// All that it carries over once its factor is forgotten.
    pub fn memory(&self) -> Memory {
        Memory {
            radius: self.radius,
            shifts: [self.next_shift, self.system.needed_shift],
            reusable_drift: self.reusable_drift,
            order: self.system.solver.order(),
        }
    }

    /// Makes a new minimiser go on, to the bit, as the one with this `memory` does after [`Self::forget_factor`].
    pub fn recall(&mut self, memory: Memory) {
        (self.radius, self.reusable_drift) = (memory.radius, memory.reusable_drift);
        [self.next_shift, self.system.needed_shift] = memory.shifts;
        self.system.solver.recall(memory.order);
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
        interaction: &mut dyn Interaction,
        x: &[f64],
    ) -> Result<(), Failure> {
        self.system.linearize(objective, interaction, x, None)
    }

    /// The time spent since the last call.
    pub fn take_clock(&mut self) -> Clock {
        std::mem::take(&mut self.system.solver.clock)
    }

    pub fn relative_residual(&self) -> f64 {
        self.system.residual.relative
    }

    /// Makes the next search look for negative curvature before its first step. A flat sheet that is pushed together would else be crushed in its plane first.
    pub fn suspect_saddle(&mut self) {
        self.suspects_saddle = true;
    }

    /// Moves the held unknowns by `motion`, and the free ones by their linear response to it.
    /// Returns the whole step.
    pub fn linear_response(
        &mut self,
        objective: &dyn Objective,
        interaction: &mut dyn Interaction,
        x: &[f64],
        motion: &[f64],
    ) -> Result<Vec<f64>, Failure> {
        let system = &mut self.system;
        system.linearize(objective, interaction, x, Some(Lag { from: x, step: &vec![0.0; x.len()] }))?;
        system.set_shift(self.next_shift.max(system.least_shift()), self.drift <= self.reusable_drift);
        let mut force = system.solver.matrix().times(motion);
        interaction.add_push(&mut force);
        let mut step = motion.to_vec();
        add_scaled(&mut step, -1.0, &system.solve(&force, RESPONSE_TOLERANCE)?);
        Ok(step)
    }

    /// Moves `x` to a stationary point, through points of ever lower value inside the domain.
    /// `lag` tells how `x` was predicted, if it was.
    pub fn minimize(
        &mut self,
        objective: &dyn Objective,
        interaction: &mut dyn Interaction,
        x: &mut Vec<f64>,
        lag: Option<Lag<'_>>,
        goal: Goal,
        report: &mut Observer<'_>,
    ) -> Result<Outcome, Failure> {
        if self.system.policy.cancellation.is_due() {
            return Err(Failure::Cancelled);
        }
        self.radius = self.radius.max(START_RADIUS);
        self.drift += lag.map_or(0.0, |lag| self.system.space.norm(&difference(x, lag.from)));
        let mut value = objective.value(x);
        self.system.linearize(objective, interaction, x, lag)?;
        let (mut last_step, mut saddles_left, mut blind_steps) = (None, 0, 0);
        for iterations_left in (0..=goal.max_iterations).rev() {
            let mut directions = None;
            if goal.stable && blind_steps >= BLIND_STEPS && saddles_left < MAX_SADDLES {
                blind_steps = 0;
                if let Curvature::Negative(Some(downhill)) =
                    self.check_curvature(objective, interaction, x)?
                {
                    (directions, saddles_left) = (Some(downhill), saddles_left + 1);
                }
            }
            if directions.is_none() {
                directions = self.directions(interaction, value, goal.tolerance, last_step.take())?;
            }
            if directions.is_none() && interaction.is_nonconservative() {
                self.system.linearize(objective, interaction, x, None)?;
                directions = self.directions(interaction, value, goal.tolerance, None)?;
            }
            let subspace = match directions {
                Some(subspace) => subspace,
                None if !goal.stable => return Ok(Outcome::default()),
                None => match self.check_curvature(objective, interaction, x)? {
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
            let (slopes, noise) = (self.system.gradient.clone(), self.system.residual.value_noise(value));
            let (mut trial, mut refused) = Search::new(objective, interaction, &mut self.system, x, value)
                .run(&subspace, &mut self.radius)?;
            self.next_shift = next_shift(self.system.shift, &trial, subspace.least_curvature());
            self.system.metric.learn(&self.system.space, &trial.straight);
            let is_blind = self.system.shift > 0.0 && trial.whole;
            blind_steps = if is_blind { blind_steps + 1 } else { 0 };

            let from = std::mem::replace(x, std::mem::take(&mut trial.point));
            self.system.linearize(
                objective,
                interaction,
                x,
                Some(Lag { from: &from, step: &trial.straight }),
            )?;
            if value.total - trial.value.total <= noise {
                refused += self.retreat(objective, interaction, [&from, &slopes], x, &mut trial)?;
            }
            value = trial.value;
            let step_norm = self.system.space.norm(&trial.straight);
            self.drift += step_norm;
            last_step = Some(trial.straight);
            let progress = Progress {
                relative_residual_before,
                relative_residual: self.system.residual.relative,
                residual: self.system.residual.force,
                value: value.total + trial.interaction,
                worth: subspace.worth,
                step_norm,
                shift: self.system.shift,
                refused,
                work: self.system.solver.take_work(),
            };
            if report(progress, x).is_break() {
                return Err(Failure::Interrupted);
            }
        }
        Err(Failure::OutOfIterations)
    }

    /// Goes back along a step while the slope says that it overshot, and returns how often. `slopes` is the gradient at its start, `from`.
    ///
    /// Friction in a law is stiff while it turns round, and soft on both sides of that. Newton's steps can leap to and fro over the stiff part, and near
    /// the minimum the energy is too coarse to refuse them. The slope along the step is not (Hager and Zhang, 2005).
    fn retreat(
        &mut self,
        objective: &dyn Objective,
        interaction: &mut dyn Interaction,
        [from, slopes]: [&[f64]; 2],
        x: &mut [f64],
        trial: &mut Trial,
    ) -> Result<usize, Failure> {
        for retreats in 0..MAX_RETREATS {
            let step = difference(x, from);
            let (fall, rise) = (-dot(slopes, &step), dot(&self.system.gradient, &step));
            if fall <= 0.0 || rise <= OVERSHOT * fall {
                return Ok(retreats);
            }
            // Where the slope would vanish if it were linear.
            let share = fall / (fall + rise);
            add_scaled(x, share - 1.0, &step);
            trial.straight.iter_mut().for_each(|value| *value *= share);
            (trial.value, trial.interaction) = (objective.value(x), interaction.value(x));
            self.system.linearize(objective, interaction, x, Some(Lag { from, step: &trial.straight }))?;
        }
        Ok(MAX_RETREATS)
    }

    fn check_curvature(
        &mut self,
        objective: &dyn Objective,
        interaction: &mut dyn Interaction,
        x: &[f64],
    ) -> Result<Curvature, Failure> {
        (self.radius, self.drift) = (START_RADIUS, 0.0);
        self.system.linearize(objective, interaction, x, None)?;
        stability::check(&mut self.system)
    }

    /// `A⁻¹g`. Whether an old factor served for it tells over how long a path to try the next.
    fn solve_for_gradient(&mut self, tolerance: f64) -> Result<Vec<f64>, Failure> {
        let system = &mut self.system;
        system.set_shift(self.next_shift, self.drift <= self.reusable_drift);
        let tried_old_factor = system.solver.is_reusing();
        let solution = system.solve(&system.gradient.clone(), tolerance)?;
        if system.solver.is_reusing() {
            self.reusable_drift = self.reusable_drift.max(REUSE_AFTER_SUCCESS * self.drift);
        } else {
            self.reusable_drift = if tried_old_factor {
                REUSE_AFTER_FAILURE * self.drift
            } else {
                REUSE_RECOVERY * self.reusable_drift
            };
            self.drift = 0.0;
        }
        Ok(solution)
    }

    /// The directions to step in. There are none if the point meets the tolerance, or is as near to
    /// stationary as rounding allows.
    fn directions(
        &mut self,
        interaction: &dyn Interaction,
        value: Value,
        tolerance: f64,
        last_step: Option<Vec<f64>>,
    ) -> Result<Option<Subspace>, Failure> {
        let suspects_saddle = std::mem::take(&mut self.suspects_saddle);
        if self.system.residual.relative <= tolerance {
            return Ok(None);
        }
        let linear_tolerance = forcing(self.system.residual.relative, tolerance);
        let mut newton = self.solve_for_gradient(linear_tolerance)?;
        let system = &mut self.system;

        // Rounding could hide a real load on a soft mode, so the step's worth must vanish too.
        let worth = dot(&system.gradient, &newton);
        if system.residual.unexplained <= tolerance && worth <= system.residual.energy_floor {
            return Ok(None);
        }
        if interaction.is_nonconservative() {
            newton = nonsymmetric::correct(system, interaction, newton, linear_tolerance)?;
        }
        let norm = dot(&newton, &system.metric.times(&newton)).max(0.0).sqrt();
        let is_unfactored = interaction.has_unfactored_stiffness();
        // Once the energy cannot judge a step, following curvature would only wander along neutral modes.
        let plain = ((system.shift == 0.0 || is_unfactored) && norm <= self.radius)
            || worth <= system.residual.value_noise(value);
        // A step beyond the shifted one would meet more of an unfactored stiffness than the model has.
        let mut subspace = Subspace::default();
        subspace.worth = worth;
        subspace.reach = (is_unfactored && system.shift > 0.0).then_some(norm);
        if !subspace.add(system, newton) {
            return Err(Failure::NoDescent);
        }
        if !plain {
            let is_unbalanced = system.residual.relative > 1.0;
            subspace
                .extend(system, if is_unbalanced { UNBALANCED_KRYLOV_VECTORS } else { KRYLOV_VECTORS })?;
            last_step.map(|step| subspace.add(system, step));
            if suspects_saddle {
                let response = system.solve_roughly(&stability::noise(system))?;
                subspace.add(system, response);
                subspace.extend(system, KRYLOV_VECTORS)?;
            }
        }
        Ok(Some(subspace))
    }
}

/// The shift to try first in the next iteration: the trust region's multiplier, with room for the
/// negative curvature seen, or none once the model's own minimum is within reach.
fn next_shift(shift: f64, trial: &Trial, least_curvature: f64) -> f64 {
    match trial.whole {
        _ if trial.is_at_reach && shift < NEGLIGIBLE_SHIFT * least_curvature => 0.0,
        _ if trial.is_at_reach => shift / MOST_DECAY,
        true if shift < least_curvature => 0.0,
        true => shift / DECAY_AT_MINIMUM,
        false => trial.multiplier.max(-CURVATURE_MARGIN * least_curvature).max(shift / MOST_DECAY),
    }
}

/// The linear solve's relative tolerance. It shrinks with the residual, which keeps the convergence
/// quadratic (Dembo, Eisenstat and Steihaug, 1982), but asks for no more than the last step needs.
fn forcing(relative_residual: f64, tolerance: f64) -> f64 {
    let wanted =
        (FORCING * relative_residual * relative_residual).max(FORCING * tolerance).min(LOOSEST_SOLVE);
    (wanted / relative_residual).clamp(TIGHTEST_SOLVE, LOOSEST_SOLVE)
}
