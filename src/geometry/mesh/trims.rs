//! Buttons, zips and stitches in a garment's mesh file. They are no cloth, and only go where it takes them.

use nalgebra::Matrix3;

use crate::numerics::math::{Vec2, Vec3};

#[derive(Debug)]
pub struct Trims {
    /// As a [mesh](super::Mesh) has them.
    pub triangles: Vec<[usize; 3]>,
    pub faces: Vec<usize>,
    pub uvs: Vec<[Vec2; 3]>,
    pub riders: Vec<Rider>,
}

/// A vertex that keeps its place in the frame of a triangle of cloth.
#[derive(Debug)]
pub struct Rider {
    vertex: usize,
    host: [usize; 3],
    at: Vec3,
}

impl Rider {
    pub fn new(vertex: usize, host: [usize; 3], positions: &[Vec3]) -> Self {
        let (origin, axes) = frame(host, positions);
        Self { vertex, host, at: axes.tr_mul(&(positions[vertex] - origin)) }
    }
}

/// A triangle's centre and its axes, which are orthonormal so that a button stays round on cloth that is stretched.
fn frame(corners: [usize; 3], positions: &[Vec3]) -> (Vec3, Matrix3<f64>) {
    let [a, b, c] = corners.map(|vertex| positions[vertex]);
    let [along, normal] =
        [b - a, (b - a).cross(&(c - a))].map(|axis| axis.try_normalize(0.0).unwrap_or_default());
    ((a + b + c) / 3.0, Matrix3::from_columns(&[along, normal.cross(&along), normal]))
}

impl Trims {
    /// Puts its vertices where the cloth's `positions` take them.
    pub fn carry(&self, positions: &mut [Vec3]) {
        for Rider { vertex, host, at } in &self.riders {
            let (origin, axes) = frame(*host, positions);
            positions[*vertex] = origin + axes * at;
        }
    }
}
