//! Equilibrium and time steps.

mod balance;
mod error;
mod increment;
mod prediction;
mod settings;
mod simulation;
mod trace;

pub use error::{Cause, SolveError};
pub use settings::Settings;
pub use simulation::Simulation;
pub use trace::Iteration;
