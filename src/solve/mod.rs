//! Equilibrium and time steps.

mod balance;
mod contacts;
mod coupling;
mod easing;
mod error;
mod increment;
mod prediction;
mod settings;
mod settling;
mod simulation;
mod stepper;
mod trace;

pub use error::{Cause, SolveError};
pub use settings::Settings;
pub use simulation::Simulation;
pub use trace::Iteration;
