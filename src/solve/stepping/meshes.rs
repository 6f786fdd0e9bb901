//! A load step, on one mesh after another.

use super::simulation::Simulation;
use crate::solve::continuation::log::{Observer, Task};
use crate::solve::error::SolveError;
use crate::state::State;

impl Simulation {
    /// Reaches the load factor `end`. A finer or a stiffer mesh that fails leaves the one before.
    pub(super) fn reach_on_meshes(
        &mut self,
        end: f64,
        observer: &mut dyn Observer,
    ) -> Result<(), SolveError> {
        loop {
            let start = self.state.clone();
            let next = match self.reach_load(end, observer) {
                Ok(()) => self.after_mesh(&start),
                Err(error) => self.retreat(error)?,
            };
            if let Some(state) = next.clone() {
                if state.x.len() != self.state.x.len() {
                    observer.see_mesh(&self.state);
                }
                let is_monotonic =
                    self.steps_done == 0 && self.state.has_no_path() && !state.history.is_empty();
                self.change_mesh(if is_monotonic { state.with_history_of_start() } else { state });
            }
            let task = if self.state.model.0.curving.is_some() { Task::Meshing } else { Task::Equilibrium };
            self.log.charge(task, self.state.unknowns());
            if next.is_none() {
                // Sharp turns only hint at an error, and this one is known.
                if self.settings.wanted_error(&self.state).is_some()
                    && self.adaptation.shape_error().is_some()
                {
                    self.statistics.health.coarse = Default::default();
                }
                return Ok(());
            }
        }
    }

    /// What follows a solve that has gone from a `start` to the present state.
    fn after_mesh(&mut self, start: &State) -> Option<State> {
        let may_refine = self.adaptation.shortfall.is_none();
        may_refine.then(|| self.settings.fit_to_wrinkle(start, &self.state)).flatten().or_else(|| {
            let counts = [self.steps_done + 1, self.log.trace.len()];
            self.adaptation.next_mesh(&self.state, &self.settings, counts)
        })
    }

    /// Goes back to the last good mesh after an `error`, and gives what is still to be solved on that.
    fn retreat(&mut self, error: SolveError) -> Result<Option<State>, SolveError> {
        let coarser = self.adaptation.retreat(&self.state, &error).ok_or(error)?;
        let was_finer = coarser.x.len() != self.state.x.len();
        self.change_mesh(coarser);
        self.statistics.record(&self.state);
        let stiffened = was_finer.then(|| self.adaptation.stiffened(&self.state)).flatten();
        // A checkpoint of release 0.2.0 may have a coarser mesh that was not solved fully.
        Ok(stiffened.or_else(|| self.state.stable.is_none().then(|| self.state.clone())))
    }

    /// Fits a solve that is resumed to a budget other than its `earlier` one. It goes back from a mesh that is now too large, and
    /// on from an end that fell short. Returns whether its last step is to be taken again.
    pub(crate) fn rebudget(&mut self, earlier: usize) -> bool {
        let budget = self.settings.max_unknowns;
        let is_over = budget < earlier && self.state.unknowns() > budget;
        if let Some(coarser) =
            self.adaptation.coarser.take_if(|coarser| is_over && coarser.unknowns() <= budget)
        {
            self.iterate = None;
            self.change_mesh(coarser);
        }
        let goes_on = budget > earlier
            && self.steps_done == self.settings.steps()
            && self.adaptation.shortfall.is_some();
        if goes_on {
            (self.steps_done, self.adaptation.shortfall) = (self.steps_done - 1, None);
        }
        goes_on
    }

    /// What a coarser mesh got wrong says nothing of this one.
    fn change_mesh(&mut self, state: State) {
        (self.statistics.health, self.statistics.squeeze) = Default::default();
        self.change_model(state);
    }
}
