//! A whole scene.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::cloth::Cloth;
use super::obstacle::Obstacle;
use super::output::Output;
use super::probe::Probe;
use super::settings::Settings;
use crate::numerics::math::Vec3;

/// The Earth's gravity in m/s², with y up.
pub const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// What a model is built from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelDescription {
    pub cloths: Vec<Cloth>,
    pub obstacles: Vec<Obstacle>,
    pub gravity: Vec3,
}

/// All that a scene file can state, as plain data in SI units. Nothing is checked until it is [built](Self::build).
///
/// With serde it can be handed to another process of the same version. To store a scene, use a scene file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    pub(crate) name: String,
    pub(crate) model: ModelDescription,
    pub(crate) settings: Settings,
    pub(crate) probes: Vec<Probe>,
    pub(crate) output: Output,
    /// If it was loaded: the files that were read, each with its fingerprint, and what was ignored in them.
    pub(crate) files: Vec<(PathBuf, u64)>,
    pub(crate) warnings: Vec<String>,
}

impl Description {
    /// An empty scene under the Earth's gravity, with y up. `name` is the title of its report.
    pub fn new(name: impl Into<String>, settings: Settings) -> Self {
        let model = ModelDescription { cloths: Vec::new(), obstacles: Vec::new(), gravity: GRAVITY };
        Self {
            name: name.into(),
            model,
            settings,
            probes: Vec::new(),
            output: Output::default(),
            files: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Adds a cloth.
    #[must_use]
    pub fn cloth(mut self, cloth: Cloth) -> Self {
        self.model.cloths.push(cloth);
        self
    }

    /// Adds an obstacle.
    #[must_use]
    pub fn obstacle(mut self, obstacle: Obstacle) -> Self {
        self.model.obstacles.push(obstacle);
        self
    }

    /// Sets gravity (m/s²).
    #[must_use]
    pub fn gravity(mut self, gravity: [f64; 3]) -> Self {
        self.model.gravity = gravity.into();
        self
    }

    /// Replaces the settings.
    #[must_use]
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Adds a probe. With none, the centre of mass and the total energy are followed.
    #[must_use]
    pub fn probe(mut self, probe: Probe) -> Self {
        self.probes.push(probe);
        self
    }

    /// Sets what a run writes besides its results.
    #[must_use]
    pub fn output(self, output: Output) -> Self {
        Self { output, ..self }
    }
}
