//! A scene's run into a folder: what is recorded as it goes, and the files that it ends with.

pub mod ending;
#[cfg(feature = "python")]
pub mod memory;
pub mod recording;
pub mod summary;

pub use recording::Run;
#[cfg(feature = "python")]
pub use summary::summary;
pub use summary::with_head;
