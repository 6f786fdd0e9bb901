//! Newton's step when the Jacobian is not symmetric, as with follower loads and friction.
//!
//! With `A` the symmetric matrix that is factorised, the step is `d = −A⁻¹(g + e)`, where `e = E d` is the force from the
//! rest of the Jacobian. Fixed-point iteration on that can oscillate for ever, so `e` is found by generalised conjugate
//! residuals (GCR). Held as a steady force, `e` makes `d` the minimum of an ordinary quadratic model, which the trust region
//! can judge.

use super::failure::Failure;
use super::interaction::Interaction;
use super::system::System;
use crate::numerics::math::{add_scaled, difference, dot, norm, sum};

/// Each round costs one solve with the factor. A dozen cost about as much as a further Newton iteration, which does
/// more.
const MAX_ROUNDS: usize = 12;
/// The rounds for an unfactored stiffness, which is all found here and so needs more.
const MAX_UNFACTORED_ROUNDS: usize = 40;
/// The least shift for an unfactored stiffness, as a share of the loads' work over the problem's size.
const FIRST_SHIFT: f64 = 0.01;
/// A shift that leaves the whole matrix unstable is multiplied by this.
const RAISE: f64 = 4.0;
const MAX_RAISES: usize = 6;
/// The force that may be left unexplained, as a share of the residual. Newton's residual then falls by about this
/// factor at best in each iteration.
const TOLERANCE: f64 = 0.02;
/// A direction whose new part is below this share of the rest is in the span of the earlier ones, to the accuracy
/// of a rough solve.
const DEPENDENT: f64 = 1e-6;

/// Corrects `solution`, which is `A⁻¹g` to a `tolerance`, and adds `e` to the system's gradient. An unfactored stiffness can make the whole
/// matrix unstable while `A` is not, so the shift is raised until it is found.
pub fn correct(
    system: &mut System,
    interaction: &dyn Interaction,
    mut solution: Vec<f64>,
    tolerance: f64,
) -> Result<Vec<f64>, Failure> {
    let mut found = find(system, interaction, &mut solution)?;
    for _ in 0..MAX_RAISES {
        if found.is_some() || !interaction.has_unfactored_stiffness() {
            break;
        }
        system.set_shift(
            (RAISE * system.shift).max(FIRST_SHIFT * system.residual.scale * system.space.length),
            false,
        );
        solution = system.solve(&system.gradient.clone(), tolerance)?;
        found = find(system, interaction, &mut solution)?;
    }
    system.nonsymmetric = found.unwrap_or_default();
    add_scaled(&mut system.gradient, 1.0, &system.nonsymmetric);
    Ok(solution)
}

/// A round of GCR: takes the `known` changes out of a new one, until its last part is square to theirs. Returns that part's length.
pub fn orthogonalize<const N: usize>(change: &mut [Vec<f64>; N], known: &[[Vec<f64>; N]]) -> f64 {
    for earlier in known {
        let overlap = dot(&earlier[N - 1], &change[N - 1]);
        change.iter_mut().zip(earlier).for_each(|(part, earlier)| add_scaled(part, -overlap, earlier));
    }
    norm(&change[N - 1])
}

/// Corrects `solution`, and returns `e`. That is empty if it is too small to matter, and there is none if it could not be found.
fn find(
    system: &mut System,
    interaction: &dyn Interaction,
    solution: &mut Vec<f64>,
) -> Result<Option<Vec<f64>>, Failure> {
    let space = system.space.clone();
    let unexplained = |force: &[f64], solution: &[f64]| {
        let mut rest: Vec<_> = force.iter().map(|force| -force).collect();
        interaction.add_nonsymmetric(&solution.iter().map(|value| -value).collect::<Vec<_>>(), &mut rest);
        space.on_free(rest)
    };
    let (mut force, mut corrected) = (vec![0.0; solution.len()], solution.clone());
    let mut rest = unexplained(&force, &corrected);
    let (first, residual) = (norm(&rest), norm(&space.on_free(system.gradient.clone())));
    // Stiff modes have most of the residual, and an unfactored stiffness acts on the soft ones, which have most of the step.
    let (goal, rounds) = match interaction.has_unfactored_stiffness() {
        true => (TOLERANCE * residual.min(first), MAX_UNFACTORED_ROUNDS),
        false => (TOLERANCE * residual, MAX_ROUNDS),
    };
    if first <= goal {
        return Ok(Some(Vec::new()));
    }
    // Changes of the force, of the solution and of the rest, the last being orthonormal.
    let mut known: Vec<[Vec<f64>; 3]> = Vec::new();
    while known.len() < rounds && norm(&rest) > goal {
        let response = system.solve_roughly(&rest)?;
        let effect = difference(&unexplained(&sum(&force, &rest), &sum(&corrected, &response)), &rest);
        let mut change = [rest.clone(), response, effect];
        let length = orthogonalize(&mut change, &known);
        if length <= DEPENDENT * norm(&rest) || !length.is_finite() {
            break;
        }
        change.iter_mut().flatten().for_each(|value| *value /= length);
        known.push(change);
        for [force_change, solution_change, effect] in &known {
            let amount = -dot(effect, &rest);
            add_scaled(&mut force, amount, force_change);
            add_scaled(&mut corrected, amount, solution_change);
        }
        rest = unexplained(&force, &corrected);
    }
    // A step that has turned round leads to a solution that the forces would drive away from.
    let is_found =
        !known.is_empty() && norm(&rest) < goal.max(first / 2.0) && dot(&system.gradient, &corrected) > 0.0;
    Ok(is_found.then(|| {
        *solution = corrected;
        force
    }))
}
