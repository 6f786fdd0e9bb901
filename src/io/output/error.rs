use std::io;
use std::path::{Path, PathBuf};

use crate::description::ModelError;
use crate::document::InputError;
use crate::solve::SolveError;

/// Why a run or a study did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The solve failed or was stopped. The folder holds its last good state and its trace.
    #[error(transparent)]
    Solve(#[from] SolveError),
    /// A file could not be written.
    #[error("cannot write {}: {source}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A result would take the place of this input. Nothing was written.
    #[error("the results would overwrite the input {}\n  help: choose another output folder, or rename the cloth or the file", .0.display())]
    WouldOverwrite(PathBuf),
    /// This folder holds something else than results. Nothing was written.
    #[error("{} holds other files than results\n  help: choose a new folder, or give --force to write among them", .0.display())]
    Occupied(PathBuf),
    /// Another run is writing into this folder. Nothing was written.
    #[error("{} is in use by another run\n  help: wait for it to end, or choose another output folder", .0.display())]
    Busy(PathBuf),
    /// A checkpoint, or a file of a sweep, cannot be used.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The study does not suit the scene.
    #[error(transparent)]
    Setup(#[from] ModelError),
}

pub fn failed(path: &Path) -> impl FnOnce(io::Error) -> RunError {
    move |source| RunError::Write { path: path.into(), source }
}
