//! From a piece as it is drawn to its sides.
//!
//! A graded file marks turn points and notches in its sample size alone, and a corner may be sharp in one size and not in the next. So each point
//! of the outline is paired with its twin in the sample size. Where the corners are is decided there, and holds for every size.

use nalgebra::Vector4;

use super::file::{Fault, PatternPiece};
use super::layers::{Drawn, ON_MIRROR, offset};
use super::rings::{BACK_STEP, COINCIDENT, nearest, without_back_steps};
use crate::geometry::mesh::{Contour, Polyline, length, turn};
use crate::numerics::math::Vec2;
use crate::numerics::sorting::Sorting;

/// An outline has a corner where it turns by more than this (rad), whether or not a turn point marks it.
const SHARP: f64 = 0.7;
/// The deepest notch (m).
const SLIT: f64 = 0.03;

/// A point in the sample size, and then in the size that is cut.
type Twin = Vector4<f64>;

/// Two points of a mirror line.
type Mirror = [Vec2; 2];

fn twin(sample: Vec2, sized: Vec2) -> Twin {
    Twin::new(sample.x, sample.y, sized.x, sized.y)
}

fn in_sample(twin: Twin) -> Vec2 {
    twin.xy()
}

fn in_size(twin: Twin) -> Vec2 {
    Vec2::new(twin.z, twin.w)
}

fn sample_line(twins: &[Twin]) -> Polyline {
    twins.iter().copied().map(in_sample).collect()
}

/// The piece `sized`, with the sides and the notches of the `sample`, which may be itself.
pub fn piece(sized: &Drawn, sample: &Drawn) -> Result<PatternPiece, Fault> {
    let mut ring = without_repeats(paired(&sample.ring, &sized.ring)?);
    let slits = take_slits(&mut ring);
    ring = without_back_steps(&ring, in_sample);
    if ring.len() < 4 {
        return Err(Fault::new("its outline encloses no area", "mend the outline in the pattern's own tool"));
    }
    let (mut marks, mut notches) = (sample.turn_points.clone(), [&sample.notches[..], &slits].concat());
    let [mut holes, mut inner_lines] = [&sized.holes, &sized.inner_lines]
        .map(|lines| Vec::from_iter(lines.iter().map(|line| distinct(line))));
    if let Some(mirror) = sample.mirror
        && let Some((whole, sized_mirror)) = unfolded(&ring, mirror, sized.mirror)?
    {
        let image =
            |line: &Polyline, mirror| Polyline::from_iter(line.iter().map(|&point| reflected(point, mirror)));
        for points in [&mut marks, &mut notches] {
            points.extend(image(points, mirror));
        }
        for lines in [&mut holes, &mut inner_lines] {
            lines.extend(Vec::from_iter(lines.iter().map(|line| image(line, sized_mirror))));
        }
        ring = whole;
    }
    let notches = Vec::from_iter(notches.iter().map(|&notch| split_at(&mut ring, notch)));
    marks.extend(notches.iter().copied().map(in_sample));
    let hole = |hole: &Polyline| cornered(&Vec::from_iter(hole.iter().map(|&point| twin(point, point))), &[]);
    Ok(PatternPiece {
        outline: cornered(&ring, &marks),
        holes: holes.iter().map(hole).collect(),
        notches: notches.into_iter().map(in_size).collect(),
        inner_lines,
        grain: sized.grain.or(sample.grain),
        ..PatternPiece::default()
    })
}

fn distinct(line: &[Vec2]) -> Polyline {
    let mut points = line.to_vec();
    points.dedup();
    points
}

/// Takes out each short slit of no width, which is a notch that was drawn into the outline, and returns their places in the sample size.
fn take_slits(ring: &mut Vec<Twin>) -> Vec<Vec2> {
    let (mut kept, mut feet) = (Vec::<Twin>::new(), Vec::new());
    for next in std::mem::take(ring) {
        match kept[..] {
            [.., foot, tip] if in_sample(foot) == in_sample(next) && in_sample(tip - foot).norm() <= SLIT => {
                kept.pop();
                feet.push(in_sample(foot));
            }
            _ => kept.push(next),
        }
    }
    *ring = kept;
    feet
}

/// Points that are one in the sample size are one in every size, if only rounding parts them. A repeated point that grading has moved away stays,
/// and is put a hair further along in the sample size, where it then makes no corner.
fn without_repeats(mut ring: Vec<Twin>) -> Vec<Twin> {
    let first = ring[0];
    ring.dedup_by(|later, earlier| {
        in_sample(*later) == in_sample(*earlier) && in_size(*later - *earlier).norm() <= BACK_STEP
    });
    ring.pop();
    ring.push(first);
    for index in (1..ring.len() - 1).rev() {
        let [before, at, after] = [index - 1, index, index + 1].map(|index| in_sample(ring[index]));
        if at == before {
            ring[index] = twin(at.lerp(&after, COINCIDENT), in_size(ring[index]));
        }
    }
    ring
}

/// How much a ring turns at each of its points but the last, either way.
fn turns(ring: &[Vec2]) -> Vec<f64> {
    let count = ring.len() - 1;
    (0..count)
        .map(|index| turn([ring[(index + count - 1) % count], ring[index], ring[index + 1]]).abs())
        .collect()
}

/// Grading moves a ring's points, and keeps their number and their order. If a tool has cut the curves anew, the sharpest corners are paired, and
/// the points between them by their share of the way.
fn paired(sample: &[Vec2], sized: &[Vec2]) -> Result<Vec<Twin>, Fault> {
    if sample.len() == sized.len() {
        return Ok(sample.iter().zip(sized).map(|(&first, &second)| twin(first, second)).collect());
    }
    let rings = [sample, sized].map(|ring| without_back_steps(&distinct(ring), |point| point));
    let turns = rings.each_ref().map(|ring| if ring.len() < 4 { Vec::new() } else { turns(ring) });
    let count = turns[0].iter().skip(1).filter(|&&turn| turn > SHARP).count();
    let anchors = turns.each_ref().map(|turns| {
        let mut sharpest = Vec::from_iter(1..turns.len());
        sharpest.order_by(|&a, &b| turns[b].total_cmp(&turns[a]));
        sharpest.truncate(count);
        sharpest.extend([0, turns.len()]);
        sharpest.sort_unstable();
        sharpest
    });
    let is_alike = |(&first, &second): (&usize, &usize)| {
        turns[0]
            .get(first)
            .zip(turns[1].get(second))
            .is_none_or(|(first, second)| (first - second).abs() < SHARP)
    };
    if turns.iter().any(Vec::is_empty)
        || anchors[0].len() != anchors[1].len()
        || !anchors[0].iter().zip(&anchors[1]).all(is_alike)
    {
        let problem =
            "its corners are not those of its sample size, so its sides cannot have the same numbers";
        return Err(Fault::new(problem, "export this size in a file of its own"));
    }
    let mut twins = Vec::new();
    for span in 1..anchors[0].len() {
        let lines = [0, 1].map(|size| &rings[size][anchors[size][span - 1]..=anchors[size][span]]);
        let shares = lines.map(|line| {
            let (whole, mut shares) = (length(line), vec![0.0]);
            line.windows(2)
                .for_each(|ends| shares.push(shares[shares.len() - 1] + (ends[1] - ends[0]).norm() / whole));
            shares
        });
        let mut all = shares.concat();
        all.order_by(f64::total_cmp);
        all.dedup_by(|later, earlier| *later - *earlier < COINCIDENT);
        let at = |size: usize, share: f64| {
            let next =
                shares[size].partition_point(|&passed| passed <= share).clamp(1, lines[size].len() - 1);
            let [from, to] = [shares[size][next - 1], shares[size][next]];
            lines[size][next - 1].lerp(&lines[size][next], (share - from) / (to - from))
        };
        twins.extend(all[..all.len() - 1].iter().map(|&share| twin(at(0, share), at(1, share))));
    }
    twins.push(twin(sample[0], sized[0]));
    Ok(twins)
}

fn reflected(point: Vec2, [from, to]: Mirror) -> Vec2 {
    let along = (to - from).normalize();
    point - Vec2::new(-along.y, along.x) * (2.0 * offset(point, [from, to]))
}

/// The whole of a piece that is drawn as its half, and its mirror line in the size that is cut. There is none if it is drawn whole.
fn unfolded(
    ring: &[Twin],
    mirror: Mirror,
    sized_mirror: Option<Mirror>,
) -> Result<Option<(Vec<Twin>, Mirror)>, Fault> {
    let (points, reach) = (&ring[1..], ON_MIRROR * length(&sample_line(ring)));
    let beside = |point: &Twin| offset(in_sample(*point), mirror);
    let is_off = |point: &Twin| beside(point).abs() > reach;
    if [1.0, -1.0].iter().all(|side| points.iter().any(|point| side * beside(point) > reach)) {
        return Ok(None);
    }
    // The fold is the longest stretch of the outline that runs along the mirror line.
    let first_off = points.iter().position(is_off).unwrap_or(0);
    let mut points = [&points[first_off..], &points[..first_off]].concat();
    let folds = points.split(is_off).filter(|run| run.len() > 1).map(|run| (length(&sample_line(run)), run));
    let fold = folds.max_by(|a, b| a.0.total_cmp(&b.0)).map(|fold| fold.1.to_vec()).ok_or_else(|| {
        Fault::new("its mirror line is not along its outline", "draw the mirror line on the piece's fold")
    })?;
    let sized_mirror = sized_mirror.unwrap_or([fold[0], fold[fold.len() - 1]].map(in_size));
    let after = points.iter().position(|point| Some(point) == fold.last()).unwrap_or(0);
    points.rotate_left(after);
    points.truncate(points.len() + 2 - fold.len());
    let image =
        |&point: &Twin| twin(reflected(in_sample(point), mirror), reflected(in_size(point), sized_mirror));
    let image = Vec::from_iter(points[1..points.len() - 1].iter().rev().map(image));
    Ok(Some(([&points, &image, &points[..1]].concat(), sized_mirror)))
}

/// The point of the `ring` that is nearest to a notch, which is made one of its vertices.
fn split_at(ring: &mut Vec<Twin>, notch: Vec2) -> Twin {
    let line = sample_line(ring);
    let ((index, share, _), reach) = (nearest(&line, notch), COINCIDENT * length(&line));
    let foot = ring[index] + (ring[index + 1] - ring[index]) * share;
    ring[index..=index + 1].iter().copied().find(|&end| in_sample(end - foot).norm() <= reach).unwrap_or_else(
        || {
            ring.insert(index + 1, foot);
            foot
        },
    )
}

/// A ring as edges between its corners, which are at the `marks` and wherever it turns sharply.
fn cornered(ring: &[Twin], marks: &[Vec2]) -> Contour {
    let line = sample_line(ring);
    let (count, reach) = (ring.len() - 1, COINCIDENT * length(&line));
    let distance = |index: usize, mark: &Vec2| (line[index] - mark).norm();
    let marked = marks.iter().filter_map(|mark| {
        let nearest = (0..count).min_by(|&a, &b| distance(a, mark).total_cmp(&distance(b, mark)));
        nearest.filter(|&index| distance(index, mark) <= reach)
    });
    let sharp = turns(&line).into_iter().enumerate().filter(|corner| corner.1 > SHARP).map(|corner| corner.0);
    let mut corners: Vec<_> = sharp.chain(marked).collect();
    corners.sort_unstable();
    corners.dedup();
    corners.extend(corners.is_empty().then_some(0));
    corners.push(corners[0] + count);
    let edge = |ends: &[usize]| {
        let points = Vec::from_iter((ends[0]..=ends[1]).map(|index| in_size(ring[index % count])));
        without_back_steps(&distinct(&points), |point| point)
    };
    Contour { edges: corners.windows(2).map(edge).collect() }
}
