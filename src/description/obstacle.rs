//! The description of an obstacle.

use serde::{Deserialize, Serialize};

use super::pose::Pose;
use crate::geometry::mesh::Mesh;
use crate::numerics::math::Vec3;

/// The coefficient between two bodies, unless it is stated.
pub const FRICTION: f64 = 0.3;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    Plane(Vec3, Vec3),
    Capsule([Vec3; 2], f64),
    Cylinder([Vec3; 2], f64),
    Cuboid([Vec3; 2]),
    Mesh(Mesh),
}

/// A body that cloth cannot enter, and does not move. Everything is in SI units.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Obstacle {
    pub(crate) form: Form,
    pub(crate) name: Option<String>,
    pub(crate) friction: f64,
    pub(crate) pivot: Option<Vec3>,
    /// Times, with the displacement and the turn at each.
    pub(crate) keyframes: Vec<(f64, [Vec3; 2])>,
    /// Times, with the shape of its mesh at each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) poses: Vec<(f64, Pose)>,
}

impl Obstacle {
    fn new(form: Form) -> Self {
        Self { form, name: None, friction: FRICTION, pivot: None, keyframes: Vec::new(), poses: Vec::new() }
    }

    /// Everything behind the plane through `point` that faces along `normal`.
    pub fn plane(point: Vec3, normal: Vec3) -> Self {
        Self::new(Form::Plane(point, normal))
    }

    /// A ball.
    pub fn sphere(center: Vec3, radius: f64) -> Self {
        Self::capsule([center; 2], radius)
    }

    /// Everything within `radius` of the line between `ends`.
    pub fn capsule(ends: [Vec3; 2], radius: f64) -> Self {
        Self::new(Form::Capsule(ends, radius))
    }

    /// A round bar with flat faces centred on `ends`.
    pub fn cylinder(ends: [Vec3; 2], radius: f64) -> Self {
        Self::new(Form::Cylinder(ends, radius))
    }

    /// A box along the axes, with these opposite corners.
    pub fn cuboid(corners: [Vec3; 2]) -> Self {
        Self::new(Form::Cuboid(corners))
    }

    /// Triangles of no thickness. A closed mesh whose faces look outward is solid.
    pub fn mesh(mesh: Mesh) -> Self {
        Self::new(Form::Mesh(mesh))
    }

    /// Names it in reports and errors. The default is `obstacle0`, `obstacle1` and so on.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the coefficient of friction against any cloth. The default is 0.3.
    #[must_use]
    pub fn friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// Sets the point that it turns about. The default is its centre, or a plane's point.
    #[must_use]
    pub fn pivot(self, pivot: Vec3) -> Self {
        Self { pivot: Some(pivot), ..self }
    }

    /// Adds a key: at `time` it is turned about its pivot by `turn`, an axis whose length is the angle,
    /// and then moved by `displacement`. Both are linear between keys, and steady before and after them.
    #[must_use]
    pub fn keyframe(mut self, time: f64, displacement: Vec3, turn: Vec3) -> Self {
        self.keyframes.push((time, [displacement, turn]));
        self
    }

    /// Makes a mesh deform: at `time` its vertices are at `positions` (m), before any [keyframe](Self::keyframe) moves it. They go
    /// straight from pose to pose, and stay still before the first and after the last. Its surface yields where it would pinch cloth.
    #[must_use]
    pub fn pose(mut self, time: f64, positions: impl IntoIterator<Item = [f64; 3]>) -> Self {
        self.poses.push((time, Pose::Given(positions.into_iter().map(Vec3::from).collect())));
        self
    }
}
