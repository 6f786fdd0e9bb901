//! The vertices and edges along a region's boundary and guides.

use std::collections::{HashMap, HashSet};

use super::curve::Stroke;
use super::region::Region;
use crate::numerics::math::Vec2;
use crate::numerics::sorting::Sorting;

#[derive(Default)]
pub struct Wireframe {
    pub points: Vec<Vec2>,
    pub edges: Vec<[usize; 2]>,
    /// The edges that have cloth on one side only, each both ways round.
    pub boundary: HashSet<[usize; 2]>,
}

/// Points that are more than a tolerance apart, by the square of that size that they are in.
struct Distinct {
    tolerance: f64,
    squares: HashMap<[i64; 2], Vec<Vec2>>,
}

impl Distinct {
    fn new(tolerance: f64) -> Self {
        Self { tolerance, squares: HashMap::new() }
    }

    /// Returns whether the point is new.
    fn insert(&mut self, point: Vec2) -> bool {
        let [x, y] = [point.x, point.y].map(|value| (value / self.tolerance).floor() as i64);
        let around = (0..9).filter_map(|cell| {
            self.squares.get(&[x.wrapping_add(cell % 3 - 1), y.wrapping_add(cell / 3 - 1)])
        });
        let is_new = around.flatten().all(|known| (known - point).norm() > self.tolerance);
        self.squares.entry([x, y]).or_default().extend(is_new.then_some(point));
        is_new
    }
}

/// The points on the cloth at which strokes end or meet, and circles' quarter points.
fn corners(region: &Region) -> Vec<Vec2> {
    let (mut corners, mut known) = (Vec::new(), Distinct::new(region.tolerance));
    for (index, (stroke, _)) in region.strokes.iter().enumerate() {
        let crossings = region.earlier(index).flat_map(|other| stroke.crossings(other, region.tolerance));
        for point in stroke.ends().into_iter().chain(crossings) {
            if region.covers(point) && known.insert(point) {
                corners.push(point);
            }
        }
    }
    // A circle's quarter points are handy for loads, but give way to a corner close by on it.
    for (stroke, _) in &region.strokes {
        for point in stroke.quarter_points() {
            let crowds = |known: &Vec2| {
                stroke.distance(*known) <= region.tolerance
                    && (known - point).norm() < region.size(point) / 2.0
            };
            if region.covers(point) && !corners.iter().any(crowds) {
                corners.push(point);
            }
        }
    }
    corners
}

/// Cuts the strokes where they meet, and spaces vertices along each piece at the wanted size.
pub fn trace(region: &Region) -> Wireframe {
    let mut wireframe = Wireframe { points: corners(region), ..Wireframe::default() };
    // For each stroke, the parameter and the index of each corner on it.
    let mut all_cuts = vec![Vec::new(); region.strokes.len()];
    for (index, &corner) in wireframe.points.iter().enumerate() {
        for near in region.near([corner; 2], 2.0 * region.tolerance) {
            let stroke = &region.strokes[near].0;
            all_cuts[near].extend(
                (stroke.distance(corner) <= region.tolerance).then(|| (stroke.nearest(corner), index)),
            );
        }
    }
    let mut traced = Distinct::new(region.tolerance);
    for ((stroke, _), mut cuts) in region.strokes.iter().zip(all_cuts) {
        cuts.order_by(|a, b| a.0.total_cmp(&b.0));
        if let (Stroke::Circle(..), Some(&(t, index))) = (stroke, cuts.first()) {
            cuts.push((t + 1.0, index));
        }
        for piece in cuts.windows(2) {
            // A guide may run along the boundary, or off the cloth.
            let middle = stroke.at((piece[0].0 + piece[1].0) / 2.0);
            if !region.covers(middle) || !traced.insert(middle) {
                continue;
            }
            let (first_edge, mut previous) = (wireframe.edges.len(), piece[0].1);
            for t in spaced(region, stroke, piece[0].0, piece[1].0) {
                wireframe.edges.push([previous, wireframe.points.len()]);
                previous = wireframe.points.len();
                wireframe.points.push(stroke.at(t));
            }
            wireframe.edges.push([previous, piece[1].1]);
            if region.is_on_boundary(middle) {
                wireframe
                    .boundary
                    .extend(wireframe.edges[first_edge..].iter().flat_map(|&[a, b]| [[a, b], [b, a]]));
            }
        }
    }
    wireframe
}

/// Parameters strictly between `from` and `to`, at equal steps of `∫ ds/size`.
fn spaced(region: &Region, stroke: &Stroke, from: f64, to: f64) -> Vec<f64> {
    const SAMPLES_PER_EDGE: f64 = 4.0;
    let mut samples = vec![from];
    let mut t = from;
    while t < to {
        t += region.size(stroke.at(t)) / (SAMPLES_PER_EDGE * stroke.length());
        samples.push(t);
    }
    let last = samples.len() - 2;
    let total = last as f64 + (to - samples[last]) / (t - samples[last]);
    let edges = (total / SAMPLES_PER_EDGE).round() as usize;
    let parameter = |edge: usize| {
        let place = total * edge as f64 / edges as f64;
        let sample = place as usize;
        samples[sample] + place.fract() * (samples[sample + 1] - samples[sample])
    };
    (1..edges).map(parameter).collect()
}
