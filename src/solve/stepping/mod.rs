//! A [`simulation::Simulation`]: its steps, their substeps and meshes, and how it is saved and restored.

mod checking;
mod comparing;
pub mod diagnosis;
mod earlier;
pub mod handles;
#[cfg(feature = "play")]
pub mod live;
mod load_path;
pub mod meshes;
mod motion;
pub mod parts;
pub mod simulation;
pub mod statistics;
pub mod steps;
pub mod stored;
pub mod substeps;
pub mod track;
pub mod warm;
