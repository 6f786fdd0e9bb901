//! The output folder: one writer, and files that appear whole or not at all.

pub mod error;
pub mod folder;
pub mod lock;

pub use error::RunError;
pub use folder::{Folder, REPORT, SUMMARY};
pub use lock::Access;
