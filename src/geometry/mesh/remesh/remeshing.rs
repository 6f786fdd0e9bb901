//! The result, and values on it.

use super::walk::Place;
use crate::geometry::mesh::cubic::{self, Net};
use crate::geometry::mesh::surface::Wing;
use crate::numerics::math::Vec3;

/// The new mesh, and how it lies on the old.
pub struct Remeshing {
    pub triangles: Vec<[usize; 3]>,
    /// For each vertex, the old one that it is.
    pub copies: Vec<Option<usize>>,
    /// Where each triangle's nodes are on the old surface.
    pub homes: Vec<[Place; 10]>,
    /// For each side of each triangle, an old side that it runs along, if it is part of a line or an outline.
    pub parents: Vec<[Option<Wing>; 3]>,
    /// Where each old vertex is on the new triangles, unless it had none.
    pub places: Vec<Option<Place>>,
    /// For each mark, its vertices and its triangles, in order.
    pub marked: Vec<[Vec<usize>; 2]>,
}

impl Remeshing {
    /// The nets on the new triangles that pass through those on the old.
    pub fn nets<const D: usize>(&self, old: &[Net<D>]) -> Vec<Net<D>> {
        let homes = self.homes.iter().filter(|_| !old.is_empty());
        homes.map(|homes| homes.map(|home| cubic::evaluate(&old[home.triangle], home.at))).collect()
    }

    /// The new vertices' values, given the `old` vertices' and the new triangles' `nets`.
    pub fn at_vertices(&self, old: &[Vec3], nets: &[Net<3>]) -> Vec<Vec3> {
        let mut values = vec![Vec3::zeros(); self.copies.len()];
        for (corners, net) in self.triangles.iter().zip(nets) {
            corners.iter().zip(net).for_each(|(&vertex, &value)| values[vertex] = value);
        }
        self.copies.iter().zip(values).map(|(copy, value)| copy.map_or(value, |vertex| old[vertex])).collect()
    }
}
