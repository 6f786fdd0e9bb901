//! The union of a cloth's pins.

use super::refinement::Given;
use super::select::select;
use crate::math::is_finite;
use crate::mesh::{Edge, Surface, Wing};
use crate::model::{Cloth, ModelError, Part};

pub struct Supports {
    /// For each vertex, the final displacement along each held axis.
    pub held: Vec<[Option<f64>; 3]>,
    /// For each vertex, the axes held by pins that clamp.
    clamped: Vec<[bool; 3]>,
}

impl Supports {
    pub fn new(cloth: &Cloth, given: &Given, warnings: &mut Vec<String>) -> Result<Self, ModelError> {
        let count = given.surface.positions.len();
        let mut supports = Self { held: vec![[None; 3]; count], clamped: vec![[false; 3]; count] };
        // A pin that states a move overrules one that is silent, but not another that states one.
        let mut moved_by = vec![[None; 3]; count];
        for (index, pin) in cloth.pins.iter().enumerate() {
            let part = Part::Pin(index);
            if !pin.axes.contains(&true)
                || pin.displacement.is_some_and(|displacement| !is_finite(&displacement))
            {
                return Err(part.error(
                    "holds no axis, or moves without bound",
                    "hold at least one of x, y and z, and give a finite move",
                ));
            }
            if (0..3).any(|axis| {
                !pin.axes[axis] && pin.displacement.is_some_and(|displacement| displacement[axis] != 0.0)
            }) {
                warnings.push(format!(
                    "pin {index} does not hold every axis of its move; the rest of the move is ignored"
                ));
            }
            for vertex in select(&pin.vertices, given, part)? {
                for axis in (0..3).filter(|&axis| pin.axes[axis]) {
                    supports.clamped[vertex][axis] |= pin.clamp;
                    let held = supports.held[vertex][axis].get_or_insert(0.0);
                    let Some(displacement) = pin.displacement else { continue };
                    if let Some(other) =
                        moved_by[vertex][axis].replace(index).filter(|_| *held != displacement[axis])
                    {
                        let problem = format!(
                            "moves the vertex at {:?} differently from pin {other}",
                            given.surface.positions[vertex].as_slice()
                        );
                        return Err(part.error(problem, "give the shared vertices to one of the two pins"));
                    }
                    *held = displacement[axis];
                }
            }
        }
        let clamps_an_edge = given.surface.edges.iter().any(|edge| supports.clamped_axes(edge).is_some());
        let pins_a_region = given.surface.triangles.iter().any(|corners| supports.move_as_one(corners));
        if cloth.pins.iter().any(|pin| pin.clamp) && !clamps_an_edge && !pins_a_region {
            warnings.push("`clamp` has no effect, because no boundary edge has both ends clamped".into());
        }
        Ok(supports)
    }

    /// Adds the middle of each edge of `coarse`, held along the axes that both its ends are.
    pub fn refine(&mut self, coarse: &Surface) {
        for edge in &coarse.edges {
            let [a, b] = edge.ends;
            // The edge that cuts off a corner between two lines of pins is not itself a line of pins.
            let cuts_corner = |axis: usize| {
                let held = |wing: Wing| self.held[coarse.tip(wing)][axis].is_some();
                edge.second.is_some()
                    && edge.wings().any(|wing| coarse.is_ear(wing.triangle) && held(wing))
                    && !edge.wings().all(held)
            };
            let held = [0, 1, 2].map(|axis| {
                Some((self.held[a][axis]? + self.held[b][axis]?) / 2.0).filter(|_| !cuts_corner(axis))
            });
            self.held.push(held);
            self.clamped.push(
                [0, 1, 2].map(|axis| held[axis].is_some() && self.clamped[a][axis] && self.clamped[b][axis]),
            );
        }
    }

    /// Whether a triangle is pinned whole, and is not just the corner between two lines of pins.
    pub fn is_pinned_region(&self, surface: &Surface, triangle: usize) -> bool {
        let pinned = |triangle: usize| self.move_as_one(&surface.triangles[triangle]);
        let mut beside = surface.sides[triangle].iter().flat_map(|&edge| surface.edges[edge].wings());
        pinned(triangle) && (!surface.is_ear(triangle) || beside.all(|wing| pinned(wing.triangle)))
    }

    /// Whether the vertices are held along every axis and never move apart.
    pub fn move_as_one(&self, vertices: &[usize]) -> bool {
        let first = self.held[vertices[0]];
        first.iter().all(Option::is_some) && vertices.iter().all(|&vertex| self.held[vertex] == first)
    }

    /// If the slope across this boundary edge is held, the axes that the clamp holds at both ends.
    pub fn clamped_axes(&self, edge: &Edge) -> Option<[bool; 3]> {
        let axes = [0, 1, 2].map(|axis| edge.ends.iter().all(|&end| self.clamped[end][axis]));
        (edge.second.is_none() && axes.contains(&true)).then_some(axes)
    }
}
