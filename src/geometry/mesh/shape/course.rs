//! Where a shape's true curves run between two vertices of its mesh.

use super::contour::{Polyline, divided};
use super::curve::{Curve, Stroke};
use crate::geometry::mesh::cubic::Bulge;
use crate::numerics::math::Vec2;

/// An edge of the boundary follows a curve if its ends and its middle are within this share of its length. Sewing
/// slides vertices along chords, which leave a circle of twelve sides by less.
const NEAR: f64 = 0.1;
/// An inner edge follows a guide only if its ends are on it, but for rounding.
const ON: f64 = 1e-6;

/// An edge that bulges by less than this share of its length is straight. A derivative's nudge of a curve is more.
const STRAIGHT: f64 = 1e-11;

/// A shape's curves.
pub struct Courses {
    /// Its outline and holes, by the edges between their corners.
    lines: Vec<Polyline>,
    /// The outlines that are circles, and the guides that are.
    circles: [Vec<(Vec2, f64)>; 2],
}

impl Courses {
    pub(super) fn new<'a>(
        boundary: impl Iterator<Item = &'a Curve> + Clone,
        guides: impl Iterator<Item = &'a Curve>,
    ) -> Self {
        let circle = |curve: &Curve| match curve.strokes[..] {
            [Stroke::Circle(center, radius)] => Some((center, radius)),
            _ => None,
        };
        let lines =
            boundary.clone().filter(|curve| curve.curved.is_some()).flat_map(|curve| curve.contour().edges);
        Self {
            lines: lines.collect(),
            circles: [boundary.filter_map(circle).collect(), guides.filter_map(circle).collect()],
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.circles.iter().all(Vec::is_empty)
    }

    /// The bulge of the curve that an edge follows, at an even pace.
    pub fn bulge(&self, [from, to]: [Vec2; 2], is_on_boundary: bool) -> Option<Bulge<2>> {
        let (length, middle) = ((to - from).norm(), (from + to) / 2.0);
        let reach = length * if is_on_boundary { NEAR } else { ON };
        let arcs = self.circles[usize::from(!is_on_boundary)].iter().filter_map(|&(center, radius)| {
            let ([start, end], off) =
                ([from - center, to - center], |at: Vec2| ((at - center).norm() - radius).abs());
            let sweep = start.perp(&end).atan2(start.dot(&end));
            let at = |thirds: f64| {
                center + nalgebra::Rotation2::new(sweep * thirds / 3.0) * start.normalize() * radius
            };
            (off(from).max(off(to)) <= reach).then(|| (off(middle), [0.0, 1.0, 2.0, 3.0].map(at)))
        });
        let lines = self.lines.iter().filter(|_| is_on_boundary).filter_map(|line| {
            let (start, end) = (nearest(line, from), nearest(line, to));
            ((start.1 - from).norm().max((end.1 - to).norm()) <= reach).then(|| {
                let mut inner = line[start.0.min(end.0) + 1..=start.0.max(end.0)].to_vec();
                if start.0 > end.0 {
                    inner.reverse();
                }
                let thirds = divided(&[&[start.1], &inner[..], &[end.1]].concat(), 3);
                let at = |third: usize| thirds.get(third).copied().unwrap_or(end.1);
                ((nearest(line, middle).1 - middle).norm(), [0, 1, 2, 3].map(at))
            })
        });
        let (off, [a, b, c, d]) = arcs.chain(lines).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let bulge = [b - a.lerp(&d, 1.0 / 3.0), c - a.lerp(&d, 2.0 / 3.0)];
        let is_curved = bulge[0].norm().max(bulge[1].norm()) > STRAIGHT * length;
        (is_curved && off <= 2.0 * NEAR * length).then_some(bulge)
    }
}

/// The nearest point of a line, after the chord that it is on.
fn nearest(line: &[Vec2], point: Vec2) -> (usize, Vec2) {
    let chords = line.windows(2).map(|ends| Stroke::Segment(ends[0], ends[1]));
    let feet = chords.map(|chord| chord.at(chord.nearest(point))).enumerate();
    feet.min_by(|a, b| (a.1 - point).norm().total_cmp(&(b.1 - point).norm())).unwrap_or((0, line[0]))
}
