//! What a garment is held by while it is sewn, and where on the body its waist belongs.

use std::collections::BTreeMap;

use super::constraints::Hanger;
use super::model::Discretization;
use super::piece::Piece;
use super::wearing::{count_openings, placed_panels};
use crate::geometry::figure::Figure;
use crate::numerics::math::{Groups, Vec3, bounds};

/// With no side named as the waist, a cloth is held by the free edges in this share of their height from the top.
const TOP: f64 = 0.1;
/// The body's waist is sought up to this share of the garment's girth above it, which stops short of the neck,
/// and at this many heights.
const SOUGHT: (f64, usize) = (0.5, 50);
/// The search has passed the waist where the body has grown again by this factor.
const CHEST: f64 = 1.15;

/// Farther than the first share of a figure's height from its middle, there is room up to the second above its bust.
const ARMPIT: [f64; 2] = [0.07, 0.015];

/// The waist of the `open` piece, or else its topmost free edges. `sewn` is the same piece of the `model`.
pub fn hangers(model: &Discretization, sewn: &Piece, open: &Piece, figure: Option<&Figure>) -> Vec<Hanger> {
    let (seams, mut is_free) = (&open.seams, vec![false; sewn.nodes.len()]);
    let rim = Vec::from_iter(sewn.surface.edges.iter().filter(|edge| edge.second.is_none()));
    rim.iter().flat_map(|edge| edge.ends).for_each(|vertex| is_free[vertex] = true);
    let height = |vertex: usize| open.surface.positions[vertex].dot(&model.up());
    let hanger = |vertex: usize, lift| Hanger {
        node: open.node(vertex),
        lift,
        is_free: is_free[seams.joined[vertex]],
        is_pinned: false,
    };
    let at_waist =
        |waist: &[usize]| {
            let level = fitting_level(model, open, waist, figure);
            // With no figure to go by, it only goes up from where it is placed.
            let least = if figure.is_some() { f64::NEG_INFINITY } else { 0.0 };
            Vec::from_iter(waist.iter().map(|&vertex| {
                hanger(vertex, level.map_or(0.0, |level| (level - height(vertex)).max(least)))
            }))
        };
    if !seams.waist.is_empty() {
        return at_waist(&seams.waist);
    }
    let free = || (0..open.nodes.len()).filter(|&vertex| is_free[seams.joined[vertex]]);
    let [low, high] = [f64::min, f64::max].map(|pick| free().map(height).reduce(pick).unwrap_or(0.0));
    let topmost = free().filter(|&vertex| height(vertex) > high - TOP * (high - low));
    let is_tube = count_openings(open) == 2 && model.setup.cloths[open.index].pins.is_empty();
    let mut openings = Groups::new(sewn.nodes.len());
    rim.iter().for_each(|edge| openings.join(edge.ends[0], edge.ends[1]));
    let (openings, highest) =
        (openings.labels(), topmost.clone().map(|vertex| seams.joined[vertex]).next().unwrap_or(0));
    let (top, hem): (Vec<_>, Vec<_>) =
        free().partition(|&vertex| openings[seams.joined[vertex]] == openings[highest]);
    // One whose top is above the shoulders on the whole is a cape or a snood.
    let level = top.iter().map(|&vertex| height(vertex)).sum::<f64>() / top.len() as f64;
    let is_on_trunk =
        |figure: &&Figure| high > figure.crotch && level < figure.arms[0].root().dot(&figure.up);
    let Some(figure) = figure.filter(|figure| is_tube && is_on_trunk(figure)) else {
        return topmost.map(|vertex| hanger(vertex, 0.0)).collect();
    };
    // A tube is a skirt, or else a strapless top whose hem is at the waist.
    let [bust, waist, hip] = figure.levels();
    if high < (waist + bust) / 2.0 {
        return at_waist(&top);
    }
    let mut hangers = if low > hip { at_waist(&hem) } else { Vec::new() };
    // Its top rises with its hem, which would else only bunch it up.
    for panel in placed_panels(open, figure) {
        let is_own = |vertex: &usize| panel.vertices.binary_search(vertex).is_ok();
        let lifts = hangers
            .iter()
            .filter(|hanger| is_own(&(hanger.node - open.nodes.start)))
            .map(|hanger| hanger.lift);
        let lift = lifts.reduce(f64::min).unwrap_or(0.0);
        hangers.extend(top.iter().copied().filter(is_own).map(|vertex| {
            let is_under_arm = (open.surface.positions[vertex] - figure.centers[0]).dot(&figure.left).abs()
                > ARMPIT[0] * figure.height;
            hanger(
                vertex,
                if is_under_arm { lift.min(bust + ARMPIT[1] * figure.height - height(vertex)) } else { lift },
            )
        }));
    }
    // It is closed first, or its sides would meet in the armpits.
    hangers.into_iter().map(|hanger| Hanger { is_free: false, ..hanger }).collect()
}

/// The least height at which a `waist` goes round the body, from the hip or else from where it is placed; or else that of the body's
/// narrowest place. Pattern tools put a skirt below its bodice, which may be below the hips.
fn fitting_level(
    model: &Discretization,
    open: &Piece,
    waist: &[usize],
    figure: Option<&Figure>,
) -> Option<f64> {
    let (surface, seams, up) = (&open.surface, &open.seams, model.up());
    // Of two lips, the shorter sets the length.
    let mut lengths = BTreeMap::new();
    let on_waist = |vertex: usize| waist.iter().any(|&on_line| seams.joined[on_line] == seams.joined[vertex]);
    for edge in
        surface.edges.iter().filter(|edge| edge.second.is_none() && edge.ends.into_iter().all(on_waist))
    {
        let [a, b] = edge.ends.map(|end| seams.joined[end]);
        let length = lengths.entry([a.min(b), a.max(b)]).or_insert(f64::INFINITY);
        *length = open.rest_length(edge).min(*length);
    }
    let (length, points): (f64, Vec<_>) =
        (lengths.values().sum(), waist.iter().map(|&vertex| surface.positions[vertex]).collect());
    // What is too tight for the waist, or would slip over the hip but for an elastic, belongs at the waist.
    if let Some(figure) = figure.filter(|figure| !(figure.girths[1]..figure.girths[2]).contains(&length)) {
        return Some(figure.levels()[1]);
    }
    let center = figure.map_or(bounds(&points).iter().sum::<Vec3>() / 2.0, |figure| figure.centers[2]);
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
