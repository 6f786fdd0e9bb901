//! The geometry of contact, with no energies: what is near what, and how far things can move.

mod advance;
mod body;
mod closest;
mod crossing;
mod deflection;
mod depth;
mod near;
mod overlap;
mod pair;
mod placement;
mod query;
mod search;
mod sweep;
#[cfg(test)]
mod tests;
mod tree;
mod world;

pub use body::Solid;
pub use closest::{Closest, Response};
pub use crossing::{Crossing, Suspect};
pub use near::Near;
pub use pair::{Kind, Pair};
pub use placement::{Placement, Points};
pub use world::{ClothSurface, World};
