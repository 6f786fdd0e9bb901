//! The sequence of meshes of a solve, and the estimate of a static one's error.

pub mod adaptation;
pub mod first_mesh;
mod following;
pub mod marking;
mod tautness;
mod wrinkles;
