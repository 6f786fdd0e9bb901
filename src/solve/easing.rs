//! Eases apart what starts closer than its thickness, so that the run does not begin with a bang.

use super::contacts::{Contacts, Manner};
use super::increment::Increment;
use crate::model::{Model, State};
use crate::newton::{Goal, Lag, Minimizer};

/// The ranges are this much longer meanwhile, so that the true barrier ends up with no force.
const SWELL: f64 = 1.02;
/// A gap this close to its range is at its range, but for rounding.
const CLEAR: f64 = 1.0 - 1e-6;
const GOAL: Goal = Goal { tolerance: 1e-3, max_iterations: 100, stable: false };

/// Only the barriers push. The start's own stresses are cancelled, and each vertex is tied to its place so
/// loosely that moving it by a range takes its own weight.
pub fn ease(state: &mut State, minimizer: &mut Minimizer<'_>, contacts: &mut Contacts<'_>) {
    if contacts.begin(state, Manner::Swollen(1.0)).is_err() || contacts.clearance() > CLEAR {
        return;
    }
    let world = &state.model.0.contact.world;
    let pairs = contacts.bearing(&state.bearing).holds;
    let range = pairs.iter().map(|hold| world.full_range(&hold.pair)).fold(0.0, f64::max);
    let increment = Increment::balanced(state).dragged(Model::GRAVITY.norm() / range);
    let (mut x, still) = (state.x.clone(), vec![0.0; state.x.len()]);
    // Every iterate is a valid start, so a failure only leaves some of the work to the first step.
    let _ = contacts.begin(state, Manner::Swollen(SWELL)).and_then(|()| {
        minimizer.minimize(
            &increment,
            contacts,
            &mut x,
            Some(Lag { from: &state.x, step: &still }),
            GOAL,
            &mut |_| (),
        )
    });
    state.x = x;
    if contacts.begin(state, Manner::Swollen(1.0)).is_ok() {
        state.bearing = contacts.bearing(&state.bearing);
    }
}
