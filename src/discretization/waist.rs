//! What a garment is held by while it is sewn, and where on the body its waist belongs.

use std::collections::BTreeMap;

use super::constraints::Hanger;
use super::model::Discretization;
use super::piece::Piece;
use crate::numerics::math::{Vec3, bounds};

/// With no side named as the waist, a cloth is held by the free edges in this share of their height from the top.
const TOP: f64 = 0.1;
/// The body's waist is sought up to this share of the garment's girth above it, which stops short of the neck,
/// and at this many heights.
const SOUGHT: (f64, usize) = (0.5, 50);
/// The search has passed the waist where the body has grown again by this factor.
const CHEST: f64 = 1.15;

/// The waist of the `open` piece, or else its topmost free edges. `sewn` is the same piece of the `model`.
pub fn hangers(model: &Discretization, sewn: &Piece, open: &Piece) -> Vec<Hanger> {
    let (seams, mut is_free) = (&open.seams, vec![false; sewn.nodes.len()]);
    let rim = sewn.surface.edges.iter().filter(|edge| edge.second.is_none());
    rim.flat_map(|edge| edge.ends).for_each(|vertex| is_free[vertex] = true);
    let height = |vertex: usize| open.surface.positions[vertex].dot(&model.up());
    let hanger = |vertex: usize, lift| Hanger {
        node: open.node(vertex),
        lift,
        is_free: is_free[seams.joined[vertex]],
    };
    if !seams.waist.is_empty() {
        let level = fitting_level(model, open);
        let lift = |vertex: usize| level.map_or(0.0, |level| (level - height(vertex)).max(0.0));
        return seams.waist.iter().map(|&vertex| hanger(vertex, lift(vertex))).collect();
    }
    let free = || (0..open.nodes.len()).filter(|&vertex| is_free[seams.joined[vertex]]);
    let [low, high] = [f64::min, f64::max].map(|pick| free().map(height).reduce(pick).unwrap_or(0.0));
    free()
        .filter(|&vertex| height(vertex) > high - TOP * (high - low))
        .map(|vertex| hanger(vertex, 0.0))
        .collect()
}

/// The least height, from where the waist is placed upward, at which it goes round the body; or else that of the body's
/// narrowest place. Pattern tools put a skirt below its bodice, which may be below the hips.
fn fitting_level(model: &Discretization, open: &Piece) -> Option<f64> {
    let (surface, seams, up) = (&open.surface, &open.seams, model.up());
    // Of two lips, the shorter sets the length.
    let mut lengths = BTreeMap::new();
    let on_waist =
        |vertex: usize| seams.waist.iter().any(|&on_line| seams.joined[on_line] == seams.joined[vertex]);
    for edge in
        surface.edges.iter().filter(|edge| edge.second.is_none() && edge.ends.into_iter().all(on_waist))
    {
        let [a, b] = edge.ends.map(|end| seams.joined[end]);
        let length = lengths.entry([a.min(b), a.max(b)]).or_insert(f64::INFINITY);
        *length = open.rest_length(edge).min(*length);
    }
    let (length, points): (f64, Vec<_>) =
        (lengths.values().sum(), seams.waist.iter().map(|&vertex| surface.positions[vertex]).collect());
    let center = bounds(&points).iter().sum::<Vec3>() / 2.0;
    let bodies: Vec<_> =
        model.placed_outlines(bounds(&points), &model.constraints.first_placements()).flatten().collect();
    let mut narrowest: Option<(f64, f64)> = None;
    for at in (0..=SOUGHT.1).map(|step| center + up * (SOUGHT.0 * length * step as f64 / SOUGHT.1 as f64)) {
        let Some(girth) = bodies.iter().filter_map(|body| body.girth(at, up)).reduce(f64::max) else {
            continue;
        };
        if narrowest.is_some_and(|(least, _)| least <= length || girth > CHEST * least) {
            break;
        }
        narrowest = narrowest.filter(|(least, _)| *least <= girth).or(Some((girth, at.dot(&up))));
    }
    narrowest.map(|narrowest| narrowest.1)
}
