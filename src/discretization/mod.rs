//! From a description to unknowns, energy terms and constraints.

mod added_mass;
mod carried_air;
mod constraints;
mod construct;
mod construction;
mod curved;
mod damage;
mod first_mesh;
mod gauge;
mod history;
mod lifting;
mod member;
mod mesh_map;
mod model;
mod outline;
mod piece;
mod pinned_panels;
mod poses;
mod rims;
mod sheet;
mod surface;
mod tangled;
mod terms;
#[cfg(test)]
mod tests;
mod unsewn;
mod waist;
pub mod wearing;

pub use constraints::{Schedule, Support};
pub use construction::{refusal, relax};
pub use curved::{Curved, Output};
pub use damage::{Damage, kerf};
pub use gauge::{MOST_EXCESS, over_gauge_of_flat, own_gauge};
pub use history::{BENDING_HISTORY, HistoryField, MEMBRANE_HISTORY, PATCH_HISTORY, PLASTIC_CURVATURE};
pub use lifting::Lifting;
pub use member::BuiltMember;
pub use mesh_map::MeshMap;
pub use model::{Curving, Discretization, Model, Repair, Unsewn};
#[cfg(feature = "play")]
pub use piece::Elements;
pub use piece::{Patch, Piece};
pub use tangled::TIE;
pub use unsewn::{STIFFNESS, scale};
pub use wearing::wearer;
