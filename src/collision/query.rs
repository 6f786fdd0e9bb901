//! Questions about the obstacles alone: what a straight line runs into, and how far a point is from them.

use super::body::Body;
use super::crossing::pierces;
use super::tree::{Bounds, Tree};
use super::{Closest, Placement, World};
use crate::math::Vec3;

/// The search for a point's nearest facet doubles its reach at most this often.
const MAX_DOUBLINGS: usize = 64;

impl World {
    /// Whether the straight line between two points goes through an obstacle. Planes do not count.
    pub fn is_blocked(&self, placements: &[Placement], ends: [Vec3; 2]) -> bool {
        self.obstacles(placements).any(|(body, placement)| {
            let [from, to] = ends.map(|end| placement.rest_of(end));
            let bounds = Bounds::around(from, from, 0.0).union(&Bounds::around(to, to, 0.0));
            self.facets_in(body, bounds).into_iter().any(|[a, b, c]| match (a == b, b == c) {
                (_, false) => pierces([from, to], [a, b, c]).is_some(),
                (true, true) => Closest::point_edge(&[a, from, to, to], [1, 2]).distance < body.core,
                (false, true) => Closest::edge_edge(&[from, to, a, b]).distance < body.core,
            })
        })
    }

    /// From a point to the nearest obstacle's surface. Planes do not count, so it is infinite if there is nothing else.
    pub fn distance(&self, placements: &[Placement], point: Vec3) -> f64 {
        let to_body = |(body, placement): (&Body, &Placement)| {
            let point = placement.rest_of(point);
            let to_facet = |[a, b, c]: [Vec3; 3]| match b == c {
                true => Closest::point_edge(&[point, a, b, c], [1, 2]).distance - body.core,
                false => Closest::point_face(&[point, a, b, c]).distance,
            };
            // What is found within the reach is the nearest of all.
            let mut reaches = std::iter::successors(Some(self.thinnest()), |reach| Some(2.0 * reach));
            reaches.by_ref().take(if body.facets.is_empty() { 0 } else { MAX_DOUBLINGS }).find_map(|reach| {
                let facets = self.facets_in(body, Bounds::around(point, point, reach));
                facets.into_iter().map(to_facet).reduce(f64::min).filter(|&distance| distance <= reach)
            })
        };
        self.obstacles(placements).filter_map(to_body).fold(f64::INFINITY, f64::min)
    }

    /// Whether an obstacle, counted among the obstacles, is one.
    pub fn is_plane(&self, obstacle: usize) -> bool {
        self.bodies[self.cloths + obstacle].is_half_space
    }

    fn obstacles<'a>(
        &'a self,
        placements: &'a [Placement],
    ) -> impl Iterator<Item = (&'a Body, &'a Placement)> {
        self.bodies[self.cloths..].iter().zip(placements)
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
