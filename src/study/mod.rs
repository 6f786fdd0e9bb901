//! Many solves of one scene: refinement with error bars, a comparison of solvers, and sweeps. Each returns typed results.

mod altering;
mod distance;
mod modes;
mod refinement;
mod richardson;
mod sensitivity;
mod solvers;
mod sweep;

pub use altering::{Aim, Altering};
pub use distance::{SAME_SHAPE, distance};
pub use modes::{MODE_TOLERANCE, Mode, Modes};
pub use refinement::{Convergence, Level, MAX_LEVELS, Refinement};
pub use richardson::Quantity;
pub use sensitivity::{Change, Parameter, Sensitivities, Sensitivity, Target, Uncertainty};
pub use solvers::SolverTrial;
pub use sweep::{Case, Sweep};
