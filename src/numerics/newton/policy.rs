//! How the minimiser works. No choice here changes what counts as a minimum.

use crate::numerics::effort::Cancellation;
use crate::numerics::linear::LinearSolver;

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub linear_solver: LinearSolver,
    pub tactics: Tactics,
    pub cancellation: Cancellation,
}

/// What is added to plain Newton's method for stiff terms. Only the study of solvers turns these off.
#[derive(Clone, Copy, Debug)]
pub struct Tactics {
    pub second_order_correction: bool,
    /// Whether the geometric stiffness uses the stress that the last step predicted.
    pub lagged_stress: bool,
}

impl Default for Tactics {
    fn default() -> Self {
        Self { second_order_correction: true, lagged_stress: true }
    }
}
