//! Sparse symmetric systems. This is the only module that names faer.

mod cg;
mod cholesky;
mod jacobi;
mod matrix;
mod pattern;
mod solver;
#[cfg(test)]
mod tests;

pub use matrix::{Columns, SymmetricMatrix};
pub use pattern::{Graph, Pattern};
pub use solver::{LinearError, LinearSolver, Solver, Work};
