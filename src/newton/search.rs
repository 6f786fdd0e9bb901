//! From the model's step to a point that really is lower.
//!
//! A straight step `d` that turns a stiff sheet also stretches it, at second order. The point
//! that is tried is therefore `x + s`, with `s = d − A⁻¹ overshoot(s)` found by a few fixed-point
//! rounds on the factor at hand. Barriers are checked along the straight line to that point.
//!
//! The bending and the radius are judged with the obstruction's quadratic model. Only a point that
//! passes is swept for impacts and given its true value.

use std::time::Instant;

use super::subspace::{Step, Subspace};
use super::system::System;
use super::{Failure, Objective, Obstruction, Value};
use crate::effort::Phase;
use crate::math::{difference, dot, sum};

/// Ratios of the true decrease to the predicted one.
const ACCEPTABLE: f64 = 0.01;
const POOR: f64 = 0.25;
const GOOD: f64 = 0.75;

const MAX_TRIALS: usize = 60;
const MAX_CORRECTIONS: usize = 4;
/// How much of the way to the domain's end a shortened step goes. Its barriers are steep, and slow to climb out of.
const TOWARD_LIMIT: f64 = 0.5;
/// The same for an impact, where the step must bring the pair within reach of its barrier.
const TOWARD_IMPACT: f64 = 0.8;
const MAX_RADIUS: f64 = 1.0;

pub struct Trial {
    /// The straight step that the point was bent from.
    pub straight: Vec<f64>,
    pub point: Vec<f64>,
    pub value: Value,
    /// The obstruction's value, which `value` leaves out.
    pub obstruction: f64,
    pub norm: f64,
    pub multiplier: f64,
    /// Whether the step was the model's own minimum, taken in full.
    pub whole: bool,
    /// From the start to the point.
    bent: Vec<f64>,
    ratio: f64,
    safe_fraction: f64,
}

pub struct Search<'a> {
    objective: &'a dyn Objective,
    obstruction: &'a mut dyn Obstruction,
    system: &'a mut System,
    x: &'a [f64],
    value: Value,
    obstruction_value: f64,
    noise: f64,
}

impl<'a> Search<'a> {
    pub fn new(
        objective: &'a dyn Objective,
        obstruction: &'a mut dyn Obstruction,
        system: &'a mut System,
        x: &'a [f64],
        value: Value,
    ) -> Self {
        let obstruction_value = system.solver.clock.time(Phase::Contact, || obstruction.value(x));
        let noise =
            system.residual.value_noise(Value { magnitude: value.magnitude + obstruction_value, ..value });
        Self { objective, obstruction, system, x, value, obstruction_value, noise }
    }

    /// Finds an acceptable point and adapts `radius`. Also returns how many points were refused.
    pub fn run(&mut self, subspace: &Subspace, radius: &mut f64) -> Result<(Trial, usize), Failure> {
        let mut step = subspace.step(*radius);
        let mut fraction = 1.0;
        for refused in 0..MAX_TRIALS {
            let mut trial = self.attempt(&step, fraction)?;
            let is_obstructed =
                trial.ratio >= ACCEPTABLE && !self.is_clear(&mut trial, step.decrease(fraction));
            if trial.ratio >= ACCEPTABLE && !is_obstructed {
                self.obstruction.learn(&step.vector);
                if fraction == 1.0 && trial.ratio < POOR {
                    *radius = step.norm / 2.0;
                } else if trial.ratio > GOOD {
                    *radius = radius.max(2.0 * trial.norm).min(MAX_RADIUS);
                }
                return Ok((trial, refused));
            }
            // A barrier that the model has not met yet says nothing of the model's reach.
            if trial.safe_fraction <= 1.0 {
                fraction *= if is_obstructed { TOWARD_IMPACT } else { TOWARD_LIMIT } * trial.safe_fraction;
            } else if fraction < 1.0 || is_obstructed {
                fraction /= 2.0;
            } else {
                *radius = step.norm / 2.5;
                step = subspace.step(*radius);
            }
        }
        Err(Failure::NoDescent)
    }

    /// The true decrease over the predicted one, given the objective's value and the obstruction's change.
    fn ratio(&self, step: &[f64], value: Value, change: f64, predicted: f64) -> f64 {
        let change = change + dot(&self.system.feedback, step);
        (self.value.total - value.total - change + self.noise) / (predicted.max(0.0) + self.noise)
    }

    /// Whether the way to the point is clear, and it is still low enough with the obstruction's true value.
    fn is_clear(&mut self, trial: &mut Trial, predicted: f64) -> bool {
        trial.safe_fraction =
            self.system.solver.clock.time(Phase::Contact, || self.obstruction.sweep(self.x, &trial.bent));
        trial.safe_fraction > 1.0 && {
            trial.obstruction =
                self.system.solver.clock.time(Phase::Contact, || self.obstruction.value(&trial.point));
            self.ratio(&trial.bent, trial.value, trial.obstruction - self.obstruction_value, predicted)
                >= ACCEPTABLE
        }
    }

    fn attempt(&mut self, step: &Step, fraction: f64) -> Result<Trial, Failure> {
        let straight: Vec<_> = step.vector.iter().map(|value| value * fraction).collect();
        let mut best = self.probe(step, fraction, straight.clone());
        let mut overshoot = vec![0.0; straight.len()];
        for _ in 0..MAX_CORRECTIONS {
            if best.ratio > 0.9 || !self.system.policy.bends {
                break;
            }
            self.system.solver.clock.time(Phase::Trials, || {
                self.objective.overshoot(self.x, &best.bent, &mut overshoot);
                self.obstruction.add_overshoot(&best.bent, &mut overshoot);
            });
            if !overshoot.iter().all(|force| force.is_finite()) {
                break;
            }
            let bent = difference(&straight, &self.system.solve_roughly(&overshoot)?);
            let corrected = self.probe(step, fraction, bent);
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
            if gain < 0.1 * (1.0 - best.ratio) {
                break;
            }
        }
        Ok(Trial { straight, ..best })
    }

    /// Judges the point that a `fraction` of `step` was `bent` to.
    fn probe(&mut self, step: &Step, fraction: f64, bent: Vec<f64>) -> Trial {
        let (started, point) = (Instant::now(), sum(self.x, &bent));
        let safe_fraction = self.objective.safe_fraction(self.x, &bent);
        let value =
            if safe_fraction > 1.0 { self.objective.value(&point) } else { Value::sum([f64::INFINITY]) };
        let change = self.obstruction.change(&bent);
        self.system.solver.clock.charge(Phase::Trials, started);
        Trial {
            straight: Vec::new(),
            point,
            value,
            obstruction: 0.0,
            norm: fraction * step.norm,
            multiplier: step.multiplier,
            whole: fraction == 1.0 && step.multiplier == 0.0,
            ratio: self.ratio(&bent, value, change, step.decrease(fraction)),
            bent,
            safe_fraction,
        }
    }
}
