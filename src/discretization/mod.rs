//! From a description to unknowns, energy terms and constraints.

mod build;
mod constraints;
mod construct;
mod curved;
mod damage;
mod first_mesh;
mod history;
mod mesh_map;
mod model;
mod outline;
mod piece;
#[cfg(test)]
mod tests;
mod unsewn;
mod waist;

pub use build::relax;
pub use constraints::{Schedule, Support};
pub use curved::Curved;
pub use damage::{Damage, kerf};
pub use history::{BENDING_HISTORY, HistoryField, MEMBRANE_HISTORY, PATCH_HISTORY, PLASTIC_CURVATURE};
pub use mesh_map::MeshMap;
pub use model::{Curving, Discretization, Model, Unsewn};
pub use piece::{Patch, Piece};
pub use unsewn::{STIFFNESS, scale};
