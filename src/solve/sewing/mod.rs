//! Draws the lips of open seams together, round whatever lies between them.
//!
//! [`threads`] pull on a stand-in for the cloth, in this order:
//!
//! 1. Flat tubes are [rolled](curl). Panels that lie side by side are joined, and the other lips are led to where their
//!    [`routes`] are clear.
//! 2. All the seams are closed, while the waist is kept from sinking.
//! 3. The waist is pulled up to where it fits, and the rest is let down from it.
//! 4. Whatever that has opened is closed again.

mod curl;
mod drawing;
mod obstruction;
mod plan;
mod routes;
mod threads;

use self::drawing::Drawing;
use self::plan::Plan;
use super::easing::ruffle;
use super::error::{Cause, Unfinished};
use super::failure::StepFailure;
use super::untangling::repaired;
use crate::discretization::{Model, Repair, Unsewn};
use crate::forces::Contacts;
use crate::numerics::newton::Policy;
use crate::state::State;

/// The greatest pull per length of lip while lips are led, over the stand-in's stiffness. It must not stretch the
/// cloth, which would only follow a detour that is too long.
const LEADING: f64 = 0.02;
/// The same while seams are closed. It can stretch the stand-in to twice its length, as a tight garment may need.
const CLOSING: f64 = 3.0;
/// The same while the waist is lifted. It stretches it by a fifth at most, so that it stops at the crotch.
const LIFTING: f64 = 0.25;

/// Where the stand-in stopped, and why.
type Stopped = Box<(State, Unfinished)>;

/// The model with its seams closed, and what untangling its panels took.
pub fn sew(model: &Model, policy: &Policy) -> Result<(Model, Option<Repair>), Stopped> {
    let Some(unsewn) = &model.0.start.unsewn else { return Ok((model.clone(), None)) };
    let (mut state, open, mut repair) = (State::start(&unsewn.model, false), &*unsewn.model.0, None);
    if open.start.is_tangled {
        let (points, own) =
            repaired(open, policy).map_err(|tangled| Box::new((state.clone(), tangled.into())))?;
        for (&node, point) in open.contact.nodes.iter().zip(points) {
            state.x[open.potential.layout.unknowns(node)].copy_from_slice(point.as_slice());
        }
        repair = Some(own);
    }
    let (cause, circumstances) = match draw(unsewn, &mut state, policy) {
        Err(failure @ (StepFailure::Cancelled | StepFailure::OutOfMemory)) => {
            (failure.into(), "the seams were being sewn".into())
        }
        Err(_) => (Cause::SeamOpen, obstruction::explain(unsewn, &state)),
        Ok(()) => match model.sewn(&state.model, &state.x) {
            Ok(sewn) => return Ok((sewn, repair)),
            Err(error) => (Cause::SeamOpen, format!("once the lips are joined, {}", error.problem)),
        },
    };
    // Welding needs no way between the lips, only room for the triangles that it stretches.
    let welded = (cause == Cause::SeamOpen).then(|| model.welded()).flatten();
    welded.map(|welded| (welded, None)).ok_or_else(|| Box::new((state, Unfinished { cause, circumstances })))
}

/// Fails with [`StepFailure::OutOfIterations`] if a seam stays open.
fn draw(unsewn: &Unsewn, state: &mut State, policy: &Policy) -> Result<(), StepFailure> {
    let mut contacts = Contacts::new(&unsewn.model.0);
    curl::start_tubes(state, &mut contacts)?;
    ruffle(state, &mut contacts);
    let plan = Plan::new(unsewn, state);
    let Plan { stitches, holds, lifts, .. } = &plan;
    let guides = |state: &State| [plan.guides(state), holds.clone()].concat();
    let mut drawing =
        Drawing::new(state, 2.0 * stitches.iter().map(|thread| thread.width).sum::<f64>(), policy);
    drawing.close(LEADING, |state| [guides(state), plan.near(state)])?;
    if !drawing.close(CLOSING, |state| [stitches.clone(), guides(state)])? {
        return Err(StepFailure::OutOfIterations);
    }
    drawing.close(LIFTING, |_| [lifts.clone(), stitches.clone()])?;
    if !lifts.is_empty() {
        drawing.let_down(&[&stitches[..], lifts].concat())?;
    }
    let is_closed = drawing.close(CLOSING, |_| [stitches.clone(), lifts.clone()])?;
    is_closed.then_some(()).ok_or(StepFailure::OutOfIterations)
}
