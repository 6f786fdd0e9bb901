//! Solves with the transposed Jacobian of a stationary point.
//!
//! The Jacobian is `H + E`, where the symmetric `H` is factorised and `E` is only applied. The factor preconditions generalised conjugate
//! residuals from the left, so the residual that is watched is the error of the solution.

use std::sync::Arc;

use super::failure::Failure;
use super::interaction::Interaction;
use super::nonsymmetric::orthogonalize;
use super::objective::{Objective, Space};
use super::policy::Policy;
use super::system::System;
use crate::numerics::linear::{LinearSolver, Order};
use crate::numerics::math::{Random, add_scaled, difference, dot, norm, sum};

/// A reaction's derivative is a small difference of stiff forces, so it has a few digits fewer than the solution.
const TOLERANCE: f64 = 1e-8;
/// A vortex lattice takes about twenty rounds, and anything else a few.
const MAX_ROUNDS: usize = 100;
/// The rounds of inverse iteration. A mode that is about to buckle is far softer than the next, and stands out after a few.
const MODE_ROUNDS: usize = 4;
/// The share of the loads over which the softest mode's stiffness is differenced. A straight step stretches a stiff sheet by its square.
const NUDGE: f64 = 1e-6;

/// Adds `Eᵀ w`.
pub type Transposed<'a> = dyn Fn(&[f64], &mut [f64]) + 'a;

pub struct Adjoint(System);

impl Adjoint {
    /// Factorises the Hessian at `x`. An earlier solve's `order` of elimination spares a new one.
    pub fn new(
        (space, policy, order): (&Arc<Space>, &Policy, Option<Order>),
        objective: &dyn Objective,
        interaction: &mut dyn Interaction,
        x: &[f64],
    ) -> Result<Self, Failure> {
        let mut system =
            System::new(space, &Policy { linear_solver: LinearSolver::Cholesky, ..policy.clone() });
        system.solver.recall(order);
        system.linearize(objective, interaction, x, None)?;
        system.set_shift(0.0, false);
        // This makes the factor, with whatever shift that needs.
        system.solve(&space.metric_times(&Random::new(0).noise(x.len())), 1.0)?;
        Ok(Self(system))
    }

    /// `(H + E)ᵀ w`, over all the unknowns.
    pub fn times(&self, transposed: &Transposed<'_>, weights: &[f64]) -> Vec<f64> {
        let mut product = self.0.hessian.times(weights);
        transposed(weights, &mut product);
        product
    }

    /// The `λ` of `(H + E)ᵀ λ = rhs` on the free unknowns, and whether it met the tolerance.
    pub fn solve(&self, transposed: &Transposed<'_>, rhs: &[f64]) -> Result<(Vec<f64>, bool), Failure> {
        let (mut solution, mut error) = (vec![0.0; rhs.len()], self.0.precondition(rhs.to_vec())?);
        // Changes of the solution and of its error, the latter being orthonormal.
        let mut known: Vec<[Vec<f64>; 2]> = Vec::new();
        while norm(&error) > TOLERANCE * norm(&solution) && known.len() < MAX_ROUNDS {
            let mut change = [error.clone(), self.0.precondition(self.times(transposed, &error))?];
            let length = orthogonalize(&mut change, &known);
            if !length.is_normal() {
                break;
            }
            change.iter_mut().flatten().for_each(|value| *value /= length);
            let amount = dot(&change[1], &error);
            add_scaled(&mut solution, amount, &change[0]);
            add_scaled(&mut error, -amount, &change[1]);
            known.push(change);
        }
        let has_converged = norm(&error) <= TOLERANCE * norm(&solution);
        Ok((solution, has_converged))
    }

    /// Solves with the factor of `H` alone.
    pub fn solve_roughly(&self, rhs: &[f64]) -> Result<Vec<f64>, Failure> {
        self.0.precondition(rhs.to_vec())
    }

    /// The linear response of every unknown to `loads`, and to `moves` of those that are held.
    pub fn response(&self, [loads, moves]: [&[f64]; 2]) -> Result<Vec<f64>, Failure> {
        Ok(sum(&self.solve(&|_, _| (), &difference(loads, &self.0.hessian.times(moves)))?.0, moves))
    }

    /// The share by which the `loads` and the `moves` of the held unknowns would have to rise or fall for `H`'s softest mode to lose its
    /// stiffness, at the rate at which they change it.
    pub fn buckling_margin(
        mut self,
        objective: &dyn Objective,
        interaction: &mut dyn Interaction,
        x: &[f64],
        [loads, moves]: [&[f64]; 2],
    ) -> Result<f64, Failure> {
        let (space, mut mode) = (self.0.space.clone(), Random::new(0).noise(x.len()));
        for _ in 0..MODE_ROUNDS {
            mode = self.0.precondition(space.metric_times(&mode))?;
            let largest = mode.iter().fold(f64::MIN_POSITIVE, |most, entry| entry.abs().max(most));
            mode.iter_mut().for_each(|value| *value /= largest);
        }
        let (stiffness, mut nudged) = (dot(&mode, &self.0.hessian.times(&mode)), x.to_vec());
        add_scaled(&mut nudged, NUDGE, &self.response([loads, moves])?);
        self.0.linearize(objective, interaction, &nudged, None)?;
        let rate = (dot(&mode, &self.0.hessian.times(&mode)) - stiffness) / NUDGE;
        Ok(if rate == 0.0 { f64::INFINITY } else { (stiffness / rate).abs() })
    }
}
