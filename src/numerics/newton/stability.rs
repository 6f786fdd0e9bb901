//! Tells a minimum from a saddle, and finds the way off a saddle.

use super::failure::Failure;
use super::subspace::Subspace;
use super::system::System;
use crate::numerics::linear::LinearError;
use crate::numerics::math::Random;

/// The Krylov space grows in rounds, and the search ends after the first that shows negative curvature. Inverse
/// iteration just past the shift finds it in one or two, so this only caps the loop.
const ROUNDS: usize = 8;
/// Enough that the small eigenproblem after each round costs little beside the solves.
const VECTORS_PER_ROUND: usize = 5;
/// A residual force `f` gives a neutral mode a curvature of up to `f L`. This many times that is allowed.
const NEUTRAL_MARGIN: f64 = 2.0;
/// The residual counts as at least this share of the loads, which is about the root of the rounding error.
const LEAST_RESIDUAL: f64 = 1e-8;
/// The allowance has just failed, so the search for a definite matrix starts from this many times as much.
const FIRST_RAISE: f64 = 4.0;
/// The tolerance of the first solve, which must be tight enough that CG meets any negative curvature that is left.
const SOLVE_TOLERANCE: f64 = 1e-6;

pub enum Curvature {
    Positive,
    /// Directions among which one curves downward, if the search found it.
    Negative(Option<Subspace>),
}

/// Checks the Hessian that `system` holds, by a Cholesky factorisation.
///
/// A neutral mode, such as a free rotation, is bent slightly either way by rounding and by the
/// residual force. So the Hessian counts as positive if a shift of that size makes it so.
pub fn check(system: &mut System) -> Result<Curvature, Failure> {
    system.metric.forget(&system.space);
    let allowance = system.least_shift()
        + NEUTRAL_MARGIN
            * system.residual.force.max(LEAST_RESIDUAL * system.residual.scale)
            * system.space.length;
    system.set_shift(allowance, false);
    match system.solver.prove_positive_definite() {
        Ok(()) => return Ok(Curvature::Positive),
        Err(LinearError::OutOfMemory) => return Err(Failure::OutOfMemory),
        Err(LinearError::Cancelled) => return Err(Failure::Cancelled),
        Err(LinearError::Indefinite) => system.set_shift(FIRST_RAISE * allowance, false),
    }
    let first = system.solve(&noise(system), SOLVE_TOLERANCE)?;
    let mut subspace = Subspace::default();
    if subspace.add(system, first) {
        for _ in 0..ROUNDS {
            subspace.extend(system, VECTORS_PER_ROUND)?;
            if subspace.least_curvature() < -allowance / 2.0 {
                return Ok(Curvature::Negative(Some(subspace)));
            }
        }
    }
    Ok(Curvature::Negative(None))
}

/// On a symmetric saddle the gradient is blind to the mode, so the Krylov space must grow from a random force.
pub fn noise(system: &System) -> Vec<f64> {
    system.space.metric_times(&Random::new(0).noise(system.gradient.len()))
}
