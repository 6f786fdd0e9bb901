//! Files: scenes, meshes, patterns, tables, checkpoints, plots and the report.

pub mod checkpoint;
mod film;
pub mod formats;
pub mod inspection;
mod journal;
mod pattern;
pub mod plot;
pub mod report;
pub mod scene;
pub mod study;

pub use pattern::SewingPattern;
