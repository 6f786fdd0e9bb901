//! The lines that a probe can follow: the panels' named sides, the outline and the hem.

use std::collections::BTreeMap;

use super::given::Given;
use crate::discretization::model::up;
use crate::geometry::mesh::{Edge, Surface};
use crate::numerics::math::{Groups, Vec3};

/// A rim is a hem if its mean height is within this share of the cloth's height of the lowest rim's, as a second leg's is.
const LEVEL: f64 = 0.1;
/// A rim that spans more than this share of the height goes all round a sheet that hangs.
const ALL_ROUND: f64 = 0.9;
/// Of a rim that goes all round, the hem is the edges that face down by more than this sine.
const EDGE_DOWNWARD: f64 = 0.7;
/// A hem faces down by more than this sine in the mean, as a hole does not.
const MEAN_DOWNWARD: f64 = 0.1;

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
    let hem = hem(surface, up(gravity));
    for (name, line) in [("outline", outline), ("hem", hem)] {
        if names.iter().all(|known| known[1] != name) {
            names.push([String::new(), name.into()]);
            lines.push(line);
        }
    }
    (names, lines)
}

/// The lowest rim that faces down or, if none does, as on a level sheet, the longest.
fn hem(surface: &Surface, up: Vec3) -> Vec<[usize; 2]> {
    let (at, mut groups) = (&surface.positions, Groups::new(surface.positions.len()));
    let outline = || surface.edges.iter().filter(|edge| edge.second.is_none());
    outline().for_each(|edge| groups.join(edge.ends[0], edge.ends[1]));
    let mut rims = BTreeMap::<usize, Vec<&Edge>>::new();
    outline().for_each(|edge| rims.entry(groups.leader(edge.ends[0])).or_default().push(edge));

    let (along, height) =
        (|edge: &Edge| at[edge.ends[1]] - at[edge.ends[0]], |edge: &Edge| at[edge.ends[0]].dot(&up));
    let downward = |edge: &Edge| {
        let inward = at[surface.triangles[edge.first.triangle][edge.first.corner]] - at[edge.ends[0]];
        along(edge).cross(&inward).cross(&along(edge)).normalize().dot(&up)
    };
    let sum = |rim: &[&Edge], of: &dyn Fn(&Edge) -> f64| {
        rim.iter().map(|edge| along(edge).norm() * of(edge)).sum::<f64>()
    };
    let mean = |rim: &[&Edge], of: &dyn Fn(&Edge) -> f64| sum(rim, of) / sum(rim, &|_| 1.0);
    let span = |heights: Vec<f64>| {
        heights.iter().copied().fold(f64::NEG_INFINITY, f64::max)
            - heights.into_iter().fold(f64::INFINITY, f64::min)
    };
    let whole = span(at.iter().map(|point| point.dot(&up)).collect());
    let mut hems = Vec::from_iter(rims.values().cloned());
    for rim in
        hems.iter_mut().filter(|rim| span(rim.iter().map(|edge| height(edge)).collect()) > ALL_ROUND * whole)
    {
        let ceiling = mean(rim, &height);
        rim.retain(|edge| downward(edge) > EDGE_DOWNWARD && height(edge) < ceiling);
    }
    hems.retain(|rim| mean(rim, &downward) > MEAN_DOWNWARD);
    let lowest = hems.iter().map(|rim| mean(rim, &height)).fold(f64::INFINITY, f64::min);
    hems.retain(|rim| mean(rim, &height) <= lowest + LEVEL * whole);
    if hems.is_empty() {
        hems.extend(rims.into_values().max_by(|a, b| sum(a, &|_| 1.0).total_cmp(&sum(b, &|_| 1.0))));
    }
    hems.into_iter().flatten().map(Edge::key).collect()
}
