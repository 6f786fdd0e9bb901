//! Scene files: TOML to a model and its settings.

mod attachments;
mod cloth;
mod obstacle;
mod panels;
mod settings;
mod shape;
mod springs;

use std::path::{Path, PathBuf};

use self::settings::Output;
use crate::document::{self, InputError, Value};
use crate::fabric::BASE_KEY;
use crate::model::{Cloth, Model, ModelError, Part};
use crate::solve::{Settings, Simulation};
use crate::units::ACCELERATION;

/// A model, how to solve it, and what to write.
#[derive(Clone, Debug)]
pub struct Scene {
    model: Model,
    settings: Settings,
    pub(crate) output: Output,
    warnings: Vec<String>,
    /// The files that were read, which a run must not write over.
    pub(crate) inputs: Vec<PathBuf>,
}

/// What reading a scene needs and gathers along the way.
struct Reader<'a> {
    folder: &'a Path,
    is_static: bool,
    warnings: Vec<String>,
    inputs: Vec<PathBuf>,
}

impl Scene {
    /// A scene that writes no frames. It fails where [`Simulation::new`] would.
    pub fn new(model: Model, settings: Settings) -> Result<Self, ModelError> {
        Simulation::check(&model, &settings)?;
        Ok(Self {
            warnings: model.warnings().to_vec(),
            model,
            settings,
            output: Output::default(),
            inputs: Vec::new(),
        })
    }

    /// Reads a scene file, after applying `overrides` such as `"solve.dt=5ms"`.
    pub fn load(path: impl AsRef<Path>, overrides: &[&str]) -> Result<Self, InputError> {
        let path = path.as_ref();
        let mut root = document::load(path)?;
        for assignment in overrides {
            root.set(assignment, ("fabric", BASE_KEY))?;
        }
        read(&root, path.parent().unwrap_or(Path::new("")))
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What was repaired or ignored in the scene and its meshes.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Starts the solve, for a caller that takes the steps itself.
    pub fn simulation(&self) -> Simulation {
        Simulation::start(&self.model, self.settings.clone())
    }
}

fn read(root: &Value, folder: &Path) -> Result<Scene, InputError> {
    let scene = root.table(&["format", "gravity", "wind", "solve", "output", "cloth", "obstacle"])?;
    scene.check_format()?;
    let gravity = scene.optional("gravity", |value| value.vector(ACCELERATION))?.unwrap_or(Model::GRAVITY);
    let mut warnings = Vec::new();
    let settings = scene
        .optional("solve", |value| settings::read_solve(value, &mut warnings))?
        .unwrap_or_else(Settings::equilibrium);
    let output = scene.optional("output", settings::read_output)?.unwrap_or_default();
    let mut reader = Reader { folder, is_static: settings.is_static, warnings, inputs: Vec::new() };
    let wind = scene.optional("wind", attachments::wind)?;
    let cloths =
        scene.each("cloth", |value| Ok(wind.clone().into_iter().fold(reader.cloth(value)?, Cloth::wind)))?;
    let obstacles = scene.each("obstacle", |value| reader.obstacle(value))?;
    let mut scene = Model::with_obstacles(cloths, obstacles, gravity)
        .and_then(|model| Scene::new(model, settings))
        .map_err(|error| locate(root, &error))?;
    scene.warnings.extend(reader.warnings);
    Ok(Scene { output, inputs: reader.inputs, ..scene })
}

/// Points a model's error at the nearest value in the file.
fn locate(root: &Value, error: &ModelError) -> InputError {
    let owner = error.owner.as_deref().and_then(|(kind, index, _)| root.get(kind)?.item(*index));
    let part = error.part.map(Part::key).and_then(|(key, index)| {
        let value = owner?.get(key).or(root.get(key))?;
        index.map_or(Some(value), |index| value.item(index))
    });
    part.or(owner).unwrap_or(root).error(&error.problem, &error.remedy).showing(error.crossing.clone())
}
