//! What happens between the parts of a step, with the clock stopped: a tear, or a change of mesh.
//!
//! Either leaves the stiffest forces out of balance. The cloth moves to a new one, tied to its place as its inertia would tie it in a short step. The
//! energy that this releases has its own entry in the ledger.

use std::sync::Arc;

use crate::description::Settings;
use crate::forces::{Coefficients, Contacts, Forces};
use crate::numerics::math::add_scaled;
use crate::numerics::newton::{Goal, Minimizer, Space};
use crate::solve::continuation::driver::{Driver, Solver, note_contact};
use crate::solve::continuation::failure::StepFailure;
use crate::solve::continuation::increment::Increment;
use crate::solve::continuation::log::{Log, Monitor};
use crate::solve::continuation::stage::{Inertia, Loads, Stage};
use crate::solve::tuning::TUNING;
use crate::state::{Overload, State};

/// Why a tear could not be made.
pub enum Untorn {
    /// What is wrong with the torn model.
    Unsound(String),
    Solve(StepFailure),
}

/// `overloads` has the worst first. That one gives way, and so does each that has overshot: the others may be
/// relieved by that. Only the lips and the elements' own unknowns move.
pub fn tear(state: &State, overloads: &[Overload], settings: &Settings) -> Result<State, Untorn> {
    let count = overloads.iter().filter(|overload| overload.ratio > TUNING.tearing.overshoot).count().max(1);
    let (torn, lips) = state.torn(&overloads[..count]).map_err(|error| {
        let owner =
            error.owner.as_deref().map_or(String::new(), |owner| format!("{} {:?}: ", owner.0, owner.2));
        Untorn::Unsound(owner + &error.problem)
    })?;
    let (layout, mut free) = (&torn.model.0.potential.layout, vec![false; torn.x.len()]);
    let scalars = layout.scalars().filter(|_| !lips.is_empty());
    for unknown in scalars.chain(lips.iter().copied()).flat_map(|node| layout.unknowns(node)) {
        free[unknown] = torn.space.free[unknown];
    }
    let goal = Goal { max_iterations: TUNING.tearing.opening_iterations, ..settings.goal() };
    let space = Arc::new(Space { free, ..Space::clone(&torn.space) });
    let stage = Stage::frictionless(Loads::At(state.time), settings.time(1).powi(-2), goal);
    let mut torn = balanced(torn, &space, &stage, settings).map_err(Untorn::Solve)?;
    torn.ledger.tear_loss += state.whole_energy() - torn.whole_energy();
    Ok(torn.with_history_updated())
}

/// With the acceleration that only the potential and the barriers would give it. The air, the dampers and friction are then held with its inertia.
pub fn with_steady_forces(state: &State) -> State {
    let (mut steady, model, mut others) = (state.clone(), &state.model.0, vec![0.0; state.x.len()]);
    let barriers = Contacts::barriers_of(state).gradient;
    let parts = [&state.air[0], &state.air[1], &barriers, &state.contact.gradient, &state.damping];
    for (part, sign) in parts.into_iter().zip([1.0, 1.0, 1.0, -1.0, -1.0]) {
        add_scaled(&mut others, sign, part);
    }
    for (unknown, &mass) in model.space.mass.iter().enumerate().filter(|entry| *entry.1 > 0.0) {
        steady.past.acceleration[unknown] -=
            (others[unknown] - model.drag[unknown] * state.velocity[unknown]) / mass;
    }
    steady
}

/// A `state` that has been `carried` to another mesh [with steady forces](with_steady_forces), tied for the time of a `part`. There is none if that is outside a barrier.
pub fn transfer(
    state: &State,
    carried: State,
    part: f64,
    settings: &Settings,
) -> Result<Option<State>, StepFailure> {
    let space = carried.space.clone();
    // The inertial forces stay as they were, so that only what the mesh has changed moves it.
    let rule =
        |acceleration: &f64| Coefficients { rate: part.recip(), offset: 0.0, coasting: -acceleration * part };
    let inertia = Inertia { coefficients: carried.past.acceleration.iter().map(rule).collect(), rates: None };
    let stage = Stage {
        inertia: Some(inertia),
        ..Stage::frictionless(Loads::At(state.time), 0.0, TUNING.following.balancing)
    };
    let mut next = balanced(carried, &space, &stage, settings)?.with_history_updated();
    next.ledger.transfer_loss +=
        state.whole_energy() + state.physical_loss() - next.whole_energy() - next.physical_loss();
    Ok(next.ledger.transfer_loss.is_finite().then_some(next))
}

/// With what is free in a `space` moved toward its balance.
fn balanced(
    mut state: State,
    space: &Arc<Space>,
    stage: &Stage,
    settings: &Settings,
) -> Result<State, StepFailure> {
    let mut forces = Forces::of_contact(&state.model.0);
    if space.free.contains(&true) {
        // The clock is stopped, so its iterations belong to no step.
        let minimizer = Minimizer::new(space, &settings.policy());
        let (mut solver, mut log, mut nobody) = (Solver { minimizer, forces }, Log::default(), ());
        let mut monitor = Monitor::new(&mut log, &mut nobody, 1, state.time);
        let mut driver = Driver::new(&mut solver, settings, &mut monitor);
        // Other triangles may see a strain that is past the limit.
        let mut x = state.x.clone();
        driver.forces.contact.begin(&state, stage.contact)?;
        if driver.enter(&Increment::new(&state, stage), stage, &mut x).is_ok() {
            state.x = x;
        }
        state.x = driver.relax(&state, stage, |increment| increment)?.x;
        forces = solver.forces;
    }
    note_contact(&mut state, &mut forces.contact);
    Ok(state)
}
