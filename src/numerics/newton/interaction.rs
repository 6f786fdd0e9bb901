//! The part of a problem whose terms come and go, or have no potential.

use std::sync::Arc;

use super::failure::Failure;
use crate::numerics::linear::{Pattern, SymmetricMatrix};

/// Forces that are added to the objective's, and are modelled anew at each iterate. Their value may change its form at each
/// linearisation, and their Jacobian need not be symmetric.
pub trait Interaction {
    /// Makes the quadratic model at `x`. If `lagged`, it may use the forces that the last step predicted, and else it is exact.
    /// Returns the pattern that its Hessian needs, if the objective's own will not do.
    fn linearize(&mut self, _x: &[f64], _lagged: bool) -> Result<Option<Arc<Pattern>>, Failure> {
        Ok(None)
    }

    /// Adds the model, and the magnitudes of its forces to `loads`.
    fn add_to(&self, _gradient: &mut [f64], _hessian: &mut SymmetricMatrix, _loads: &mut [f64]) {}

    /// Whether it has forces that no energy describes. A lagged model only predicts those, so convergence is
    /// confirmed with an exact one.
    fn is_nonconservative(&self) -> bool {
        false
    }

    /// Whether it has a stiffness that matters and is not in the Hessian, but only in the [nonsymmetric](Self::add_nonsymmetric) part.
    fn has_unfactored_stiffness(&self) -> bool {
        false
    }

    /// The model's change over a step.
    fn change(&self, _step: &[f64]) -> f64 {
        0.0
    }

    /// Adds the gradient that a step raises in its stiff terms beyond what the Hessian predicts.
    fn add_overshoot(&self, _step: &[f64], _force: &mut [f64]) {}

    /// Adds the part of the gradient's change over a step that the symmetric Hessian leaves out.
    fn add_nonsymmetric(&self, _step: &[f64], _force: &mut [f64]) {}

    /// Adds the change in the gradient from whatever moves besides the unknowns.
    fn add_push(&self, _force: &mut [f64]) {}

    /// The energy at a trial point, with the model of the last linearisation.
    fn value(&mut self, _x: &[f64]) -> f64 {
        0.0
    }

    /// The share of the straight `step` from `x` that surely stays in its domain. It is above one if all of the step does.
    fn sweep(&mut self, _x: &[f64], _step: &[f64]) -> f64 {
        f64::INFINITY
    }

    /// Changes the `free` part of a step a little, where it leaves the domain or comes too near its edge. If a little will not do, it
    /// returns about what share of the excess could be undone.
    fn deflect(&mut self, _x: &[f64], _step: &mut [f64], _free: &[bool]) -> Result<(), f64> {
        Err(0.0)
    }

    /// Takes note of the whole step that the model asked for, however little of it was taken.
    fn learn(&mut self, _step: &[f64]) {}
}

/// No forces at all.
impl Interaction for () {}
