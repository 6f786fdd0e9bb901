//! Lets sewn panels take their shape, and eases apart what starts closer than its thickness, so that the run
//! does not begin with a bang.

use super::contacts::{Contacts, Manner};
use super::increment::Increment;
use crate::math::{Random, sum};
use crate::model::{Model, State};
use crate::newton::{Goal, Lag, Minimizer, Obstruction};

/// The ranges are this much longer meanwhile, so that the true barrier ends up with no force.
const SWELL: f64 = 1.02;
/// A gap this close to its range is at its range, but for rounding.
const CLEAR: f64 = 1.0 - 1e-6;
/// Sewn panels start this share of their thickness out of place.
const RUFFLE: f64 = 1e-3;
const GOAL: Goal = Goal { tolerance: 1e-3, max_iterations: 100, stable: false };
/// Panels that were placed in one plane must buckle out of it.
const SEWING: Goal = Goal { max_iterations: 200, stable: true, ..GOAL };

/// Closing the seams has stretched the triangles beside them. They pull the panels together with no loads and no
/// friction, while each vertex is tied to its place so loosely that moving it by the cloth's size takes its own weight.
pub fn draw_together(state: &mut State, minimizer: &mut Minimizer, contacts: &mut Contacts) {
    let model = state.model.0.clone();
    if model.is_newly_sewn {
        if let Some(ruffled) = ruffled(state, contacts) {
            state.x = ruffled;
        }
        let increment = Increment::sewing(state).dragged(Model::GRAVITY.norm() / model.space.length);
        state.x = relaxed(&increment, minimizer, contacts, 1.0, SEWING);
    }
}

/// Panels in one plane would stay in it by symmetry, however hard they are gathered.
fn ruffled(state: &State, contacts: &mut Contacts) -> Option<Vec<f64>> {
    let (mut random, amplitude) = (Random::new(0), RUFFLE * state.model.0.contact.world.thinnest());
    let step: Vec<_> =
        state.space.free.iter().map(|&free| amplitude * random.signed() * f64::from(free)).collect();
    (contacts.begin(state, Manner::Swollen(1.0)).is_ok() && contacts.sweep(&state.x, &step) > 1.0)
        .then(|| sum(&state.x, &step))
}

/// The minimum with no friction, and with every range multiplied by `swell`. Every iterate is a valid state, so a
/// failure only leaves some of the work to the next step.
pub fn relaxed(
    increment: &Increment<'_>,
    minimizer: &mut Minimizer,
    contacts: &mut Contacts,
    swell: f64,
    goal: Goal,
) -> Vec<f64> {
    let from = increment.from;
    let (mut x, still) = (from.x.clone(), vec![0.0; from.x.len()]);
    let lag = Some(Lag { from: &from.x, step: &still });
    let _ = contacts
        .begin(from, Manner::Swollen(swell))
        .and_then(|()| minimizer.minimize(increment, contacts, &mut x, lag, goal, &mut |_| ()));
    x
}

/// Only the barriers push. The start's own stresses are cancelled, and each vertex is tied to its place so
/// loosely that moving it by a range takes its own weight.
pub fn ease(state: &mut State, minimizer: &mut Minimizer, contacts: &mut Contacts) {
    if contacts.begin(state, Manner::Swollen(1.0)).is_err() || contacts.clearance() > CLEAR {
        return;
    }
    let world = &state.model.0.contact.world;
    let pairs = contacts.bearing(&state.bearing).holds;
    let range = pairs.iter().map(|hold| world.full_range(&hold.pair)).fold(0.0, f64::max);
    let increment = Increment::balanced(state).dragged(Model::GRAVITY.norm() / range);
    state.x = relaxed(&increment, minimizer, contacts, SWELL, GOAL);
    if contacts.begin(state, Manner::Swollen(1.0)).is_ok() {
        state.bearing = contacts.bearing(&state.bearing);
    }
}
