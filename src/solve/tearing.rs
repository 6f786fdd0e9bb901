//! Tears between the parts of a step.
//!
//! A tear is sudden, so it is made with the clock stopped. The vertices on its lips, and the elements' own unknowns,
//! then move to their new balance while everything else is held. The energy that this releases is the loss to tearing.

use std::sync::Arc;

use super::easing::relaxed;
use super::failure::StepFailure;
use super::increment::Increment;
use crate::description::Settings;
use crate::forces::{ContactMode, Contacts};
use crate::numerics::newton::{Goal, Minimizer, Space};
use crate::state::{Overload, State};

/// A part of a step is taken again, in halves, if it ends with more than this many times the strain of tearing.
/// That bounds the error in the load at which cloth tears.
pub const OVERSHOOT: f64 = 1.1;
/// For that, a step is cut into this many parts at most. A running crack would otherwise take ever shorter ones.
pub const TEARING_PARTS: usize = 64;
/// Only the lips move, which takes a few iterations. The next step finishes what is left.
const OPENING_ITERATIONS: usize = 50;

/// Why a tear could not be made.
pub enum Untorn {
    /// What is wrong with the torn model.
    Unsound(String),
    Solve(StepFailure),
}

/// `overloads` has the worst first. That one gives way, and so does each that has overshot: the others may be
/// relieved by that.
pub fn tear(state: &State, overloads: &[Overload], settings: &Settings) -> Result<State, Untorn> {
    let count = overloads.iter().filter(|overload| overload.ratio > OVERSHOOT).count().max(1);
    let (mut torn, lips) = state.torn(&overloads[..count]).map_err(|error| {
        let owner =
            error.owner.as_deref().map_or(String::new(), |owner| format!("{} {:?}: ", owner.0, owner.2));
        Untorn::Unsound(owner + &error.problem)
    })?;
    let model = torn.model.clone();
    let mut contacts = Contacts::new(&model.0);
    if !lips.is_empty() {
        let layout = &model.0.potential.layout;
        let mut free = vec![false; torn.x.len()];

        for unknown in layout.scalars().chain(lips).flat_map(|node| layout.unknowns(node)) {
            free[unknown] = torn.space.free[unknown];
        }
        let mut minimizer =
            Minimizer::new(&Arc::new(Space { free, ..Space::clone(&torn.space) }), &settings.policy());
        // A lip that hangs by one edge must not swing down, so it is tied as its inertia would tie it in a step.
        let increment = Increment::new(&torn, torn.time).dragged(settings.time(1).powi(-2));
        let goal = Goal { max_iterations: OPENING_ITERATIONS, ..settings.goal() };
        torn.x =
            relaxed((&torn, &increment), &mut minimizer, &mut contacts, ContactMode::Frictionless(1.0), goal)
                .map_err(Untorn::Solve)?;
    }
    if contacts.begin(&torn, ContactMode::Frictionless(1.0)).is_ok() {
        torn.contact = contacts.state_after(&torn.contact);
    }
    torn.ledger.tear_loss += state.energies().total() - torn.energies().total();
    Ok(torn.with_history_updated())
}
