//! Mesh files.

pub mod columns;
pub mod obj;
mod table;
