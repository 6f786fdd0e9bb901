//! Tears between the parts of a step.
//!
//! A tear is sudden, so it is made with the clock stopped. The vertices on its lips, and the elements' own unknowns,
//! then move to their new balance while everything else is held. The energy that this releases is the loss to tearing.

use std::sync::Arc;

use crate::description::Settings;
use crate::forces::{ContactMode, Forces};
use crate::numerics::newton::{Goal, Minimizer, Space};
use crate::solve::continuation::driver::{Driver, Solver};
use crate::solve::continuation::failure::StepFailure;
use crate::solve::continuation::log::{Log, Monitor};
use crate::solve::continuation::stage::{Loads, Stage};
use crate::solve::tuning::TUNING;
use crate::state::{Overload, State};

/// Why a tear could not be made.
pub enum Untorn {
    /// What is wrong with the torn model.
    Unsound(String),
    Solve(StepFailure),
}

/// `overloads` has the worst first. That one gives way, and so does each that has overshot: the others may be
/// relieved by that.
pub fn tear(state: &State, overloads: &[Overload], settings: &Settings) -> Result<State, Untorn> {
    let count = overloads.iter().filter(|overload| overload.ratio > TUNING.tearing.overshoot).count().max(1);
    let (mut torn, lips) = state.torn(&overloads[..count]).map_err(|error| {
        let owner =
            error.owner.as_deref().map_or(String::new(), |owner| format!("{} {:?}: ", owner.0, owner.2));
        Untorn::Unsound(owner + &error.problem)
    })?;
    let model = torn.model.clone();
    let mut forces = Forces::of_contact(&model.0);
    if !lips.is_empty() {
        let layout = &model.0.potential.layout;
        let mut free = vec![false; torn.x.len()];

        for unknown in layout.scalars().chain(lips).flat_map(|node| layout.unknowns(node)) {
            free[unknown] = torn.space.free[unknown];
        }
        let minimizer =
            Minimizer::new(&Arc::new(Space { free, ..Space::clone(&torn.space) }), &settings.policy());
        let goal = Goal { max_iterations: TUNING.tearing.opening_iterations, ..settings.goal() };
        // A lip that hangs by one edge must not swing down, so it is tied as its inertia would tie it in a step.
        let stage = Stage::frictionless(Loads::At(torn.time), settings.time(1).powi(-2), goal);
        // The clock is stopped, so its iterations belong to no step.
        let (mut solver, mut log, mut nobody) = (Solver { minimizer, forces }, Log::default(), ());
        let mut monitor = Monitor::new(&mut log, &mut nobody, 1, torn.time);
        let mut driver = Driver::new(&mut solver, settings, &mut monitor);
        torn.x = driver.relax(&torn, &stage, |increment| increment).map_err(Untorn::Solve)?.x;
        forces = solver.forces;
    }
    if forces.contact.begin(&torn, ContactMode::Frictionless(1.0)).is_ok() {
        torn.contact = forces.contact.state_after(&torn.contact);
    }
    torn.ledger.tear_loss += state.whole_energy() - torn.whole_energy();
    Ok(torn.with_history_updated())
}
