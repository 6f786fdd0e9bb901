//! The bands in which cloth is gathered, by a seam or by an elastic.
//!
//! Toward such a line the wrinkles grow finer without end, so no mesh can hold them all. Its band is the first mesh's triangles that touch it.

use std::collections::{HashMap, HashSet};

use crate::discretization::surface::pattern::Pattern;
use crate::discretization::terms::refinement::Level;
use crate::element::YarnFrame;
use crate::numerics::math::Vec2;

/// A lip that is sewn into less than this share of its length is gathered. More than that is ease, which the weave takes up.
const GATHERS: f64 = 0.97;

#[derive(Clone, Copy)]
pub struct Band {
    /// The line's direction, in yarn axes.
    pub along: Vec2,
    pub width: f64,
}

/// For each triangle of the `first` mesh, which has these `frames`.
pub fn bands(first: &Level, pattern: Option<&Pattern>, frames: &[YarnFrame]) -> Vec<Option<Band>> {
    let (surface, elastic) = (&first.surface, HashSet::<_>::from_iter(first.elastics.iter().flatten()));
    let panel = |triangle: usize| pattern.map(|pattern| pattern.fabric_of(surface.faces[triangle]));
    let mut directions = HashMap::new();
    for edge in &surface.edges {
        for wing in edge.wings() {
            let side = frames[wing.triangle].sides[wing.corner];
            let is_gathered =
                pattern.is_some_and(|pattern| side.norm() < GATHERS * pattern.cut_length(surface, wing));
            if is_gathered || elastic.contains(&edge.key()) {
                directions.extend(edge.ends.map(|end| ((end, panel(wing.triangle)), side.normalize())));
            }
        }
    }
    let band = |(triangle, corners): (usize, &[usize; 3])| {
        let along = *corners.iter().find_map(|&corner| directions.get(&(corner, panel(triangle))))?;
        Some(Band { along, width: (2.0 * frames[triangle].area).sqrt() })
    };
    surface.triangles.iter().enumerate().map(band).collect()
}
