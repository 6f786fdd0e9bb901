//! A stage's energy, with springs that only that stage has.

use super::increment::Increment;
use crate::numerics::linear::SymmetricMatrix;
use crate::numerics::newton::{Lag, Objective, Value};
use crate::state::State;

/// Each method has the state that the stage starts `from`.
pub trait Springs {
    /// Whether the stage's drag ties every point to its place.
    const IS_TETHERED: bool = false;

    fn energy(&self, from: &State, x: &[f64]) -> f64;

    /// Adds their gradient, their Hessian, and their forces' magnitudes.
    fn linearize(
        &self,
        from: &State,
        x: &[f64],
        gradient: &mut [f64],
        hessian: &mut SymmetricMatrix,
        loads: &mut [f64],
    );

    /// How far one iteration may move a point.
    fn reach(&self) -> f64 {
        f64::INFINITY
    }
}

pub struct Sprung<'a, S>(pub Increment<'a>, pub &'a S);

impl<S: Springs> Objective for Sprung<'_, S> {
    fn value(&self, x: &[f64]) -> Value {
        let (value, energy) = (self.0.value(x), self.1.energy(self.0.from, x));
        Value { total: value.total + energy, magnitude: value.magnitude + energy }
    }

    fn linearize(
        &self,
        x: &[f64],
        lag: Option<Lag<'_>>,
        gradient: &mut [f64],
        hessian: &mut SymmetricMatrix,
    ) -> Vec<f64> {
        let mut loads = self.0.linearize(x, lag, gradient, hessian);
        self.1.linearize(self.0.from, x, gradient, hessian, &mut loads);
        loads
    }

    fn overshoot(&self, x: &[f64], step: &[f64], gradient: &mut [f64]) {
        self.0.overshoot(x, step, gradient);
    }

    fn is_tethered(&self) -> bool {
        S::IS_TETHERED
    }

    fn safe_fraction(&self, x: &[f64], step: &[f64]) -> f64 {
        let farthest = step.iter().fold(0.0, |far, step| step.abs().max(far));
        self.0.safe_fraction(x, step).min(self.1.reach() / farthest)
    }
}
