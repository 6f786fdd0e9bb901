//! Enhanced strains: unknowns that take up incompatible strain at the scale of the mesh.
//!
//! Each element's strain gains `C⁻¹σ`, where `σ` is a self-equilibrated stress that the solver
//! chooses. Such a stress does no work on any in-plane motion, so a flat sheet's response to
//! in-plane loads is untouched. It does work only on the angle defect at each vertex.
//!
//! On triangles, the self-equilibrated stresses are exactly the turned Hessians of Morley's
//! element. With an Airy function `a` at the vertices, and its normal slope `ψ` at the edges,
//!
//! ```text
//! σ = Σ (ψᵢ − ∇a·tᵢ) (lᵢ/A) dᵢ ⊗ dᵢ
//! ```
//!
//! over a triangle's sides, with outward normals `tᵢ` and directions `dᵢ`. Where vertices carry part of
//! the stiffness, each also takes a stress `s` in each stiff mode from the triangles round it.
//!
//! Left free, these unknowns would take up all Gaussian curvature, and the sheet would wrap a ball for nothing. So `a` has
//! the penalty `½ m a²` per area. An angle defect that varies with the wave number `k` then meets the compliance
//! `1/Y + k⁴/(m Y²)`, where `Y` is the in-plane Young's modulus. Long waves have the true compliance `1/Y`, with an error of
//! order `h⁴` or better. `m` is set so that the shortest wave that edges of length `h` can hold, `k = π/h`, has `1/μ`.

use std::f64::consts::PI;

use nalgebra::Matrix3;

use super::stars::Stars;
use crate::discretization::terms::parts::Parts;
use crate::discretization::terms::supports::Supports;
use crate::element::{Membrane, Node, StrainOperator};
use crate::geometry::mesh::{Edge, Wing};
use crate::material::Fabric;
use crate::numerics::math::Vec3;

/// `μ` over `B/h²`. A bend of curvature `κ` leaves strain errors of order `(κh)²/24`, whose energy is
/// then of the order of the bending element's own error, however stiff the sheet is.
const MESH_STIFFNESS: f64 = 1000.0;
/// The least `μ/Y`, so that a sheet with no bending rigidity still resists double curvature.
const FLOOR: f64 = 1e-3;
/// An edge with less strain than this has only the rounding of a file.
const UNSTRAINED: f64 = 1e-6;

/// The unknowns are lengths: `a/(Y h)`, `ψ/Y` and `s h/Y`, with the `Y` of the cloth's own fabric.
pub struct EnhancedStrain<'a> {
    mesh: &'a Stars<'a>,
    /// For each fabric.
    compliances: Vec<Matrix3<f64>>,
    young: f64,
    airy: Vec<Option<Node>>,
    slopes: Vec<Option<Node>>,
    /// For each patch, an unknown for each stiff mode, or none.
    shared: Vec<Vec<Node>>,
}

impl<'a> EnhancedStrain<'a> {
    /// Adds unknowns only where the sheet is stiffer than `μ`.
    pub(super) fn new(mesh: &'a Stars<'a>, supports: &Supports, damping: f64, parts: &mut Parts) -> Self {
        let Stars { piece, can_strain, stars, .. } = mesh;
        let surface = &piece.surface;
        // A self-equilibrated stress puts no force on an edge of the sheet, unless that edge is fixed at its length at rest. On one that is
        // held stretched it would do work, and so relieve a true stress. A junction counts as a free edge.
        let is_fixed = |edge: &Edge| {
            let held = (mesh.starts[edge.ends[0]] - mesh.starts[edge.ends[1]]).norm();
            supports.move_as_one(&edge.ends) && (held / piece.rest_length(edge) - 1.0).abs() <= UNSTRAINED
        };
        let is_loose = |edge: &Edge| {
            edge.is_junction()
                || (edge.wings().filter(|wing| can_strain[wing.triangle]).count() == 1 && !is_fixed(edge))
        };
        let mut is_inner: Vec<_> = stars.iter().map(|star| !star.triangles.is_empty()).collect();
        surface
            .edges
            .iter()
            .filter(|edge| is_loose(edge))
            .flat_map(|edge| edge.ends)
            .for_each(|vertex| is_inner[vertex] = false);

        let youngs: Vec<_> = piece.fabrics.iter().map(least_young).collect();
        let mut penalties = Vec::new();
        let mut airy = vec![None; stars.len()];
        for (vertex, star) in stars.iter().enumerate().filter(|(vertex, _)| is_inner[*vertex]) {
            // On a seam the softer fabric decides.
            let fabrics = star.triangles.iter().map(|&triangle| piece.fabric_of[triangle]);
            let softest = fabrics.min_by(|&a, &b| youngs[a].total_cmp(&youngs[b])).unwrap_or(0);
            let (edge, young, [warp, weft]) = (star.edge(), youngs[softest], piece.fabrics[softest].bending);
            let added_compliance = 1.0
                / (MESH_STIFFNESS * (warp * weft).sqrt() / (edge * edge)).max(FLOOR * young)
                - 1.0 / young;
            if added_compliance > 0.01 / young {
                let node = *airy[vertex].insert(parts.nodes.scalar());
                let stiffness =
                    star.area * PI.powi(4) / (edge * edge * added_compliance) * (youngs[0] / young).powi(2);
                penalties.push(Membrane::penalty([(node, 1.0)], stiffness));
            }
        }
        parts.terms.add_elastic("membrane", &penalties.into(), damping);

        let is_enhanced = |triangle: usize| {
            can_strain[triangle] && surface.triangles[triangle].iter().any(|&vertex| airy[vertex].is_some())
        };
        let has_slope = |edge: &Edge| !is_loose(edge) && edge.wings().any(|wing| is_enhanced(wing.triangle));
        let slopes = surface.edges.iter().map(|edge| has_slope(edge).then(|| parts.nodes.scalar())).collect();
        let modes_of = |patch: usize| match mesh.patches[patch]
            .triangles
            .iter()
            .any(|&triangle| is_enhanced(triangle))
        {
            true => mesh.split_of_patch(patch).stiff_modes.len(),
            false => 0,
        };
        let shared = (0..mesh.patches.len())
            .map(|patch| (0..modes_of(patch)).map(|_| parts.nodes.scalar()).collect())
            .collect();
        let compliances = mesh.splits.iter().map(|split| inverse(&split.on_triangles)).collect();
        Self { mesh, compliances, young: youngs[0], airy, slopes, shared }
    }

    pub fn add_to_triangle(&self, triangle: usize, operator: &mut StrainOperator) {
        let piece = self.mesh.piece;
        let (surface, frame, compliance) =
            (&piece.surface, &piece.frames[triangle], self.compliances[piece.fabric_of[triangle]]);
        let mut enhance = |node, stress: Vec3| operator.enhance(node, compliance * stress * self.young);
        // (l/A) d ⊗ d for each side.
        let along = frame.sides.map(|side| {
            Vec3::new(side.x * side.x, side.y * side.y, side.x * side.y) / (side.norm() * frame.area)
        });
        for (corner, (vertex, edge)) in
            surface.triangles[triangle].into_iter().zip(surface.sides[triangle]).enumerate()
        {
            let size = self.mesh.stars[vertex].edge();
            if let Some(node) = self.airy[vertex] {
                // A side's outward normal is opposite to the gradient of the corner that faces it.
                let inward_slope = |side| frame.gradient(corner).dot(&frame.gradient(side).normalize());
                enhance(node, (0..3).map(|side| along[side] * inward_slope(side)).sum::<Vec3>() * size);
            }
            if let Some(node) = self.slopes[edge] {
                enhance(node, along[corner] * surface.sign(Wing { triangle, corner }));
            }
            let first = piece.patches.partition_point(|patch| patch.vertex < vertex);
            let patch = first
                + piece.patches[first..]
                    .iter()
                    .position(|patch| patch.triangles.contains(&triangle))
                    .unwrap_or(0);
            for (&node, mode) in self.shared[patch].iter().zip(&self.mesh.split(triangle).stiff_modes) {
                enhance(node, mode.stress / (-3.0 * size));
            }
        }
    }

    pub fn add_to_patch(&self, patch: usize, operator: &mut StrainOperator) {
        let star = &self.mesh.stars[self.mesh.piece.patches[patch].vertex];
        for (&node, mode) in self.shared[patch].iter().zip(&self.mesh.split_of_patch(patch).stiff_modes) {
            operator.enhance(node, mode.strain * self.young / (star.edge() * mode.excess));
        }
    }
}

/// The least Young's modulus per width, among the warp, the weft and the bias.
fn least_young(fabric: &Fabric) -> f64 {
    let compliance = inverse(&fabric.membrane_stiffness());
    [Vec3::x(), Vec3::y(), Vec3::repeat(0.5)]
        .map(|pull| 1.0 / pull.dot(&(compliance * pull)))
        .into_iter()
        .fold(f64::INFINITY, f64::min)
}

/// A checked fabric's stiffness is positive definite. If it is so extreme that the inverse
/// overflows, the model is refused for its energy at the start.
fn inverse(stiffness: &Matrix3<f64>) -> Matrix3<f64> {
    stiffness.try_inverse().unwrap_or(Matrix3::repeat(f64::NAN))
}
