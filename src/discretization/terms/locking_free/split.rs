//! Divides a stiffness between the triangles and the vertices, mode by mode.
//!
//! `C = C₀ + Σ kⱼ nⱼ nⱼᵀ`, where `C₀` is `C` with its eigenvalues capped. `C₀` acts on each triangle's
//! strain, so no pattern of in-plane motion is softer than the fabric's own softest mode and there
//! are no hourglass modes. The rest acts on the mean strain round each vertex: at most two
//! constraints a vertex, which its two in-plane unknowns can meet.

use std::f64::consts::SQRT_2;

use nalgebra::Matrix3;

use crate::numerics::math::Vec3;

/// The cap over the least eigenvalue. An isotropic sheet's eigenvalues differ by `(1 + ν)/(1 − ν)`,
/// at most 3, so none of it is averaged.
const CAP: f64 = 4.0;

/// An eigenvector of the stiffness, as a stress and as a strain whose product is one.
pub struct Mode {
    pub stress: Vec3,
    pub strain: Vec3,
    /// The eigenvalue's excess over the cap.
    pub excess: f64,
}

pub struct Split {
    pub on_triangles: Matrix3<f64>,
    pub on_vertices: Matrix3<f64>,
    pub stiff_modes: Vec<Mode>,
}

impl Split {
    pub fn new(stiffness: &Matrix3<f64>) -> Self {
        // In Mandel's components the eigenvalues do not depend on the axes.
        let mandel = Vec3::new(1.0, 1.0, SQRT_2);
        let eigen = stiffness.component_mul(&(mandel * mandel.transpose())).symmetric_eigen();
        let cap = CAP * eigen.eigenvalues.min();
        let mode = |index: usize| {
            let vector = eigen.eigenvectors.column(index);
            Mode {
                stress: vector.component_div(&mandel),
                strain: vector.component_mul(&mandel),
                excess: eigen.eigenvalues[index] - cap,
            }
        };
        let stiff_modes: Vec<_> = (0..3).map(mode).filter(|mode| mode.excess > 0.01 * cap).collect();
        let on_vertices =
            stiff_modes.iter().map(|mode| mode.stress * mode.stress.transpose() * mode.excess).sum();
        Self { on_triangles: stiffness - on_vertices, on_vertices, stiff_modes }
    }
}
