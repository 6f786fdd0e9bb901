//! From the model's step to a point that really is lower.
//!
//! A straight step `d` that turns a stiff sheet also stretches it, at second order. The point
//! that is tried is therefore `x + s`, with `s = d − A⁻¹ overshoot(s)` found by a few fixed-point
//! rounds on the factor at hand. Barriers are checked along the straight line to that point.

use super::subspace::{Step, Subspace};
use super::system::System;
use super::{Failure, Objective, Value};
use crate::math::add_scaled;

/// Ratios of the true decrease to the predicted one.
const ACCEPTABLE: f64 = 0.01;
const POOR: f64 = 0.25;
const GOOD: f64 = 0.75;

const MAX_TRIALS: usize = 60;
const MAX_CORRECTIONS: usize = 4;
/// How much of the way to the domain's end a shortened step goes.
const TOWARD_LIMIT: f64 = 0.8;
const MAX_RADIUS: f64 = 1.0;

pub struct Trial {
    /// The straight step that the point was bent from.
    pub straight: Vec<f64>,
    pub point: Vec<f64>,
    pub value: Value,
    pub norm: f64,
    pub multiplier: f64,
    /// Whether the step was the model's own minimum, taken in full.
    pub whole: bool,
    ratio: f64,
    safe_fraction: f64,
}

pub struct Search<'a, 'b> {
    pub objective: &'a dyn Objective,
    pub system: &'a mut System<'b>,
    pub x: &'a [f64],
    pub value: Value,
}

impl Search<'_, '_> {
    /// Finds an acceptable point and adapts `radius`. Also returns how many points were refused.
    pub fn run(&mut self, subspace: &Subspace, radius: &mut f64) -> Result<(Trial, usize), Failure> {
        let mut step = subspace.step(*radius);
        let mut fraction = 1.0;
        for refused in 0..MAX_TRIALS {
            let trial = self.attempt(&step, fraction)?;
            if trial.ratio >= ACCEPTABLE {
                if fraction == 1.0 && trial.ratio < POOR {
                    *radius = step.norm / 2.0;
                } else if trial.ratio > GOOD {
                    *radius = radius.max(2.0 * trial.norm).min(MAX_RADIUS);
                }
                return Ok((trial, refused));
            }
            // A barrier that the model has not met yet says nothing of the model's reach.
            if trial.safe_fraction <= 1.0 {
                fraction *= TOWARD_LIMIT * trial.safe_fraction;
            } else if fraction < 1.0 {
                fraction /= 2.0;
            } else {
                *radius = step.norm / 2.5;
                step = subspace.step(*radius);
            }
        }
        Err(Failure::NoDescent)
    }

    fn attempt(&mut self, step: &Step, fraction: f64) -> Result<Trial, Failure> {
        let straight: Vec<_> = step.vector.iter().map(|value| value * fraction).collect();
        let noise = self.system.residual.value_noise(self.value);
        let ratio = |value: Value| {
            (self.value.total - value.total + noise) / (step.decrease(fraction).max(0.0) + noise)
        };
        let mut bent = straight.clone();
        let (mut point, mut value, mut safe_fraction) = self.probe(&bent);
        let mut overshoot = vec![0.0; bent.len()];
        for _ in 0..MAX_CORRECTIONS {
            if ratio(value) > 0.9 {
                break;
            }
            self.objective.overshoot(self.x, &bent, &mut overshoot);
            if !overshoot.iter().all(|force| force.is_finite()) {
                break;
            }
            bent.copy_from_slice(&straight);
            add_scaled(&mut bent, -1.0, &self.system.solve_roughly(&overshoot)?);
            let corrected = self.probe(&bent);
            let gain = ratio(corrected.1) - ratio(value);
            let better = if safe_fraction > 1.0 { gain > 0.0 } else { corrected.2 > safe_fraction };
            if !better {
                break;
            }
            (point, value, safe_fraction) = corrected;
            if gain < 0.1 * (1.0 - ratio(value)) {
                break;
            }
        }
        let whole = fraction == 1.0 && step.multiplier == 0.0;
        Ok(Trial {
            straight,
            point,
            value,
            norm: fraction * step.norm,
            multiplier: step.multiplier,
            whole,
            ratio: ratio(value),
            safe_fraction,
        })
    }

    fn probe(&self, step: &[f64]) -> (Vec<f64>, Value, f64) {
        let mut point = self.x.to_vec();
        add_scaled(&mut point, 1.0, step);
        let safe_fraction = self.objective.safe_fraction(self.x, step);
        let value =
            if safe_fraction > 1.0 { self.objective.value(&point) } else { Value::sum([f64::INFINITY]) };
        (point, value, safe_fraction)
    }
}
