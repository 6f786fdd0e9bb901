//! Files: scenes, meshes, patterns, tables, checkpoints, plots and the report.

pub mod animation;
pub mod checkpoint;
pub mod exports;
pub mod formats;
pub mod inspection;
mod journal;
pub mod output;
mod pattern;
#[cfg(feature = "python")]
pub mod pickling;
pub mod pictures;
pub mod plot;
pub mod report;
pub mod run;
pub mod scene;
pub mod study;
mod ticks;

pub use pattern::SewingPattern;
