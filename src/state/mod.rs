//! A state: named fields on a mesh, and their one transfer to another mesh.

mod contact;
mod current;
mod distances;
mod ledger;
mod nodes;
mod parting;
mod recutting;
mod refinement;
mod stored;
mod stored_mesh;
mod tearing;
mod template;
#[cfg(test)]
mod tests;
mod touch;
mod transfer;

pub use contact::{ActivePair, ContactState};
pub(crate) use current::Past;
pub use current::State;
pub use distances::rms_by_mass;
pub(crate) use ledger::Ledger;
pub use stored::{damage_record, model_of, nodal_arrays};
pub use tearing::Overload;
pub use template::morphed_model;
pub use touch::Pull;
#[cfg(feature = "play")]
pub use touch::{Spot, Touch};
