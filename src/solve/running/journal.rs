//! The solves of a lab test, a fit or a solver study, kept until all have ended.
//!
//! Such work is resumed by doing it again: each solve that it asks for is read back, whole or as far as it came.

use std::fmt::Debug;
use std::ops::ControlFlow;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use crate::description::Settings;
use crate::discretization::Model;
use crate::document::Record;
use crate::numerics::effort::{Cancellation, Spacing};
use crate::solve::continuation::trace::Iteration;
use crate::solve::error::{Cause, SolveError};
use crate::solve::stepping::simulation::Simulation;
use crate::solve::stepping::stored::with_trace;

/// Where a journal's entries are kept.
pub trait Store: Debug + Send + Sync + RefUnwindSafe {
    /// An entry that is missing or damaged is only solved again.
    fn recall(&self, key: &str) -> Option<Record>;

    /// Fails with what could not be written, and why.
    fn keep(&self, key: &str, entry: &Record) -> Result<(), String>;

    fn clear(&self);
}

/// The default keeps nothing, and is never cancelled.
#[derive(Clone, Debug, Default)]
pub struct Journal {
    pub store: Option<Arc<dyn Store>>,
    pub cancellation: Cancellation,
}

impl Journal {
    pub fn recall(&self, key: &str) -> Option<Record> {
        self.store.as_ref()?.recall(key)
    }

    pub fn keep(&self, key: &str, save: &dyn Fn() -> Record, trace: &[Iteration]) -> Result<(), String> {
        self.store.iter().try_for_each(|store| store.keep(key, &with_trace(save(), trace)))
    }

    /// Solves a model that has passed [`Simulation::check`]. `key` tells it from every other.
    pub fn solve(&self, key: &str, model: &Model, settings: Settings) -> (Simulation, Option<SolveError>) {
        let settings = Settings { cancellation: self.cancellation.clone(), ..settings };
        let recalled =
            self.recall(key).and_then(|record| Simulation::restore(model, settings.clone(), &record));
        let (mut simulation, mut spacing) =
            (recalled.unwrap_or_else(|| Simulation::placed(model, settings)), Spacing::new());
        let mut kept = Ok(());
        let mut keep_if_due = |save: &dyn Fn() -> Record, trace: &[Iteration]| {
            kept = spacing.if_due(|| self.keep(key, save, trace)).unwrap_or(Ok(()));
            if kept.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let error = simulation.finish(&mut (|_: &Iteration| (), &mut keep_if_due)).err();
        if error.as_ref().is_none_or(|error| error.cause() == Cause::Stopped && simulation.is_inside_step()) {
            kept = kept.and_then(|()| self.keep(key, &|| simulation.save(), simulation.trace()));
        }
        let error = kept.err().map(|problem| simulation.failed(Cause::Unsaved, problem)).or(error);
        (simulation, error)
    }
}
