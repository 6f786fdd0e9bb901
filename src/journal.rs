//! The solves of a lab test, a fit or a solver study, kept on disk until all have ended.
//!
//! Such work is resumed by doing it again: each solve that it asks for is read back, whole or as far as it came.

use std::fs;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::effort::{Halt, Spacing};
use crate::formats::sealed;
use crate::formats::whole::write_whole;
use crate::math::fingerprint;
use crate::model::Model;
use crate::solve::{Cause, Iteration, Settings, Simulation, Snapshot, SolveError, TraceRow};

const ENDING: &str = "solve";

/// The default keeps nothing, and is never stopped.
#[derive(Clone, Debug, Default)]
pub struct Journal {
    pub(crate) folder: Option<PathBuf>,
    pub(crate) halt: Halt,
}

impl Journal {
    /// Only this version's own entries are found, so their layout is no format.
    fn path(&self, key: &str) -> Option<PathBuf> {
        let key = fingerprint(format!("{} {key}", env!("CARGO_PKG_VERSION")).as_bytes());
        Some(self.folder.as_ref()?.join(format!("{key:016x}.{ENDING}")))
    }

    /// An entry that is missing or damaged is only solved again.
    pub(crate) fn recall<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        postcard::from_bytes(sealed::open(&fs::read(self.path(key)?).ok()?)?).ok()
    }

    /// A disk that refuses this does not end the work, and will be named when the results are written.
    pub(crate) fn keep(&self, key: &str, entry: &impl Serialize) {
        let Some((folder, path)) = self.folder.as_ref().zip(self.path(key)) else { return };
        if let (Ok(bytes), Ok(())) = (postcard::to_stdvec(entry), fs::create_dir_all(folder)) {
            let _ = write_whole(&path, false, |out| sealed::write(out, &bytes));
        }
    }

    /// Solves a model that has passed [`Simulation::check`]. `describe` tells it from every other.
    pub(crate) fn solve(
        &self,
        describe: &str,
        model: &Model,
        mut settings: Settings,
    ) -> (Simulation, Option<SolveError>) {
        settings.policy.halt = self.halt.clone();
        let recalled = self.recall::<(Snapshot, Vec<TraceRow>)>(describe);
        let mut simulation = recalled
            .and_then(|(snapshot, trace)| Simulation::restore(model, settings.clone(), snapshot, trace))
            .unwrap_or_else(|| Simulation::start(model, settings));
        let keep = |snapshot: &dyn Fn() -> Snapshot, trace: &[Iteration]| {
            if self.folder.is_some() {
                self.keep(
                    describe,
                    &(snapshot(), Vec::from_iter(trace.iter().map(|iteration| iteration.row()))),
                );
            }
        };
        let mut spacing = Spacing::new();
        let error = loop {
            let mut keep_if_due = |snapshot: &dyn Fn() -> Snapshot, trace: &[Iteration]| {
                spacing.if_due(|| keep(snapshot, trace));
            };
            match simulation.step_keeping(&mut |_| (), &mut keep_if_due) {
                Ok(true) => {}
                end => break end.err(),
            }
        };
        if error.as_ref().is_none_or(|error| error.cause() == Cause::Stopped && simulation.is_midway()) {
            keep(&|| simulation.save(), simulation.trace());
        }
        (simulation, error)
    }

    /// Removes every entry.
    pub fn clear(&self) {
        let Some(folder) = &self.folder else { return };
        for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if path.file_name().is_some_and(|name| name.to_string_lossy().split('.').nth(1) == Some(ENDING)) {
                let _ = fs::remove_file(path);
            }
        }
        let _ = fs::remove_dir(folder);
    }
}
