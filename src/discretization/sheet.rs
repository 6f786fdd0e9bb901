//! One interface to flat triangles, cubic triangles and springs.
//!
//! A piece's surface is always of flat triangles, which for cubic ones are their facets. Whatever reads a cloth asks here for values on that
//! surface, and need not know which elements gave them.

use super::curved::{Curved, PointValues};
use super::gauge::over_gauge;
use super::piece::{Elements, Flat, Patch, Piece, Springs};
use crate::element::{Configuration, Node, mean};
use crate::geometry::mesh::cubic;
use crate::material::Fabric;
use crate::numerics::math::Vec3;
use crate::numerics::threads;

const PER_TASK: usize = 256;

/// Each method is that of [`Piece`] with the same name. The defaults are for elements whose nodes are the corners of the surface's triangles.
trait Sheet {
    fn stresses(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3>;

    fn strains(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3>;

    fn triangle_stresses(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3>;

    fn triangle_strains(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3>;

    fn limited_strains<'a>(&self, piece: &'a Piece, at: &Configuration<'_>) -> Vec<(Vec3, &'a Fabric)>;

    fn resolved_strains<'a>(&self, piece: &'a Piece, at: &Configuration<'_>) -> Vec<(Vec3, &'a Fabric)> {
        let fabrics = piece.patches.iter().map(|patch| piece.fabric(patch.triangles[0]));
        self.strains(piece, at).into_iter().zip(fabrics).collect()
    }

    fn shapes_on(&self, piece: &Piece, triangle: usize, weights: Vec3) -> Vec<(Node, f64)> {
        at_corners(piece, triangle, weights).into()
    }

    fn in_root(&self, triangle: usize) -> (usize, [Vec3; 3]) {
        (triangle, [Vec3::x(), Vec3::y(), Vec3::z()])
    }

    fn on_surface(&self, piece: &Piece, root: usize, at: Vec3) -> [(Node, f64); 3] {
        at_corners(piece, root, at)
    }
}

impl Piece {
    fn sheet(&self) -> &dyn Sheet {
        match &self.elements {
            Elements::Flat(flat) => flat,
            Elements::Cubic(curved) => &**curved,
            Elements::Springs(springs) => springs,
        }
    }

    /// Each patch's mean `(N₁, N₂, N₁₂)`.
    pub fn stresses(&self, at: &Configuration<'_>) -> Vec<Vec3> {
        self.sheet().stresses(self, at)
    }

    /// Each patch's smooth `(p, q, s)`. A triangle's own strain carries the mesh's noise.
    pub fn strains(&self, at: &Configuration<'_>) -> Vec<Vec3> {
        self.sheet().strains(self, at)
    }

    /// Each triangle's stress, as the law gives it at one point. Springs have none.
    pub fn triangle_stresses(&self, at: &Configuration<'_>) -> Vec<Vec3> {
        self.sheet().triangle_stresses(self, at)
    }

    /// Each triangle's own `(p, q, s)`, without what wrinkles take up.
    pub fn triangle_strains(&self, at: &Configuration<'_>) -> Vec<Vec3> {
        self.sheet().triangle_strains(self, at)
    }

    /// The strains that a limit on extension acts on, each with its fabric. There are none if no fabric has one.
    pub fn limited_strains(&self, at: &Configuration<'_>) -> Vec<(Vec3, &Fabric)> {
        if self.has_limit() { self.sheet().limited_strains(self, at) } else { Vec::new() }
    }

    /// The means by which its strain is judged, each with its fabric: those of the patches of flat triangles, or of whole cubic ones.
    pub fn resolved_strains(&self, at: &Configuration<'_>) -> Vec<(Vec3, &Fabric)> {
        self.sheet().resolved_strains(self, at)
    }

    /// The nodes that move a point of a triangle, each with its shape function there.
    pub fn shapes_on(&self, triangle: usize, weights: Vec3) -> Vec<(Node, f64)> {
        self.sheet().shapes_on(self, triangle, weights)
    }

    /// A triangle's place in the first mesh: the root that it lies in, and its corners' places in that.
    pub fn in_root(&self, triangle: usize) -> (usize, [Vec3; 3]) {
        self.sheet().in_root(triangle)
    }

    /// The corners of its triangle that holds a place in a root of a `later` mesh of the same cloth, each with its weight.
    pub fn under(&self, later: &Self, root: usize, at: Vec3) -> [(Node, f64); 3] {
        let (root, at) = later
            .curved()
            .filter(|_| self.curved().is_none())
            .map_or((root, at), |curved| curved.in_flat(root, at));
        self.sheet().on_surface(self, root, at)
    }

    /// Each patch's mean of what its cubic triangles have at its vertex. Those that are pinned whole count only among themselves.
    pub fn on_patches(&self, curved: &Curved, values: &PointValues) -> Vec<Vec3> {
        let is_rigid = |facet: usize| curved.is_rigid[cubic::triangle_of(facet)];
        let of_patch = |patch: &Patch| {
            let are_rigid = patch.triangles.iter().copied().all(is_rigid);
            let facets = patch.triangles.iter().copied().filter(|&facet| is_rigid(facet) == are_rigid);
            let weighted = facets
                .clone()
                .map(|facet| curved.at_node(values, facet, patch.vertex) * self.frames[facet].area);
            weighted.sum::<Vec3>() / facets.map(|facet| self.frames[facet].area).sum::<f64>()
        };
        threads::map_many(&self.patches, PER_TASK, of_patch)
    }
}

fn at_corners(piece: &Piece, triangle: usize, weights: Vec3) -> [(Node, f64); 3] {
    [0, 1, 2].map(|corner| (piece.node(piece.surface.triangles[triangle][corner]), weights[corner]))
}

/// Each patch's mean of its triangles' strains.
fn mean_strains(piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3> {
    let strains = piece.triangle_strains(at);
    let mean = |patch: &Patch| {
        patch.triangles.iter().map(|&triangle| strains[triangle]).sum::<Vec3>() / patch.triangles.len() as f64
    };
    piece.patches.iter().map(mean).collect()
}

impl Sheet for Flat {
    fn stresses(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3> {
        let resultants = threads::map_many(&self.membranes, PER_TASK, |element| element.resultant(at));
        let (of_triangles, of_patches) = resultants.split_at(piece.frames.len());
        let stress = |(index, patch): (usize, &Patch)| {
            let of_patch = of_patches.get(index).copied().unwrap_or_default();
            patch.triangles.iter().fold(of_patch, |sum, &triangle| sum + of_triangles[triangle] / 3.0)
                / piece.area(&patch.triangles)
        };
        piece.patches.iter().enumerate().map(stress).collect()
    }

    fn strains(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3> {
        if piece.has_membrane_law() || piece.wrinkles() {
            // A patch's own element has the smooth strain.
            return match &self.membranes[piece.frames.len()..] {
                [] => mean_strains(piece, at),
                of_patches => of_patches.iter().map(|element| element.operator.strain(at)).collect(),
            };
        }
        let compliances = Vec::from_iter(
            piece.fabrics.iter().map(|fabric| fabric.membrane_stiffness().try_inverse().unwrap_or_default()),
        );
        let patches = piece.patches.iter().zip(self.stresses(piece, at));
        patches.map(|(patch, stress)| compliances[piece.fabric_of[patch.triangles[0]]] * stress).collect()
    }

    fn triangle_stresses(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3> {
        self.membranes
            .iter()
            .zip(&piece.frames)
            .map(|(element, frame)| element.resultant(at) / frame.area)
            .collect()
    }

    fn triangle_strains(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3> {
        threads::map_many(&Vec::from_iter(0..piece.frames.len()), PER_TASK, |&triangle| {
            self.membranes[triangle].material.elastic(piece.strain_operator(triangle).strain(at), at)
        })
    }

    fn limited_strains<'a>(&self, piece: &'a Piece, at: &Configuration<'_>) -> Vec<(Vec3, &'a Fabric)> {
        self.limited.iter().map(|(operator, fabric)| (operator.strain(at), &piece.fabrics[*fabric])).collect()
    }
}

/// Each facet has the value of its nearest material point.
fn on_facets(piece: &Piece, values: &PointValues) -> Vec<Vec3> {
    (0..piece.frames.len()).map(|facet| values.as_flattened()[Curved::point_of(facet)]).collect()
}

/// The fabric of each cubic triangle.
fn fabrics(piece: &Piece) -> impl Iterator<Item = &Fabric> {
    (0..).map(|triangle| piece.fabric(cubic::first_facet(triangle)))
}

impl Sheet for Curved {
    fn stresses(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3> {
        let values = piece.on_patches(self, &self.point_stresses(at));
        self.last_stresses.of(values, |values| over_gauge(piece, self.gauge, values))
    }

    fn strains(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3> {
        let values = piece.on_patches(self, &self.point_strains(at));
        self.last_strains.of(values, |values| over_gauge(piece, self.gauge, values))
    }

    fn triangle_stresses(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3> {
        on_facets(piece, &self.point_stresses(at))
    }

    fn triangle_strains(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3> {
        on_facets(piece, &self.point_strains(at))
    }

    fn limited_strains<'a>(&self, piece: &'a Piece, at: &Configuration<'_>) -> Vec<(Vec3, &'a Fabric)> {
        self.mean_strains(at).into_iter().zip(fabrics(piece)).collect()
    }

    fn resolved_strains<'a>(&self, piece: &'a Piece, at: &Configuration<'_>) -> Vec<(Vec3, &'a Fabric)> {
        self.elastic_strains(at).into_iter().map(mean).zip(fabrics(piece)).collect()
    }

    fn shapes_on(&self, piece: &Piece, facet: usize, weights: Vec3) -> Vec<(Node, f64)> {
        let nodes = self.mesh.nodes[cubic::triangle_of(facet)].map(|vertex| piece.node(vertex));
        nodes.into_iter().zip(cubic::shapes(cubic::within(cubic::corners_of(facet), weights), &[])).collect()
    }

    fn in_root(&self, facet: usize) -> (usize, [Vec3; 3]) {
        self.mesh.facet_in_root(facet)
    }

    fn on_surface(&self, piece: &Piece, root: usize, at: Vec3) -> [(Node, f64); 3] {
        let (triangle, at) = self.mesh.locate(root, at);
        cubic::on_facet(at).map(|(node, weight)| (piece.node(self.mesh.nodes[triangle][node]), weight))
    }
}

impl Sheet for Springs {
    /// `Σ (F/l) L ⊗ L/2` over a vertex's springs, per area.
    fn stresses(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3> {
        let mut sums = vec![Vec3::zeros(); piece.nodes.len()];
        for (spring, span) in &self.0 {
            let length = spring.length * (1.0 + spring.strain(at));
            let half = Vec3::new(span.x * span.x, span.y * span.y, span.x * span.y)
                * spring.tension(length).0
                / (2.0 * length);
            spring.nodes.iter().for_each(|node| sums[node - piece.nodes.start] += half);
        }
        piece.patches.iter().map(|patch| sums[patch.vertex] / piece.area(&patch.triangles)).collect()
    }

    fn strains(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3> {
        mean_strains(piece, at)
    }

    fn triangle_stresses(&self, _: &Piece, _: &Configuration<'_>) -> Vec<Vec3> {
        Vec::new()
    }

    fn triangle_strains(&self, piece: &Piece, at: &Configuration<'_>) -> Vec<Vec3> {
        (0..piece.frames.len()).map(|triangle| piece.strain_operator(triangle).strain(at)).collect()
    }

    fn limited_strains<'a>(&self, _: &'a Piece, _: &Configuration<'_>) -> Vec<(Vec3, &'a Fabric)> {
        Vec::new()
    }
}
