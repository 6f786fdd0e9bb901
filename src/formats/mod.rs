//! Mesh files.

pub mod curve;
pub mod obj;
