//! Tells a minimum from a saddle, and finds the way off a saddle.

use super::Failure;
use super::subspace::Subspace;
use super::system::System;
use crate::linear::LinearError;
use crate::math::Random;

const ROUNDS: usize = 8;
const VECTORS_PER_ROUND: usize = 5;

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
    let allowance = system.least_shift()
        + 2.0 * system.residual.force.max(1e-8 * system.residual.scale) * system.space.length;
    system.set_shift(allowance, false);
    match system.solver.prove_positive_definite() {
        Ok(()) => return Ok(Curvature::Positive),
        Err(LinearError::OutOfMemory) => return Err(Failure::OutOfMemory),
        Err(LinearError::Halted) => return Err(Failure::Halted),
        Err(LinearError::Indefinite) => system.set_shift(4.0 * allowance, false),
    }
    // On a symmetric saddle the gradient is blind to the mode, so the Krylov space grows from noise.
    let mut random = Random::new(0);
    let noise: Vec<_> = system.gradient.iter().map(|_| random.signed()).collect();
    let first = system.solve(&system.space.metric_times(&noise), 1e-6)?;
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
