//! Output folders: a scene's run, the lab's results, and the page that reports on any of them.

mod canvas;
pub(super) mod cutting;
pub mod drawing;
mod error;
mod exports;
mod figures;
mod fit;
mod folder;
mod highlights;
mod history;
mod lab;
mod lock;
#[cfg(feature = "python")]
mod memory;
pub mod page;
mod preview;
mod results;
mod rig;
mod run;
mod summary;

pub use error::RunError;
pub use folder::{Folder, REPORT, SUMMARY};
pub use lock::Access;
pub use run::Run;
pub use summary::with_head;
#[cfg(feature = "python")]
pub use {history::TRACE_COLUMNS, summary::summary};
