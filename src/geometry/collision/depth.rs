//! How deep a start's intersections are.

use std::collections::{BTreeMap, BTreeSet};

use super::crossing::Crossing;
use super::overlap::overlap;
use super::placement::Points;
use super::world::World;
use crate::geometry::mesh::sides_of;
use crate::numerics::math::{Groups, Vec3};
use crate::numerics::sorting::Sorting;

/// The first two separating axes are the triangles' normals.
const NORMALS: usize = 2;
/// The patches of cloth that are asked whether they lie inside an obstacle. Each question visits all its faces.
const MAX_PATCHES: usize = 100;

impl World {
    /// The greatest depth, and where. In a solid, it is that of the deepest vertex. Through a sheet, it is how far
    /// the triangles that cross reach past each other.
    pub fn deepest(&self, at: &Points, crossings: &[Crossing]) -> (f64, Vec3) {
        let of_crossing = |crossing: &Crossing| {
            let triangles = crossing.triangles[0].zip(crossing.triangles[1]).filter(|_| crossing.depth > 0.0);
            let past =
                triangles.map(|(first, second)| overlap(self.placed(at, [first.1, second.1]), NORMALS));
            (past.unwrap_or(crossing.depth), crossing.place)
        };
        let mut by_bodies = BTreeMap::<_, BTreeSet<_>>::new();
        for crossing in crossings.iter().filter(|crossing| self.bodies[crossing.bodies[1]].is_closed) {
            by_bodies
                .entry(crossing.bodies)
                .or_default()
                .extend(crossing.triangles[0].map(|triangle| triangle.1));
        }
        let mut depths = Vec::new();
        for ([cloth, solid], triangles) in &by_bodies {
            let inside = self.points_inside(at, [*cloth, *solid], triangles);
            depths.extend(
                inside
                    .into_iter()
                    .map(|point| at.cloth[point as usize])
                    .map(|place| (self.distance_to(&at.obstacles, place, *solid), place)),
            );
        }
        let all = crossings.iter().map(of_crossing).chain(depths);
        all.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }

    /// The edges that pierce the solid cut the cloth into patches, each wholly inside or outside.
    fn points_inside(
        &self,
        at: &Points,
        [cloth, solid]: [usize; 2],
        crossed: &BTreeSet<[u32; 3]>,
    ) -> Vec<u32> {
        let (body, first) = (&self.bodies[cloth], self.bodies[cloth].points.start);
        let mut groups = Groups::new(body.points.len());
        for corners in body.facets.iter().map(|facet| facet.corners) {
            for ends in sides_of(corners) {
                let line = ends.map(|end| at.cloth[end as usize]);
                if !(crossed.contains(&corners) && self.is_blocked_by(solid, &at.obstacles, line)) {
                    groups.join((ends[0] - first) as usize, (ends[1] - first) as usize);
                }
            }
        }
        let mut patches = BTreeMap::<_, Vec<u32>>::new();
        body.points.clone().for_each(|point| {
            patches.entry(groups.leader((point - first) as usize)).or_default().push(point)
        });
        let mut patches = Vec::from_iter(patches.into_values());
        patches.order_by_key(|patch| std::cmp::Reverse(patch.len()));
        patches
            .into_iter()
            .take(MAX_PATCHES)
            .filter(|patch| self.is_inside(at, patch[0], solid))
            .flatten()
            .collect()
    }
}
