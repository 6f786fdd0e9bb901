//! Pictures of cloth, shaded in space or flat as its pattern.

pub mod canvas;
pub mod drawing;
pub mod gallery;
pub mod preview;
