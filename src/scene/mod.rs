//! Scene files: TOML to a model and its settings.

mod attachments;
mod cloth;
mod mesh;
mod obstacle;
mod origin;
mod panels;
mod pattern;
mod probe;
mod settings;
mod shape;
mod springs;

use std::path::{Path, PathBuf};

use nalgebra::{Matrix3, Rotation3};

pub(crate) use self::origin::Origin;
pub(crate) use self::pattern::sketch_of_file;
pub(crate) use self::settings::{Export, Frames, Output};
use crate::document::{self, InputError, Value};
use crate::fabric::BASE_KEY;
use crate::math::Vec3;
use crate::measure::{Probe, Reading};
use crate::model::sketch::Sketch;
use crate::model::{Cloth, Demand, Model, ModelError, Obstacle, Part, State};
use crate::solve::{Settings, Simulation};
use crate::units::ACCELERATION;

const KEYS: &[&str] = &["format", "up", "gravity", "wind", "solve", "output", "cloth", "obstacle", "probe"];

/// With more vertices than this, a scene or a mesh is weighed before it is built, and `check` does not build it.
pub(crate) const LARGE: f64 = 5e4;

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
    /// Takes y to the axis that is up.
    upright: Rotation3<f64>,
    /// A shape with more vertices gets only a rough mesh; and whether one has.
    most_vertices: f64,
    is_rough: bool,
    warnings: Vec<String>,
    inputs: Vec<PathBuf>,
    cards: Vec<String>,
}

impl<'a> Reader<'a> {
    fn new(root: &Value, path: &'a Path, is_static: bool) -> Result<Self, InputError> {
        let (folder, upright) = (path.parent().unwrap_or(Path::new("")), upright(root)?);
        Ok(Self {
            folder,
            is_static,
            upright,
            most_vertices: LARGE,
            is_rough: false,
            warnings: Vec::new(),
            inputs: Vec::new(),
            cards: Vec::new(),
        })
    }
}

impl Scene {
    /// A scene that writes no frames. It fails if the settings are out of range, or a static model is free to fall.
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
        let (path, root) = (path.as_ref(), overridden(path.as_ref(), overrides)?);
        Draft::read(&root, path, LARGE)?.build(&root, path)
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

pub(crate) fn overridden(path: &Path, overrides: &[&str]) -> Result<Value, InputError> {
    let mut root = document::load(path)?;
    for assignment in overrides {
        root.set(assignment, ("fabric", BASE_KEY))?;
    }
    Ok(root)
}

/// The flat patterns of a scene's cloths. They can be drawn though its seams or its start are wrong.
pub(crate) fn sketches(path: &Path, overrides: &[&str]) -> Result<Vec<Sketch>, InputError> {
    let root = overridden(path, overrides)?;
    let mut reader = Reader::new(&root, path, true)?;
    let cloths = root.table(KEYS)?.each("cloth", |value| reader.cloth(value))?;
    Ok(cloths.iter().filter_map(Cloth::sketch).collect())
}

/// A scene that is read, but not built.
pub(crate) struct Draft<'a> {
    pub settings: Settings,
    pub cloths: Vec<Cloth>,
    pub obstacles: Vec<Obstacle>,
    gravity: Vec3,
    output: Output,
    reader: Reader<'a>,
}

impl<'a> Draft<'a> {
    /// Shapes of over `most_vertices` get rough meshes.
    pub fn read(root: &Value, path: &'a Path, most_vertices: f64) -> Result<Self, InputError> {
        let scene = root.table(KEYS)?;
        scene.check_format()?;
        let mut warnings = Vec::new();
        let settings = scene
            .optional("solve", |value| settings::read_solve(value, &mut warnings))?
            .unwrap_or_else(Settings::equilibrium);
        let mut reader = Reader { warnings, most_vertices, ..Reader::new(root, path, settings.is_static)? };
        let upright = reader.upright;
        let gravity = scene
            .optional("gravity", |value| value.vector(ACCELERATION))?
            .unwrap_or(upright * Model::GRAVITY);
        let output =
            Output { upright, ..scene.optional("output", settings::read_output)?.unwrap_or_default() };
        let wind = scene.optional("wind", attachments::wind)?;
        let cloths = scene
            .each("cloth", |value| Ok(wind.clone().into_iter().fold(reader.cloth(value)?, Cloth::wind)))?;
        let obstacles = scene.each("obstacle", |value| reader.obstacle(value))?;
        Ok(Self { settings, cloths, obstacles, gravity, output, reader })
    }

    pub fn warnings(&self) -> &[String] {
        &self.reader.warnings
    }

    /// If it is [`LARGE`].
    pub fn demand(&self) -> Option<Demand> {
        Demand::of(&self.cloths).filter(|demand| demand.vertices() > LARGE)
    }

    pub fn build(mut self, root: &Value, path: &'a Path) -> Result<Scene, InputError> {
        self.demand()
            .map_or(Ok(()), |demand| demand.check(self.settings.factorizes()))
            .map_err(|error| locate(root, &error))?;
        if self.reader.is_rough {
            self = Self::read(root, path, f64::INFINITY)?;
        }
        let (scene, Self { settings, cloths, obstacles, gravity, output, reader }) =
            (root.table(KEYS)?, self);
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
}

/// Takes y to the axis that the scene has up. With z up, what faced along z faces along −y, as in Blender.
fn upright(root: &Value) -> Result<Rotation3<f64>, InputError> {
    let z_up = Rotation3::from_matrix_unchecked(Matrix3::new(1.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 1.0, 0.0));
    root.get("up")
        .map_or(Ok(Rotation3::identity()), |up| up.choice(&[("y", Rotation3::identity()), ("z", z_up)]))
}

/// Points a model's error at the nearest value in the file.
fn locate(root: &Value, error: &ModelError) -> InputError {
    let owner = error.owner.as_deref().and_then(|(kind, index, _)| root.get(kind)?.item(*index));
    let part = error.part.map(Part::key).and_then(|(key, index)| {
        if key == "panel" && owner?.get("pattern").is_some() {
            return owner?.get("pattern");
        }
        let value = owner?.get(key).or(root.get(key))?;
        index.map_or(Some(value), |index| value.item(index))
    });
    part.or(owner).unwrap_or(root).error(&error.problem, &error.remedy).showing(error.crossing.clone())
}
