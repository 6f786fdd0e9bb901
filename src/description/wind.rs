//! The description of a wind.

use crate::numerics::math::Vec3;
use crate::schema::Up;

keys! {
    /// Moving air, and the law of its force.
    #[derive(PartialEq)]
    pub struct Wind() {
        /// With none it is still air, which slows cloth that moves.
        default velocity: Vec3 [SPEED, varied] = Vec3::zeros();
        /// The air's density (kg/m³).
        default density: f64 [DENSITY, positive, varied] = 1.225 => density(density);
        /// The drag coefficients across the cloth and along it. A vortex lattice takes only the second, which is the skin friction of both faces.
        default coefficients: [f64; 2] [RATIO, varied] = [1.2, 0.01] => coefficients(coefficients);
        /// Whether a sheet that moves has the inertia of the air round it. Spring cloth never has.
        default added_mass: bool = true => added_mass(is_carried);
        /// The law of its force. By default a sail has the vortex lattice, unless it is nearly square to the wind, and other cloth has the drag law.
        optional model: WindModel => model(model);
        /// The cells of each sail's vortex lattice, along the chord and along the span: at least `[3, 6]`, and at most 2,500 in all.
        default cells: [usize; 2] [RATIO, positive] = CELLS => cells(cells);
        /// Gusts, which a static solve leaves out.
        optional gusts: Gusts;
        /// The sea, or a deck.
        optional mirror: Mirror;
        /// How it changes with the height.
        optional profile: Profile;
        /// The whole scene's motion through it. `velocity` is then the true wind. By default the scene is still, and heads along −x.
        optional boat: Boat;
        flat up: Up;
    }

    /// Seeded gusts in every direction.
    #[derive(Copy, PartialEq)]
    pub struct Gusts(
        /// Their root-mean-square speed.
        required strength: f64 [SPEED];
        /// The middle of their periods.
        required period: f64 [TIME, positive];
    ) {
        /// It chooses them.
        default seed: u64 = 0;
    }

    /// A plane that a vortex lattice's air does not cross. Heights are measured from it, or else from the origin.
    #[derive(Copy, PartialEq)]
    pub struct Mirror(
        /// A point of it.
        required point: Vec3 [LENGTH];
    ) {
        /// Its normal. The default is up.
        optional normal: Vec3;
    }

    /// At a share `s` of the `height`, the speed is `s` to the `exponent` times as much, and the wind has turned anticlockwise from above by `twist (s − 1)`.
    #[derive(Copy, PartialEq)]
    pub struct Profile(
        /// The height at which the wind has its `velocity`.
        required height: f64 [LENGTH, positive];
    ) {
        /// It is about 0.11 at sea.
        default exponent: f64 [RATIO, varied] = 0.0;
        /// The turn over that height.
        default twist: f64 [ANGLE, varied] = 0.0;
    }

    /// A steady motion.
    #[derive(Copy, PartialEq)]
    pub struct Boat() {
        /// Its speed.
        default speed: f64 [SPEED, varied] = 0.0;
        /// Its direction, which is level.
        default heading: Vec3 = -Vec3::x();
    }
}

/// A vortex lattice of so many cells gives a swept wing's lift to 0.3 %.
const CELLS: [usize; 2] = [12, 24];

/// How the air's force is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WindModel {
    /// Each triangle is pushed by its own velocity through the air. There is no lift, no wake and no shelter.
    #[default]
    Drag,
    /// The cloth is a lifting surface with a wake, whose lift is capped where it stalls. All such cloths act on each other.
    VortexLattice,
}

choices!(WindModel: "drag" => Drag, "vortex-lattice" => VortexLattice);

impl Wind {
    /// A steady wind (m/s). With no velocity it is still air, which slows cloth that moves.
    pub fn new(velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..Self::stating() }
    }

    /// The air's velocity past the boat, at the height that it is stated for.
    pub(crate) fn apparent(&self) -> Vec3 {
        self.velocity - self.boat.map_or(Vec3::zeros(), |boat| boat.heading.normalize() * boat.speed)
    }

    /// Adds seeded gusts in every direction, with a root-mean-square speed of `strength` and periods
    /// round `period`. A static solve has none.
    #[must_use]
    pub fn gusts(self, strength: f64, period: f64, seed: u64) -> Self {
        Self { gusts: Some(Gusts { strength, period, seed }), ..self }
    }

    /// Adds a plane that the air does not cross, such as the sea. Heights are measured from it.
    #[must_use]
    pub fn mirror(self, point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        Self { mirror: Some(Mirror { point: point.into(), normal: Some(normal.into()) }), ..self }
    }

    /// Makes the velocity that at this `height`. At a share `s` of it, the speed is `s` to the `exponent` times as much, and the wind
    /// has turned anticlockwise from above by `twist (s − 1)`.
    #[must_use]
    pub fn profile(self, height: f64, exponent: f64, twist: f64) -> Self {
        Self { profile: Some(Profile { height, exponent, twist }), ..self }
    }

    /// Moves the whole scene through the wind, at `speed` along `heading`. By default it is still, and heads along −x.
    #[must_use]
    pub fn boat(self, speed: f64, heading: impl Into<Vec3>) -> Self {
        Self { boat: Some(Boat { speed, heading: heading.into() }), ..self }
    }
}
