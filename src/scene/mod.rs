//! Scene files: TOML to a model and its settings.

mod attachments;
mod cloth;
mod obstacle;
mod origin;
mod panels;
mod probe;
mod settings;
mod shape;
mod springs;

use std::path::{Path, PathBuf};

pub(crate) use self::origin::Origin;
pub(crate) use self::settings::{Export, Frames, Output};
use crate::document::{self, InputError, Value};
use crate::fabric::BASE_KEY;
use crate::measure::{Probe, Reading};
use crate::model::{Cloth, Model, ModelError, Part, State};
use crate::solve::{Settings, Simulation};
use crate::units::ACCELERATION;

/// A model, how to solve it, and what to write.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) model: Model,
    pub(crate) settings: Settings,
    pub(crate) probes: Vec<Probe>,
    pub(crate) output: Output,
    warnings: Vec<String>,
    pub(crate) origin: Origin,
}

/// What reading a scene needs and gathers along the way.
struct Reader<'a> {
    folder: &'a Path,
    is_static: bool,
    warnings: Vec<String>,
    inputs: Vec<PathBuf>,
    cards: Vec<String>,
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
            origin: Origin::default(),
            probes: Probe::defaults(),
        })
    }

    /// Reads a scene file, after applying `overrides` such as `"solve.dt=5ms"`.
    pub fn load(path: impl AsRef<Path>, overrides: &[&str]) -> Result<Self, InputError> {
        let path = path.as_ref();
        let mut root = document::load(path)?;
        for assignment in overrides {
            root.set(assignment, ("fabric", BASE_KEY))?;
        }
        read(&root, path)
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

    /// The name and the SI value of each quantity that the scene's probes follow, in a state of this scene.
    pub fn quantities(&self, state: &State) -> Vec<(String, f64)> {
        self.readings(state).into_iter().map(|reading| (reading.name, reading.value)).collect()
    }

    pub(crate) fn readings(&self, state: &State) -> Vec<Reading> {
        self.probes.iter().filter_map(|probe| probe.read(state)).flatten().collect()
    }

    /// Starts the solve, for a caller that takes the steps itself.
    pub fn simulation(&self) -> Simulation {
        Simulation::start(&self.model, self.settings.clone())
    }
}

fn read(root: &Value, path: &Path) -> Result<Scene, InputError> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let scene =
        root.table(&["format", "gravity", "wind", "solve", "output", "cloth", "obstacle", "probe"])?;
    scene.check_format()?;
    let gravity = scene.optional("gravity", |value| value.vector(ACCELERATION))?.unwrap_or(Model::GRAVITY);
    let mut warnings = Vec::new();
    let settings = scene
        .optional("solve", |value| settings::read_solve(value, &mut warnings))?
        .unwrap_or_else(Settings::equilibrium);
    let output = scene.optional("output", settings::read_output)?.unwrap_or_default();
    let mut reader =
        Reader { folder, is_static: settings.is_static, warnings, inputs: Vec::new(), cards: Vec::new() };
    let wind = scene.optional("wind", attachments::wind)?;
    let cloths =
        scene.each("cloth", |value| Ok(wind.clone().into_iter().fold(reader.cloth(value)?, Cloth::wind)))?;
    let obstacles = scene.each("obstacle", |value| reader.obstacle(value))?;
    let mut whole = Model::with_obstacles(cloths, obstacles, gravity)
        .and_then(|model| Scene::new(model, settings))
        .map_err(|error| locate(root, &error))?;
    whole.warnings.extend(reader.warnings);
    if let Some(output) =
        scene.get("output").filter(|_| output.frames.contains(&Frames::Pc2) && whole.model.0.can_split())
    {
        return Err(output.error(
            "PC2 cannot follow a sheet that gains vertices by tearing",
            "write \"obj\" or \"vtu\" frames",
        ));
    }
    let (start, mut names) =
        (State::start(&whole.model, reader.is_static), vec!["step".into(), "time".into()]);
    let probes = scene.each("probe", |probe| probe::read(probe, &start, &mut names))?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    Ok(Scene {
        output,
        origin: Origin::new(name, root, reader.cards, reader.inputs)?,
        probes: if probes.is_empty() { Probe::defaults() } else { probes },
        ..whole
    })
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
