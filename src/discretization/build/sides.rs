//! The lines that a probe can follow: the panels' named sides, the outline and the hem.

use super::given::Given;
use crate::geometry::mesh::{Edge, Surface};
use crate::numerics::math::{Groups, Vec3};

/// A rim is a hem if its mean height is within this share of the cloth's height of the lowest rim's, as a second leg's is.
const LEVEL: f64 = 0.1;
/// A rim that spans more than this share of the height goes all round a sheet that hangs, and its hem is this near its bottom.
const ALL_ROUND: f64 = 0.9;
const BOTTOM: f64 = 0.01;

/// Each with its panel's name and its own, and its edges. `outline` and `hem` have no panel, and give way to sides of those names.
pub fn lines(given: &Given, gravity: Vec3) -> (Vec<[String; 2]>, Vec<Vec<[usize; 2]>>) {
    let (surface, mut lines) = (&given.surface, vec![Vec::new(); given.sides.len()]);
    let mut sides_at = vec![Vec::new(); surface.positions.len()];
    for (index, side) in given.sides.iter().enumerate() {
        side.vertices.iter().for_each(|&vertex| sides_at[vertex].push(index));
    }
    for edge in &surface.edges {
        let shared = sides_at[edge.ends[0]].iter().filter(|side| sides_at[edge.ends[1]].contains(side));
        shared.for_each(|&side| lines[side].push(edge.key()));
    }
    let mut names = Vec::from_iter(given.sides.iter().map(|side| side.names.clone()));
    let outline = Vec::from_iter(surface.edges.iter().filter(|edge| edge.second.is_none()).map(Edge::key));
    let hem = hem(surface, &outline, (-gravity).try_normalize(0.0).unwrap_or(Vec3::y()));
    for (name, line) in [("outline", outline), ("hem", hem)] {
        if names.iter().all(|own| own[1] != name) {
            names.push([String::new(), name.into()]);
            lines.push(line);
        }
    }
    (names, lines)
}

fn hem(surface: &Surface, outline: &[[usize; 2]], up: Vec3) -> Vec<[usize; 2]> {
    let height = |vertex: usize| surface.positions[vertex].dot(&up);
    let range = |vertices: &mut dyn Iterator<Item = usize>| {
        vertices
            .map(height)
            .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], own| [low.min(own), high.max(own)])
    };
    let ([low, high], mut groups) =
        (range(&mut (0..surface.positions.len())), Groups::new(surface.positions.len()));
    outline.iter().for_each(|&[a, b]| groups.join(a, b));
    let mut rims = std::collections::BTreeMap::<usize, Vec<[usize; 2]>>::new();
    outline.iter().for_each(|&edge| rims.entry(groups.leader(edge[0])).or_default().push(edge));
    let mean = |rim: &Vec<[usize; 2]>| {
        rim.as_flattened().iter().map(|&own| height(own)).sum::<f64>() / (2 * rim.len()) as f64
    };
    let (lowest, span) = (rims.values().map(mean).fold(f64::INFINITY, f64::min), high - low);
    let mut hem = Vec::new();
    for mut rim in rims.into_values().filter(|rim| mean(rim) <= lowest + LEVEL * span + 1e-9 * lowest.abs()) {
        let [bottom, top] = range(&mut rim.as_flattened().iter().copied());
        if top - bottom > ALL_ROUND * span {
            rim.retain(|ends| ends.iter().all(|&end| height(end) <= bottom + BOTTOM * span));
        }
        hem.extend(rim);
    }
    hem
}
