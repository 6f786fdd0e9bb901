//! What keeps the boundary of stabilised triangles at its true stiffness.
//!
//! A waist that rests on the hips, or an edge between two pins, bears its load in a narrow strip. To a triangle that is variation, which its
//! stabilisation makes soft. So the mean extension of its side, less its own mean along that, gets back the stiffness that it has lost.

use std::sync::Arc;

use nalgebra::Matrix3;

use crate::element::{CurvedMembrane, MaterialPoint, POINTS, Stabilization, spread};
use crate::numerics::math::{Vec2, Vec3};

/// For the side that faces a `corner` of a `membrane`, and runs `along` this direction in yarn axes. The law has these `slopes`.
pub fn rim(membrane: &CurvedMembrane, corner: usize, along: Vec2, slopes: [f64; 3]) -> CurvedMembrane {
    // Gauss's two points give the mean of a quadratic along the side.
    let at =
        |share: f64| spread(Vec3::ith((corner + 1) % 3, share) + Vec3::ith((corner + 2) % 3, 1.0 - share));
    let [first, second] = [-1.0, 1.0].map(|sign| at(0.5 + sign / 12.0_f64.sqrt()));
    let weights: [f64; 6] =
        std::array::from_fn(|point| (first[point] + second[point]) / 2.0 / POINTS[point].1 - 1.0);
    let extension = Vec3::new(along.x * along.x, along.y * along.y, along.x * along.y);
    // The least energy of a variation whose measure is `m` is `A m²/2C`, with `C = ‖w‖² Σ tᵢ²/(sᵢ² Kᵢ)`.
    let norm: f64 = weights.iter().zip(POINTS).map(|(weight, point)| weight * weight * point.1).sum();
    let stiffness = |shares: Vec3| {
        (norm * (0..3).map(|part| (extension[part] / shares[part]).powi(2) / slopes[part]).sum::<f64>())
            .recip()
    };
    let lost = stiffness(Stabilization::NONE.0) - stiffness(membrane.stabilization.0);
    CurvedMembrane {
        nodes: membrane.nodes,
        rest: Arc::new(
            membrane.rest.varying_by(weights.map(|weight| Vec3::x() * extension.transpose() * weight)),
        ),
        material: membrane
            .rest
            .areas
            .map(|area| MaterialPoint::new(Matrix3::from_diagonal(&(Vec3::x() * lost * area)), None)),
        stabilization: Stabilization::MEAN,
    }
}
