//! Mesh files.

pub mod obj;
