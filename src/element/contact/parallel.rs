//! Fades the barrier between two edges as they become parallel.
//!
//! There the closest points jump from one end to the other, so the distance has a kink, and the
//! pairs of a vertex and a face carry the load. With edges `u` and `v` of rest lengths `U` and `V`,
//! the barrier is multiplied by `m = 1 − (1 − z)³`, where `z = |u × v|²/(U V sin θ)²` is below one.

use nalgebra::{Matrix3, Matrix4, SMatrix, SVector, Vector4};

use crate::geometry::collision::{Kind, Pair, Points, World};
use crate::numerics::math::Vec3;

/// `sin² θ`, for an angle of about 3°. Nearer to parallel, the closest points jump along the edges, so the force is
/// faded out.
const ONSET: f64 = 3e-3;

pub struct Skewness {
    edges: [Vec3; 2],
    /// `1/(U V sin θ)²`.
    scale: f64,
    /// `1 − z`.
    rest: f64,
}

impl Skewness {
    /// A pair's skewness, if it is of nearly parallel edges.
    pub fn new(world: &World, at: &Points, pair: &Pair) -> Option<Self> {
        if pair.kind != Kind::EdgeEdge {
            return None;
        }
        let edges_of = |[a, b, c, d]: [Vec3; 4]| [b - a, d - c];
        let (edges, resting) = (edges_of(world.corners(at, pair)), edges_of(world.resting_corners(pair)));
        let scale = 1.0 / (ONSET * resting[0].norm_squared() * resting[1].norm_squared());
        let rest = 1.0 - scale * edges[0].cross(&edges[1]).norm_squared();
        (rest > 0.0).then_some(Self { edges, scale, rest })
    }

    pub fn value(&self) -> f64 {
        1.0 - self.rest.powi(3)
    }

    /// The gradient and Hessian of `m`, from those of `|u × v|² = |u|² |v|² − (u·v)²`.
    pub fn derivatives(&self) -> (SVector<f64, 12>, SMatrix<f64, 12, 12>) {
        let [u, v] = self.edges;
        let (of_u, of_v) = (Vector4::new(-1.0, 1.0, 0.0, 0.0), Vector4::new(0.0, 0.0, -1.0, 1.0));
        let normal = u.cross(&v);
        let gradient =
            (of_u.kronecker(&v.cross(&normal)) + of_v.kronecker(&normal.cross(&u))) * (2.0 * self.scale);
        let across = |edge: Vec3| Matrix3::identity() * edge.norm_squared() - edge * edge.transpose();
        let mixed = u * v.transpose() * 2.0 - v * u.transpose() - Matrix3::identity() * u.dot(&v);
        let block = |a: Vector4<f64>, b: Vector4<f64>, block: Matrix3<f64>| {
            Matrix4::from(a * b.transpose()).kronecker(&block)
        };
        let hessian = block(of_u, of_u, across(v))
            + block(of_v, of_v, across(u))
            + block(of_u, of_v, mixed)
            + block(of_v, of_u, mixed.transpose());
        let slope = 3.0 * self.rest * self.rest;
        (
            gradient * slope,
            hessian * (2.0 * self.scale * slope) - gradient * gradient.transpose() * (6.0 * self.rest),
        )
    }
}
