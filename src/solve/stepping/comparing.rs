//! The error of a static solve whose mesh does not adapt.
//!
//! Its equilibrium is carried to the engine's own cubic triangles, and solved again there, so that it keeps its folds. How far it then moves,
//! and what error is left on those, bound its own.

use std::ops::ControlFlow;

use super::simulation::Simulation;
use crate::description::{Settings, Timing};
use crate::document::Record;
use crate::solve::adapting::first_mesh::PER_TRIANGLE;
use crate::solve::continuation::log::Task;
use crate::solve::continuation::trace::Iteration;
use crate::solve::tuning::TUNING;
use crate::state::{State, rms_by_mass};

impl Simulation {
    /// Gives an equilibrium of flat triangles its [estimate](Self::shape_error), if one can be had.
    pub(crate) fn compare(&mut self) {
        let model = &self.state.model.0;
        let is_as_given = model.curving.is_none() && model.setup.cloths.iter().all(|cloth| cloth.refine == 0);
        if is_as_given && model.pieces.iter().any(|piece| piece.is_sheet()) {
            self.log.resume();
            self.compared = self.error_beside_cubic();
            self.log.charge(Task::Meshing, self.state.unknowns());
        }
    }

    fn error_beside_cubic(&self) -> Option<f64> {
        let (budget, unknowns) = (self.settings.max_unknowns, self.state.unknowns());
        let start = self.state.on_laid_meshes((budget as f64 / PER_TRIANGLE) as usize).ok()?;
        // There must be room for two more meshes, and they need not be larger than the one that they judge.
        let max_unknowns = (3 * start.unknowns()).max(unknowns).min(budget);
        let timing = Timing { dt: self.settings.timing.duration, ..self.settings.timing };
        let settings = Settings { timing, shape_error: None, max_unknowns, ..self.settings.clone() };
        let work =
            (TUNING.meshes.comparing * unknowns * self.trace().len()).max(TUNING.meshes.least_comparing);
        let within_work = |_: &dyn Fn() -> Record, trace: &[Iteration]| {
            if trace.len() * max_unknowns > work { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut cubic =
            Self::at(if start.has_no_path() { start.with_history_of_start() } else { start }, settings);
        cubic.finish(&mut (|_: &Iteration| (), within_work)).ok()?;
        Some(distance(&self.state, &cubic.state) + cubic.shape_error()?)
    }
}

/// The root mean square by mass, over the vertices of the meshes that were given.
fn distance(flat: &State, cubic: &State) -> f64 {
    let model = &flat.model.0;
    let cloths = model.pieces.iter().zip(flat.cloths()).zip(cubic.cloths());
    rms_by_mass(cloths.flat_map(|((piece, here), there)| {
        let masses = piece
            .vertex_of
            .iter()
            .map(move |&vertex| model.space.mass[model.potential.layout.unknowns(piece.node(vertex)).start]);
        masses.zip(here.positions().into_iter().zip(there.positions()).map(|(here, there)| here - there))
    }))
}
