//! Lets sewn panels take their shape, and eases apart what starts closer than its thickness, so that the run
//! does not begin with a bang.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::failure::StepFailure;
use super::increment::Increment;
use crate::discretization::Model;
use crate::forces::{ContactMode, Contacts};
use crate::numerics::math::{Random, sum};
use crate::numerics::newton::{Goal, Interaction, Lag, Minimizer, Objective};
use crate::state::State;

/// While a start is eased, the barriers' ranges are this much longer. A gap settles about 1 % inside its range, so
/// the true barrier then has no force.
pub const RANGE_FACTOR: f64 = 1.02;
/// A gap this close to its range is at its range, but for rounding.
const CLEAR: f64 = 1.0 - 1e-6;
/// Sewn panels start this share of their thickness out of place: far above rounding, and too little to see.
const RUFFLE: f64 = 1e-3;
/// Cloth that sheds the stand-in's strain is tied by springs, so that moving it by this share of its size takes its
/// own weight. Looser ties would let it slide along the body before it grips.
const TIE: f64 = 1e-3;
/// Easing only prepares a start, so three digits do, and whatever a hundred iterations leave goes to the first
/// step.
const GOAL: Goal = Goal { tolerance: 1e-3, max_iterations: 100, stable: false };
/// The first step finishes what is left.
const SHEDDING: Goal = Goal { tolerance: 0.05, ..GOAL };
/// Panels that were placed in one plane must buckle out of it.
const SEWING: Goal = Goal { max_iterations: 200, stable: true, ..GOAL };

/// Lets cloth whose seams have just been closed take its own shape, with no loads.
///
/// Seams that were welded in place have stretched the triangles beside them. Those pull the panels together with no
/// friction, while each vertex is tied to its place so loosely that moving it by the cloth's size takes its own weight.
/// Cloth that was drawn together round a body has the stand-in's shape, and only has to shed its strain. It is tied more closely,
/// and has friction, so that what is tight grips where it is.
pub fn relax_seams(
    state: &mut State,
    minimizer: &mut Minimizer,
    contacts: &mut Contacts,
) -> Result<(), StepFailure> {
    let model = state.model.0.clone();
    if model.is_worn() {
        // The stand-in's creases must leave no plastic curvature.
        let unset = State { history: Arc::default(), ..state.clone() };
        let tie = Model::GRAVITY.norm() / (TIE * model.space.length);
        let x = relaxed(
            (&unset, &Increment::unloaded(&unset).dragged(tie)),
            minimizer,
            contacts,
            ContactMode::Ordinary(0.0),
            SHEDDING,
        )?;
        *state = State::start_at(&state.model, state.is_static, x);
        note_contact(state, contacts);
    } else if state.has_seams_to_relax() {
        ruffle(state, contacts);
        let increment = Increment::unloaded(state).dragged(Model::GRAVITY.norm() / model.space.length);
        state.x = relaxed((state, &increment), minimizer, contacts, ContactMode::Frictionless(1.0), SEWING)?;
    }
    Ok(())
}

impl State {
    /// The first stage of a static solve does that for cloth that wrinkles, which has no shape of its own until it is loaded.
    pub(super) fn has_seams_to_relax(&self) -> bool {
        let mut sewn = self.model.0.description.cloths.iter().filter(|cloth| !cloth.seams.is_empty());
        self.model.0.start.is_newly_sewn && !(self.is_static && sewn.all(|cloth| cloth.wrinkling))
    }
}

/// Panels in one plane would stay in it by symmetry, however hard they are gathered.
pub fn ruffle(state: &mut State, contacts: &mut Contacts) {
    let (mut random, amplitude) = (Random::new(0), RUFFLE * state.model.0.contact.world.thinnest());
    let step: Vec<_> =
        state.space.free.iter().map(|&free| amplitude * random.signed() * f64::from(free)).collect();
    if contacts.begin(state, ContactMode::Frictionless(1.0)).is_ok() && contacts.sweep(&state.x, &step) > 1.0
    {
        state.x = sum(&state.x, &step);
    }
}

/// The minimum, with contact treated in this `mode`. Every iterate is a valid state, so a search that does not
/// converge only leaves some of the work to the next step.
pub fn relaxed(
    (from, objective): (&State, &impl Objective),
    minimizer: &mut Minimizer,
    contacts: &mut Contacts,
    mode: ContactMode,
    goal: Goal,
) -> Result<Vec<f64>, StepFailure> {
    let (mut x, still) = (from.x.clone(), vec![0.0; from.x.len()]);
    let lag = Some(Lag { from: &from.x, step: &still });
    let outcome = contacts.begin(from, mode).map_err(StepFailure::from).and_then(|()| {
        let outcome =
            minimizer.minimize(objective, contacts, &mut x, lag, goal, &mut |_, _| ControlFlow::Continue(()));
        outcome.map_err(|failure| StepFailure::of(failure, contacts))
    });
    match outcome {
        Err(failure @ (StepFailure::OutOfMemory | StepFailure::Cancelled)) => Err(failure),
        _ => Ok(x),
    }
}

/// Only the barriers push. The start's own stresses are cancelled, and each vertex is tied to its place so
/// loosely that moving it by a range takes its own weight.
pub fn ease(
    state: &mut State,
    minimizer: &mut Minimizer,
    contacts: &mut Contacts,
) -> Result<(), StepFailure> {
    if contacts.begin(state, ContactMode::Frictionless(1.0)).is_err() || contacts.clearance() > CLEAR {
        return Ok(());
    }
    let world = &state.model.0.contact.world;
    let pairs = contacts.state_after(&state.contact).pairs;
    let range = pairs.iter().map(|active| world.full_range(&active.pair)).fold(0.0, f64::max);
    let increment = Increment::balanced(state).dragged(Model::GRAVITY.norm() / range);
    state.x =
        relaxed((state, &increment), minimizer, contacts, ContactMode::Frictionless(RANGE_FACTOR), GOAL)?;
    note_contact(state, contacts);
    Ok(())
}

/// Gives a start the pairs that touch in it.
pub fn note_contact(state: &mut State, contacts: &mut Contacts) {
    if contacts.begin(state, ContactMode::Frictionless(1.0)).is_ok() {
        state.contact = contacts.state_after(&state.contact);
    }
}
