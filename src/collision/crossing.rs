//! Finds where a start passes through itself or an obstacle.

use robust::{Coord3D, orient3d};

use super::body::{Body, Facet};
use super::search::Motion;
use super::{Pair, Points, World};
use crate::math::Vec3;

/// Two facets that cross, or one that is inside a solid.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// A cloth, and the same or a later body.
    pub bodies: [usize; 2],
    /// Each body's triangle, by its index and its points. A smooth solid has none.
    pub triangles: [Option<(usize, [u32; 3])>; 2],
    pub place: Vec3,
}

impl World {
    /// Where an edge pierces a face, by exact predicates.
    pub fn crossings(&self, at: &Points) -> Vec<Crossing> {
        Motion { world: self, from: at, to: at, moves: false }.facets(|found: &mut Vec<_>, _, facets| {
            let [first, second] = facets.map(|facet| facet.corners);
            let bodies = [first[0], second[0]].map(|point| self.body_of(point));
            let piercing = |edges: [u32; 3], face: [u32; 3]| {
                (0..3)
                    .map(|side| [edges[side], edges[(side + 1) % 3]])
                    .filter(|edge| bodies[0] != bodies[1] || !self.are_joined(edge, &face))
                    .find_map(|edge| {
                        pierces(
                            edge.map(|point| self.position(at, point)),
                            face.map(|point| self.position(at, point)),
                        )
                    })
            };
            let place = piercing(first, second).or_else(|| piercing(second, first));
            found.extend(place.map(|place| Crossing { bodies, triangles: facets.map(triangle), place }));
        })
    }

    /// A pair whose gap is closed, as a crossing of the triangles that it lies in.
    pub fn crossing_at(&self, at: &Points, pair: &Pair) -> Crossing {
        let (mut sides, (closest, _)) = (pair.sides(), self.gap(at, pair));
        sides.sort_by_key(|side| self.body_of(side[0]));
        let on_cloth = (0..4).filter(|&corner| sides[0].contains(&pair.points[corner]));
        let place = on_cloth
            .map(|corner| self.position(at, pair.points[corner]) * closest.weights[corner].abs())
            .sum();
        let bodies = sides.map(|side| self.body_of(side[0]));
        let triangles = sides.map(|side| self.triangle_with(side));
        Crossing { bodies, triangles, place }
    }

    /// The closed obstacle that a connected part of cloth is inside, if it crosses none.
    pub fn enclosure(&self, at: &Points, part: &[u32]) -> Option<Crossing> {
        let point = part[0];
        let encloses = |body: &Body, obstacle: usize| {
            body.encloses(&self.rest, at.obstacles[obstacle].rest_of(at.cloth[point as usize]))
        };
        let obstacle = (self.cloths..self.bodies.len())
            .find(|&body| encloses(&self.bodies[body], body - self.cloths))?;
        let bodies = [self.body_of(point), obstacle];
        Some(Crossing {
            bodies,
            triangles: [self.triangle_with(&[point]), None],
            place: at.cloth[point as usize],
        })
    }

    fn triangle_with(&self, simplex: &[u32]) -> Option<(usize, [u32; 3])> {
        let mut facets = self.bodies[self.body_of(simplex[0])].facets.iter();
        facets.find(|facet| simplex.iter().all(|point| facet.corners.contains(point))).and_then(triangle)
    }
}

fn triangle(facet: &Facet) -> Option<(usize, [u32; 3])> {
    facet.is_face().then_some((facet.index as usize, facet.corners))
}

/// Where an edge with its ends on opposite sides of a triangle's plane passes through the triangle.
pub(super) fn pierces([from, to]: [Vec3; 2], [a, b, c]: [Vec3; 3]) -> Option<Vec3> {
    let volume = |corners: [Vec3; 4]| {
        let [a, b, c, d] = corners.map(|at| Coord3D { x: at.x, y: at.y, z: at.z });
        orient3d(a, b, c, d)
    };
    let [before, after] = [from, to].map(|end| volume([a, b, c, end]));
    if before.min(after) >= 0.0 || before.max(after) <= 0.0 {
        return None;
    }
    let turns = [[a, b], [b, c], [c, a]].map(|[start, end]| volume([from, to, start, end]));
    let inside = turns.iter().all(|&turn| turn >= 0.0) || turns.iter().all(|&turn| turn <= 0.0);
    inside.then(|| from.lerp(&to, before / (before - after)))
}
