//! Questions about the obstacles alone: what a straight line runs into, and how far a point is from them.

use super::closest::Closest;
use super::placement::{Placement, Points};
use super::winding::Winding;
use super::world::World;
use crate::numerics::math::Vec3;

impl World {
    /// Whether the straight line between two points goes through an obstacle. Planes do not count.
    pub fn is_blocked(&self, placements: &[Placement], ends: [Vec3; 2]) -> bool {
        (self.cloths..self.bodies.len()).any(|body| self.is_blocked_by(body, placements, ends))
    }

    pub(super) fn is_blocked_by(&self, body: usize, placements: &[Placement], ends: [Vec3; 2]) -> bool {
        let placement = &placements[body - self.cloths];
        let ([from, to], posed) =
            (ends.map(|end| placement.to_own_frame(end)), self.in_own_frame(body, placement));
        match posed.body.core {
            0.0 => !posed.piercings([from, to]).is_empty(),
            core => Closest::edge_edge(&[from, to, posed.points[0], posed.points[1]]).distance < core,
        }
    }

    /// From a point to the nearest obstacle's surface. Planes do not count, so it is infinite if there is nothing else.
    pub fn distance(&self, placements: &[Placement], point: Vec3) -> f64 {
        let distances =
            (self.cloths..self.bodies.len()).map(|body| self.distance_to(placements, point, body));
        distances.fold(f64::INFINITY, f64::min)
    }

    pub(super) fn distance_to(&self, placements: &[Placement], point: Vec3, body: usize) -> f64 {
        let placement = &placements[body - self.cloths];
        let (point, posed) = (placement.to_own_frame(point), self.in_own_frame(body, placement));
        let nearest = posed.nearest(point, f64::INFINITY, |_, _| true);
        nearest.map_or(f64::INFINITY, |(_, foot)| (foot.place - point).norm() - posed.body.core)
    }

    /// Whether an obstacle, counted among the obstacles, is a plane.
    pub fn is_plane(&self, obstacle: usize) -> bool {
        self.bodies[self.cloths + obstacle].is_half_space
    }

    /// The closed obstacle that a point of cloth is inside.
    pub fn enclosure(&self, at: &Points, point: u32) -> Option<usize> {
        (self.cloths..self.bodies.len()).find(|&body| self.is_inside(at, point, body))
    }

    /// A closed obstacle is solid if its faces look outward.
    pub(super) fn is_inside(&self, at: &Points, point: u32, body: usize) -> bool {
        let placement = &at.obstacles[body - self.cloths];
        let (point, posed) =
            (placement.to_own_frame(at.cloth[point as usize]), self.in_own_frame(body, placement));
        posed.body.is_closed && posed.tree.may_hold(point) && Winding::new(posed, |_| 1.0).at(point) > 0.5
    }
}
