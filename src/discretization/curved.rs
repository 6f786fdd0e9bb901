//! A cloth's cubic triangles.

use std::sync::{Arc, Mutex, PoisonError};

use super::surface::laid::Laid;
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
    /// How its first mesh lies on the given one, if the engine has laid it.
    pub laid: Option<Arc<Laid>>,
    /// Where the vertices that are written out are, unless each is a node.
    pub outputs: Option<Vec<Output>>,
    /// All its nodes and facets, to be written out.
    pub fine: Mesh,
    /// One for each triangle.
    pub membranes: Arc<[CurvedMembrane]>,
    pub plates: Arc<[CurvedPlate]>,
    /// Each plate's triangle.
    pub bent: Vec<usize>,
    /// For each triangle, whether it is pinned whole.
    pub is_rigid: Vec<bool>,
    /// Each node's share of the cloth's mass.
    pub masses: Vec<f64>,
    /// Each node's share of the area at rest.
    pub areas: Vec<f64>,
    /// The length over which stress and strain are read.
    pub gauge: f64,
    pub last_stresses: LastReading,
    pub last_strains: LastReading,
}

/// A field's values, and what the gauge read of them. Each table and picture of a state asks for that again.
#[derive(Default)]
pub struct LastReading(Mutex<[Vec<Vec3>; 2]>);

impl LastReading {
    /// `read` is called, under a lock, only if the `values` are new.
    pub fn of(&self, values: Vec<Vec3>, read: impl FnOnce(&[Vec3]) -> Vec<Vec3>) -> Vec<Vec3> {
        let [known, reading] = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if values != *known {
            (*reading, *known) = (read(&values), values);
        }
        reading.clone()
    }
}

/// A place in the cubic triangle of these `nodes`.
#[derive(Clone, Copy)]
pub struct Output {
    pub nodes: [usize; 10],
    pub at: Vec3,
    /// What puts it exactly where it was given, along the axes that pins hold.
    pub offset: Vec3,
    pub is_held: bool,
}

impl Output {
    /// The place of one node.
    pub fn of_node(node: usize) -> Self {
        Self { nodes: [node; 10], at: Vec3::x(), offset: Vec3::zeros(), is_held: false }
    }

    /// The nodes that make it, each with its weight.
    pub fn weights(&self) -> impl Iterator<Item = (usize, f64)> + use<> {
        self.nodes.into_iter().zip(cubic::shapes(self.at, &[])).filter(|entry| entry.1.abs() > 1e-12)
    }

    /// The nodes that make it on the facets, each with its weight. None of those is negative.
    pub fn facet_weights(&self) -> [(usize, f64); 3] {
        cubic::on_facet(self.at).map(|(node, weight)| (self.nodes[node], weight))
    }

    pub fn nearest_node(&self) -> usize {
        self.nodes[cubic::nearest_node(self.at)]
    }
}

/// What each triangle has at its material points.
pub type PointValues = Vec<[Vec3; 6]>;

impl Curved {
    /// From a place in a root to that in the flat triangles that the cloth had before.
    pub fn in_flat(&self, root: usize, at: Vec3) -> (usize, Vec3) {
        self.laid.as_ref().map(|laid| laid.home(root, at)).map_or((root, at), |home| (home.triangle, home.at))
    }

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
