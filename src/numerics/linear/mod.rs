//! Sparse symmetric systems. This is the only module that names faer.

pub mod cg;
mod cholesky;
mod error;
mod graph;
mod jacobi;
mod low_rank;
mod matrix;
mod pattern;
mod pencil;
mod solver;
#[cfg(test)]
mod tests;

pub use cholesky::Order;
pub use error::LinearError;
pub use graph::Graph;
pub use low_rank::LowRank;
pub use matrix::{Columns, SymmetricMatrix};
pub use pattern::Pattern;
pub use pencil::Pencil;
pub use solver::{LinearSolver, Solver, Work};
