//! How the engine's own mesh lies on one that was given.

use std::sync::Arc;

use crate::description::Part;
use crate::geometry::mesh::cubic::{self, Net};
use crate::geometry::mesh::{Place, Remeshing, Walk};
use crate::numerics::math::Vec3;

pub struct Laid {
    pub remeshing: Arc<Remeshing>,
    /// What each of its marks stands for.
    pub parts: Vec<Part>,
    /// For each root: the given face at its centre, and its net at the start.
    pub faces: Vec<usize>,
    pub starts: Vec<Net<3>>,
    /// The given triangles, at the start.
    pub given: Walk,
}

impl Laid {
    /// The new vertex that a given one is, if it was kept.
    pub fn copy_of(&self, vertex: usize) -> Option<usize> {
        let copies = &self.remeshing.copies;
        let place = copies.partition_point(|copy| copy.is_some_and(|copy| copy < vertex));
        (copies.get(place) == Some(&Some(vertex))).then_some(place)
    }

    /// The new vertices and triangles of a `part`, if it is one that the mesh follows.
    pub fn marked(&self, part: Part) -> Option<&[Vec<usize>; 2]> {
        self.remeshing.marked.get(self.parts.iter().position(|&known| known == part)?)
    }

    /// For each given triangle, a place in the roots near its centre: that of the node that lies deepest in it, or else of a corner.
    pub fn centres(&self) -> Vec<Place> {
        let corners = self.given.triangles.iter().filter_map(|corners| self.remeshing.places[corners[0]]);
        let mut centres = Vec::from_iter(corners.map(|place| (0.0, place)));
        for (triangle, homes) in self.remeshing.homes.iter().enumerate() {
            for (node, home) in homes.iter().enumerate() {
                if home.at.min() > centres[home.triangle].0 {
                    centres[home.triangle] = (home.at.min(), Place { triangle, at: cubic::place(node) });
                }
            }
        }
        centres.into_iter().map(|centre| centre.1).collect()
    }

    /// From a place in a root to that on the given triangles.
    pub fn home(&self, root: usize, at: Vec3) -> Place {
        let near = self.remeshing.homes[root][cubic::nearest_node(at)];
        self.given.nearest(near.triangle, cubic::evaluate(&self.starts[root], at))
    }
}
