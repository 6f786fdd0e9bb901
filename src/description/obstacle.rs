//! The description of an obstacle.

use super::body::{Levels, Mannequin};
use super::pose::Pose;
use super::selection::Ball;
use super::source::{Meshed, Placing, Source};
use crate::geometry::mesh::Mesh;
use crate::numerics::math::Vec3;

/// The coefficient between two bodies, unless it is stated.
pub const FRICTION: f64 = 0.3;

keys! {
    /// A body that cloth cannot enter, and does not move.
    #[also(Deforming)]
    #[by_hand]
    pub struct Obstacle(flat form: Form;) {
        /// Its name in reports and errors. The default is `obstacle0`, and so on.
        optional name: String => name(name: impl Into<String>);
        /// Its coefficient of friction against any cloth.
        default friction: f64 = FRICTION => friction(friction);
        /// If it is a human figure: where its bust, waist and hip are. By default those are found.
        optional levels: Levels;
        /// The direction in which such a figure faces. The default is that of its feet.
        optional facing: Vec3 => facing(direction: impl Into<Vec3>);
        /// The point that it turns about (m). The default is its centre, or a plane's point.
        optional pivot: Vec3 [LENGTH] => pivot(pivot: impl Into<Vec3>);
        /// Its path. That is linear between keyframes, and steady before and after them, so start with `{ time = 0 }` to move from rest.
        list keyframes: Placement;
        /// The shapes of a mesh that deforms: a PC2 cache, or meshes with `#` for their numbers, as in `"walk/body_####.obj"`, or a list.
        list poses: (f64, Pose) [RATIO, or_file];
        /// Each vertex at which its limbs were parted: how far it has yielded, and where it is.
        hidden dents: Vec<(f64, Vec3)>;
    }

    /// Where an obstacle is at one time. It is turned about its pivot, and then moved.
    #[also(KeyedMesh)]
    pub struct Placement(
        /// The time.
        required time: f64 [TIME];
    ) {
        /// A displacement.
        default displacement "move": Vec3 [LENGTH] = Vec3::zeros();
        /// An axis whose length is the angle, which may exceed a full turn.
        default turn: Vec3 [ANGLE] = Vec3::zeros();
    }

    pub struct KeyedMesh() {
        /// The shape of a mesh that deforms: a file or a shape. The default is the obstacle's own.
        optional mesh: Source [RATIO, or_file];
    }

    /// How an obstacle's files are read.
    pub struct Deforming() {
        /// A figure that is made from measurements, in the place of a shape. It is placed as a mesh is.
        optional mannequin: Mannequin [RATIO, rival];
        /// The objects, groups or materials of a mesh file to keep. The default is the whole file.
        list groups: String;
        flat placing: Placing;
        /// How many of the `poses` in files come in a second. A motion needs it.
        optional rate: f64 [RATE, positive];
        /// The time of the first of those. Until then it goes from its own `mesh` to that pose.
        default delay: f64 [TIME] = 0.0;
    }

    /// A plane.
    pub struct Plane(
        /// A point of it.
        required point: Vec3 [LENGTH];
        /// Its normal. Cloth stays on this side.
        required normal: Vec3;
    ) {}

    /// A round bar.
    pub struct Bar(
        /// The ends of its axis.
        required ends: [Vec3; 2] [LENGTH];
        /// Its radius.
        required radius: f64 [LENGTH, positive];
    ) {}
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a scene has few")]
pub enum Form {
    Plane(Vec3, Vec3),
    Sphere(Vec3, f64),
    Capsule([Vec3; 2], f64),
    Cylinder([Vec3; 2], f64),
    Cuboid([Vec3; 2]),
    Mesh(Mesh),
}

one_of! {
    Form {
        /// Everything behind a plane.
        "plane": Plane = (Plane { point, normal }) => (Self::Plane(point, normal));
        /// A ball.
        "sphere": Ball = (Ball { center, radius }) => (Self::Sphere(center, radius));
        /// A bar with round ends.
        "capsule": Bar = (Bar { ends, radius }) => (Self::Capsule(ends, radius));
        /// A bar with flat ends.
        "cylinder": Bar = (Bar { ends, radius }) => (Self::Cylinder(ends, radius));
        /// The opposite corners of a box along the axes. One keyframe can tilt it.
        "box": [Vec3; 2] [LENGTH] = (corners) => (Self::Cuboid(corners));
        /// A mesh file or a shape, of no thickness. A closed one whose faces look outward is solid.
        "mesh": Meshed [RATIO, or_file] = (Meshed(mesh)) => (Self::Mesh(mesh));
    }
}

impl Obstacle {
    /// Everything behind the plane through `point` that faces along `normal`.
    pub fn plane(point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        Self::stating(Form::Plane(point.into(), normal.into()))
    }

    /// A ball.
    pub fn sphere(center: impl Into<Vec3>, radius: f64) -> Self {
        Self::stating(Form::Sphere(center.into(), radius))
    }

    /// Everything within `radius` of the line between `ends`.
    pub fn capsule(ends: [impl Into<Vec3>; 2], radius: f64) -> Self {
        Self::stating(Form::Capsule(ends.map(Into::into), radius))
    }

    /// A round bar with flat faces centred on `ends`.
    pub fn cylinder(ends: [impl Into<Vec3>; 2], radius: f64) -> Self {
        Self::stating(Form::Cylinder(ends.map(Into::into), radius))
    }

    /// A box along the axes, with these opposite corners.
    pub fn cuboid(corners: [impl Into<Vec3>; 2]) -> Self {
        Self::stating(Form::Cuboid(corners.map(Into::into)))
    }

    /// Triangles of no thickness. A closed mesh whose faces look outward is solid.
    pub fn mesh(mesh: Mesh) -> Self {
        Self::stating(Form::Mesh(mesh))
    }

    /// Adds a key: at `time` it is turned about its pivot by `turn`, an axis whose length is the angle,
    /// and then moved by `displacement`. Both are linear between keys, and steady before and after them.
    #[must_use]
    pub fn keyframe(mut self, time: f64, displacement: impl Into<Vec3>, turn: impl Into<Vec3>) -> Self {
        self.keyframes.push(Placement { time, displacement: displacement.into(), turn: turn.into() });
        self
    }

    /// Makes a mesh deform: at `time` its vertices are at `positions` (m), before any [keyframe](Self::keyframe) moves it. They go
    /// straight from pose to pose, and stay still before the first and after the last. Its surface yields where it would pinch cloth.
    #[must_use]
    pub fn pose(mut self, time: f64, positions: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        self.poses.push((time, Pose::Given(positions.into_iter().map(Into::into).collect())));
        self
    }
}
