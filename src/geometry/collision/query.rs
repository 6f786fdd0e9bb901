//! Questions about the obstacles alone: what a straight line runs into, and how far a point is from them.

use super::body::Body;
use super::closest::Closest;
use super::crossing::pierces;
use super::placement::{Placement, Points};
use super::tree::{Bounds, Tree};
use super::world::World;
use crate::numerics::math::Vec3;

/// The search for a point's nearest facet doubles its reach at most this often.
const MAX_DOUBLINGS: usize = 64;

impl World {
    /// Whether the straight line between two points goes through an obstacle. Planes do not count.
    pub fn is_blocked(&self, placements: &[Placement], ends: [Vec3; 2]) -> bool {
        (self.cloths..self.bodies.len()).any(|body| self.is_blocked_by(body, placements, ends))
    }

    pub(super) fn is_blocked_by(&self, body: usize, placements: &[Placement], ends: [Vec3; 2]) -> bool {
        let ([from, to], body) =
            (ends.map(|end| placements[body - self.cloths].rest_of(end)), &self.bodies[body]);
        let bounds = Bounds::around(from, from, 0.0).union(&Bounds::around(to, to, 0.0));
        self.facets_in(body, bounds).into_iter().any(|[a, b, c]| match (a == b, b == c) {
            (_, false) => pierces([from, to], [a, b, c]).is_some(),
            (true, true) => Closest::point_edge(&[a, from, to, to], [1, 2]).distance < body.core,
            (false, true) => Closest::edge_edge(&[from, to, a, b]).distance < body.core,
        })
    }

    /// From a point to the nearest obstacle's surface. Planes do not count, so it is infinite if there is nothing else.
    pub fn distance(&self, placements: &[Placement], point: Vec3) -> f64 {
        let obstacles = self.bodies[self.cloths..].iter().zip(placements);
        obstacles
            .map(|(body, placement)| self.distance_at_rest(body, placement.rest_of(point)))
            .fold(f64::INFINITY, f64::min)
    }

    /// From a point of cloth to the surface of an obstacle's `body`.
    pub(super) fn distance_to(&self, at: &Points, point: u32, body: usize) -> f64 {
        self.distance_at_rest(
            &self.bodies[body],
            at.obstacles[body - self.cloths].rest_of(at.cloth[point as usize]),
        )
    }

    fn distance_at_rest(&self, body: &Body, point: Vec3) -> f64 {
        let to_facet = |[a, b, c]: [Vec3; 3]| match b == c {
            true => Closest::point_edge(&[point, a, b, c], [1, 2]).distance - body.core,
            false => Closest::point_face(&[point, a, b, c]).distance,
        };
        // What is found within the reach is the nearest of all.
        let reaches = std::iter::successors(Some(self.thinnest()), |reach| Some(2.0 * reach));
        let nearest =
            reaches.take(if body.facets.is_empty() { 0 } else { MAX_DOUBLINGS }).find_map(|reach| {
                let facets = self.facets_in(body, Bounds::around(point, point, reach));
                facets.into_iter().map(to_facet).reduce(f64::min).filter(|&distance| distance <= reach)
            });
        nearest.unwrap_or(f64::INFINITY)
    }

    /// Whether an obstacle, counted among the obstacles, is one.
    pub fn is_plane(&self, obstacle: usize) -> bool {
        self.bodies[self.cloths + obstacle].is_half_space
    }

    /// The corners of an obstacle's facets that may reach into a box, where it rests.
    fn facets_in(&self, body: &Body, bounds: Bounds) -> Vec<[Vec3; 3]> {
        let (probe, mut found) = (Tree::fit(1, |_| bounds), Vec::new());
        if let Some((probe, facets)) = probe.root().zip(body.resting.root()) {
            probe.against(facets, &mut found, &|found, _, leaf| {
                found.push(body.facets[leaf].corners.map(|point| self.rest[point as usize]));
            });
        }
        found
    }
}
