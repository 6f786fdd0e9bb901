//! The formats of meshes, poses, patterns, tables and lab readings.

pub mod columns;
pub mod glb;
mod gltf;
mod mesh;
pub mod obj;
pub mod pattern;
pub mod pc2;
mod ply;
pub mod poses;
pub mod sealed;
mod soup;
mod stl;
pub mod text;
mod u3m;
mod u3m_material;
pub mod vtu;
pub mod whole;
