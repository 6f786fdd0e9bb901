//! An oriented manifold of triangles that all have area.

use std::collections::HashMap;

use super::MeshError;
use crate::math::Vec3;

/// A triangle beside an edge, and its corner that faces the edge.
#[derive(Clone, Copy, Debug)]
pub struct Wing {
    pub triangle: usize,
    pub corner: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// In the direction in which the first wing runs along the edge.
    pub ends: [usize; 2],
    pub first: Wing,
    pub second: Option<Wing>,
}

#[derive(Clone, Debug)]
pub struct Surface {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[usize; 3]>,
    /// The input face, counted from one, of each triangle.
    pub faces: Vec<usize>,
    pub edges: Vec<Edge>,
    /// For each triangle, the edge that faces each corner.
    pub sides: Vec<[usize; 3]>,
}

impl Surface {
    /// Finds the edges. Nothing is assumed of the winding.
    pub(super) fn connect(
        positions: Vec<Vec3>,
        triangles: Vec<[usize; 3]>,
        faces: Vec<usize>,
    ) -> Result<Self, MeshError> {
        let mut edges: Vec<Edge> = Vec::new();
        let mut sides = vec![[0; 3]; triangles.len()];
        let mut known = HashMap::new();
        for (triangle, corners) in triangles.iter().enumerate() {
            for corner in 0..3 {
                let ends = [corners[(corner + 1) % 3], corners[(corner + 2) % 3]];
                let wing = Wing { triangle, corner };
                let index = *known.entry((ends[0].min(ends[1]), ends[0].max(ends[1]))).or_insert(edges.len());
                match edges.get_mut(index) {
                    None => edges.push(Edge { ends, first: wing, second: None }),
                    Some(Edge { second: second @ None, .. }) => *second = Some(wing),
                    Some(Edge { first, second: Some(second), .. }) => {
                        return Err(MeshError::NonManifold {
                            faces: [*first, *second, wing].map(|wing| faces[wing.triangle]),
                        });
                    }
                }
                sides[triangle][corner] = index;
            }
        }
        Ok(Self { positions, triangles, faces, edges, sides })
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|vertex| self.positions[vertex])
    }

    /// The normal, with the triangle's area as its length.
    pub fn area_vector(&self, triangle: usize) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(&(c - a)) / 2.0
    }

    pub fn area(&self, triangle: usize) -> f64 {
        self.area_vector(triangle).norm()
    }

    /// From the edge's first end to its second.
    pub fn along(&self, edge: &Edge) -> Vec3 {
        self.positions[edge.ends[1]] - self.positions[edge.ends[0]]
    }

    /// The vertex at the tip of a wing.
    pub fn tip(&self, wing: Wing) -> usize {
        self.triangles[wing.triangle][wing.corner]
    }
}

impl Edge {
    pub fn wings(&self) -> impl Iterator<Item = Wing> {
        [Some(self.first), self.second].into_iter().flatten()
    }
}
