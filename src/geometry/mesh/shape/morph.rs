//! The map of a flat shape onto another that has as many edges, which takes a mesh of the one to a mesh of the other.
//!
//! A point of an edge keeps its share of that edge's length, so the lips of a seam stay side by side. The inside follows by mean value coordinates
//! (Hormann and Floater, 2006), which are exact for every affine map.

use super::contour::{Contour, Polyline, at_share, length, nearest_share};
use crate::numerics::math::Vec2;
use crate::numerics::sorting::Sorting;

/// The chords that stand for a curved edge.
const CHORDS: usize = 64;
/// A point is on an edge if it is within this share of that edge's length.
const ON_EDGE: f64 = 2e-3;

pub struct Morph {
    /// The outline and the holes as polygons, each point with its move. The cloth is to the same side of each.
    rings: Vec<Vec<[Vec2; 2]>>,
    /// Points inside, each with what it is to move by besides the rings' field.
    marks: Vec<[Vec2; 2]>,
}

impl Morph {
    /// Each shape is its outline and then its holes. The first point of each of the `marks` goes to the second or, if it is on an edge, as near to
    /// that as it can. There is none if the shapes' edges do not match.
    pub fn new(from: &[Contour], to: &[Contour], marks: &[[Vec2; 2]]) -> Option<Self> {
        let is_alike = |(old, new): (&Contour, &Contour)| {
            old.edges.len() == new.edges.len() && old.signed_area() * new.signed_area() > 0.0
        };
        (from.len() == to.len() && from.iter().zip(to).all(is_alike)).then_some(())?;
        let ring = |(index, (old, new)): (usize, (&Contour, &Contour))| {
            let edges = old.edges.iter().zip(&new.edges);
            let mut ring = Vec::from_iter(edges.flat_map(|(old, new)| along_edge(old, new, marks)));
            if (old.signed_area() > 0.0) != (index == 0) {
                ring.reverse();
            }
            ring
        };
        let plain = Self { rings: from.iter().zip(to).enumerate().map(ring).collect(), marks: Vec::new() };
        let edges = from.iter().flat_map(|contour| &contour.edges);
        let inner = marks.iter().filter(|mark| !edges.clone().any(|edge| share_on(edge, mark[0]).is_some()));
        let marks = inner.map(|&[at, to]| [at, to - at - plain.shift(at)]).collect();
        Some(Self { marks, ..plain })
    }

    /// The marks that take one line onto another.
    pub fn marks_along(from: &[Vec2], to: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
        (0..=CHORDS).map(move |step| [from, to].map(|line| at_share(line, step as f64 / CHORDS as f64)))
    }

    /// How far a `point` moves.
    pub fn shift(&self, point: Vec2) -> Vec2 {
        let (mut sum, mut total, mut room) = (Vec2::zeros(), 0.0, f64::INFINITY);
        for ring in &self.rings {
            for (&[a, a_moves], &[b, b_moves]) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                let (to_a, to_b) = (a - point, b - point);
                let ([from_a, from_b], area) = ([to_a.norm(), to_b.norm()], to_a.perp(&to_b));
                // Zero if the point is on this chord.
                let opening = from_a * from_b + to_a.dot(&to_b);
                if opening <= 1e-12 * (b - a).norm_squared() {
                    return (a_moves * from_b + b_moves * from_a) / (from_a + from_b).max(f64::MIN_POSITIVE);
                }
                // Each end weighs the tangent of half the angle that the chord subtends, over its distance.
                let tangent = area / opening;
                sum += (a_moves / from_a + b_moves / from_b) * tangent;
                total += tangent / from_a + tangent / from_b;
                room = room.min(if to_a.dot(&to_b) < 0.0 { area.abs() / (b - a).norm() } else { from_a });
            }
        }
        sum / total + self.of_marks(point, room)
    }

    /// Shepard's mean of the marks' moves. It fades to nothing on the rings, which are about `room` away.
    fn of_marks(&self, point: Vec2, room: f64) -> Vec2 {
        let (mut sum, mut total, mut nearest) = (Vec2::zeros(), 0.0, f64::INFINITY);
        for &[at, moves] in &self.marks {
            let distance = (at - point).norm().max(1e-12 * room);
            (sum, total) = (sum + moves / distance.powi(2), total + distance.powi(-2));
            nearest = nearest.min(distance);
        }
        if self.marks.is_empty() { sum } else { sum / total * room / (room + nearest) }
    }
}

fn share_on(edge: &[Vec2], point: Vec2) -> Option<f64> {
    let share = nearest_share(edge, point);
    ((at_share(edge, share) - point).norm() <= ON_EDGE * length(edge)).then_some(share)
}

/// Points of an `old` edge without its last, each with its move onto the `new` one.
fn along_edge(old: &Polyline, new: &Polyline, marks: &[[Vec2; 2]]) -> Vec<[Vec2; 2]> {
    let inside = ON_EDGE..1.0 - ON_EDGE;
    let knots = marks.iter().filter_map(|&[at, to]| Some([share_on(old, at)?, nearest_share(new, to)]));
    let mut knots = Vec::from_iter(knots.filter(|shares| shares.iter().all(|share| inside.contains(share))));
    knots.extend([[0.0; 2], [1.0; 2]]);
    knots.order_by(|a, b| a[0].total_cmp(&b[0]));
    knots.dedup_by(|later, earlier| later[0] - earlier[0] < 1e-9);
    let chords = if old.len().max(new.len()) > 2 { CHORDS } else { 1 };
    let between = |ends: &[[f64; 2]]| {
        let (first, last) = (Vec2::from(ends[0]), Vec2::from(ends[1]));
        let count = ((last.x - first.x) * chords as f64).ceil() as usize;
        (0..count).map(move |step| first.lerp(&last, step as f64 / count as f64))
    };
    let moved = |shares: Vec2| [at_share(old, shares.x), at_share(new, shares.y) - at_share(old, shares.x)];
    knots.windows(2).flat_map(between).map(moved).collect()
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use nalgebra::Matrix2;

    use super::super::Curve;
    use super::*;

    #[test]
    fn an_affine_map_is_exact_round_a_dart_and_a_mark_stays() {
        let corners =
            vec![[0.0, 0.0], [0.4, 0.0], [0.5, 0.6], [0.6, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        let (old, map) = ([Curve::polygon(corners).contour()], Matrix2::new(1.1, 0.0, 0.05, 0.9));
        let (new, mark) = ([old[0].mapped(|at| map * at)], Vec2::new(0.7, 0.7));
        let morph = Morph::new(&old, &new, &[]).unwrap();
        for point in [Vec2::new(0.39, 0.1), Vec2::new(0.45, 0.3), Vec2::new(1.0, 1.0), mark] {
            assert_abs_diff_eq!(point + morph.shift(point), map * point, epsilon = 1e-12);
        }
        let held = Morph::new(&old, &new, &[[mark; 2]]).unwrap();
        assert_abs_diff_eq!(held.shift(mark), Vec2::zeros(), epsilon = 1e-9);
        assert_abs_diff_eq!(held.shift(Vec2::new(1.0, 0.5)), Vec2::new(0.1, 0.0), epsilon = 1e-12);
    }
}
