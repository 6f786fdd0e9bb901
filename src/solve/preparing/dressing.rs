//! All that comes before the first step, in order.

use super::easing::{bring_within_limit, ease, relax_seams, ruffle, shed};
use super::sewing::{self, sew};
use super::untangling::untangle;
use crate::description::Settings;
use crate::discretization::{Model, Repair};
use crate::results::Health;
use crate::solve::continuation::driver::{Driver, Solver, note_contact};
use crate::solve::continuation::failure::StepFailure;
use crate::solve::continuation::log::{Monitor, Task};
use crate::solve::error::{Unfinished, Unready};
use crate::solve::tuning::TUNING;
use crate::state::State;

/// A start that steps can be taken from: its seams are closed, nothing in it intersects, and it is on its first mesh.
pub struct Dressed {
    pub state: State,
    /// The largest extension that closing the seams has left, where none was meant.
    pub sewn_strain: f64,
    pub repair: Option<Repair>,
    /// Why it keeps flat triangles, if it was to have cubic ones.
    pub stays_flat: Option<String>,
}

/// Goes on with the `sewing` of a solve that was stopped, and keeps that up to date.
pub fn dress(
    placed: &Model,
    settings: &Settings,
    monitor: &mut Monitor<'_>,
    sewing: &mut Option<sewing::Progress>,
) -> Result<Dressed, Unready> {
    let (sewn, of_panels) = sew(placed, settings, monitor, sewing)?;
    let model = untangle(&sewn, settings, monitor)
        .map_err(|tangled| Box::new((State::start(&sewn, false), tangled.into())))?;
    let mut dressed = Dressed {
        state: State::start(&model, settings.is_static()),
        sewn_strain: 0.0,
        repair: model.0.start.repair.into_iter().chain(of_panels).reduce(Repair::and),
        stays_flat: None,
    };
    match dressed.ease_onto_mesh(&model, settings, monitor) {
        Ok(()) => Ok(dressed),
        Err(failure) => {
            Err(Box::new((dressed.state, Unfinished::new(failure, "the start was being eased apart"))))
        }
    }
}

impl Dressed {
    fn ease_onto_mesh(
        &mut self,
        model: &Model,
        settings: &Settings,
        monitor: &mut Monitor<'_>,
    ) -> Result<(), StepFailure> {
        let (is_worn, is_repaired) = (model.0.is_worn(), model.0.start.repair.is_some());
        let is_curved = settings.curved_cloths(model).contains(&true);
        let mut solver = Solver::in_still_air(&self.state, settings);
        monitor.log.begin(Task::Easing, self.state.unknowns());
        relax_seams(&mut Driver::new(&mut solver, settings, monitor), &mut self.state)?;
        // The barriers of a start that touches could crumple cubic triangles, so the flat ones are eased first.
        if !is_worn && !is_repaired {
            ease(&mut Driver::new(&mut solver, settings, monitor), &mut self.state)?;
        } else if !is_worn && !is_curved {
            note_contact(&mut self.state, &mut solver.forces.contact);
        }
        // A garment may be meant to be tight. Cubic triangles start with a strain of their own, which says nothing about the seams.
        let is_tight = is_worn && !self.state.is_supported();
        if self.state.has_seams_to_relax() && !is_tight {
            self.sewn_strain = Health::of(&self.state).yarn_strain;
        }
        monitor.log.charge(Task::Easing, self.state.unknowns());
        if is_curved {
            self.curve(&mut solver, settings, monitor)?;
            // A motion would begin with a bang, and its ledger with an energy that is only the mesh's.
            if model.0.start.is_newly_sewn && !settings.is_static() {
                shed(&mut Driver::new(&mut solver, settings, monitor), &mut self.state)?;
            }
        }
        if model.0.start.is_newly_sewn {
            bring_within_limit(&mut Driver::new(&mut solver, settings, monitor), &mut self.state)?;
        }
        let (supports, has_faces) =
            (&model.0.constraints, model.0.pieces.iter().any(|piece| !piece.frames.is_empty()));
        let is_pushed = !supports.handles.is_empty() || supports.travel.iter().any(|&way| way != 0.0);
        if !settings.is_static() && is_pushed && has_faces {
            ruffle(&mut self.state, &mut solver.forces.contact, TUNING.easing.seed);
        }
        monitor.log.charge(Task::Easing, self.state.unknowns());
        Ok(())
    }

    fn curve(
        &mut self,
        solver: &mut Solver,
        settings: &Settings,
        monitor: &mut Monitor<'_>,
    ) -> Result<(), StepFailure> {
        let is_worn = self.state.model.0.is_worn();
        match settings.first_meshes(&self.state) {
            Ok(curved) => {
                self.state = curved.with_first_history();
                *solver = Solver::in_still_air(&self.state, settings);
            }
            Err(error) => self.stays_flat = Some(error.problem),
        }
        monitor.log.charge(Task::Meshing, self.state.unknowns());
        monitor.log.begin(Task::Easing, self.state.unknowns());
        if !is_worn {
            ease(&mut Driver::new(solver, settings, monitor), &mut self.state)?;
        }
        Ok(())
    }
}
