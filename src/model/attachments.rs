//! Descriptions of what acts on a cloth's vertices.

use crate::math::Vec3;

/// Some vertices of a mesh, chosen where they rest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Selection {
    /// By index, from zero, in the mesh's order.
    Vertices(Vec<usize>),
    /// Those in or on the box with these opposite corners (m).
    Box(Vec3, Vec3),
    /// Those in or on the sphere with this centre and radius (m).
    Sphere(Vec3, f64),
    /// Those on the straight line between these two points (m).
    Line(Vec3, Vec3),
}

/// Holds vertices in place, or moves them.
///
/// A line of pins lets the cloth turn about it. A region of pinned triangles clamps it.
#[derive(Clone, Debug)]
pub struct Pin {
    pub(super) vertices: Selection,
    pub(super) axes: [bool; 3],
    pub(super) clamp: bool,
    pub(super) displacement: Option<Vec3>,
    pub(super) turn: Option<Vec3>,
}

impl Pin {
    /// Holds the vertices along all three axes.
    pub fn new(vertices: Selection) -> Self {
        Self { vertices, axes: [true; 3], clamp: false, displacement: None, turn: None }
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

/// A force of fixed direction on each selected vertex.
#[derive(Clone, Debug)]
pub struct Force {
    pub(super) vertices: Selection,
    pub(super) keyframes: Vec<(f64, Vec3)>,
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

/// A spring whose tension is `k (l − L)(1 + β ε²)`, with `ε = (l − L)/L`.
#[derive(Clone, Debug)]
pub struct Spring {
    pub(super) ends: [usize; 2],
    pub(super) stiffness: f64,
    pub(super) stiffening: f64,
    pub(super) length: Option<f64>,
}

impl Spring {
    /// A linear spring of stiffness `k` (N/m) between two vertices, slack where they rest.
    pub fn new(ends: [usize; 2], stiffness: f64) -> Self {
        Self { ends, stiffness, stiffening: 0.0, length: None }
    }

    /// Sets `β`.
    #[must_use]
    pub fn stiffening(self, stiffening: f64) -> Self {
        Self { stiffening, ..self }
    }

    /// Sets the rest length `L` (m).
    #[must_use]
    pub fn length(self, length: f64) -> Self {
        Self { length: Some(length), ..self }
    }
}

/// The `c` of a force `−c v` on each vertex.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Drag {
    /// A rate (1/s) times the vertex's mass.
    Rate(f64),
    /// The same on every vertex (N s/m).
    Coefficient(f64),
}

/// A seeded waviness of the rest shape, which chooses among stable states.
///
/// A static step is solved roughly with it and then to the tolerance without it, so the result is an
/// equilibrium of the perfect cloth. A dynamic solve ignores it.
#[derive(Clone, Debug)]
pub struct Imperfection {
    pub(super) amplitude: f64,
    pub(super) seed: u64,
    pub(super) folds: Option<usize>,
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
