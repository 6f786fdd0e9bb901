//! Where a cloth of cubic triangles is in error.
//!
//! The true surface has no kinks, and its strain has no jumps. A triangle's indicator is a share of the energy of its kinks, and that of the
//! difference between its strain and the mean round each node (Zienkiewicz and Zhu, 1987).

use std::f64::consts::{PI, TAU};

use super::principal::{principal, without_compression};
use crate::element::mean;
use crate::geometry::mesh::cubic;
use crate::material::MembraneLaw;
use crate::numerics::math::Vec3;
use crate::numerics::threads;
use crate::results::ClothState;

/// The element spreads its kinks over its curvature, so only about this share of their energy is error.
const OF_KINKS: f64 = 0.1;
const PER_TASK: usize = 32;

impl ClothState<'_> {
    /// For each cubic triangle (J).
    pub(crate) fn indicators(&self) -> Vec<f64> {
        let (piece, at, Some(curved)) = (self.piece, self.state.current(), self.piece.curved()) else {
            return Vec::new();
        };
        let (strains, mut indicators) = (curved.elastic_strains(&at), vec![0.0; curved.membranes.len()]);
        let laws = Vec::from_iter(piece.fabrics.iter().map(MembraneLaw::of));
        for (patch, mean) in piece.patches.iter().zip(piece.on_patches(curved, &strains)) {
            let fabric = piece.fabric_of[patch.triangles[0]];
            let mut stiffness = piece.fabrics[fabric].membrane_stiffness();
            stiffness.set_diagonal(&laws[fabric].slopes(mean.into()).into());
            for &facet in patch.triangles.iter().filter(|&facet| !curved.is_rigid[cubic::triangle_of(*facet)])
            {
                let jump = curved.at_node(&strains, facet, patch.vertex) - mean;
                indicators[cubic::triangle_of(facet)] +=
                    jump.dot(&(stiffness * jump)) * piece.frames[facet].area / 6.0;
            }
        }
        let kinks = threads::map_many(&curved.plates, PER_TASK, |plate| plate.kink_energy(&at));
        curved
            .bent
            .iter()
            .zip(kinks)
            .for_each(|(&triangle, energy)| indicators[triangle] += OF_KINKS * energy);
        indicators
    }

    /// For each cubic triangle, the sharpest turn across an edge at any of its nodes (rad).
    pub(crate) fn turns(&self) -> Vec<f64> {
        let positions = self.surface_points();
        let mut turns = vec![0.0; positions.len()];
        for fold in &self.piece.folds {
            let turn = fold.turn(|vertex| positions[vertex]).abs();
            fold.points[..2].iter().for_each(|&end| turns[end] = turn.max(turns[end]));
        }
        let triangles = self.piece.curved().into_iter().flat_map(|curved| &curved.mesh.nodes);
        triangles.map(|nodes| nodes[3..].iter().map(|&node| turns[node]).fold(0.0, f64::max)).collect()
    }

    /// For each cubic triangle, the energy of its mean compression if it is too large to shed that by wrinkling (J).
    ///
    /// Under a tension `T` along a length `L`, wrinkles of the wavenumber `k` bear `B k² + T (π/k L)²`, which is at least `2π √(B T)/L` (Cerda and
    /// Mahadevan, 2003). Past that, and past `margin` times `B k²` of the finest wave that it can hold, it may be only the mesh that keeps it smooth,
    /// unless it is pinned or pressed against something.
    pub(crate) fn unbuckled(&self, margin: f64) -> Vec<f64> {
        let (piece, Some(curved)) = (self.piece, self.piece.curved()) else { return Vec::new() };
        let (size, contact) = (curved.size(), self.contact_forces(|_| true));
        let energy = |(triangle, stress): (usize, Vec3)| {
            let (fabric, area) =
                (piece.fabric(cubic::first_facet(triangle)), curved.membranes[triangle].rest.area());
            let ([larger, smaller], rigidity) = (principal(stress), fabric.bending[0].max(fabric.bending[1]));
            let borne = (margin * rigidity * PI * PI / (2.0 * area))
                .max(TAU * (rigidity * larger.max(0.0)).sqrt() / size);
            let is_held = curved.is_rigid[triangle]
                || curved.mesh.nodes[triangle].iter().any(|&node| contact[node] > 0.0);
            if piece.wrinkles() || rigidity == 0.0 || is_held || -smaller <= borne {
                return 0.0;
            }
            let compression = stress - without_compression(stress);
            area * compression
                .dot(&(fabric.membrane_stiffness().try_inverse().unwrap_or_default() * compression))
                / 2.0
        };
        curved.point_stresses(&self.state.current()).into_iter().map(mean).enumerate().map(energy).collect()
    }

    /// The energy of its cubic triangles' mean strains (J), which their stabilisation has no part in.
    pub(crate) fn energies_of_means(&self) -> Vec<f64> {
        let (at, Some(curved)) = (self.state.current(), self.piece.curved()) else { return Vec::new() };
        let means = curved.point_stresses(&at).into_iter().zip(curved.elastic_strains(&at));
        means
            .zip(curved.membranes.iter())
            .map(|((stresses, strains), membrane)| {
                membrane.rest.area() * mean(stresses).dot(&mean(strains)) / 2.0
            })
            .collect()
    }
}
