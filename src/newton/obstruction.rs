//! The part of a problem that a quadratic model sees only from very near.

use std::sync::Arc;

use super::Failure;
use crate::linear::{Pattern, SymmetricMatrix};

/// Terms that come and go or have no potential, and are added to the objective. Their value may change its form
/// at each linearisation, as friction does with the normal force.
pub trait Obstruction {
    /// Makes the model at `x`, from what it has learnt if `lagged`, and else exactly.
    /// Returns the pattern that its Hessian needs, if the objective's own will not do.
    fn linearize(&mut self, _x: &[f64], _lagged: bool) -> Result<Option<Arc<Pattern>>, Failure> {
        Ok(None)
    }

    /// Adds the model, and the magnitudes of its forces to `loads`.
    fn add_to(&self, _gradient: &mut [f64], _hessian: &mut SymmetricMatrix, _loads: &mut [f64]) {}

    /// Whether it has forces that no energy describes. A lagged model only predicts those, and so cannot
    /// show convergence.
    fn has_feedback(&self) -> bool {
        false
    }

    /// The model's change over a step.
    fn change(&self, _step: &[f64]) -> f64 {
        0.0
    }

    /// Adds the gradient that a step raises in its stiff terms beyond what the Hessian predicts.
    fn add_overshoot(&self, _step: &[f64], _force: &mut [f64]) {}

    /// Adds the part of the gradient's change over a step that the symmetric Hessian leaves out.
    fn add_feedback(&self, _step: &[f64], _force: &mut [f64]) {}

    /// Adds the change in the gradient from whatever moves besides the unknowns.
    fn add_push(&self, _force: &mut [f64]) {}

    fn value(&mut self, _x: &[f64]) -> f64 {
        0.0
    }

    /// The share of the straight `step` from `x` that is surely clear; above one if it all is.
    fn sweep(&mut self, _x: &[f64], _step: &[f64]) -> f64 {
        f64::INFINITY
    }

    /// Takes note of the whole step that the model asked for, however little of it was taken.
    fn learn(&mut self, _step: &[f64]) {}
}

/// Nothing in the way.
impl Obstruction for () {}

/// The sum of two, of which only the first may need a pattern of its own.
impl<A: Obstruction, B: Obstruction> Obstruction for (&mut A, &mut B) {
    fn linearize(&mut self, x: &[f64], lagged: bool) -> Result<Option<Arc<Pattern>>, Failure> {
        self.1.linearize(x, lagged)?;
        self.0.linearize(x, lagged)
    }

    fn add_to(&self, gradient: &mut [f64], hessian: &mut SymmetricMatrix, loads: &mut [f64]) {
        self.0.add_to(gradient, hessian, loads);
        self.1.add_to(gradient, hessian, loads);
    }

    fn has_feedback(&self) -> bool {
        self.0.has_feedback() || self.1.has_feedback()
    }

    fn change(&self, step: &[f64]) -> f64 {
        self.0.change(step) + self.1.change(step)
    }

    fn add_overshoot(&self, step: &[f64], force: &mut [f64]) {
        self.0.add_overshoot(step, force);
        self.1.add_overshoot(step, force);
    }

    fn add_feedback(&self, step: &[f64], force: &mut [f64]) {
        self.0.add_feedback(step, force);
        self.1.add_feedback(step, force);
    }

    fn add_push(&self, force: &mut [f64]) {
        self.0.add_push(force);
        self.1.add_push(force);
    }

    fn value(&mut self, x: &[f64]) -> f64 {
        self.0.value(x) + self.1.value(x)
    }

    fn sweep(&mut self, x: &[f64], step: &[f64]) -> f64 {
        self.0.sweep(x, step).min(self.1.sweep(x, step))
    }

    fn learn(&mut self, step: &[f64]) {
        self.0.learn(step);
        self.1.learn(step);
    }
}
