//! Studies that have a folder: their levels and cases on disk, and their reports.

mod approach;
mod energy;
mod findings;
mod modes;
mod refinement;
mod sensitivity;
mod solvers;
mod sweep;

pub use findings::Findings;
pub use solvers::compare_solvers;
#[cfg(feature = "python")]
pub use sweep::Plan;
