//! A whole scene.

use serde_json::json;

use super::alteration::Alteration;
use super::cloth::Cloth;
use super::obstacle::Obstacle;
use super::output::Output;
use super::probe::Probe;
use super::settings::Settings;
use super::wind::Wind;
use crate::document::FORMAT;
use crate::numerics::math::Vec3;
use crate::schema::{Definitions, Keys, Stated, Unit, Up};

/// The Earth's gravity in m/s², with y up.
pub const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

keys! {
    /// A whole scene, as plain data in SI units. Its serde form is the scene file, with all that the files which it names hold.
    /// Nothing is checked until it is built.
    #[also(SceneWide)]
    #[by_hand]
    pub struct Description() {
        /// The version of the format, which is 1.
        optional format: usize;
        /// It heads the reports. The default is the file's stem.
        default name "title": String = String::new();
        /// Gravity (m/s²), by which pictures are upright. By default it points against the axis that is up.
        default gravity: Vec3 [ACCELERATION, varied] = GRAVITY => gravity(gravity: impl Into<Vec3>);
        /// What to solve for, and how closely. By default that is a static equilibrium.
        default settings "solve": Settings = Settings::equilibrium() => settings(settings);
        /// What a run writes besides its results.
        default output: Output = Output::default() => output(output);
        /// A cloth.
        list cloths "cloth": Cloth => cloth(cloth);
        /// An obstacle.
        list obstacles "obstacle": Obstacle => obstacle(obstacle);
        /// A quantity to follow. With none, the centre of mass and the total energy are followed.
        list probes "probe": Probe => probe(probe);
        /// What `selvedge alter` changes the cut to meet.
        optional alteration "alter": Alteration;
        /// In a serialised scene, the files that were read into it, each with its fingerprint. A run does not write over them.
        list files: (String, u64);
        /// In a serialised scene, what was repaired or ignored in those files.
        list warnings: String;
    }

    /// What a scene's tables take from it.
    pub struct SceneWide() {
        flat up: Up;
        /// The wind of every cloth that has none of its own. Without one there is no air.
        optional wind: Wind;
    }
}

impl Description {
    /// An empty scene under the Earth's gravity, with y up. `name` is the title of its report.
    pub fn new(name: impl Into<String>, settings: Settings) -> Self {
        Self { format: Some(FORMAT), name: name.into(), settings, ..Self::stating() }
    }

    /// The JSON Schema of a scene file, with which an editor checks and completes it.
    pub fn json_schema() -> String {
        let mut definitions = Definitions::new();
        <Self as Stated>::schema(Unit::NONE, &mut definitions);
        let mut schema =
            json!({ "$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A selvedge scene" });
        if let Some(serde_json::Value::Object(root)) = definitions.shift_remove(Self::NAME) {
            root.into_iter().for_each(|(key, value)| schema[key] = value);
        }
        schema["$defs"] = definitions.into();
        format!("{schema:#}\n")
    }
}
