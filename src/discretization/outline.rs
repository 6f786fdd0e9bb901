//! The obstacles as triangles, to be looked at.

use std::f64::consts::FRAC_PI_2;

use nalgebra::Rotation3;

use super::model::Discretization;
use crate::description::Form;
use crate::geometry::collision::Placement;
use crate::geometry::mesh::Mesh;
use crate::numerics::math::Vec3;

/// The edges along a quarter of a circle.
const ARC: usize = 14;

impl Discretization {
    /// Each obstacle where it rests. A plane is cut to a little more than the shadow of the box with the corners `near`.
    pub fn outlines(&self, near: [Vec3; 2]) -> impl Iterator<Item = Option<Mesh>> {
        self.setup.obstacles.iter().map(move |obstacle| match obstacle.form {
            Form::Plane(point, normal) => square(point, normal.normalize(), near),
            Form::Sphere(center, radius) => capsule([center; 2], radius),
            Form::Capsule(ends, radius) => capsule(ends, radius),
            Form::Cylinder(ends, radius) => Mesh::cylinder(ends, radius, radius / 1000.0).ok(),
            Form::Cuboid(corners) => Mesh::cuboid(corners).ok(),
            Form::Mesh(ref mesh) => Some(mesh.clone()),
        })
    }

    /// The obstacles' outlines, where the `placements` put them.
    pub fn placed_outlines(
        &self,
        near: [Vec3; 2],
        placements: &[Placement],
    ) -> impl Iterator<Item = Option<Mesh>> {
        self.outlines(near).zip(placements).map(|(mesh, placement)| match &placement.pose {
            Some(pose) => Some(Mesh { positions: pose.points.clone(), bows: Vec::new(), ..mesh? }),
            None => Some(mesh?.mapped(|at| placement.place(at))),
        })
    }

    /// A turn that takes what is up to y, for a picture.
    pub fn upright(&self) -> Rotation3<f64> {
        Rotation3::rotation_between(&self.up(), &Vec3::y())
            .unwrap_or(Rotation3::new(Vec3::z() * 2.0 * FRAC_PI_2))
    }
}

/// A turn that takes y along a line, one way or the other.
pub fn upright(along: Vec3) -> Rotation3<f64> {
    Rotation3::rotation_between(&Vec3::y(), &along).unwrap_or_default()
}

fn square(point: Vec3, normal: Vec3, [low, high]: [Vec3; 2]) -> Option<Mesh> {
    let (middle, size, turn) = ((low + high) / 2.0, (high - low).norm(), upright(normal));
    let center = middle - normal * normal.dot(&(middle - point));
    let [a, b] = [Vec3::x(), Vec3::z()]
        .map(|axis| turn * axis)
        .map(|axis| axis * (axis.abs().dot(&(high - low)).max(0.6 * size) / 2.0 + size / 10.0));
    Mesh::new([-a - b, b - a, a + b, a - b].map(|corner| center + corner).into(), vec![[0, 1, 2], [0, 2, 3]])
        .ok()
}

fn capsule([from, to]: [Vec3; 2], radius: f64) -> Option<Mesh> {
    let half = (to - from).norm() / 2.0;
    let cap = |side: f64| {
        (0..=ARC)
            .map(move |step| (FRAC_PI_2 * step as f64 / ARC as f64).sin_cos())
            .map(move |(sin, cos)| [radius * sin, side * (half + radius * cos)])
    };
    let profile: Vec<_> = cap(-1.0).chain(cap(1.0).rev().skip(usize::from(half == 0.0))).collect();
    let (round, turn) = (
        Mesh::revolved(&profile, (radius * FRAC_PI_2 / ARC as f64).max(half / 100.0)).ok()?,
        upright(to - from),
    );
    Mesh::new(round.positions.iter().map(|at| (from + to) / 2.0 + turn * at).collect(), round.triangles).ok()
}
