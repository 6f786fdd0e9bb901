//! What a picture of a cloth can be coloured by.

use nalgebra::Matrix3;

use super::principal::principal;
use crate::element::Fold;
use crate::geometry::collision::Pair;
use crate::numerics::math::Vec3;
use crate::results::ClothState;

/// A field's key, its name, and the unit that it is shown in with that unit's number in one of SI.
pub type Legend = (&'static str, &'static str, &'static str, f64);

pub const FIELDS: [Legend; 5] = [
    ("yarn_strain", "yarn strain", "%", 100.0),
    ("shear_angle", "shear angle", "degrees", 180.0 / std::f64::consts::PI),
    ("force_per_width", "force per width", "N/m", 1.0),
    ("curvature", "curvature", "1/m", 1.0),
    ("contact_pressure", "contact pressure", "Pa", 1.0),
];

/// From Green's strain: the extension of the warp and of the weft, and the change of the angle between them.
pub fn yarn_strains(strain: Vec3) -> [f64; 3] {
    let [warp, weft] = [strain.x, strain.y].map(|strain| (1.0 + 2.0 * strain).max(1e-12).sqrt());
    [warp - 1.0, weft - 1.0, (strain.z / (warp * weft)).clamp(-1.0, 1.0).asin()]
}

/// The larger of the warp's and the weft's extension, from their [strains](yarn_strains).
pub fn larger_extension(&[warp, weft, _]: &[f64; 3]) -> f64 {
    warp.max(weft)
}

impl ClothState<'_> {
    /// At each vertex of the mesh: the extension of the warp and of the weft, and the shear angle.
    pub(crate) fn yarn_strains(&self) -> Vec<[f64; 3]> {
        self.at_vertices(self.piece.strains(&self.state.current())).into_iter().map(yarn_strains).collect()
    }

    /// The [`FIELDS`] at each vertex of the mesh, in SI. Each is the largest of its kind there.
    pub(crate) fn fields(&self) -> [Vec<f64>; 5] {
        let strains = self.yarn_strains();
        [
            strains.iter().map(larger_extension).collect(),
            strains.iter().map(|strain| strain[2].abs()).collect(),
            self.forces_per_width(),
            self.per_area(self.bends()),
            self.per_area(self.contact_forces(|_| true)),
        ]
    }

    /// The larger principal stress.
    pub(crate) fn forces_per_width(&self) -> Vec<f64> {
        self.stresses().into_iter().map(|stress| principal(stress)[0]).collect()
    }

    /// The area that each vertex of the surface stands for, as the cloth is now. A knit's is far from that at rest.
    pub(crate) fn areas(&self) -> Vec<f64> {
        let (positions, mut areas) = (self.surface_points(), vec![0.0; self.piece.nodes.len()]);
        for corners in &self.piece.surface.triangles {
            let [a, b, c] = corners.map(|vertex| positions[vertex]);
            corners.iter().for_each(|&vertex| areas[vertex] += (b - a).cross(&(c - a)).norm() / 6.0);
        }
        areas
    }

    /// From sums at the surface's vertices to densities at the mesh's.
    pub(crate) fn per_area(&self, sums: Vec<f64>) -> Vec<f64> {
        let density = |(sum, area): (f64, f64)| if area > 0.0 { sum / area } else { 0.0 };
        self.on_mesh(&Vec::from_iter(sums.into_iter().zip(self.areas()).map(density)))
    }

    /// The norm of `Σ θ (l/2) e ⊗ e` over each vertex's edges, which is `√(κ₁² + κ₂²)` times its area (Cohen-Steiner and Morvan, 2003).
    pub(crate) fn bends(&self) -> Vec<f64> {
        let (surface, positions) = (&self.piece.surface, self.surface_points());
        let mut sums = vec![Matrix3::zeros(); positions.len()];
        for (edge, second) in
            surface.edges.iter().filter_map(|edge| Some((edge, edge.second.filter(|_| !edge.is_junction())?)))
        {
            let corners = [edge.ends[0], edge.ends[1], surface.tip(edge.first), surface.tip(second)]
                .map(|vertex| positions[vertex]);
            let along = corners[1] - corners[0];
            let bend = along * along.transpose() * (Fold::angle(corners) / (2.0 * along.norm()));
            edge.ends.iter().for_each(|&end| sums[end] += bend);
        }
        sums.iter().map(Matrix3::norm).collect()
    }

    /// The sum of the normal forces on each vertex, from both sides, of the pairs that `count`.
    pub(crate) fn contact_forces(&self, count: impl Fn(&Pair) -> bool) -> Vec<f64> {
        let (model, contact, mut sums) =
            (&self.state.model.0, &self.state.contact, vec![0.0; self.piece.nodes.len()]);
        let at = self.state.contact_points();
        for active in contact.pairs.iter().filter(|active| count(&active.pair)) {
            let weights = model.contact.world.gap(&at, &active.pair).0.weights;
            for (corner, node) in
                model.contact.stencil(&active.pair).filter(|(_, node)| self.piece.nodes.contains(node))
            {
                sums[node - self.piece.nodes.start] += active.force * weights[corner].abs();
            }
        }
        sums
    }
}
