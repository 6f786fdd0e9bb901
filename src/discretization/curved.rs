//! A cloth's cubic triangles.

use std::sync::Arc;

use crate::element::{
    Configuration, CurvedMembrane, CurvedPlate, Stabilization, mean, nearest_point, spread,
};
use crate::geometry::mesh::{CubicMesh, Mesh, cubic};
use crate::numerics::math::Vec3;
use crate::numerics::threads;

const PER_TASK: usize = 32;

/// A piece's cubic triangles. Its surface is their facets, and its vertices are their nodes.
pub struct Curved {
    pub mesh: CubicMesh,
    /// That surface, to be written out.
    pub fine: Mesh,
    /// One for each triangle.
    pub membranes: Arc<[CurvedMembrane]>,
    pub plates: Arc<[CurvedPlate]>,
    /// Each plate's triangle.
    pub bent: Vec<usize>,
    /// For each triangle, whether it is pinned whole.
    pub is_rigid: Vec<bool>,
    /// For each node.
    pub masses: Vec<f64>,
    /// The length over which stress and strain are read.
    pub gauge: f64,
}

/// What each triangle has at its material points.
pub type PointValues = Vec<[Vec3; 6]>;

impl Curved {
    /// The square root of its area at rest.
    pub fn size(&self) -> f64 {
        self.membranes.iter().map(|membrane| membrane.rest.area()).sum::<f64>().sqrt()
    }

    pub fn is_stabilized(&self) -> bool {
        self.membranes.iter().any(|membrane| membrane.stabilization != Stabilization::NONE)
    }

    /// Each triangle's mean `(p, q, s)`.
    pub fn mean_strains(&self, at: &Configuration<'_>) -> Vec<Vec3> {
        threads::map_many(&self.membranes, PER_TASK, |membrane| mean(membrane.strains(at)))
    }

    /// The strains that the law is given, without what wrinkles take up.
    pub fn elastic_strains(&self, at: &Configuration<'_>) -> PointValues {
        threads::map_many(&self.membranes, PER_TASK, |membrane| membrane.elastic_strains(at))
    }

    /// The strains that go with the stresses.
    pub fn point_strains(&self, at: &Configuration<'_>) -> PointValues {
        threads::map_many(&self.membranes, PER_TASK, |membrane| {
            membrane.stabilization.apply(membrane.elastic_strains(at))
        })
    }

    pub fn point_stresses(&self, at: &Configuration<'_>) -> PointValues {
        threads::map_many(&self.membranes, PER_TASK, |membrane| membrane.stresses(at))
    }

    /// The value that a facet's triangle has at one of its nodes.
    pub fn at_node(&self, values: &PointValues, facet: usize, vertex: usize) -> Vec3 {
        let node =
            self.mesh.nodes[cubic::triangle_of(facet)].iter().position(|&node| node == vertex).unwrap_or(0);
        values[cubic::triangle_of(facet)]
            .iter()
            .zip(spread(cubic::place(node)))
            .map(|(value, weight)| value * weight)
            .sum()
    }

    /// The material point that is nearest to a facet, counted over all the triangles.
    pub fn point_of(facet: usize) -> usize {
        6 * cubic::triangle_of(facet) + nearest_point(cubic::corners_of(facet).iter().sum::<Vec3>() / 3.0)
    }
}
