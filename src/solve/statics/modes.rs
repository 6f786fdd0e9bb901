//! The modes of vibration and of buckling about an equilibrium, on its own mesh.
//!
//! With the Hessian `H` and the masses `M` of the cloth and its air, a vibration has `H φ = ω² M φ`. A rise of the loads by the share `μ` adds `μ G` to `H`, where `G` is the
//! geometric stiffness of the stress that they raise. So the cloth buckles at the factor `1 + μ` with `(H + μ G) φ = 0`. The lowest of both have the
//! largest `θ` in `M φ = θ H φ` and `−G φ = θ H φ`.

use super::adjoint::{Linearized, refusal};
use crate::description::ModelError;
use crate::discretization::Model;
use crate::numerics::linear::{Pencil, SymmetricMatrix};
use crate::numerics::math::{add_scaled, difference, sum};
use crate::numerics::newton::{Failure, Lag, Objective};
use crate::solve::continuation::increment::Increment;
use crate::state::State;

/// `H` is raised by `M` times this share of `g` over the size, which gives a free cloth's rigid motions some stiffness and little else any more.
const SHIFT: f64 = 1e-4;
/// The rise of the loads that `G` is differenced over. It is linear in that if the law is.
const RISE: f64 = 1e-3;
/// No cloth bears this many times its loads, and a factor beyond it is the rounding of a stress.
const MOST_FACTOR: f64 = 1e6;

/// A frequency (Hz) or a factor on the loads, and the move of each unknown.
pub type Eigenpair = (f64, Vec<f64>);

impl Linearized {
    /// At most `count` vibrations and as many ways to buckle, each from the lowest on. If the search for the first way to buckle has not converged,
    /// also a factor that it is below.
    pub fn modes(&self, count: usize) -> Result<([Vec<Eigenpair>; 2], Option<f64>), ModelError> {
        let (state, adjoint) = (&self.state, &self.adjoint);
        let shift = SHIFT * Model::GRAVITY.norm() / state.space.length;
        let by_cloth =
            |vector: &[f64]| Vec::from_iter(vector.iter().zip(&state.space.mass).map(|(a, b)| a * b));
        let by_air = state.model.0.by_added_mass(&state.x);
        let by_mass = |vector: &[f64]| sum(&by_cloth(vector), &by_air(vector));
        let by_stiffness = |vector: &[f64]| {
            let mut product = adjoint.times(&|_, _| (), vector);
            add_scaled(&mut product, shift, &by_mass(vector));
            product
        };
        // A stop leaves no new direction, which ends the search.
        let inverse = |force: &[f64]| adjoint.solve_roughly(force).unwrap_or_else(|_| vec![0.0; force.len()]);
        let pencil = Pencil { size: state.x.len(), a: &by_mass, b: &by_stiffness, inverse: &inverse };
        let hertz = |(value, shape): Eigenpair| {
            ((value.recip() - shift).max(0.0).sqrt() / std::f64::consts::TAU, shape)
        };
        let vibrations = pencil.largest(count).0.into_iter().map(hertz).collect();

        let [before, after] = self.stressed_hessians().map_err(refusal)?;
        let softening = |vector: &[f64]| difference(&before.times(vector), &after.times(vector));
        let factor = |(value, shape): Eigenpair| (1.0 + RISE / value, shape);
        let (bucklings, bound) = Pencil { a: &softening, ..pencil }.largest(count);
        let is_unfinished = bucklings.is_empty() && bound > RISE / MOST_FACTOR;
        let bucklings = bucklings.into_iter().map(factor).filter(|mode| mode.0 < MOST_FACTOR).collect();
        Ok(([vibrations, bucklings], is_unfinished.then_some(1.0 + RISE / bound)))
    }

    /// The potential's Hessian with the stress as it is, and as the loads' rise would make it. The shape stays, as a lagged stress allows.
    fn stressed_hessians(&self) -> Result<[SymmetricMatrix; 2], Failure> {
        let (state, [loads, moves]) = (&self.state, self.loading());
        let (response, increment) =
            (self.adjoint.response([&loads, &moves])?, Increment::at_rest(state, state.time));
        Ok([0.0, RISE].map(|rise| {
            let step = Vec::from_iter(response.iter().map(|moved| rise * moved));
            let mut hessian = SymmetricMatrix::zeros(state.model.0.potential.pattern.clone());
            let lag = Some(Lag { from: &state.x, step: &step });
            increment.linearize(&state.x, lag, &mut vec![0.0; step.len()], &mut hessian);
            hessian
        }))
    }
}

impl State {
    /// Moved along a mode's `shape`, with no regard to its forces.
    pub(crate) fn displaced(&self, shape: &[f64], amount: f64) -> Self {
        let mut state = self.clone();
        add_scaled(&mut state.x, amount, shape);
        state
    }
}
