//! Lets sewn panels take their shape, and eases apart what starts closer than its thickness, so that the run
//! does not begin with a bang.

use std::sync::Arc;

use crate::discretization::Model;
use crate::forces::{ContactMode, Contacts};
use crate::numerics::math::{Random, sum};
use crate::numerics::newton::Interaction;
use crate::results::Health;
use crate::solve::continuation::driver::{Driver, note_contact};
use crate::solve::continuation::failure::{Retreat, StepFailure};
use crate::solve::continuation::increment::Increment;
use crate::solve::continuation::stage::{Loads, Stage};
use crate::solve::tuning::TUNING;
use crate::state::State;

/// A gap this close to its range is at its range, but for rounding.
const CLEAR: f64 = 1.0 - 1e-6;

/// Lets cloth whose seams have just been closed take its own shape, with no loads.
///
/// Seams that were welded in place have stretched the triangles beside them. Those pull the panels together with no
/// friction, while each vertex is tied to its place so loosely that moving it by the cloth's size takes its own weight.
pub fn relax_seams(driver: &mut Driver<'_>, state: &mut State) -> Result<(), StepFailure> {
    let (length, gravity) = (state.model.0.space.length, Model::GRAVITY.norm());
    if state.model.0.is_worn() {
        shed(driver, state)?;
    } else if state.has_seams_to_relax() {
        ruffle(state, &mut driver.forces.contact, TUNING.easing.ruffle);
        let stage = Stage::frictionless(Loads::None, gravity / length, TUNING.easing.welding);
        state.x = driver.relax(state, &stage, |increment| increment)?.x;
    }
    Ok(())
}

/// Cloth that has the shape of a stand-in, or of flat triangles, only has to shed their strain. It is tied closely, and has friction, so that what
/// is tight grips where it is.
pub fn shed(driver: &mut Driver<'_>, state: &mut State) -> Result<(), StepFailure> {
    // Their creases must leave no plastic curvature.
    let unset = State { history: Arc::default(), ..state.clone() };
    let x = driver.relax(&unset, &tied_closely(state, Loads::None), |increment| increment)?.x;
    *state = State::start_at(&state.model, state.is_static, x);
    note_contact(state, &mut driver.forces.contact);
    Ok(())
}

fn tied_closely(state: &State, loads: Loads) -> Stage {
    let drag = Model::GRAVITY.norm() / (TUNING.easing.tie_length * state.model.0.space.length);
    Stage { drag, ..Stage::new(loads, ContactMode::Ordinary(0.0), TUNING.easing.shedding) }
}

/// Seams are closed with no limit on extension, and new cubic triangles have a strain of their own. If the cloth cannot shed that, the first step says so.
pub fn bring_within_limit(driver: &mut Driver<'_>, state: &mut State) -> Result<(), StepFailure> {
    if Health::of(state).limit_used.is_none_or(|used| used < 1.0) {
        return Ok(());
    }
    state.x = driver.relax(state, &tied_closely(state, Loads::None), |increment| increment)?.x;
    let stage = tied_closely(state, Loads::At(0.0));
    let (increment, mut x) = (Increment::new(state, &stage), state.x.clone());
    driver.forces.contact.begin(state, stage.contact)?;
    match driver.enter(&increment, &stage, &mut x) {
        Ok(()) => state.x = x,
        Err(failure) if failure.retreat() == Retreat::Interrupted => return Err(failure),
        Err(_) => {}
    }
    note_contact(state, &mut driver.forces.contact);
    Ok(())
}

impl State {
    /// Cloth that wrinkles has no shape of its own until it is loaded, so a static solve leaves its seams to the first stage.
    pub(crate) fn has_seams_to_relax(&self) -> bool {
        let mut sewn = self.model.0.setup.cloths.iter().filter(|cloth| !cloth.seams.is_empty());
        self.model.0.start.is_newly_sewn && !(self.is_static && sewn.all(|cloth| cloth.wrinkles()))
    }
}

/// Moves cloth at random by up to a `share` of its thickness. In one plane it would stay there by symmetry, however hard it is gathered.
pub fn ruffle(state: &mut State, contacts: &mut Contacts, share: f64) {
    let (mut random, amplitude) = (Random::new(0), share * state.model.0.contact.world.thinnest());
    let step: Vec<_> =
        state.space.free.iter().map(|&free| amplitude * random.signed() * f64::from(free)).collect();
    if contacts.begin(state, ContactMode::Frictionless(1.0)).is_ok() && contacts.sweep(&state.x, &step) > 1.0
    {
        state.x = sum(&state.x, &step);
    }
}

/// Only the barriers push. The start's own stresses are cancelled, and each vertex is tied to its place so
/// loosely that moving it by a range takes its own weight.
pub fn ease(driver: &mut Driver<'_>, state: &mut State) -> Result<(), StepFailure> {
    let contacts = &mut driver.forces.contact;
    if contacts.begin(state, ContactMode::Frictionless(1.0)).is_err() || contacts.clearance() > CLEAR {
        return Ok(());
    }
    let world = &state.model.0.contact.world;
    let pairs = contacts.state_after(&state.contact).pairs;
    let range = pairs.iter().map(|active| world.full_range(&active.pair)).fold(0.0, f64::max);
    // New seams leave a compression, and a dead load that held that would crumple the cloth.
    let loads = if state.has_seams_to_relax() { Loads::None } else { Loads::Balancing };
    let tied = Stage::frictionless(loads, Model::GRAVITY.norm() / range, TUNING.easing.parting);
    let stage = Stage { contact: ContactMode::Frictionless(TUNING.easing.range_factor), ..tied };
    state.x = driver.relax(state, &stage, |increment| increment)?.x;
    note_contact(state, &mut driver.forces.contact);
    Ok(())
}
