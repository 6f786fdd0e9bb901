//! Files: scenes, meshes, patterns, tables, checkpoints, plots and the report.

pub mod checkpoint;
pub mod film;
pub mod formats;
pub mod inspection;
mod journal;
#[cfg(feature = "python")]
pub mod parcel;
mod pattern;
pub mod plot;
pub mod report;
pub mod scene;
pub mod study;
mod ticks;

pub use pattern::SewingPattern;
