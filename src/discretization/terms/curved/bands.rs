//! The bands in which cloth is gathered, by a seam or by an elastic.
//!
//! Toward such a line the wrinkles grow finer without end, so no mesh can hold them all. Its band is the first mesh's triangles that touch it.

use std::collections::{HashMap, HashSet};

use crate::description::Elastic;
use crate::discretization::surface::pattern::Pattern;
use crate::discretization::terms::refinement::Level;
use crate::element::YarnFrame;
use crate::geometry::mesh::Wing;
use crate::numerics::math::Vec2;

/// A lip that is sewn into less than this share of its length is gathered. More than that is ease, which the weave takes up.
const GATHERS: f64 = 0.97;

#[derive(Clone, Copy)]
pub struct Band {
    /// The line's direction, in yarn axes.
    pub along: Vec2,
    pub width: f64,
    /// The least share of its length at rest that it is drawn to.
    pub shortest: f64,
}

/// For each triangle of the `first` mesh, which has these `frames`.
pub fn bands(
    first: &Level,
    pattern: Option<&Pattern>,
    elastics: &[Elastic],
    frames: &[YarnFrame],
) -> Vec<Option<Band>> {
    let (surface, mut drawn) = (&first.surface, HashMap::new());
    let side = |wing: Wing| frames[wing.triangle].sides[wing.corner];
    for (elastic, line) in elastics.iter().zip(&first.elastics) {
        let keys = HashSet::<_>::from_iter(line);
        let edges = surface.edges.iter().filter(|edge| keys.contains(&edge.key()));
        let whole: f64 = edges.map(|edge| side(edge.first).norm()).sum();
        let share = elastic.length.map_or(1.0, |length| (length / whole).min(1.0));
        drawn.extend(line.iter().map(|&key| (key, share)));
    }
    let panel = |triangle: usize| pattern.map(|pattern| pattern.fabric_of(surface.faces[triangle]));
    let mut lines = HashMap::new();
    for edge in &surface.edges {
        for wing in edge.wings() {
            let is_gathered = pattern
                .is_some_and(|pattern| side(wing).norm() < GATHERS * pattern.cut_length(surface, wing));
            if let Some(shortest) = drawn.get(&edge.key()).copied().or(is_gathered.then_some(1.0)) {
                let line = (side(wing).normalize(), shortest);
                lines.extend(edge.ends.map(|end| ((end, panel(wing.triangle)), line)));
            }
        }
    }
    let band = |(triangle, corners): (usize, &[usize; 3])| {
        let &(along, shortest) = corners.iter().find_map(|&corner| lines.get(&(corner, panel(triangle))))?;
        Some(Band { along, width: (2.0 * frames[triangle].area).sqrt(), shortest })
    };
    surface.triangles.iter().enumerate().map(band).collect()
}
