//! One mesh on its own: which of its triangles is nearest to a point, and where it closes on itself.

use super::body::Solid;
use super::placement::Placement;
use super::posed::{Foot, Posed, nearest_foot};
use super::world::World;
use super::yielding::{FACING, Pinch, spread};
use crate::geometry::mesh::Mesh;
use crate::numerics::math::{Vec3, extent};

/// A ray starts this share of its length from its vertex, clear of that one's own faces.
const CLEAR: f64 = 1e-6;

pub struct Lone {
    world: World,
    normals: Vec<Vec3>,
    placement: Placement,
}

/// A vertex, and the point of its own mesh that faces it.
pub struct Gap {
    pub vertex: usize,
    far: Foot,
    /// It is below zero where the two have passed through each other.
    pub width: f64,
}

impl Lone {
    pub fn new(mesh: &Mesh) -> Self {
        let solid = Solid::Deforming(mesh.positions.clone(), mesh.triangles.clone());
        Self { world: World::new(&[], &[solid]), normals: mesh.normals(), placement: Placement::default() }
    }

    fn posed(&self) -> Posed<'_> {
        self.world.in_own_frame(0, &self.placement)
    }

    /// The corners of the nearest triangle, if one is within `reach`.
    pub fn nearest(&self, point: Vec3, reach: f64) -> Option<[usize; 3]> {
        let (_, foot) = self.posed().nearest(point, reach, |_, foot| foot.normal != Vec3::zeros())?;
        Some(foot.corners.map(|corner| corner as usize))
    }

    /// The gaps of under the `widest` at some `vertices`. A vertex may lie up to the `deepest` inside what faces it.
    pub fn gaps(&self, vertices: impl Iterator<Item = usize>, widest: f64, deepest: f64) -> Vec<Gap> {
        let (posed, size) = (self.posed(), extent(&self.world.rest));
        let gap = |vertex: usize| {
            let (at, normal) = (self.world.rest[vertex], self.normals[vertex]);
            let first = |length: f64| {
                let feet = posed.piercings([CLEAR, 1.0].map(|share| at + normal * share * length));
                nearest_foot(at, feet.into_iter().map(|entry| entry.1))
            };
            // A ray that first leaves the body has started inside it.
            let far = first(size).and_then(|ahead| {
                if ahead.normal.dot(&normal) > 0.0 { first(-deepest) } else { Some(ahead) }
            })?;
            let width = (far.place - at).dot(&normal);
            (width < widest && far.normal.dot(&normal) < -FACING).then_some(Gap { vertex, far, width })
        };
        vertices.filter_map(gap).collect()
    }

    /// For each vertex, the dent that opens the `gaps` to this `width`.
    pub fn dents(&self, gaps: &[Gap], width: f64) -> Vec<Vec3> {
        let pinch = |gap: &Gap| Pinch {
            terms: gap.far.terms(1.0).chain([(gap.vertex as u32, -1.0)]).collect(),
            normal: self.normals[gap.vertex],
            length: width - gap.width,
            clearance: 1.0,
        };
        let surfaces = [(0, self.world.bodies[0].neighbours())];
        spread(vec![Vec3::zeros(); self.normals.len()], &surfaces, &Vec::from_iter(gaps.iter().map(pinch)))
    }
}
