//! A cloth's cubic triangles.

use std::sync::Arc;

use crate::element::{Configuration, CurvedMembrane, CurvedPlate, Softening, nearest_point, spread};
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
}

/// What each triangle has at its material points.
pub type PointValues = Vec<[Vec3; 6]>;

impl Curved {
    pub fn can_soften(&self) -> bool {
        self.membranes.iter().any(|membrane| membrane.softening != Softening::NONE)
    }

    pub fn point_strains(&self, at: &Configuration<'_>) -> PointValues {
        threads::map_many(&self.membranes, PER_TASK, |membrane| membrane.strains(at))
    }

    /// The strains without what wrinkles take up.
    pub fn elastic_strains(&self, at: &Configuration<'_>) -> PointValues {
        threads::map_many(&self.membranes, PER_TASK, |membrane| {
            let strains = membrane.strains(at);
            std::array::from_fn(|point| membrane.material[point].elastic(strains[point], at))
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
