//! How a run, a test or a study starts, and how it is stopped.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::journal::{Journal, Store};
use crate::document::Record;
use crate::numerics::effort::Cancellation;

/// How a run, a lab test or a study starts, and how it is stopped.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    pub(crate) resume: bool,
    pub(crate) stop: Option<Arc<AtomicBool>>,
    pub(crate) store: Option<Arc<dyn Store>>,
    /// What the solve has saved that a run is to start from.
    pub(crate) earlier: Option<Arc<Record>>,
}

impl RunOptions {
    /// Goes on from the folder's checkpoint, if it has one.
    #[must_use]
    pub fn resume(self, resume: bool) -> Self {
        Self { resume, ..self }
    }

    /// Ends the work with the results so far, and a checkpoint if it has a folder, as soon as `flag` is set.
    #[must_use]
    pub fn stop_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: Some(flag), ..self }
    }

    /// Removes the solves that were [kept](Self::keep_in).
    pub fn forget(&self) {
        self.store.iter().for_each(|store| store.clear());
    }

    /// With no earlier solve to start from.
    pub(crate) fn afresh(&self) -> Self {
        Self { earlier: None, ..self.clone() }
    }

    pub(crate) fn journal(&self) -> Journal {
        let cancellation = Cancellation { flag: self.stop.clone().unwrap_or_default(), deadline: None };
        Journal { store: self.store.clone(), cancellation }
    }
}
