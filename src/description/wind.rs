//! The description of a wind.

use serde::{Deserialize, Serialize};

use crate::numerics::math::Vec3;

/// How the air's force is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WindModel {
    /// Each triangle is pushed by its own velocity through the air. There is no lift, no wake and no shelter.
    #[default]
    Drag,
    /// The cloth is a lifting surface with a wake, whose lift is capped where it stalls. All such cloths act on each other.
    VortexLattice,
}

/// Moving air, and the law of its force. Everything is in SI units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wind {
    pub(crate) velocity: Vec3,
    pub(crate) density: f64,
    pub(crate) coefficients: [f64; 2],
    /// The strength, the period and the seed.
    pub(crate) gusts: Option<(f64, f64, u64)>,
    /// With none, each cloth has [its own](super::Cloth::wind_model).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) model: Option<WindModel>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cells: Option<[usize; 2]>,
    /// A point and a normal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) mirror: Option<[Vec3; 2]>,
    /// The height, the exponent and the twist.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) profile: Option<[f64; 3]>,
    /// The speed and the heading.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) boat: Option<(f64, Vec3)>,
    /// The scene's, if that is not y. It serves where there is no mirror and no gravity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) up: Option<Vec3>,
}

impl Wind {
    /// A steady wind. With no velocity it is still air, which slows cloth that moves.
    pub fn new(velocity: Vec3) -> Self {
        Self {
            velocity,
            density: 1.225,
            coefficients: [1.2, 0.01],
            gusts: None,
            model: None,
            cells: None,
            mirror: None,
            profile: None,
            boat: None,
            up: None,
        }
    }

    /// The air's velocity past the boat, at the height that it is stated for.
    pub(crate) fn apparent(&self) -> Vec3 {
        self.velocity - self.boat.map_or(Vec3::zeros(), |(speed, heading)| heading.normalize() * speed)
    }

    /// Sets the air's density. The default is 1.225.
    #[must_use]
    pub fn density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// Sets the drag coefficients across the cloth and along it. The default is 1.2 and 0.01. A vortex lattice takes only the
    /// second, which is the skin friction of both faces.
    #[must_use]
    pub fn coefficients(self, coefficients: [f64; 2]) -> Self {
        Self { coefficients, ..self }
    }

    /// Adds seeded gusts in every direction, with a root-mean-square speed of `strength` and periods
    /// round `period`. A static solve has none.
    #[must_use]
    pub fn gusts(self, strength: f64, period: f64, seed: u64) -> Self {
        Self { gusts: Some((strength, period, seed)), ..self }
    }

    /// Chooses the law. By default a [sail](crate::Cloth::sail) has the vortex lattice, unless it is nearly square to the wind, and other cloth has the drag law.
    #[must_use]
    pub fn model(self, model: WindModel) -> Self {
        Self { model: Some(model), ..self }
    }

    /// Sets the vortex lattice's cells on each sail, along the chord and along the span. The default is 12 by 24.
    #[must_use]
    pub fn cells(self, cells: [usize; 2]) -> Self {
        Self { cells: Some(cells), ..self }
    }

    /// Adds a plane that the air does not cross, such as the sea. Heights are measured from it.
    #[must_use]
    pub fn mirror(self, point: [f64; 3], normal: [f64; 3]) -> Self {
        Self { mirror: Some([point.into(), normal.into()]), ..self }
    }

    /// Makes the velocity that at this `height`. At a share `s` of it, the speed is `s` to the `exponent` times as much, and the wind
    /// has turned anticlockwise from above by `twist (s − 1)`.
    #[must_use]
    pub fn profile(self, height: f64, exponent: f64, twist: f64) -> Self {
        Self { profile: Some([height, exponent, twist]), ..self }
    }

    /// Moves the whole scene through the wind, at `speed` along `heading`. By default it is still, and heads along −x.
    #[must_use]
    pub fn boat(self, speed: f64, heading: [f64; 3]) -> Self {
        Self { boat: Some((speed, heading.into())), ..self }
    }
}
