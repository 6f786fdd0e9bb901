//! A [`simulation::Simulation`]: its steps, their substeps and meshes, and how it is saved and restored.

mod comparing;
pub mod diagnosis;
pub mod handles;
#[cfg(feature = "play")]
pub mod live;
pub mod meshes;
pub mod parts;
pub mod simulation;
pub mod statistics;
pub mod steps;
pub mod stored;
pub mod substeps;
pub mod warm;
