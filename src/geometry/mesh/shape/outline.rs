//! The vertices and edges along a region's boundary and guides.

use std::collections::HashSet;

use super::curve::Stroke;
use super::region::Region;
use crate::numerics::math::Vec2;
use crate::numerics::sorting::Sorting;

#[derive(Default)]
pub struct Outline {
    pub points: Vec<Vec2>,
    pub edges: Vec<[usize; 2]>,
    /// The edges that have cloth on one side only, each both ways round.
    pub boundary: HashSet<[usize; 2]>,
}

/// Cuts the strokes where they meet, and spaces vertices along each piece at the wanted size.
pub fn trace(region: &Region<'_>) -> Outline {
    let on_cloth = |point| region.contains(point) || region.is_on_boundary(point);
    let mut outline = Outline::default();
    for (index, (stroke, _)) in region.strokes.iter().enumerate() {
        let crossings =
            region.strokes[..index].iter().flat_map(|(other, _)| stroke.crossings(other, region.tolerance));
        for point in stroke.ends().into_iter().chain(crossings) {
            if on_cloth(point) && outline.points.iter().all(|known| (known - point).norm() > region.tolerance)
            {
                outline.points.push(point);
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
            if on_cloth(point) && !outline.points.iter().any(crowds) {
                outline.points.push(point);
            }
        }
    }
    let corners = outline.points.clone();
    let mut traced: Vec<Vec2> = Vec::new();
    for (stroke, _) in &region.strokes {
        let on_stroke =
            corners.iter().enumerate().filter(|(_, corner)| stroke.distance(**corner) <= region.tolerance);
        let mut cuts: Vec<_> = on_stroke.map(|(index, corner)| (stroke.nearest(*corner), index)).collect();
        cuts.order_by(|a, b| a.0.total_cmp(&b.0));
        if let (Stroke::Circle(..), Some(&(t, index))) = (stroke, cuts.first()) {
            cuts.push((t + 1.0, index));
        }
        for piece in cuts.windows(2) {
            // A guide may run along the boundary, or off the cloth.
            let middle = stroke.at((piece[0].0 + piece[1].0) / 2.0);
            if !on_cloth(middle) || traced.iter().any(|known| (known - middle).norm() <= region.tolerance) {
                continue;
            }
            traced.push(middle);
            let (first_edge, mut previous) = (outline.edges.len(), piece[0].1);
            for t in spaced(region, stroke, piece[0].0, piece[1].0) {
                outline.edges.push([previous, outline.points.len()]);
                previous = outline.points.len();
                outline.points.push(stroke.at(t));
            }
            outline.edges.push([previous, piece[1].1]);
            if region.is_on_boundary(middle) {
                outline
                    .boundary
                    .extend(outline.edges[first_edge..].iter().flat_map(|&[a, b]| [[a, b], [b, a]]));
            }
        }
    }
    outline
}

/// Parameters strictly between `from` and `to`, at equal steps of `∫ ds/size`.
fn spaced(region: &Region<'_>, stroke: &Stroke, from: f64, to: f64) -> Vec<f64> {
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
