//! Says which seams did not close, and what is in their way.

use std::collections::{BTreeMap, BTreeSet};

use crate::discretization::Unsewn;
use crate::forces::{ContactMode, Contacts};
use crate::numerics::math::Vec3;
use crate::numerics::sorting::Sorting;
use crate::state::State;

/// Only the widest seams are named.
const NAMED: usize = 3;
/// A seam that is open by less than this share of the widest gap is only waiting for that.
const OPEN: f64 = 0.1;

/// In words, for the stand-in in `state`.
pub fn explain(unsewn: &Unsewn, state: &State) -> String {
    let model = &state.model.0;
    // For each cloth and seam, its widest stitch.
    let mut widest = BTreeMap::new();
    for (cloth, piece) in model.pieces.iter().enumerate() {
        for stitch in &piece.seams.stitches {
            let [from, to] = stitch.ends.map(|end| state.point(piece.node(end)));
            let known = widest.entry((cloth, stitch.seam)).or_insert((0.0, stitch.ends));
            if (to - from).norm() > known.0 {
                *known = ((to - from).norm(), stitch.ends);
            }
        }
    }
    let mut seams = Vec::from_iter(widest);
    seams.order_by(|a, b| b.1.0.total_cmp(&a.1.0));
    let gap = seams.first().map_or(0.0, |seam| seam.1.0);
    let astray = unsewn
        .anchors
        .iter()
        .map(|(node, place, axes)| (state.point(*node) - place).component_mul(axes).norm());
    if astray.fold(0.0, f64::max) > gap {
        return "a pinned end of a seam cannot reach the middle between its lips; place the panels so that their pinned sides meet".into();
    }
    seams.retain(|seam| seam.1.0 > OPEN * gap);
    let lines = seams.iter().take(NAMED).map(|&((cloth, seam), (gap, ends))| {
        let piece = &model.pieces[cloth];
        let middle = ends.iter().map(|&end| state.point(piece.node(end)) / 2.0).sum::<Vec3>();
        format!(
            "{} of cloth {:?} is open by {:.1} mm at {:.3?} m: {}",
            model.seam_name(cloth, seam),
            piece.name,
            1e3 * gap,
            middle.as_slice(),
            culprits(state, cloth, ends)
        )
    });
    let more = seams.len().checked_sub(NAMED + 1).map(|more| format!("and so are {} more seams", more + 1));
    Vec::from_iter(lines.chain(more)).join("\n  ")
}

/// What bears on the cloth at a stitch, or else on its panels.
fn culprits(state: &State, cloth: usize, ends: [usize; 2]) -> String {
    let (model, mut contacts) = (&state.model.0, Contacts::new(&state.model.0));
    let (piece, world) = (&model.pieces[cloth], &model.contact.world);
    let holds = contacts
        .begin(state, ContactMode::Frictionless(1.0))
        .map(|()| contacts.state_after(&state.contact).pairs);
    let (holds, nodes) = (holds.unwrap_or_default(), ends.map(|end| piece.node(end)));
    let is_on_panels = |node: usize| nodes.iter().any(|&end| state.body_of(end) == state.body_of(node));
    let touching = |is_at_seam: &dyn Fn(usize) -> bool| {
        let sides = holds.iter().flat_map(|hold| {
            let [first, second] = hold.pair.sides();
            [(first, second), (second, first)]
        });
        let is_cloth_there =
            |&point: &u32| model.contact.nodes.get(point as usize).is_some_and(|&node| is_at_seam(node));
        let others = sides.filter(|sides| sides.0.iter().any(is_cloth_there)).map(|sides| sides.1[0]);
        BTreeSet::from_iter(others.map(|point| model.owner_of(world.body_of(point), Some(point))))
    };
    let (at_stitch, on_panels) = (touching(&|node| nodes.contains(&node)), touching(&is_on_panels));
    let is_held = |node: usize| is_on_panels(node) && state.is_held(node);
    let pins = piece.nodes.clone().any(is_held).then(|| "a pin or a handle".to_owned());
    let culprits =
        Vec::from_iter(if at_stitch.is_empty() { on_panels } else { at_stitch }.into_iter().chain(pins));
    match culprits.is_empty() {
        true => "the other seams hold its lips apart".into(),
        false => format!("it is held back by {}", culprits.join(" and by ")),
    }
}
