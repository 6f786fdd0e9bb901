//! Uniform refinement: each triangle becomes four.

use super::surface::{Edge, Surface};
use crate::numerics::math::Vec3;

/// The cosine of 40°. Triangles that meet at more are taken to meet at a fold, not on a curve.
pub(super) const SMOOTH: f64 = 0.766;

impl Surface {
    /// Keeps every vertex, and adds one for each edge, in the edges' order.
    ///
    /// Where the surface is smooth, a new vertex lies on the cubic that is square to the normals at
    /// the edge's ends. On the chord, it would refine a shell into a box of flat facets.
    pub fn refined(&self) -> Self {
        let (stars, first) = (self.stars(), self.positions.len());
        let middles = self.edges.iter().map(|edge| {
            let [start, end] = self.tilts(edge, &stars, |_, normal| normal);
            self.positions[edge.ends[0]] + self.along(edge) / 2.0 + (end - start) / 8.0
        });
        let quarters = self
            .triangles
            .iter()
            .zip(&self.sides)
            .flat_map(|(&corners, sides)| quartered(corners, sides.map(|edge| first + edge)));
        let uvs = self
            .uvs
            .iter()
            .flat_map(|&[a, b, c]| quartered([a, b, c], [b + c, c + a, a + b].map(|sum| sum / 2.0)));
        let faces = self.faces.iter().flat_map(|&face| [face; 4]).collect();
        Self::connect(
            self.positions.iter().copied().chain(middles).collect(),
            quarters.collect(),
            faces,
            uvs.collect(),
        )
    }

    pub fn is_fold(&self, edge: &Edge) -> bool {
        let normal = |triangle| self.area_vector(triangle).normalize();
        edge.second.is_some_and(|wing| normal(wing.triangle).dot(&normal(edge.first.triangle)) < SMOOTH)
    }

    /// `(d·n) n`, for an edge `d` and the normal `n` at each of its ends. `amend` is given each end with its triangles' normal.
    pub(super) fn tilts(
        &self,
        edge: &Edge,
        stars: &[Vec<usize>],
        amend: impl Fn(usize, Vec3) -> Vec3,
    ) -> [Vec3; 2] {
        let normal = |triangle| self.area_vector(triangle).normalize();
        if self.is_fold(edge) {
            return [Vec3::zeros(); 2];
        }
        let across = edge.wings().take(2).map(|wing| normal(wing.triangle)).sum::<Vec3>().normalize();
        edge.ends.map(|vertex| {
            let smooth =
                stars[vertex].iter().copied().filter(|&triangle| normal(triangle).dot(&across) >= SMOOTH);
            let normal = amend(vertex, self.normal_at(vertex, smooth));
            normal * normal.dot(&self.along(edge))
        })
    }
}

pub(super) fn quartered<T: Copy>([a, b, c]: [T; 3], [bc, ca, ab]: [T; 3]) -> [[T; 3]; 4] {
    [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
}
