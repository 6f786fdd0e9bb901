//! Finds where a start passes through itself or an obstacle.

use std::collections::HashMap;

use robust::{Coord3D, orient3d};

use super::body::Facet;
use super::overlap::{EVERY_AXIS, overlap};
use super::pair::Pair;
use super::placement::Points;
use super::search::Motion;
use super::world::World;
use crate::numerics::math::Vec3;
use crate::numerics::sorting::Sorting;

/// A gap below this share of its range is closed.
pub const CLOSED: f64 = 1e-3;

/// Two facets that cross, or one that is inside a solid.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// A cloth, and the same or a later body.
    pub bodies: [usize; 2],
    /// Each body's triangle, by its index and its points. A smooth solid has none.
    pub triangles: [Option<(usize, [u32; 3])>; 2],
    pub place: Vec3,
    /// No shorter move of either side would part them.
    pub depth: f64,
}

/// Two facets that may cross after a small move.
#[derive(Clone, Copy)]
pub struct Suspect([Facet; 2]);

impl Suspect {
    pub fn points(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|facet| facet.corners)
    }
}

/// The first facet at each point, and at each edge, of the whole world.
pub struct Incidence(HashMap<[u32; 3], Facet>);

impl Incidence {
    fn key(simplex: &[u32]) -> [u32; 3] {
        let (low, high) =
            simplex.iter().fold((u32::MAX, 0), |(low, high), &point| (low.min(point), high.max(point)));
        [low, simplex.iter().copied().find(|&point| point != low && point != high).unwrap_or(low), high]
    }

    fn triangle_with(&self, simplex: &[u32]) -> Option<(usize, [u32; 3])> {
        self.0.get(&Self::key(simplex)).and_then(triangle)
    }
}

impl World {
    /// Where an edge pierces a face, by exact predicates.
    pub fn crossings(&self, at: &Points) -> Vec<Crossing> {
        self.crossings_beside(at, &[])
    }

    /// The crossings that are not wholly among obstacles and the points of cloth that are `known`.
    pub fn crossings_beside(&self, at: &Points, known: &[bool]) -> Vec<Crossing> {
        let motion = Motion { world: self, from: at, to: at, known };
        motion.facets(|found: &mut Vec<_>, _, facets| found.extend(self.crossing_of(at, facets)))
    }

    /// The facets that cross, and those with no point in common that are within a thickness.
    pub fn suspects(&self, at: &Points) -> Vec<Suspect> {
        Motion { world: self, from: at, to: at, known: &[] }.facets(|found: &mut Vec<_>, _, facets| {
            let [first, second] = facets.map(|facet| facet.corners);
            let is_suspect = match self.is_cloth(second[0]) && self.are_joined(&first, &second) {
                true => self.crossing_of(at, facets).is_some(),
                false => overlap(self.placed(at, [first, second]), EVERY_AXIS) > -self.thinnest(),
            };
            found.extend(is_suspect.then(|| Suspect(facets.map(|facet| *facet))));
        })
    }

    pub fn crosses(&self, at: &Points, suspect: &Suspect) -> bool {
        self.crossing_of(at, suspect.0.each_ref()).is_some()
    }

    pub(super) fn placed(&self, at: &Points, triangles: [[u32; 3]; 2]) -> [[Vec3; 3]; 2] {
        triangles.map(|corners| corners.map(|point| self.position(at, point)))
    }

    fn crossing_of(&self, at: &Points, facets: [&Facet; 2]) -> Option<Crossing> {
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
        let place = piercing(first, second).or_else(|| piercing(second, first))?;
        let depth = overlap(self.placed(at, [first, second]), EVERY_AXIS);
        Some(Crossing { bodies, triangles: facets.map(triangle), place, depth })
    }

    pub fn incidence(&self) -> Incidence {
        let mut first = HashMap::new();
        for facet in self.bodies.iter().flat_map(|body| &body.facets) {
            let [a, b, c] = facet.corners;
            for simplex in [&[a][..], &[b], &[c], &[a, b], &[b, c], &[c, a], &[a, b, c]] {
                first.entry(Incidence::key(simplex)).or_insert(*facet);
            }
        }
        Incidence(first)
    }

    /// A pair whose gap is closed, as a crossing of the triangles that it lies in.
    fn crossing_at(&self, at: &Points, pair: &Pair, incidence: &Incidence) -> Crossing {
        let (mut sides, (closest, gap)) = (pair.sides(), self.gap(at, pair));
        sides.order_by_key(|side| self.body_of(side[0]));
        let on_cloth = (0..4).filter(|&corner| sides[0].contains(&pair.points[corner]));
        let place = on_cloth
            .map(|corner| self.position(at, pair.points[corner]) * closest.weights[corner].abs())
            .sum();
        let bodies = sides.map(|side| self.body_of(side[0]));
        Crossing { bodies, triangles: sides.map(|side| incidence.triangle_with(side)), place, depth: -gap }
    }

    /// Whether a pair's gap is too small for a barrier to start from.
    pub fn is_closed(&self, at: &Points, pair: &Pair) -> bool {
        self.gap(at, pair).1 < CLOSED * self.range(pair).min(self.thinnest())
    }

    /// The crossings, and the gaps that are closed.
    pub fn faults(&self, at: &Points) -> Vec<Crossing> {
        let mut crossings = self.crossings(at);
        let closed = Vec::from_iter(self.near(at).into_iter().filter(|pair| self.is_closed(at, pair)));
        if !closed.is_empty() {
            let incidence = self.incidence();
            crossings.extend(closed.iter().map(|pair| self.crossing_at(at, pair, &incidence)));
        }
        crossings
    }

    /// A point that is inside a `body`, as a crossing.
    pub fn crossing_inside(&self, at: &Points, point: u32, body: usize, incidence: &Incidence) -> Crossing {
        Crossing {
            bodies: [self.body_of(point), body],
            triangles: [incidence.triangle_with(&[point]), None],
            place: at.cloth[point as usize],
            depth: self.distance_to(&at.obstacles, at.cloth[point as usize], body),
        }
    }
}

fn triangle(facet: &Facet) -> Option<(usize, [u32; 3])> {
    facet.is_face().then_some((facet.index as usize, facet.corners))
}

/// Where an edge with its ends on opposite sides of a triangle's plane passes through the triangle.
pub fn pierces([from, to]: [Vec3; 2], [a, b, c]: [Vec3; 3]) -> Option<Vec3> {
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
