//! What other programs read: meshes, frames, DXF panels and CSV tables.

pub mod dxf;
pub mod frames;
pub mod garment_code;
pub mod tables;

#[cfg(feature = "python")]
pub use tables::TRACE_COLUMNS;
