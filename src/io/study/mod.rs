//! Studies that have a folder: their levels and cases on disk, and their reports.

mod alteration;
mod approach;
mod energy;
mod findings;
mod modes;
mod refinement;
mod sensitivity;
mod sizes;
mod solvers;
mod sweep;

pub use findings::Findings;
#[cfg(feature = "python")]
pub use sizes::sizes_of;
pub use sizes::study_sizes;
pub use solvers::compare_solvers;
#[cfg(feature = "python")]
pub use sweep::Plan;
