//! From a model to its equilibria and its motion. Each folder imports only from those before it in this list:
//!
//! 1. [`continuation`] solves stages, and knows no task.
//! 2. [`preparing`], [`statics`], [`dynamics`] and [`adapting`] each say which stages their task takes.
//! 3. [`stepping`] takes a [`Simulation`] through its steps.
//! 4. [`running`] solves a whole [`Scene`], and keeps what each step gave.

mod adapting;
mod continuation;
mod dynamics;
mod error;
mod preparing;
mod running;
mod statics;
mod stepping;
mod tuning;

pub use adapting::adaptation::MeshLevel;
pub use continuation::trace::{Iteration, TraceRow};
pub use error::{Cause, STOPPED, SolveError};
pub use running::journal::{Journal, Store};
pub use running::options::RunOptions;
pub use running::scene::Scene;
pub use running::seeds::{Range, Spread};
pub use running::solution::{Recorder, Solution};
pub use statics::adjoint::{Linearized, Multipliers, NUDGE, Residual};
pub use statics::modes::Eigenpair;
pub use stepping::simulation::Simulation;
pub use stepping::stored::with_trace;
pub use stepping::substeps::SAME_LENGTH;
