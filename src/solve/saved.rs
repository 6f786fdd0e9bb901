//! A solve as plain data. The fields and their order are part of the checkpoint's format.

use serde::{Deserialize, Serialize};

use super::midway::Midway;
use super::tally::Tally;
use super::{Iteration, Settings, Simulation, TraceRow};
use crate::model::{Model, SavedState, State};
use crate::newton::Memory;

/// A solve at its last state that met the tolerance.
#[derive(Clone, Serialize, Deserialize)]
pub struct Saved {
    state: SavedState,
    steps_done: usize,
    longest: f64,
    tally: Tally,
}

/// What lets a solve go on from exactly where it was. A checkpoint may end before this.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sequel {
    memory: Memory,
    fresh_at: (usize, usize),
    peak_supply: f64,
    /// For each cloth, the start that sewing gave it.
    sewn: Vec<Option<Vec<[f64; 3]>>>,
    midway: Option<Midway<SavedState>>,
}

/// The trace is kept apart, since it only grows.
#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    pub saved: Saved,
    pub sequel: Option<Sequel>,
}

impl Snapshot {
    /// The same solve, further on inside its static step.
    pub(super) fn at(mut self, midway: Option<&Midway>) -> Self {
        if let Some(sequel) = &mut self.sequel {
            sequel.midway =
                midway.map(|own| Midway { from: own.from.save(), iterate: own.iterate.save(), leg: own.leg });
        }
        self
    }
}

impl Simulation {
    pub(crate) fn save(&self) -> Snapshot {
        let saved = Saved {
            state: self.state.save(),
            steps_done: self.steps_done,
            longest: self.longest,
            tally: self.tally.clone(),
        };
        let sequel = Sequel {
            memory: self.minimizer.memory(),
            fresh_at: self.fresh_at,
            peak_supply: self.tally.peak_supply,
            sewn: self.state.model.drawn_starts(),
            midway: None,
        };
        Snapshot { saved, sequel: Some(sequel) }.at(self.midway.as_ref())
    }

    /// There is none if it was not saved from this model and these settings.
    pub(crate) fn restore(
        model: &Model,
        settings: Settings,
        Snapshot { saved, sequel }: Snapshot,
        trace: Vec<TraceRow>,
    ) -> Option<Self> {
        // Contact measures a sewn cloth in the shape that sewing gave it.
        let model = &model.with_drawn_starts(sequel.as_ref().map_or(&[], |sequel| &sequel.sewn))?;
        let restore = |state: SavedState| state.restore(model, settings.is_static);
        let state = restore(saved.state).filter(|_| saved.steps_done <= settings.steps())?;
        let mut simulation = Self::at(state, settings.clone());
        (simulation.steps_done, simulation.longest, simulation.tally) =
            (saved.steps_done, saved.longest, saved.tally);
        simulation.fresh_at = (saved.steps_done, trace.len());
        simulation.trace = trace.into_iter().map(Iteration::from_row).collect();
        if let Some(sequel) = sequel {
            simulation.minimizer.recall(sequel.memory);
            (simulation.fresh_at, simulation.tally.peak_supply) = (sequel.fresh_at, sequel.peak_supply);
            if let Some(Midway { from, iterate, leg }) = sequel.midway {
                // A static solve's states all share one space, by which the solver knows that it may go on.
                let space = &simulation.state.space;
                let [from, iterate] = [from, iterate]
                    .map(|state| restore(state).map(|state| State { space: space.clone(), ..state }));
                simulation.midway = Some(Midway { from: from?, iterate: iterate?, leg });
            }
        }
        Some(simulation)
    }
}
