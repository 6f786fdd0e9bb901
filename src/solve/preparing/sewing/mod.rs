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
mod progress;
mod routes;
mod threads;

use self::drawing::Drawing;
use self::plan::Plan;
pub use self::progress::Progress;
use super::easing::ruffle;
use super::untangling::repaired;
use crate::description::Settings;
use crate::discretization::{Model, Repair, Unsewn};
use crate::forces::Contacts;
use crate::solve::continuation::driver::{Driver, Solver};
use crate::solve::continuation::failure::{Retreat, StepFailure};
use crate::solve::continuation::log::{Monitor, Task};
use crate::solve::error::{Cause, Unfinished, Unready};
use crate::solve::tuning::TUNING;
use crate::state::State;

/// The model with its seams closed, and what untangling its panels took. It goes on from the `progress` that it is given, and keeps that up to date.
/// Seams that do not close on a coarsened first mesh are sewn again on a finer one.
pub fn sew(
    model: &Model,
    settings: &Settings,
    monitor: &mut Monitor<'_>,
    progress: &mut Option<Progress>,
) -> Result<(Model, Option<Repair>), Unready> {
    let mut stopped = progress.iter().zip(&model.0.start.unsewn);
    let was_finer = stopped.any(|(progress, unsewn)| progress.x.len() != unsewn.model.0.start.x.len());
    let resumed = was_finer.then(|| model.uncoarsened()).flatten();
    let model = resumed.as_ref().unwrap_or(model);
    sew_on_mesh(model, settings, monitor, progress).or_else(|unready| {
        let finer =
            (unready.1.cause != Cause::Stopped).then(|| model.uncoarsened()).flatten().ok_or(unready)?;
        *progress = None;
        sew_on_mesh(&finer, settings, monitor, progress)
    })
}

fn sew_on_mesh(
    model: &Model,
    settings: &Settings,
    monitor: &mut Monitor<'_>,
    progress: &mut Option<Progress>,
) -> Result<(Model, Option<Repair>), Unready> {
    let Some(unsewn) = &model.0.start.unsewn else { return Ok((model.clone(), None)) };
    let (mut state, open, mut repair) = (State::start(&unsewn.model, false), &*unsewn.model.0, None);
    if open.start.is_tangled {
        let (points, of_panels) =
            repaired(open, settings, monitor).map_err(|tangled| Box::new((state.clone(), tangled.into())))?;
        for (&node, point) in open.contact.nodes.iter().zip(points) {
            state.x[open.potential.layout.unknowns(node)].copy_from_slice(point.as_slice());
        }
        repair = Some(of_panels);
    }
    monitor.log.begin(Task::Sewing, state.unknowns());
    let joined = match draw(unsewn, &mut state, settings, monitor, progress) {
        Ok(true) => model
            .sewn(&state.model, &state.x)
            .map_err(|error| (Cause::SeamOpen, format!("once the lips are joined, {}", error.problem))),
        Err(failure) if failure.retreat() == Retreat::Interrupted => {
            Err((failure.into(), "the seams were being sewn".into()))
        }
        _ => Err((Cause::SeamOpen, obstruction::explain(unsewn, &state))),
    };
    monitor.log.charge(Task::Sewing, state.unknowns());
    joined.map(|sewn| (sewn, repair)).or_else(|(cause, circumstances)| {
        // Welding needs no way between the lips, only room for the triangles that it stretches.
        let welded = (cause == Cause::SeamOpen).then(|| model.welded()).flatten();
        welded
            .map(|welded| (welded, None))
            .ok_or_else(|| Box::new((state, Unfinished { cause, circumstances })))
    })
}

/// Tells whether every seam has closed.
fn draw(
    unsewn: &Unsewn,
    state: &mut State,
    settings: &Settings,
    monitor: &mut Monitor<'_>,
    progress: &mut Option<Progress>,
) -> Result<bool, StepFailure> {
    let mut contacts = Contacts::new(&unsewn.model.0);
    curl::start_tubes(state, &mut contacts)?;
    ruffle(state, &mut contacts, TUNING.easing.ruffle);
    let (plan, mut solver) = (Plan::new(unsewn, state), Solver::in_still_air(state, settings));
    Drawing::new(Driver::new(&mut solver, settings, monitor), state, &plan).finish(progress)
}
