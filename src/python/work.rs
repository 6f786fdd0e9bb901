//! Work that lets go of the interpreter's lock, shows its progress, and stops on Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;

use super::errors::refused;
use crate::solve::RunOptions;

/// How often signals are looked for, and the progress is shown.
const POLL: Duration = Duration::from_millis(50);

/// The threads to work on, and a function that is shown the steps done and a message.
#[pyclass(frozen, module = "selvedge._native")]
#[derive(Default)]
pub struct Watch {
    threads: usize,
    show: Option<Py<PyAny>>,
}

#[pymethods]
impl Watch {
    #[new]
    fn new(threads: usize, show: Option<Py<PyAny>>) -> Self {
        Self { threads, show }
    }
}

#[derive(Default)]
pub struct Progress(Mutex<(usize, String)>);

impl Progress {
    pub fn at(&self, steps: usize, message: String) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = (steps, message);
    }

    pub fn say(&self, message: &str) {
        self.at(0, message.into());
    }

    fn latest(&self) -> (usize, String) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Watch {
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&RunOptions, &Progress) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let stop = Arc::<AtomicBool>::default();
        self.run_until(py, &stop, |progress| work(&RunOptions::default().stop_on(stop.clone()), progress))
    }

    /// An exception sets `stop`, and is raised once the work has ended. Each piece of work has its own threads, since a pool's do not survive a fork.
    pub fn run_until<T: Send>(
        &self,
        py: Python<'_>,
        stop: &AtomicBool,
        work: impl FnOnce(&Progress) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().map_err(refused)?;
        let ((sender, mut receiver), progress, mut raised) = (channel(), &Progress::default(), None);
        let outcome = pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work(progress))));
            loop {
                let receiver = &mut receiver;
                match py.detach(move || receiver.recv_timeout(POLL)) {
                    Err(RecvTimeoutError::Timeout) if raised.is_some() => {}
                    Err(RecvTimeoutError::Timeout) => {
                        let shown = || self.show.as_ref().map(|show| show.call1(py, progress.latest()));
                        raised = py.check_signals().err().or_else(|| shown()?.err());
                        stop.store(raised.is_some(), Ordering::Relaxed);
                    }
                    ended => break ended,
                }
            }
        });
        raised.map_or_else(|| outcome.map_err(refused)?, Err)
    }
}

/// Short work, which cannot be stopped.
pub fn quietly<T: Send>(py: Python<'_>, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    Watch::default().run(py, |_, _| work())
}
