//! Files of meshes, tables and matrices.

pub mod columns;
pub mod glb;
mod mesh;
pub mod obj;
pub mod pattern;
pub mod pc2;
mod ply;
pub mod sealed;
mod soup;
mod stl;
mod table;
pub mod text;
pub mod vtu;
pub mod whole;
