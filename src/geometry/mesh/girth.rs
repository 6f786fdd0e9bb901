//! What a tape measure reads round a solid.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use super::triangles::Mesh;
use crate::numerics::math::{Groups, Vec3};

/// A convex curve's length is `π` times its mean width (Cauchy), which this many directions give to 0.1 %.
const DIRECTIONS: usize = 64;

impl Mesh {
    /// The length of a taut tape round the part of the mesh that surrounds `center`, in the plane square to the unit `up`.
    /// Other parts that the plane cuts, such as a body's arms, are left out. There is none if no part surrounds it.
    pub(crate) fn girth(&self, center: Vec3, up: Vec3) -> Option<f64> {
        let height = |vertex: usize| (self.positions[vertex] - center).dot(&up);
        let edges = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let cut: Vec<_> = edges.filter(|&[a, b]| (height(a) < 0.0) != (height(b) < 0.0)).collect();
        let mut parts = Groups::new(self.positions.len());
        cut.iter().for_each(|&[a, b]| parts.join(a, b));
        let first = up.cross(&Vec3::ith(up.iamin(), 1.0)).normalize();
        let directions: [_; DIRECTIONS] = std::array::from_fn(|index| {
            let (sin, cos) = (TAU * index as f64 / DIRECTIONS as f64).sin_cos();
            first * cos + up.cross(&first) * sin
        });
        // For each part, how far it reaches from the centre in each direction.
        let mut reaches = BTreeMap::new();
        for [a, b] in cut {
            let point =
                self.positions[a].lerp(&self.positions[b], height(a) / (height(a) - height(b))) - center;
            let of_part = reaches.entry(parts.leader(a)).or_insert([f64::NEG_INFINITY; DIRECTIONS]);
            of_part
                .iter_mut()
                .zip(&directions)
                .for_each(|(reach, direction)| *reach = reach.max(point.dot(direction)));
        }
        let round = reaches.values().filter(|of_ring| of_ring.iter().all(|&reach| reach > 0.0));
        round.map(|of_ring| TAU * of_ring.iter().sum::<f64>() / DIRECTIONS as f64).reduce(f64::max)
    }
}
