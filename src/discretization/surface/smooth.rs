//! The true surface and outlines that a cloth's mesh stands for.

use std::collections::HashMap;

use super::given::Given;
use crate::description::CutCloth;
use crate::geometry::mesh::cubic::Bulge;
use crate::geometry::mesh::{Edge, Smooth, Surface, Wing};
use crate::numerics::math::Vec3;

/// A line that turns by more than this at a vertex (rad) has a corner there.
const CORNER: f64 = 0.5;

/// Whether more is known of it than its vertices.
pub fn has_curves(cloth: &CutCloth, given: &Given) -> bool {
    !given.mesh.bows.is_empty()
        || cloth.panels.iter().filter_map(|panel| panel.shape()).any(|shape| !shape.courses().is_empty())
}

/// `surface` is the one that was given or, if that has no curves, a finer one. `members` has the edges of each member in that.
pub fn of(cloth: &CutCloth, given: &Given, surface: &Surface, members: &[Vec<[usize; 2]>]) -> Smooth {
    let is_polygon = !has_curves(cloth, given) && given.pattern.is_none();
    let faired = HashMap::<_, _>::from_iter(
        members.iter().filter(|_| is_polygon).flat_map(|line| fair(line, surface)),
    );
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
            let course = courses[pattern.fabric_of(surface.faces[triangle]).checked_sub(1)?].as_ref()?;
            course.bulge(
                corners.map(|corner| surface.uvs[triangle][corner]),
                !pattern.runs_across(surface, edge),
            )
        };
        bows.get(&corners.map(|corner| surface.triangles[triangle][corner]))
            .map(|bow| bow.1)
            .or_else(of_panel)
    };
    Smooth::new(surface, |edge| exact(edge).or(faired.get(&edge.ends).copied()), cut)
}

/// The bulge of each edge of a line, from either end, if its curvature varies linearly between its vertices.
fn fair(line: &[[usize; 2]], surface: &Surface) -> Vec<([usize; 2], Bulge<3>)> {
    let (both_ways, mut arms) =
        (line.iter().flat_map(|&[a, b]| [[a, b], [b, a]]), HashMap::<_, Vec<Vec3>>::new());
    for [from, to] in both_ways.clone() {
        arms.entry(from).or_default().push(surface.positions[to] - surface.positions[from]);
    }
    let curvature = |vertex: usize| match arms[&vertex][..] {
        [a, b] if a.angle(&-b) < CORNER => {
            Some((a.normalize() + b.normalize()) * (2.0 / (a.norm() + b.norm())))
        }
        _ => None,
    };
    let bulge = |[from, to]: [usize; 2]| {
        let [a, b] = [curvature(from).or(curvature(to))?, curvature(to).or(curvature(from))?];
        let scale = -(surface.positions[to] - surface.positions[from]).norm_squared() / 81.0;
        Some(([from, to], [(a * 5.0 + b * 4.0) * scale, (a * 4.0 + b * 5.0) * scale]))
    };
    both_ways.filter_map(bulge).collect()
}
