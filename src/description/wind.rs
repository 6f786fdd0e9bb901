//! The description of a wind.

use serde::{Deserialize, Serialize};

use crate::numerics::math::Vec3;

/// Air that pushes on each triangle by its velocity relative to it. The law is local: there is no wake
/// and no shelter. Everything is in SI units.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wind {
    pub(crate) velocity: Vec3,
    pub(crate) density: f64,
    pub(crate) coefficients: [f64; 2],
    /// The strength, the period and the seed.
    pub(crate) gusts: Option<(f64, f64, u64)>,
}

impl Wind {
    /// A steady wind. With no velocity it is still air, which slows cloth that moves.
    pub fn new(velocity: Vec3) -> Self {
        Self { velocity, density: 1.225, coefficients: [1.2, 0.01], gusts: None }
    }

    /// Sets the air's density. The default is 1.225.
    #[must_use]
    pub fn density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// Sets the drag coefficients across the cloth and along it. The default is 1.2 and 0.01.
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
}
