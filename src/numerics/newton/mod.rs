//! Newton's method in a trust region, for any smooth objective with a sparse Hessian.
//!
//! Each iteration solves with `H + σW`, where `H` is the Hessian, `W` the metric that measures
//! steps, and `σ ≥ 0` a shift that makes the sum positive definite. The step minimises the
//! *unshifted* quadratic model over a few vectors from those solves ([`subspace`]), so it uses
//! negative curvature, and then gets a second-order correction for the stiff terms ([`search`]). Near a stable
//! minimum `σ = 0` and the step is Newton's own.

mod adjoint;
mod failure;
mod interaction;
mod metric;
mod minimizer;
mod neutral;
mod nonsymmetric;
mod objective;
mod policy;
mod residual;
mod search;
mod stability;
mod subspace;
mod system;
#[cfg(test)]
mod tests;

pub use adjoint::Adjoint;
pub use failure::Failure;
pub use interaction::Interaction;
pub use minimizer::{Goal, Memory, Minimizer, Outcome, Progress, START_RADIUS};
pub use objective::{Lag, Objective, Space, Value};
pub use policy::{Policy, Tactics};
