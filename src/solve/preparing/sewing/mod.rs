//! Draws the lips of open seams together, round whatever lies between them.
//!
//! [`threads`] pull on a stand-in for the cloth, in this order:
//!
//! 1. Flat tubes are [rolled](curl). Panels that lie side by side are joined, and the other lips are led to where their
//!    [`routes`] are clear.
//! 2. All the seams are closed, while the waist is kept from sinking.
//! 3. The waist is pulled up to where it fits, and the rest is let down from it.
//! 4. Whatever that has opened is closed again.
//!
//! Panels that have caught each other on the way are let pass through each other, and are untangled once they are sewn.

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
use super::untangling::{repaired, untangle};
use crate::description::Settings;
use crate::discretization::{Model, Repair, Unsewn, wearing};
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
        state.move_contact_points(&points);
        repair = Some(of_panels);
    }
    let (placed, mut joined) = (state.x.clone(), Err(Unfinished::new(Cause::SeamOpen, "")));
    if progress.as_ref().is_none_or(|progress| !progress.is_permeable) {
        joined = joined_by(model, unsewn, &mut state, settings, monitor, progress);
    }
    if let (Err(Unfinished { cause: Cause::SeamOpen, circumstances: obstruction }), Some(stalled)) =
        (&joined, progress.as_mut())
        && let Ok(permeable) = Unsewn::new(&model.0, true)
    {
        if !stalled.is_permeable {
            *stalled = Progress { is_permeable: true, ..Progress::new(stalled.x.clone()) };
        }
        let mut second = State::start(&permeable.model, false);
        second.x = placed;
        let again = joined_by(model, &permeable, &mut second, settings, monitor, progress);
        // What held the seams open tells more than what is left crossed.
        if obstruction.is_empty() || !matches!(again, Err(Unfinished { cause: Cause::SeamOpen, .. })) {
            (joined, state) = (again, second);
        }
    }
    joined.map(|sewn| (sewn, repair)).or_else(|unfinished| {
        // Welding needs no way between the lips, only room for the triangles that it stretches.
        let welded =
            (unfinished.cause == Cause::SeamOpen && !unsewn.is_worn()).then(|| model.welded()).flatten();
        welded.map(|welded| (welded, None)).ok_or_else(|| Box::new((state, unfinished)))
    })
}

/// The `model`, sewn by one stand-in.
fn joined_by(
    model: &Model,
    unsewn: &Unsewn,
    state: &mut State,
    settings: &Settings,
    monitor: &mut Monitor<'_>,
    progress: &mut Option<Progress>,
) -> Result<Model, Unfinished> {
    monitor.log.begin(Task::Sewing, state.unknowns());
    let drawn = draw(unsewn, state, settings, monitor, progress);
    monitor.log.charge(Task::Sewing, state.unknowns());
    match drawn {
        Ok(true) => {}
        Err(failure) if failure.retreat() == Retreat::Interrupted => {
            return Err(Unfinished::new(failure, "the seams were being sewn"));
        }
        _ => return Err(Unfinished::new(Cause::SeamOpen, obstruction::explain(unsewn, state))),
    }
    for piece in state.model.0.pieces.iter().filter(|piece| !piece.seams.stitches.is_empty()) {
        if let Some(fault) = unsewn.wearers[piece.index]
            .as_ref()
            .and_then(|figure| wearing::fault(piece, &state.vertices_of(piece), figure))
        {
            return Err(Unfinished::new(Cause::WornWrongly, format!("in cloth {:?}, {fault}", piece.name)));
        }
    }
    let unsound =
        |problem: String| Unfinished::new(Cause::SeamOpen, format!("once the lips are joined, {problem}"));
    let sewn = model.sewn(&state.model, &state.x).map_err(|error| unsound(error.problem))?;
    if sewn.0.is_layered() && sewn.0.pieces.len() > 1 {
        return Ok(sewn);
    }
    untangle(&sewn, settings, monitor).map_err(|tangled| match Unfinished::from(tangled) {
        Unfinished { cause: Cause::Tangled, circumstances } => unsound(circumstances),
        interrupted => interrupted,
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
