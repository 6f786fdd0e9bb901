//! Equilibrium and time steps.

mod airflow;
mod balance;
mod blame;
mod contacts;
mod coupling;
mod descent;
mod easing;
mod error;
mod handles;
mod increment;
mod integrator;
mod ledger;
mod midway;
mod prediction;
mod saved;
mod settings;
mod settling;
mod sewing;
mod simulation;
mod stall;
mod stepper;
mod stride;
mod tally;
mod tearing;
mod trace;
mod warm;

pub use error::{Cause, SolveError};
pub use integrator::Integrator;
pub(crate) use saved::{Saved, Sequel, Snapshot};
pub use settings::Settings;
pub use simulation::Simulation;
pub use trace::Iteration;
pub(crate) use trace::TraceRow;
