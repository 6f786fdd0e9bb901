//! From the model's step to a point that really is lower.
//!
//! A straight step `d` that turns a stiff sheet also stretches it, at second order: the Maratos effect. So the point that
//! is tried is `x + s`, where the second-order correction `s = d − A⁻¹ overshoot(s)` is found by a few fixed-point rounds
//! on the factor at hand. Barriers are checked along the straight line to that point.
//!
//! The correction and the radius are judged with the interaction's quadratic model, which is cheap. Only a point that
//! passes is checked for impacts and given its true value. If it is obstructed, the interaction may deflect it before it is cut.

use std::time::Instant;

use super::failure::Failure;
use super::interaction::Interaction;
use super::objective::{Objective, Value};
use super::subspace::{Step, Subspace};
use super::system::System;
use crate::numerics::effort::Phase;
use crate::numerics::math::{difference, dot, sum};

/// A step is taken if the true decrease is this share of the predicted one. Any real gain is worth keeping, since
/// the factor is paid for.
const ACCEPTABLE: f64 = 0.01;
/// Below this ratio the radius is halved. It and [`GOOD`] are the textbook values (Nocedal and Wright, chapter 4).
const POOR: f64 = 0.25;
/// Above this ratio the radius may double.
const GOOD: f64 = 0.75;

/// Each refusal at least halves the step, so after this many it is below the rounding of the unknowns.
const MAX_TRIALS: usize = 60;
/// Each round costs a solve and an evaluation. If six have not removed the stretch, a shorter step is cheaper.
const MAX_CORRECTIONS: usize = 6;
/// A step that would leave the objective's domain goes this share of the way to its edge. Barriers are steep, and
/// Newton's method is slow to climb out of one.
const TOWARD_LIMIT: f64 = 0.5;
/// A step goes this share of the way to the edge of the interaction's domain. It goes far, since it must bring a pair within the range of its
/// barrier.
const TOWARD_IMPACT: f64 = 0.8;
/// The largest mean rotation in a step (rad). No quadratic model of a sheet holds beyond it.
const MAX_RADIUS: f64 = 1.0;
/// A model that fails within this radius has met a jump in the energy, where steps would only get shorter.
const MIN_RADIUS: f64 = 1e-12;
/// A refused step is divided by this. Its error is of third order, so that leaves about a sixteenth.
const SHRINK: f64 = 2.5;
/// A step that meets a kink is halved along its line, since the next model will know the kink. The radius is then at most this many times as long.
const PAST_KINK: f64 = 4.0;
/// A step that gains this share of the predicted decrease needs no further correction.
const CORRECTED: f64 = 0.9;
/// Corrections end once one recovers less than this share of what is still missing, since they converge linearly.
const WORTHWHILE: f64 = 0.1;

pub struct Trial {
    /// The straight step that the point was corrected from.
    pub straight: Vec<f64>,
    pub point: Vec<f64>,
    pub value: Value,
    /// The interaction's value, which `value` leaves out.
    pub interaction: f64,
    pub norm: f64,
    pub multiplier: f64,
    /// Whether the step was the model's own minimum, taken in full.
    pub whole: bool,
    /// Whether it was as long as an unfactored stiffness allowed.
    pub is_at_reach: bool,
    /// From the start to the point.
    corrected_step: Vec<f64>,
    ratio: f64,
    safe_fraction: f64,
}

pub struct Search<'a> {
    objective: &'a dyn Objective,
    interaction: &'a mut dyn Interaction,
    system: &'a mut System,
    x: &'a [f64],
    value: Value,
    interaction_value: f64,
    noise: f64,
}

impl<'a> Search<'a> {
    pub fn new(
        objective: &'a dyn Objective,
        interaction: &'a mut dyn Interaction,
        system: &'a mut System,
        x: &'a [f64],
        value: Value,
    ) -> Self {
        let interaction_value = system.solver.clock.time(Phase::Contact, || interaction.value(x));
        let noise =
            system.residual.value_noise(Value { magnitude: value.magnitude + interaction_value, ..value });
        Self { objective, interaction, system, x, value, interaction_value, noise }
    }

    /// Finds an acceptable point and adapts `radius`. Also returns how many points were refused.
    pub fn run(&mut self, subspace: &Subspace, radius: &mut f64) -> Result<(Trial, usize), Failure> {
        let mut step = subspace.step(*radius);
        let (mut fraction, has_kinks) = (1.0, self.objective.has_kinks());
        for refused in 0..MAX_TRIALS {
            let mut trial = self.attempt(&step, fraction)?;
            let mut is_obstructed = trial.ratio >= ACCEPTABLE
                && self.true_ratio(&mut trial, step.decrease(fraction)) < ACCEPTABLE;
            let mut undone = 0.0;
            if is_obstructed {
                match self.deflected(&trial, &step, fraction) {
                    Ok(deflected) => (trial, is_obstructed) = (deflected, false),
                    Err(share) => undone = (TOWARD_IMPACT * share).min(1.0 / SHRINK),
                }
            }
            if trial.ratio >= ACCEPTABLE && !is_obstructed {
                self.interaction.learn(&step.vector);
                if has_kinks && (fraction < 1.0 || trial.ratio < POOR) {
                    *radius = radius.min(PAST_KINK * trial.norm);
                } else if fraction == 1.0 && trial.ratio < POOR {
                    *radius = step.norm / 2.0;
                } else if trial.ratio > GOOD {
                    *radius = radius.max(2.0 * trial.norm).min(MAX_RADIUS);
                }
                return Ok((trial, refused));
            }
            // A barrier that the model has not met yet says nothing of the model's reach.
            if trial.safe_fraction <= 1.0 {
                fraction *= if is_obstructed { TOWARD_IMPACT } else { TOWARD_LIMIT } * trial.safe_fraction
                    + undone * (1.0 - trial.safe_fraction);
            } else if fraction < 1.0 || is_obstructed || has_kinks {
                fraction /= 2.0;
            } else if step.norm < MIN_RADIUS {
                break;
            } else {
                *radius = step.norm / SHRINK;
                step = subspace.step(*radius);
            }
        }
        Err(Failure::NoDescent)
    }

    /// The true decrease over the predicted one, given the objective's value and the interaction's change.
    fn ratio(&self, step: &[f64], value: Value, change: f64, predicted: f64) -> f64 {
        let change = change + dot(&self.system.nonsymmetric, step);
        (self.value.total - value.total - change + self.noise) / (predicted.max(0.0) + self.noise)
    }

    /// The ratio with the interaction's true value. It is minus infinity unless the way to the point is clear.
    fn true_ratio(&mut self, trial: &mut Trial, predicted: f64) -> f64 {
        let (clock, step) = (&mut self.system.solver.clock, &trial.corrected_step);
        trial.safe_fraction = clock.time(Phase::Contact, || self.interaction.sweep(self.x, step));
        if trial.safe_fraction <= 1.0 {
            return f64::NEG_INFINITY;
        }
        trial.interaction = clock.time(Phase::Contact, || self.interaction.value(&trial.point));
        // The maximum makes a refusal of NaN.
        self.ratio(step, trial.value, trial.interaction - self.interaction_value, predicted)
            .max(f64::NEG_INFINITY)
    }

    /// An acceptable point beside one that is obstructed, or else about what share of the obstruction could be undone.
    fn deflected(&mut self, trial: &Trial, step: &Step, fraction: f64) -> Result<Trial, f64> {
        let (System { solver, space, .. }, mut bent) = (&mut *self.system, trial.corrected_step.clone());
        solver.clock.time(Phase::Contact, || self.interaction.deflect(self.x, &mut bent, &space.free))?;
        let mut deflected = self.probe(step, fraction, bent);
        if deflected.safe_fraction > 1.0
            && self.true_ratio(&mut deflected, step.decrease(fraction)) >= ACCEPTABLE
        {
            return Ok(Trial { straight: trial.straight.clone(), ratio: trial.ratio.min(GOOD), ..deflected });
        }
        Err(1.0)
    }

    fn attempt(&mut self, step: &Step, fraction: f64) -> Result<Trial, Failure> {
        let straight: Vec<_> = step.vector.iter().map(|value| value * fraction).collect();
        let mut best = self.probe(step, fraction, straight.clone());
        let mut overshoot = vec![0.0; straight.len()];
        for _ in 0..MAX_CORRECTIONS {
            if best.ratio > CORRECTED || !self.system.policy.tactics.second_order_correction {
                break;
            }
            self.system.solver.clock.time(Phase::Trials, || {
                self.objective.overshoot(self.x, &best.corrected_step, &mut overshoot);
                self.interaction.add_overshoot(&best.corrected_step, &mut overshoot);
            });
            if !overshoot.iter().all(|force| force.is_finite()) {
                break;
            }
            let corrected_step = difference(&straight, &self.system.solve_roughly(&overshoot)?);
            let corrected = self.probe(step, fraction, corrected_step);
            let gain = corrected.ratio - best.ratio;
            let better = if best.safe_fraction > 1.0 {
                gain > 0.0
            } else {
                corrected.safe_fraction > best.safe_fraction
            };
            if !better {
                break;
            }
            best = corrected;
            if gain < WORTHWHILE * (1.0 - best.ratio) {
                break;
            }
        }
        Ok(Trial { straight, ..best })
    }

    /// Judges the point that a `fraction` of `step` was `corrected_step` to.
    fn probe(&mut self, step: &Step, fraction: f64, corrected_step: Vec<f64>) -> Trial {
        let (started, point) = (Instant::now(), sum(self.x, &corrected_step));
        let safe_fraction = self.objective.safe_fraction(self.x, &corrected_step);
        let value =
            if safe_fraction > 1.0 { self.objective.value(&point) } else { Value::sum([f64::INFINITY]) };
        let change = self.interaction.change(&corrected_step);
        self.system.solver.clock.charge(Phase::Trials, started);
        Trial {
            straight: Vec::new(),
            point,
            value,
            interaction: 0.0,
            norm: fraction * step.norm,
            multiplier: step.multiplier,
            is_at_reach: step.is_at_reach,
            whole: fraction == 1.0 && step.multiplier == 0.0,
            ratio: self.ratio(&corrected_step, value, change, step.decrease(fraction)),
            corrected_step,
            safe_fraction,
        }
    }
}
