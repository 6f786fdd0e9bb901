//! One writer for each folder. The system holds the lock, and lets go of it however the process ends.

use std::fs::{File, TryLockError};
use std::path::Path;

use super::error::{RunError, failed};

/// The file that is locked. Nothing reads or writes it, since Windows and SMB shares let no other handle touch a file that is locked.
pub const LOCK: &str = ".selvedge-lock";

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
    pub fn new(folder: &Path, access: Access) -> Result<Self, RunError> {
        let path = folder.join(LOCK);
        let file = File::options()
            .create(true)
            .read(true)
            .write(true)
            .truncate(false)
            .open(&path)
            .map_err(failed(&path))?;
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
