//! What a garment is held by while it is sewn, and where on the body its waist belongs.

use std::collections::BTreeMap;

use super::constraints::Hanger;
use super::model::Discretization;
use super::piece::Piece;
use super::wearing::{openings, placed_panels};
use crate::geometry::figure::Figure;
use crate::numerics::math::{Vec3, bounds, range_of};

/// With no side named as the waist, a cloth is held by the free edges in this share of their height from the top.
const TOP: f64 = 0.1;
/// The body's waist is sought up to this share of the garment's girth above it, which stops short of the neck.
const SEARCH_HEIGHT: f64 = 0.5;
const SEARCH_STEPS: usize = 50;
/// The search has passed the waist where the body has grown again by this factor.
const CHEST: f64 = 1.15;

/// Cloth that is over this share of a figure's height to one side of its middle is under an arm.
const UNDER_ARM: f64 = 0.07;
/// Under an arm, there is room up to this share of a figure's height above its bust.
const ARMPIT: f64 = 0.015;

/// The waist of the `open` piece, or else its topmost free edges. The `model` has that piece sewn.
pub fn hangers(model: &Discretization, open: &Piece, figure: Option<&Figure>) -> Vec<Hanger> {
    let (seams, openings) = (&open.seams, openings(open));
    // For each vertex of the sewn piece, the opening that it is on.
    let mut opening_at = vec![None; seams.joined.len()];
    for (index, edges) in openings.iter().enumerate() {
        edges.as_flattened().iter().for_each(|&end| opening_at[seams.joined[end]] = Some(index));
    }
    let opening_of = |vertex: usize| opening_at[seams.joined[vertex]];
    let height = |vertex: usize| open.surface.positions[vertex].dot(&model.up());
    let hanger = |vertex: usize, lift| Hanger {
        node: open.node(vertex),
        lift,
        is_free: opening_of(vertex).is_some(),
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
    let free = || (0..open.nodes.len()).filter(|&vertex| opening_of(vertex).is_some());
    let [low, high] = range_of(free().map(height));
    let topmost = free().filter(|&vertex| height(vertex) > high - TOP * (high - low));
    let is_tube = openings.len() == 2 && model.setup.cloths[open.index].pins.is_empty();
    let top_opening = topmost.clone().next().map_or(opening_at[0], opening_of);
    let (top, hem): (Vec<_>, Vec<_>) = free().partition(|&vertex| opening_of(vertex) == top_opening);
    // A tube whose top is above the shoulders on the whole is a cape or a snood.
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
        let is_in_panel = |vertex: &usize| panel.vertices.binary_search(vertex).is_ok();
        let lifts = hangers
            .iter()
            .filter(|hanger| is_in_panel(&(hanger.node - open.nodes.start)))
            .map(|hanger| hanger.lift);
        let lift = lifts.reduce(f64::min).unwrap_or(0.0);
        hangers.extend(top.iter().copied().filter(is_in_panel).map(|vertex| {
            let is_under_arm = (open.surface.positions[vertex] - figure.centers[0]).dot(&figure.left).abs()
                > UNDER_ARM * figure.height;
            hanger(
                vertex,
                if is_under_arm { lift.min(bust + ARMPIT * figure.height - height(vertex)) } else { lift },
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
    for at in (0..=SEARCH_STEPS)
        .map(|step| center + up * (SEARCH_HEIGHT * length * step as f64 / SEARCH_STEPS as f64))
    {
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
