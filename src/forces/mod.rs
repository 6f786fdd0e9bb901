//! Forces that are no part of the potential, since they have no fixed stencil or no energy: contact, air, its inertia, lift and a hand.

mod air;
mod carried;
mod coefficients;
mod contact;
mod hand;
mod lift;
mod list;
mod model;
mod motion;
mod sparsity;

pub use coefficients::Coefficients;
pub use contact::{ContactMode, Contacts, Interruption};
pub use list::Forces;
