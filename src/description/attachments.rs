//! Descriptions of what acts on a cloth's vertices.

use super::selection::Selection;
use crate::numerics::math::Vec3;

keys! {
    /// Holds vertices in place, or moves them. A line of pins lets the cloth turn about it, and a region of pinned triangles clamps it.
    pub struct Pin(flat vertices: Selection;) {
        /// Its name among the supports' forces. The default is `CLOTH.pin0`, and so on.
        optional name: String => name(name: impl Into<String>);
        /// The axes that it holds. Fewer than three make a roller.
        default axes: [bool; 3] = [true; 3] => axes(axes);
        /// Whether it also holds the slope across the boundary edges between its vertices.
        default clamp: bool = false => clamp(clamp);
        /// A displacement (m), which is reached steadily by the end of the solve.
        optional displacement "move": Vec3 [LENGTH] => displacement(displacement: impl Into<Vec3>);
        /// A steady turn about the centre of the box that holds its vertices: an axis, whose length is the angle at the end (rad).
        /// A roller or a clamp cannot turn.
        optional turn: Vec3 [ANGLE] => turn(turn: impl Into<Vec3>);
    }

    /// Takes hold of vertices wherever they are, moves them, and lets go.
    pub struct Handle(flat vertices: Selection;) {
        /// Its name among the supports' forces. The default is `CLOTH.handle0`, and so on.
        default name: String = String::new();
        /// The time at which it takes hold (s), which may be infinite.
        default grab: f64 [TIME, or_infinite] = 0.0 => grab(time);
        /// The time at which it lets go (s).
        default release: f64 [TIME, or_infinite] = f64::INFINITY => release(time);
        /// Its path. It moves steadily from each keyframe to the next.
        list keyframes: Waypoint;
    }

    /// Where a handle is at one time.
    pub struct Waypoint(
        /// The time.
        required time: f64 [TIME];
    ) {
        /// The displacement from where it took hold.
        default displacement "move": Vec3 [LENGTH] = Vec3::zeros();
    }

    /// A force of fixed direction on each selected vertex or, as a line load, on each length of the edges between them.
    pub struct Force(flat vertices: Selection; flat course: Course [INHERITED];) {}

    /// A force at one time.
    pub struct ForceAt(
        /// The time.
        required time: f64 [TIME];
        /// The force, or the force per length of a line load.
        required force: Vec3 [INHERITED];
    ) {}

    /// A mass on each selected vertex.
    pub struct Mass(
        flat vertices: Selection;
        /// What is added to each vertex.
        required mass: f64 [MASS, positive, varied];
    ) {}

    /// A velocity of the selected vertices at the start of a motion. Pins overrule it.
    pub struct Velocity(
        flat vertices: Selection;
        /// What is added to each vertex's.
        required velocity: Vec3 [SPEED];
    ) {}

    /// A fold along the edges between the selected vertices.
    pub struct Crease(
        flat vertices: Selection;
        /// The angle at rest. A positive one lifts both sides toward the normal.
        required angle: f64 [ANGLE];
    ) {}

    /// A seeded waviness of the rest shape, which chooses among stable states. A static step is solved roughly with it and then to the
    /// tolerance without it, so the result is an equilibrium of the perfect cloth. A motion ignores it.
    pub struct Imperfection(
        /// About the height of the waves, farthest from the supports.
        required amplitude: f64 [LENGTH, positive];
    ) {
        /// It chooses the waves.
        default seed: u64 = 0;
        /// Puts most of the amplitude into this many regular folds round the cloth's centre.
        optional folds: usize [RATIO, positive] => folds(folds);
    }

    /// A band that is sewn along the edges between the selected vertices, and pulls when it is stretched.
    pub struct Elastic(
        flat vertices: Selection;
        /// Its tension over its strain.
        required stiffness: f64 [FORCE, positive, varied];
    ) {
        /// The length that it is cut to (m), which is otherwise that of its line.
        optional length: f64 [LENGTH, positive, varied] => length(length);
    }
}

/// How a force goes with time.
#[derive(Clone, Debug)]
pub enum Course {
    Steady(Vec3),
    Keyed(Vec<ForceAt>),
}

one_of! {
    Course {
        /// A force that never changes, or the force per rest length of a line load.
        "force": Vec3 [INHERITED] = (force) => (Self::Steady(force));
        /// Forces at several times. It is linear between them, and steady before and after. Two at one time make a jump.
        /// A static solve takes the last.
        "keyframes": Vec<ForceAt> [INHERITED] = (keys) => (Self::Keyed(keys));
    }
}

/// The `c` of a force `−c v` on each vertex.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Drag {
    /// A rate (1/s) times the vertex's mass.
    Rate(f64),
    /// A coefficient that is the same on every vertex (N s/m).
    Coefficient(f64),
}

one_of! {
    /// The `c` of a force `−c v` on each vertex.
    Drag {
        /// A rate, which is multiplied by each vertex's mass.
        "rate": f64 [RATE] = (rate) => (Self::Rate(rate));
        /// A coefficient that is the same on every vertex.
        "coefficient": f64 [DAMPING] = (coefficient) => (Self::Coefficient(coefficient));
    }
}

impl Pin {
    /// Holds the vertices along all three axes.
    pub fn new(vertices: Selection) -> Self {
        Self::stating(vertices)
    }
}

impl Handle {
    /// Holds the vertices still from start to end, unless a [simulation](crate::Simulation::move_handle) moves it.
    pub fn new(name: impl Into<String>, vertices: Selection) -> Self {
        Self { name: name.into(), ..Self::stating(vertices) }
    }

    /// Moves steadily from the last keyframe, to be at `displacement` (m) from where it took hold at `time` (s).
    #[must_use]
    pub fn keyframe(mut self, time: f64, displacement: impl Into<Vec3>) -> Self {
        self.keyframes.push(Waypoint { time, displacement: displacement.into() });
        self
    }
}

impl Force {
    /// A force (N) that never changes.
    pub fn steady(vertices: Selection, force: impl Into<Vec3>) -> Self {
        Self::stating(vertices, Course::Steady(force.into()))
    }

    /// A force that is linear between `(time, force)` keys, and steady before and after them.
    /// Two keys at one time make a jump. A static solve takes the last key.
    pub fn keyframed(vertices: Selection, keyframes: Vec<(f64, Vec3)>) -> Self {
        let keys = keyframes.into_iter().map(|(time, force)| ForceAt::stating(time, force));
        Self::stating(vertices, Course::Keyed(keys.collect()))
    }

    pub(crate) fn keyframes(&self) -> Vec<(f64, Vec3)> {
        match &self.course {
            Course::Steady(force) => vec![(0.0, *force)],
            Course::Keyed(keys) => keys.iter().map(|key| (key.time, key.force)).collect(),
        }
    }
}

impl Imperfection {
    /// Random waves that reach about `amplitude` (m) farthest from the supports.
    pub fn new(amplitude: f64, seed: u64) -> Self {
        Self { seed, ..Self::stating(amplitude) }
    }
}

impl Elastic {
    /// Along the edges between the selected vertices. `stiffness` is its tension over its strain (N).
    pub fn new(vertices: Selection, stiffness: f64) -> Self {
        Self::stating(vertices, stiffness)
    }
}
