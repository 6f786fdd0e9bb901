//! Lines in the plane as a drawing has them: joined into rings, inside each other, and with their slips mended.

use std::collections::{BTreeSet, HashMap};

use crate::geometry::mesh::{Polyline, corners_of, length, turn};
use crate::numerics::math::Vec2;

/// Points are one if they are within this share of their outline's length. Files carry as few as two decimals.
pub const COINCIDENT: f64 = 1e-4;
/// A step backward that is shorter than this is a slip of the pattern's tool (m).
pub const BACK_STEP: f64 = 1e-3;
/// A line goes back where it turns by more than this (rad).
const REVERSAL: f64 = 2.0;
/// Two sizes of a piece have a corner at the same place of their boxes, to within this share of those.
const GRADED: f64 = 0.15;

pub fn is_closed(line: &[Vec2]) -> bool {
    line.len() > 3 && (line[0] - line[line.len() - 1]).norm() <= COINCIDENT * length(line)
}

/// What a closed line encloses.
pub fn area(ring: &[Vec2]) -> f64 {
    signed_area(ring).abs()
}

fn signed_area(ring: &[Vec2]) -> f64 {
    ring.windows(2).map(|ends| (ends[0] - ring[0]).perp(&(ends[1] - ring[0]))).sum::<f64>() / 2.0
}

/// A size's `ring`, run the same way round as its `sample` and from the same corner. A tool may have begun it anywhere.
pub fn aligned(ring: &[Vec2], sample: &[Vec2]) -> Polyline {
    let mut ring = ring.to_vec();
    if signed_area(&ring) * signed_area(sample) < 0.0 {
        ring.reverse();
    }
    // Each point's place in the box, and how the ring turns there.
    let described = |ring: &[Vec2]| {
        let ([low, high], count) = (corners_of(ring.iter().copied()), ring.len().saturating_sub(1));
        let of_point = |at: usize| {
            (
                (ring[at] - low).component_div(&(high - low)),
                turn([ring[(at + count - 1) % count], ring[at], ring[at + 1]]),
            )
        };
        Vec::from_iter((0..count).map(of_point))
    };
    let (Some(&(place, turn)), points) = (described(sample).first(), described(&ring)) else { return ring };
    let miss = |at: usize| (points[at].0 - place).norm() + GRADED * (points[at].1 - turn).abs();
    let best = (0..points.len()).min_by(|&a, &b| miss(a).total_cmp(&miss(b)));
    match best.filter(|&best| miss(best) < GRADED && miss(0) > GRADED / 2.0 && miss(0) > 2.0 * miss(best)) {
        Some(best) => [&ring[best..], &ring[1..=best]].concat(),
        None => ring,
    }
}

/// Joins the open lines whose ends are within `reach` of each other. Where three meet, the earliest goes on.
pub fn joined(lines: &[Polyline], reach: f64) -> Vec<Polyline> {
    // Each open line's ends, by the square that they are in.
    let square = |point: Vec2| [point.x, point.y].map(|value| (value / reach).floor() as i32 as i64);
    let ends = |index: usize| [lines[index][0], lines[index][lines[index].len() - 1]];
    let mut squares = HashMap::<_, BTreeSet<usize>>::new();
    for index in (0..lines.len()).filter(|&index| !is_closed(&lines[index])) {
        ends(index).into_iter().for_each(|end| _ = squares.entry(square(end)).or_default().insert(index));
    }
    let (mut is_taken, mut chains) = (vec![false; lines.len()], Vec::new());
    for first in 0..lines.len() {
        let mut take = |index: usize, squares: &mut HashMap<_, BTreeSet<usize>>| {
            ends(index)
                .into_iter()
                .for_each(|end| _ = squares.entry(square(end)).or_default().remove(&index));
            !std::mem::replace(&mut is_taken[index], true)
        };
        if !take(first, &mut squares) {
            continue;
        }
        let (mut chain, mut run) = (lines[first].clone(), length(&lines[first]));
        // It grows from its last end, and is turned round to grow from its first.
        for _ in 0..2 {
            while chain.len() <= 3 || (chain[0] - chain[chain.len() - 1]).norm() > COINCIDENT * run {
                let (tip, [x, y]) = (chain[chain.len() - 1], square(chain[chain.len() - 1]));
                let gap = |end: Vec2| (end - tip).norm();
                let around = (0..9).filter_map(|cell| squares.get(&[x + cell % 3 - 1, y + cell / 3 - 1]));
                let near =
                    around.flat_map(|lines| lines.iter().take(8)).map(|&index| (ends(index).map(gap), index));
                let nearest = near
                    .filter(|found| found.0[0].min(found.0[1]) <= reach)
                    .min_by(|a, b| a.0[0].min(a.0[1]).total_cmp(&b.0[0].min(b.0[1])).then(a.1.cmp(&b.1)));
                let Some(([to_first, to_last], next)) = nearest else { break };
                take(next, &mut squares);
                match to_first <= to_last {
                    true => chain.extend(&lines[next][1..]),
                    false => chain.extend(lines[next].iter().rev().skip(1)),
                }
                run += length(&lines[next]);
            }
            chain.reverse();
        }
        chains.push(chain);
    }
    chains
}

/// Where a line comes nearest to a `point`: the index of its step, the share of that step, and the distance.
pub fn nearest(line: &[Vec2], point: Vec2) -> (usize, f64, f64) {
    let of_step = |(index, ends): (usize, &[Vec2])| {
        let along = ends[1] - ends[0];
        let share = ((point - ends[0]).dot(&along) / along.norm_squared()).clamp(0.0, 1.0);
        (index, share, (ends[0] + along * share - point).norm())
    };
    let steps = line.windows(2).enumerate().map(of_step).filter(|step| !step.2.is_nan());
    steps.min_by(|a, b| a.2.total_cmp(&b.2)).unwrap_or((0, 0.0, f64::INFINITY))
}

/// Whether a `point` is inside a closed line, or within `margin` of it.
pub fn encloses(ring: &[Vec2], point: Vec2, margin: f64) -> bool {
    let crosses = |ends: &&[Vec2]| {
        (ends[0].y > point.y) != (ends[1].y > point.y)
            && ((ends[1] - ends[0]).perp(&(point - ends[0])) > 0.0) == (ends[1].y > ends[0].y)
    };
    ring.windows(2).filter(crosses).count() % 2 == 1 || nearest(ring, point).2 <= margin
}

/// At most about a hundred of a line's points, evenly by number, which keeps a comparison of two lines linear in their size.
pub fn samples(line: &[Vec2]) -> impl Iterator<Item = Vec2> {
    line.iter().copied().step_by(line.len() / 100 + 1)
}

/// A line without the inner points at which it turns back for a tiny step. `place` gives each point's place.
pub fn without_back_steps<P: Copy>(line: &[P], place: impl Fn(P) -> Vec2) -> Vec<P> {
    let mut kept = Vec::<P>::new();
    for &next in line {
        while let [.., before, last] = kept[..] {
            let [a, b, c] = [before, last, next].map(&place);
            if turn([a, b, c]).abs() < REVERSAL || (b - a).norm().min((c - b).norm()) > BACK_STEP {
                break;
            }
            kept.pop();
        }
        kept.push(next);
    }
    kept
}
