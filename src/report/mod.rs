//! Output folders: a scene's run, the lab's results, and the page that reports on any of them.

mod canvas;
mod checkpoint;
pub(crate) mod drawing;
mod error;
mod exports;
mod figures;
mod film;
mod fit;
mod folder;
mod history;
mod lab;
mod lock;
pub(crate) mod page;
mod preview;
mod results;
mod run;
mod summary;

pub use error::RunError;
pub(crate) use film::Film;
pub use folder::Folder;
pub(crate) use folder::{REPORT, SUMMARY};
pub(crate) use lock::Access;
pub(crate) use run::Run;
pub use run::RunOptions;
pub(crate) use summary::{STOPPED, with_head};
