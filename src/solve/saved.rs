//! A solve between two steps, as plain data. Its fields and their order are part of the checkpoint's format.

use serde::{Deserialize, Serialize};

use super::sewing::sew;
use super::tally::Tally;
use super::{Iteration, Settings, Simulation, TraceRow};
use crate::effort::Halt;
use crate::model::{Model, SavedState};
use crate::newton::Policy;

/// The trace is kept apart, since it only grows.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    state: SavedState,
    steps_done: usize,
    longest: f64,
    tally: Tally,
}

impl Simulation {
    pub(crate) fn save(&self) -> Saved {
        Saved {
            state: self.state.save(),
            steps_done: self.steps_done,
            longest: self.longest,
            tally: self.tally.clone(),
        }
    }

    /// There is none if it was not saved from this model and these settings.
    pub(crate) fn restore(
        model: &Model,
        settings: Settings,
        saved: Saved,
        trace: Vec<TraceRow>,
    ) -> Option<Self> {
        // Contact measures a sewn cloth in the shape that sewing gave it, so that is found again.
        let model = &sew(model, &Policy { halt: Halt::default(), ..settings.policy.clone() }).ok()?;
        let state = saved
            .state
            .restore(model, settings.is_static)
            .filter(|_| saved.steps_done <= settings.steps())?;
        let mut simulation = Self::at(state, settings);
        (simulation.steps_done, simulation.longest, simulation.tally) =
            (saved.steps_done, saved.longest, saved.tally);
        simulation.fresh_at = (saved.steps_done, trace.len());
        simulation.trace = trace.into_iter().map(Iteration::from_row).collect();
        Some(simulation)
    }
}
