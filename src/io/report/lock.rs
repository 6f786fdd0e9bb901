//! One writer for each folder. The system holds the lock, and lets go of it however the process ends.

use std::fs::{File, TryLockError};
use std::path::Path;

use super::error::{RunError, failed};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Alone,
    /// With the other shards of a sweep.
    Shared,
    /// Alone, after whoever has it now.
    InTurn,
}

#[derive(Debug)]
pub struct Lock(File);

impl Lock {
    /// `mark` is a file of the `folder` that is never replaced.
    pub fn new(folder: &Path, mark: &str, access: Access) -> Result<Self, RunError> {
        // Windows lets nobody else write to a file that is locked.
        let path = folder.join(if cfg!(windows) { format!("{mark}-lock") } else { mark.into() });
        let file = File::options().create(true).read(true).append(true).open(&path).map_err(failed(&path))?;
        let locked = match access {
            Access::Alone => file.try_lock(),
            Access::Shared => file.try_lock_shared(),
            Access::InTurn => file.lock().map_err(TryLockError::Error),
        };
        match locked {
            Err(TryLockError::WouldBlock) => Err(RunError::Busy(folder.into())),
            // Some network file systems have no locks, and must serve all the same.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self(file)),
        }
    }
}

/// Closing is not enough while another thread is starting a process, which has a copy of the handle.
impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}
