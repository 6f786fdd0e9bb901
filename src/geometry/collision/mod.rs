//! The geometry of contact, with no energies: what is near what, and how far things can move.

mod advance;
mod body;
mod closest;
mod contour;
mod cover;
mod crossing;
mod deflection;
mod depth;
mod lone;
mod near;
mod orientation;
mod outside;
mod overlap;
mod pair;
mod placement;
mod posed;
mod query;
mod search;
mod sweep;
mod tangle;
#[cfg(test)]
mod tests;
mod tree;
mod winding;
mod world;
mod yielding;

pub use body::Solid;
pub use closest::{Closest, DistanceHessian};
pub use crossing::{CLOSED, Crossing, Suspect};
pub use lone::Lone;
pub use near::Near;
pub use pair::{Kind, Pair};
pub use placement::{Placement, Points, Pose};
pub use tangle::{Push, Tangle, Untangler};
pub use world::{ClothSurface, World};
