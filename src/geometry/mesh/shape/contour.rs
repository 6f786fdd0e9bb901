//! Closed outlines whose edges may be curved, as those of a sewing pattern are.

use super::curve::{Curve, Stroke};
use crate::numerics::math::Vec2;
use crate::numerics::sorting::Sorting;

/// The chords that stand for an arc or a Bézier curve. Those of a half circle are 0.01 % short.
const CHORDS: usize = 64;
/// A mesh's edges may fall short of a curve's length by this share, as they do where they turn by 20° each.
const SHORTFALL: f64 = 0.005;
/// To keep to [`SHORTFALL`], edges may be this many times shorter than was asked for.
const FINER: usize = 3;

/// A line through points, which may be as fine as a curve needs.
pub type Polyline = Vec<Vec2>;

/// Each edge runs from its corner to the next one. The last ends on the first corner.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contour {
    pub edges: Vec<Polyline>,
}

/// The Bézier curve with these ends and control points, by de Casteljau's rule.
pub fn bezier(points: &[Vec2]) -> Polyline {
    sampled([points[0], points[points.len() - 1]], |t| {
        let mut level = points.to_vec();
        while level.len() > 1 {
            level = level.windows(2).map(|pair| pair[0].lerp(&pair[1], t)).collect();
        }
        level[0]
    })
}

/// The circular arc that turns anticlockwise by `sweep` (rad), and so lies to the right of its chord.
pub fn arc([from, to]: [Vec2; 2], sweep: f64) -> Polyline {
    if sweep == 0.0 {
        return vec![from, to];
    }
    sampled([from, to], |t| {
        let turn = nalgebra::Rotation2::new((t - 1.0) * sweep / 2.0);
        from + turn * (to - from) * ((t * sweep / 2.0).sin() / (sweep / 2.0).sin())
    })
}

/// The arc from the first point through the second to the third. There is none if it would be all but a whole circle.
pub fn arc_through([from, middle, to]: [Vec2; 3]) -> Option<Polyline> {
    let sweep = 2.0 * turn([from, middle, to]);
    (sweep.abs() < std::f64::consts::TAU * (1.0 - 1e-6) && middle != from && middle != to)
        .then(|| arc([from, to], sweep))
}

fn sampled([from, to]: [Vec2; 2], at: impl Fn(f64) -> Vec2) -> Polyline {
    [from].into_iter().chain((1..CHORDS).map(|step| at(step as f64 / CHORDS as f64))).chain([to]).collect()
}

/// The anticlockwise angle by which a line through three points turns at the second.
pub fn turn([a, b, c]: [Vec2; 3]) -> f64 {
    (b - a).perp(&(c - b)).atan2((b - a).dot(&(c - b)))
}

pub fn length(line: &[Vec2]) -> f64 {
    line.windows(2).map(|ends| (ends[1] - ends[0]).norm()).sum()
}

/// The points that cut a line into `count` parts of equal length, with its first end and without its last.
pub fn divided(line: &[Vec2], count: usize) -> Polyline {
    let (part, mut points, mut passed) = (length(line) / count as f64, vec![line[0]], 0.0);
    for ends in line.windows(2) {
        let chord = (ends[1] - ends[0]).norm();
        while points.len() < count && points.len() as f64 * part < passed + chord {
            points.push(ends[0].lerp(&ends[1], (points.len() as f64 * part - passed) / chord));
        }
        passed += chord;
    }
    points
}

/// The point at a `share` of a line's length.
pub fn at_share(line: &[Vec2], share: f64) -> Vec2 {
    let mut left = share * length(line);
    for ends in line.windows(2) {
        let chord = (ends[1] - ends[0]).norm();
        if left < chord {
            return ends[0].lerp(&ends[1], left / chord);
        }
        left -= chord;
    }
    line[line.len() - 1]
}

/// The share of a line's length at which it is nearest to a `point`.
pub fn nearest_share(line: &[Vec2], point: Vec2) -> f64 {
    let (mut passed, mut best) = (0.0, (f64::INFINITY, 0.0));
    for chord in line.windows(2).map(|ends| Stroke::Segment(ends[0], ends[1])) {
        if chord.distance(point) < best.0 {
            best = (chord.distance(point), passed + chord.nearest(point) * chord.length());
        }
        passed += chord.length();
    }
    best.1 / passed.max(f64::MIN_POSITIVE)
}

/// The lowest and highest corners of the box that holds the points.
pub fn corners_of(points: impl Iterator<Item = Vec2>) -> [Vec2; 2] {
    points.map(|point| [point; 2]).reduce(|a, b| [a[0].inf(&b[0]), a[1].sup(&b[1])]).unwrap_or_default()
}

/// The centre of an outline's box.
pub fn middle(outline: &Contour) -> Vec2 {
    corners_of(outline.points()).iter().sum::<Vec2>() / 2.0
}

impl Contour {
    pub fn corners(&self) -> Vec<Vec2> {
        self.edges.iter().map(|edge| edge[0]).collect()
    }

    /// Each point once, in order.
    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        self.edges.iter().flat_map(|edge| &edge[..edge.len() - 1]).copied()
    }

    /// Positive if it runs anticlockwise.
    pub fn signed_area(&self) -> f64 {
        self.edges.iter().flat_map(|edge| edge.windows(2)).map(|ends| ends[0].perp(&ends[1]) / 2.0).sum()
    }

    #[must_use]
    pub fn mapped(&self, map: impl Fn(Vec2) -> Vec2) -> Self {
        Self { edges: self.edges.iter().map(|edge| edge.iter().copied().map(&map).collect()).collect() }
    }

    /// With each edge's points moved. `shift` is given the edge and a share of its length, and `bends` tells whether it may curve a straight one.
    #[must_use]
    pub fn shifted(&self, shift: impl Fn(usize, f64) -> Vec2, bends: impl Fn(usize) -> bool) -> Self {
        let edge = |(index, line): (usize, &Polyline)| {
            let whole = length(line);
            let pieces = |ends: &[Vec2]| {
                let (from, to) = (ends[0], ends[1]);
                let count =
                    if bends(index) { ((to - from).norm() / whole * CHORDS as f64).round() } else { 1.0 };
                (0..count.max(1.0) as usize).map(move |step| from.lerp(&to, step as f64 / count.max(1.0)))
            };
            let (points, mut passed) = (Vec::from_iter(line.windows(2).flat_map(pieces)), 0.0);
            let moved = points.iter().enumerate().map(|(step, &at)| {
                passed += (at - points[step.max(1) - 1]).norm();
                at + shift(index, passed / whole)
            });
            let next = (index + 1) % self.edges.len();
            moved.chain([self.edges[next][0] + shift(next, 0.0)]).collect()
        };
        Self { edges: self.edges.iter().enumerate().map(edge).collect() }
    }

    /// The unit normal out of the cloth, at a `share` of an `edge`.
    pub fn outward(&self, edge: usize, share: f64) -> Vec2 {
        let [before, after] = [-1.0, 1.0]
            .map(|side| at_share(&self.edges[edge], (share + side / CHORDS as f64).clamp(0.0, 1.0)));
        let along = (after - before).try_normalize(0.0).unwrap_or_default();
        Vec2::new(along.y, -along.x) * self.signed_area().signum()
    }

    /// The edge that is nearest to a `point`, and the share of it there.
    pub fn locate(&self, point: Vec2) -> (usize, f64) {
        let feet = self.edges.iter().enumerate().map(|(index, edge)| {
            let share = nearest_share(edge, point);
            ((at_share(edge, share) - point).norm(), (index, share))
        });
        feet.min_by(|a, b| a.0.total_cmp(&b.0)).map_or((0, 0.0), |foot| foot.1)
    }

    /// The edges from one corner to another, in order. From a corner to itself is the whole way round.
    pub fn between(&self, [from, to]: [usize; 2]) -> Vec<usize> {
        let count = self.edges.len();
        if from.max(to) >= count {
            return Vec::new();
        }
        (from..=from + (to + count - from - 1) % count).map(|edge| edge % count).collect()
    }

    /// The edges between two corners, as one line. It has each inner corner twice.
    pub fn line(&self, ends: [usize; 2]) -> Polyline {
        self.between(ends).into_iter().flat_map(|edge| self.edges[edge].clone()).collect()
    }

    /// The angle by which it turns at a corner, either way.
    pub fn turn_at(&self, corner: usize) -> f64 {
        let before = &self.edges[(corner + self.edges.len() - 1) % self.edges.len()];
        turn([before[before.len() - 2], self.edges[corner][0], self.edges[corner][1]]).abs()
    }

    /// Says what is wrong with it, and at which edge.
    pub fn check(&self) -> Result<(), String> {
        if let Some(edge) = self.edges.iter().position(|edge| !length(edge).is_finite()) {
            return Err(format!("edge {edge}: is not of a finite size"));
        }
        match self.crossing() {
            Some([edge, other]) if edge == other => Err(format!("edge {edge}: crosses itself")),
            Some([edge, other]) => Err(format!("edge {edge}: crosses edge {other}")),
            None if self.signed_area().is_normal() => Ok(()),
            None => Err("its outline encloses no area".into()),
        }
    }

    /// Two edges that cross each other, or one twice if it crosses itself.
    fn crossing(&self) -> Option<[usize; 2]> {
        let of_edge = |(index, edge): (usize, &'_ Polyline)| {
            Vec::from_iter(edge.windows(2).map(|ends| (index, [ends[0], ends[1]])))
        };
        let mut chords: Vec<_> = self.edges.iter().enumerate().flat_map(of_edge).collect();
        let left = |[a, b]: [Vec2; 2]| a.x.min(b.x);
        chords.order_by(|a, b| left(a.1).total_cmp(&left(b.1)));
        // The margin keeps rounding from making chords cross that lie in one line.
        let parts = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
            let [first, second] = [c, d].map(|point| (b - a).perp(&(point - a)));
            first.min(-second).max(second.min(-first)) > 1e-9 * (b - a).norm() * (d - c).norm()
        };
        chords.iter().enumerate().find_map(|(place, &(edge, chord))| {
            let mut later =
                chords[place + 1..].iter().take_while(|other| left(other.1) <= chord[0].x.max(chord[1].x));
            let other = later.find(|other| parts(chord, other.1) && parts(other.1, chord))?.0;
            Some([edge.min(other), edge.max(other)])
        })
    }

    /// The polygon that a mesh with sides of `edge` follows. It has each corner that `stands_for` itself, and runs
    /// on past each other, which a neighbour stands for.
    pub(super) fn polygon(&self, edge: f64, stands_for: &[usize]) -> Curve {
        let kept: Vec<_> = (0..self.edges.len()).filter(|&corner| stands_for[corner] == corner).collect();
        let chords = |(&from, &to): (&usize, &usize)| {
            let (edges, line) = (self.between([from, to]), self.line([from, to]));
            let is_lost = |&&edge: &&usize| {
                self.edges.len() > 1 && stands_for[edge] == stands_for[(edge + 1) % self.edges.len()]
            };
            let lost: f64 = edges.iter().filter(is_lost).map(|&edge| length(&self.edges[edge])).sum();
            let (whole, end) = (length(&line), line[line.len() - 1]);
            let is_close = |points: &Polyline| {
                length(points) + (end - points[points.len() - 1]).norm() >= (1.0 - SHORTFALL) * whole - lost
            };
            // The mesher cuts a straight line itself, and refuses one that is too finely cut.
            let fewest = if line.len() == 2 { 1 } else { (whole / edge).round().clamp(1.0, 1e4) as usize };
            let most = (FINER * fewest).max(if kept.len() < 3 { 8 } else { 1 });
            let mut tries = (fewest..most).map(|count| divided(&line, count));
            tries.find(is_close).unwrap_or_else(|| divided(&line, most))
        };
        let points = kept.iter().zip(kept.iter().cycle().skip(1)).flat_map(chords);
        Curve { curved: Some(self.edges.clone()), ..Curve::polygon(points.map(Into::into).collect()) }
    }

    /// The outline as a curve, with every corner.
    pub fn curve(&self, edge: f64) -> Curve {
        self.polygon(edge, &Vec::from_iter(0..self.edges.len()))
    }
}

impl Curve {
    pub(super) fn contour(&self) -> Contour {
        let edge = |stroke: &Stroke| match *stroke {
            Stroke::Segment(from, to) => vec![from, to],
            Stroke::Circle(..) => sampled([stroke.at(0.0); 2], |t| stroke.at(t)),
        };
        Contour { edges: self.curved.clone().unwrap_or_else(|| self.strokes.iter().map(edge).collect()) }
    }
}
