//! What one piece's layers mean, by the conventions of AAMA and ASTM D6673.

use std::f64::consts::PI;

use super::dxf::{Entity, Form};
use super::file::Fault;
use super::rings::{COINCIDENT, area, encloses, is_closed, joined, nearest, samples};
use crate::geometry::mesh::{Polyline, length};
use crate::numerics::math::Vec2;
use crate::numerics::sorting::Sorting;

pub const CUT_LINE: &str = "1";
const TURN_POINTS: &str = "2";
/// Slits, and ASTM's T, castle, check and U notches.
pub const NOTCHES: [&str; 5] = ["4", "80", "81", "82", "83"];
pub const MIRROR_LINE: &str = "6";
pub const GRAIN_LINE: &str = "7";
pub const INNER_LINES: &str = "8";
const CUT_OUTS: &str = "11";
pub const SEWING_LINE: &str = "14";

/// A mirror line may miss the outline by this share of the outline's length.
pub const ON_MIRROR: f64 = 1e-3;
/// The widest seam allowance, which is a deep hem's, and the widest on average (m). Those of a large sail grow with its outline.
const WIDEST_ALLOWANCE: f64 = 0.1;
const MEAN_ALLOWANCE: f64 = 0.03;
/// The length of an outline above which the widest allowances grow (m).
const LARGE: f64 = 5.0;
/// Allowances leave at least this share of a piece, as they do of a narrow binding.
const LEAST_LEFT: f64 = 0.3;
/// A ring on layer 14 that has this share of the piece is its sewing line, however wide that makes the allowances.
const NEARLY_ALL: f64 = 0.8;
/// Open lines on layer 14 are a sewing line with a gap if they follow half of the cut line, and two ends are within this share of their length.
const GAP: f64 = 0.05;
/// Only so many of a piece's largest rings are tried as its sewing line.
const CANDIDATES: usize = 8;
const MOST_MARKS: usize = 2000;

const CLOSE_IT: &str = "close the outline in the pattern's own tool";

/// A piece as it is drawn, in metres. It may be a half.
pub struct Drawn {
    /// Its sewing line, or else its cut line, with the first point again as the last.
    pub ring: Polyline,
    pub mirror: Option<[Vec2; 2]>,
    pub turn_points: Vec<Vec2>,
    pub notches: Vec<Vec2>,
    pub holes: Vec<Polyline>,
    pub inner_lines: Vec<Polyline>,
    pub grain: Option<f64>,
}

impl Drawn {
    /// The cut line is on the layer `outline`. The other layers have their meanings only if that is AAMA's.
    pub fn new(entities: &[Entity], outline: &str, unit: f64) -> Result<Self, Fault> {
        let is_aama = [CUT_LINE, SEWING_LINE].contains(&outline);
        let on = |layer| entities.iter().filter(move |entity| is_aama && entity.layer == layer);
        let scaled = |entity: &Entity| Polyline::from_iter(entity.points().iter().map(|point| point * unit));
        let lines_where = |is_meant: &dyn Fn(&str) -> bool| {
            let lines = entities
                .iter()
                .filter(|entity| matches!(entity.form, Form::Line(_)) && is_meant(&entity.layer));
            Vec::from_iter(lines.map(scaled).filter(|points| points.len() > 1))
        };
        let lines = |layer: &str| lines_where(&|its| is_aama && its == layer && its != outline);
        for entity in
            entities.iter().filter(|entity| [outline, SEWING_LINE, CUT_OUTS].contains(&&*entity.layer))
        {
            if let Form::Unsupported(kind) = &entity.form {
                let problem = format!("a {kind} on layer {} is not supported", entity.layer);
                return Err(Fault::new(problem, "export its curves as polylines").at_line(entity.line));
            }
        }
        // A notch may be drawn as a line, which starts on the outline.
        let points = |layer| {
            let marks = on(layer).filter(|entity| !matches!(entity.form, Form::Text(..)));
            marks.filter_map(|entity| Some(entity.points().first()? * unit))
        };
        let ends = |layer| lines(layer).first().map(|line| [line[0], line[line.len() - 1]]);
        let mirror = ends(MIRROR_LINE).filter(|[from, to]| from != to);
        let (turn_points, notches) =
            (Vec::from_iter(points(TURN_POINTS)), Vec::from_iter(NOTCHES.into_iter().flat_map(points)));
        if turn_points.len() + notches.len() > MOST_MARKS {
            let problem = format!("has over {MOST_MARKS} turn points and notches");
            return Err(Fault::new(problem, "mark only its corners as turn points"));
        }

        let of_outline = lines_where(&|layer| layer == outline);
        let reach = COINCIDENT * of_outline.iter().map(|line| length(line)).sum::<f64>();
        let chains = |lines: &[Polyline]| {
            Vec::from_iter(joined(lines, reach).into_iter().map(|line| Chain::new(line, mirror)))
        };
        let (cut, beside) =
            cut_line(chains(&of_outline)).map_err(|fault| fault.within(format!("layer {outline}")))?;
        let others = if is_aama { lines(INNER_LINES) } else { lines_where(&|layer| layer != outline) };
        // In the order in which they are searched for the sewing line.
        let mut layers = [chains(&lines(SEWING_LINE)), chains(&others), beside];
        let sewing = layers
            .iter_mut()
            .zip([NEARLY_ALL, 1.0, 1.0])
            .find_map(|(chains, enough)| take_sewing_line(chains, &cut, enough));
        if sewing.is_none() {
            check_not_broken(&layers[0], &cut)
                .map_err(|fault| fault.within(format!("layer {SEWING_LINE}")))?;
        }
        let [stitches, others, beside] = layers;
        // What is closed is cut out, and the rest is slashed.
        let (holes, slashes): (Vec<_>, Vec<_>) = chains(&lines(CUT_OUTS))
            .into_iter()
            .chain(beside)
            .map(|chain| chain.line)
            .partition(|line| is_closed(line));
        Ok(Self {
            ring: sewing.or(cut.ring).unwrap_or_default(),
            mirror,
            turn_points,
            notches,
            holes,
            inner_lines: others.into_iter().chain(stitches).map(|chain| chain.line).chain(slashes).collect(),
            grain: ends(GRAIN_LINE).map(|[from, to]| (to.y - from.y).atan2(to.x - from.x).rem_euclid(PI)),
        })
    }
}

/// The distance to the left of a line.
pub fn offset(point: Vec2, [from, to]: [Vec2; 2]) -> f64 {
    (to - from).normalize().perp(&(point - from))
}

struct Chain {
    line: Polyline,
    /// The line with its first point as its last, if it is closed or is half a piece that is open along its mirror line.
    ring: Option<Polyline>,
}

impl Chain {
    fn new(line: Polyline, mirror: Option<[Vec2; 2]>) -> Self {
        let (last, reach) = (line.len() - 1, ON_MIRROR * length(&line));
        let is_half = mirror
            .is_some_and(|mirror| [0, last].iter().all(|&end| offset(line[end], mirror).abs() <= reach));
        let kept =
            if is_closed(&line) { Some(&line[..last]) } else { (is_half && last > 1).then_some(&line[..]) };
        Self { ring: kept.map(|points| [points, &line[..1]].concat()), line }
    }

    fn area(&self) -> f64 {
        self.ring.as_deref().map_or(0.0, area)
    }
}

/// The largest ring, and the other chains, which must lie in it.
fn cut_line(mut chains: Vec<Chain>) -> Result<(Chain, Vec<Chain>), Fault> {
    let fault = broken(&chains);
    let largest = (0..chains.len()).max_by(|&a, &b| chains[a].area().total_cmp(&chains[b].area()));
    let cut = largest.map(|index| chains.remove(index));
    let holds_rest = |ring: &Polyline| {
        let (margin, spacing) = (ON_MIRROR * length(ring), chains.len() / 100 + 1);
        chains.iter().step_by(spacing).all(|chain| encloses(ring, chain.line[chain.line.len() / 2], margin))
    };
    match cut.filter(|cut| cut.ring.as_ref().is_some_and(holds_rest)) {
        Some(cut) => {
            // A tool may write an outline twice.
            chains.retain(|chain| chain.area() < (1.0 - COINCIDENT) * cut.area());
            Ok((cut, chains))
        }
        None => Err(fault),
    }
}

fn broken(chains: &[Chain]) -> Fault {
    match chains {
        [] => Fault::new("it has no outline", CLOSE_IT),
        [Chain { line, .. }] => {
            let gap = 1e3 * (line[0] - line[line.len() - 1]).norm();
            Fault::new(format!("its outline has a gap of {gap:.1} mm"), CLOSE_IT)
        }
        _ => Fault::new(format!("its outline is in {} parts that do not meet", chains.len()), CLOSE_IT),
    }
}

/// Whether every part of the `cut` line has one of the `lines` within an allowance of it.
fn runs_along<'a>(lines: impl Iterator<Item = &'a Polyline> + Clone, cut: &Chain) -> bool {
    let widest = WIDEST_ALLOWANCE * (length(&cut.line) / LARGE).max(1.0);
    samples(&cut.line).all(|point| lines.clone().any(|line| nearest(line, point).2 <= widest))
}

/// Takes out the ring that lies just inside the `cut` line, if there is one. A ring with `enough` of its area need only lie inside.
fn take_sewing_line(chains: &mut Vec<Chain>, cut: &Chain, enough: f64) -> Option<Polyline> {
    let (outer, whole) = (cut.ring.as_ref()?, cut.area());
    let (perimeter, areas) = (length(outer), Vec::from_iter(chains.iter().map(Chain::area)));
    let most_lost = (MEAN_ALLOWANCE * (perimeter / LARGE).max(1.0) * perimeter)
        .clamp((1.0 - enough) * whole, (1.0 - LEAST_LEFT) * whole);
    let mut candidates = Vec::from_iter((0..chains.len()).filter(|&index| whole - areas[index] <= most_lost));
    candidates.order_by(|&a, &b| areas[b].total_cmp(&areas[a]));
    let is_just_inside = |ring: &Polyline| {
        samples(ring).all(|point| encloses(outer, point, ON_MIRROR * perimeter))
            && (area(ring) >= enough * whole || runs_along([ring].into_iter(), cut))
    };
    let found = candidates
        .into_iter()
        .take(CANDIDATES)
        .find(|&index| chains[index].ring.as_ref().is_some_and(is_just_inside));
    chains.remove(found?).ring
}

/// A sewing line with a gap must not pass for stitching, which would leave the allowances on the piece.
fn check_not_broken(chains: &[Chain], cut: &Chain) -> Result<(), Fault> {
    let open = chains.iter().filter(|chain| chain.ring.is_none()).map(|chain| &chain.line);
    let ends = Vec::from_iter(open.clone().take(CANDIDATES).flat_map(|line| [line[0], line[line.len() - 1]]));
    let gap = |end: &Vec2| {
        ends.iter().map(|other| (other - end).norm()).filter(|&gap| gap > 0.0).fold(f64::INFINITY, f64::min)
    };
    let drawn: f64 = open.clone().map(|line| length(line)).sum();
    let has_gap = ends.iter().any(|end| gap(end) <= GAP * drawn);
    match has_gap && drawn > 0.5 * length(&cut.line) && runs_along(open, cut) {
        true => Err(broken(chains)),
        false => Ok(()),
    }
}
