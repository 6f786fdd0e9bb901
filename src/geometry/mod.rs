//! Meshes and their generation; distances and impacts.

pub mod collision;
pub mod figure;
pub mod mesh;
