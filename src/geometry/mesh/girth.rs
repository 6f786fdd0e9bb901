//! Sections of a solid, and what a tape measure reads round them.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use super::surface::sides_of;
use super::triangles::Mesh;
use crate::numerics::math::{Groups, Vec3};

/// A convex curve's length is `π` times its mean width (Cauchy), which this many directions give to 0.1 %.
const DIRECTIONS: usize = 64;

/// One connected part of a plane section.
pub struct Ring {
    pub points: Vec<Vec3>,
    /// The plane's unit normal.
    pub normal: Vec3,
}

impl Ring {
    /// The least and the greatest of its points along an `axis`.
    pub fn span(&self, axis: Vec3) -> [f64; 2] {
        let along = self.points.iter().map(|point| point.dot(&axis));
        along.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], at| [least.min(at), most.max(at)])
    }

    /// Directions all round its plane, each with how far it reaches.
    fn reaches(&self) -> impl Iterator<Item = (Vec3, f64)> {
        let first = self.normal.cross(&Vec3::ith(self.normal.iamin(), 1.0)).normalize();
        (0..DIRECTIONS).map(move |index| {
            let (sin, cos) = (TAU * index as f64 / DIRECTIONS as f64).sin_cos();
            let direction = first * cos + self.normal.cross(&first) * sin;
            (direction, self.span(direction)[1])
        })
    }

    /// The length of a taut tape round it.
    pub fn girth(&self) -> f64 {
        TAU * self.reaches().map(|reach| reach.1).sum::<f64>() / DIRECTIONS as f64
    }

    /// The centre of a taut tape round it (Steiner's point), which does not depend on how the points are spread.
    pub fn center(&self) -> Vec3 {
        let in_plane = self.reaches().map(|(direction, reach)| direction * reach).sum::<Vec3>();
        in_plane * 2.0 / DIRECTIONS as f64 + self.normal * self.normal.dot(&self.points[0])
    }

    pub fn surrounds(&self, point: Vec3) -> bool {
        self.reaches().all(|(direction, reach)| reach > point.dot(&direction))
    }
}

impl Mesh {
    /// Its section by the plane through a `point` with a unit `normal`.
    pub(crate) fn rings(&self, point: Vec3, normal: Vec3) -> Vec<Ring> {
        let heights = Vec::from_iter(self.positions.iter().map(|at| (at - point).dot(&normal)));
        let edges = self.triangles.iter().copied().flat_map(sides_of);
        let cut: Vec<_> = edges.filter(|&[a, b]| (heights[a] < 0.0) != (heights[b] < 0.0)).collect();
        let (mut parts, mut rings) = (Groups::new(self.positions.len()), BTreeMap::<_, Vec<_>>::new());
        cut.iter().for_each(|&[a, b]| parts.join(a, b));
        for [a, b] in cut {
            let share = heights[a] / (heights[a] - heights[b]);
            rings.entry(parts.leader(a)).or_default().push(self.positions[a].lerp(&self.positions[b], share));
        }
        rings.into_values().map(|points| Ring { points, normal }).collect()
    }

    /// The length of a taut tape round the part of the mesh that surrounds `center`, in the plane square to the unit `up`.
    /// Other parts that the plane cuts, such as a body's arms, are left out. There is none if no part surrounds it.
    pub(crate) fn girth(&self, center: Vec3, up: Vec3) -> Option<f64> {
        self.rings(center, up).iter().filter(|ring| ring.surrounds(center)).map(Ring::girth).reduce(f64::max)
    }
}
