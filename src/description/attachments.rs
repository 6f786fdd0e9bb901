//! Descriptions of what acts on a cloth's vertices.

use serde::{Deserialize, Serialize};

use crate::numerics::math::Vec3;

/// Some vertices of a mesh, chosen where they rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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

/// Holds vertices in place, or moves them.
///
/// A line of pins lets the cloth turn about it. A region of pinned triangles clamps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    pub(crate) name: Option<String>,
    pub(crate) vertices: Selection,
    pub(crate) axes: [bool; 3],
    pub(crate) clamp: bool,
    pub(crate) displacement: Option<Vec3>,
    pub(crate) turn: Option<Vec3>,
}

impl Pin {
    /// Holds the vertices along all three axes.
    pub fn new(vertices: Selection) -> Self {
        Self { name: None, vertices, axes: [true; 3], clamp: false, displacement: None, turn: None }
    }

    /// Names it in the [supports'](crate::State::supports) forces.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Holds only some of x, y and z, which makes a roller.
    #[must_use]
    pub fn axes(self, axes: [bool; 3]) -> Self {
        Self { axes, ..self }
    }

    /// Also holds the slope across the boundary edges between these vertices.
    #[must_use]
    pub fn clamp(self, clamp: bool) -> Self {
        Self { clamp, ..self }
    }

    /// Moves the vertices steadily, to reach `displacement` (m) at the end of the solve.
    #[must_use]
    pub fn displacement(self, displacement: Vec3) -> Self {
        Self { displacement: Some(displacement), ..self }
    }

    /// Also turns them steadily about the centre of the box that holds them. `turn` is the axis, and its
    /// length is the angle at the end of the solve.
    #[must_use]
    pub fn turn(self, turn: Vec3) -> Self {
        Self { turn: Some(turn), ..self }
    }
}

/// Takes hold of vertices wherever they are, moves them, and lets go.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Handle {
    pub(crate) name: String,
    pub(crate) vertices: Selection,
    pub(crate) keyframes: Vec<(f64, Vec3)>,
    #[serde(with = "time_or_never")]
    pub(crate) grab: f64,
    #[serde(with = "time_or_never")]
    pub(crate) release: f64,
}

impl Handle {
    /// Holds the vertices still from start to end, unless a [simulation](crate::Simulation::move_handle) moves it.
    pub fn new(name: impl Into<String>, vertices: Selection) -> Self {
        Self { name: name.into(), vertices, keyframes: Vec::new(), grab: 0.0, release: f64::INFINITY }
    }

    /// Takes hold at this time (s), which may be infinite.
    #[must_use]
    pub fn grab(self, time: f64) -> Self {
        Self { grab: time, ..self }
    }

    /// Moves steadily from the last keyframe, to be at `displacement` (m) from where it took hold at `time` (s).
    #[must_use]
    pub fn keyframe(mut self, time: f64, displacement: Vec3) -> Self {
        self.keyframes.push((time, displacement));
        self
    }

    /// Lets go at this time (s).
    #[must_use]
    pub fn release(self, time: f64) -> Self {
        Self { release: time, ..self }
    }
}

/// A force of fixed direction on each selected vertex.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Force {
    pub(crate) vertices: Selection,
    pub(crate) keyframes: Vec<(f64, Vec3)>,
}

impl Force {
    /// A force (N) that never changes.
    pub fn steady(vertices: Selection, force: Vec3) -> Self {
        Self::keyframed(vertices, vec![(0.0, force)])
    }

    /// A force that is linear between `(time, force)` keys, and steady before and after them.
    /// Two keys at one time make a jump. A static solve takes the last key.
    pub fn keyframed(vertices: Selection, keyframes: Vec<(f64, Vec3)>) -> Self {
        Self { vertices, keyframes }
    }
}

/// The `c` of a force `−c v` on each vertex.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Drag {
    /// A rate (1/s) times the vertex's mass.
    Rate(f64),
    /// A coefficient that is the same on every vertex (N s/m).
    Coefficient(f64),
}

/// A seeded waviness of the rest shape, which chooses among stable states.
///
/// A static step is solved roughly with it and then to the tolerance without it, so the result is an
/// equilibrium of the perfect cloth. A dynamic solve ignores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Imperfection {
    pub(crate) amplitude: f64,
    pub(crate) seed: u64,
    pub(crate) folds: Option<usize>,
}

impl Imperfection {
    /// Random waves that reach about `amplitude` (m) farthest from the supports.
    pub fn new(amplitude: f64, seed: u64) -> Self {
        Self { amplitude, seed, folds: None }
    }

    /// Puts most of the amplitude into this many regular folds round the cloth's centre.
    #[must_use]
    pub fn folds(self, folds: usize) -> Self {
        Self { folds: Some(folds), ..self }
    }
}

/// JSON has no infinity, so a time that never comes is written as nothing.
mod time_or_never {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(time: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        (*time != f64::INFINITY).then_some(time).serialize(serializer)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<f64, D::Error> {
        Ok(Option::deserialize(deserializer)?.unwrap_or(f64::INFINITY))
    }
}

/// A band that is sewn along a line of edges, and pulls when it is stretched.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Elastic {
    pub(crate) vertices: Selection,
    pub(crate) stiffness: f64,
    pub(crate) length: Option<f64>,
}

impl Elastic {
    /// Along the edges between the selected vertices. `stiffness` is its tension over its strain (N).
    pub fn new(vertices: Selection, stiffness: f64) -> Self {
        Self { vertices, stiffness, length: None }
    }

    /// Sets the length that it is cut to (m), which is otherwise that of its line.
    #[must_use]
    pub fn length(self, length: f64) -> Self {
        Self { length: Some(length), ..self }
    }
}
