//! Keeps a triangle from being crushed to a line, where its normal and so its bending energy are
//! undefined and Newton's method has no stationary point to find.
//!
//! With `J² = (1 + 2p)(1 + 2q) − s²` the squared ratio of area to rest area, `E = A Kₛ J₀ b(J²/J₀²)`,
//! where `b` is [`barrier`]. It is zero for any triangle that keeps `J₀` of its area.

use nalgebra::Matrix3;

use super::barrier::{Bound, Response};
use crate::math::{Vec3, barrier, first_root};

/// `J₀`.
const ONSET: f64 = 0.05;
/// A step may take `J²` down to this share of its value or of `J₀²`, whichever is less. Without
/// that, a long step could jump the barrier and turn the triangle over.
const FLOOR: f64 = 0.01;

pub struct Collapse {
    scale: f64,
}

impl Collapse {
    pub fn new(area: f64, shear: f64) -> Self {
        Self { scale: area * shear * ONSET }
    }
}

impl Bound for Collapse {
    fn respond(&self, strain: Vec3) -> Option<Response> {
        let (warp, weft, shear) = (1.0 + 2.0 * strain.x, 1.0 + 2.0 * strain.y, strain.z);
        let gap = (warp * weft - shear * shear) / (ONSET * ONSET);
        (gap < 1.0).then(|| {
            let [energy, slope, curvature] = barrier(gap).map(|value| value * self.scale);
            let gradient = Vec3::new(weft, warp, -shear) * (2.0 / (ONSET * ONSET));
            let hessian = Matrix3::new(0.0, 4.0, 0.0, 4.0, 0.0, 0.0, 0.0, 0.0, -2.0) / (ONSET * ONSET);
            Response {
                energy,
                stress: gradient * slope,
                stiffness: gradient * gradient.transpose() * curvature + hessian * slope,
            }
        })
    }

    fn reached_at(&self, strain: Vec3, rate: Vec3, excess: Vec3) -> f64 {
        let metric = [strain + Vec3::new(0.5, 0.5, 0.0), rate, excess];
        let mut area_squared = [0.0; 5];
        for (i, a) in metric.iter().enumerate() {
            for (j, b) in metric.iter().enumerate() {
                area_squared[i + j] += 4.0 * a.x * b.y - a.z * b.z;
            }
        }
        area_squared[0] -= FLOOR * area_squared[0].min(ONSET * ONSET);
        first_root(area_squared).unwrap_or(f64::INFINITY)
    }
}
