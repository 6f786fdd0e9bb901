//! The true surface and outlines that a cloth's mesh stands for.

use std::collections::HashMap;

use super::given::Given;
use crate::description::Cloth;
use crate::geometry::mesh::{Edge, Smooth, Surface, Wing};

/// Whether more is known of it than its vertices.
pub fn has_curves(cloth: &Cloth, given: &Given) -> bool {
    !given.mesh.bows.is_empty()
        || cloth.panels.iter().filter_map(|panel| panel.shape()).any(|shape| !shape.courses().is_empty())
}

/// `surface` is the one that was given or, if that has no curves, a finer one.
pub fn of(cloth: &Cloth, given: &Given, surface: &Surface) -> Smooth {
    let mut bows = HashMap::new();
    for bow in &given.mesh.bows {
        let ([from, to], [a, b], [c, d]) = (bow.ends.map(|end| given.vertex_of[end]), bow.points, bow.bulge);
        bows.extend([([from, to], ([a, b], [c, d])), ([to, from], ([b, a], [d, c]))]);
    }
    let exact = |edge: &Edge| {
        let ([first, second], along) = (bows.get(&edge.ends)?.0, surface.along(edge));
        Some([
            first - surface.positions[edge.ends[0]] - along / 3.0,
            second - surface.positions[edge.ends[1]] + along / 3.0,
        ])
    };
    let courses = Vec::from_iter(cloth.panels.iter().map(|panel| Some(panel.shape()?.courses())));
    let cut = |Wing { triangle, corner }: Wing| {
        let corners = [1, 2].map(|step| (corner + step) % 3);
        let of_panel = || {
            let (pattern, edge) = (given.pattern.as_ref()?, &surface.edges[surface.sides[triangle][corner]]);
            let own = courses[pattern.fabric_of(surface.faces[triangle]).checked_sub(1)?].as_ref()?;
            own.bulge(
                corners.map(|corner| surface.uvs[triangle][corner]),
                !pattern.runs_across(surface, edge),
            )
        };
        bows.get(&corners.map(|corner| surface.triangles[triangle][corner]))
            .map(|bow| bow.1)
            .or_else(of_panel)
    };
    Smooth::new(surface, exact, cut)
}
