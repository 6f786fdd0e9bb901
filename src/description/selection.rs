//! Ways to choose a cloth's vertices.

use crate::numerics::math::Vec3;

/// Some vertices of a mesh, chosen where they rest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Selection {
    /// By index, from zero, in the mesh's order.
    Vertices(Vec<usize>),
    /// The vertices in or on the box with these opposite corners (m).
    Box(Vec3, Vec3),
    /// The vertices in or on the sphere with this centre and radius (m).
    Sphere(Vec3, f64),
    /// The vertices on the straight line between these two points (m).
    Line(Vec3, Vec3),
    /// The one that is nearest to this point (m).
    Nearest(Vec3),
    /// The vertices on the [panels'](super::Panel) sides of this name, or on one of them, as in `"front.hem"`.
    Side(String),
}

one_of! {
    /// Some vertices, chosen where they rest. A selection that finds none is an error.
    Selection {
        /// By index, from zero, in the mesh's order.
        "vertices": Vec<usize> = (indices) => (Self::Vertices(indices));
        /// Those in or on the box with these opposite corners, which may be at `"inf"` or `"-inf"`.
        "box": [Vec3; 2] [LENGTH, or_infinite] = ([low, high]) => (Self::Box(low, high));
        /// Those on the straight line between two points, to a tenth of the shortest edge.
        "line": [Vec3; 2] [LENGTH] = ([from, to]) => (Self::Line(from, to));
        /// Those in or on a sphere.
        "sphere": Ball = (Ball { center, radius }) => (Self::Sphere(center, radius));
        /// The one that is nearest to a point.
        "nearest": Vec3 [LENGTH] = (point) => (Self::Nearest(point));
        /// Those on the panels' sides of this name, or on one of them, as in `"front.hem"`.
        "side": String = (name) => (Self::Side(name));
    }
}

keys! {
    /// A sphere.
    pub struct Ball(
        /// Its centre.
        required center: Vec3 [LENGTH];
        /// Its radius.
        required radius: f64 [LENGTH];
    ) {}
}
