//! The sequence of meshes of a static solve, and the estimate of its error.

pub mod adaptation;
pub mod first_mesh;
pub mod marking;
mod tautness;
mod wrinkles;
