//! Scene files: TOML to a description.

mod attachments;
mod cloth;
mod hooks;
mod members;
mod mesh;
mod obstacle;
mod origin;
mod panels;
mod parameters;
mod pattern;
mod poses;
mod probe;
mod reader;
mod sail;
mod settings;
mod shape;
mod springs;
mod wind;

pub(crate) use origin::without_budget;
pub(crate) use parameters::{fabric_sites, parameters};
pub(crate) use reader::LARGE;

use std::path::Path;
use std::sync::Arc;

use self::reader::{Reader, is_z_up};
use crate::description::{
    Cloth, Demand, Description, ModelDescription, ModelError, Origin, Part, Settings, Sketch,
};
use crate::discretization::Model;
use crate::document;
use crate::document::{InputError, Value};
use crate::material::BASE_KEY;
use crate::solve::Scene;
use crate::units::ACCELERATION;

const KEYS: &[&str] =
    &["format", "title", "up", "gravity", "wind", "solve", "output", "cloth", "obstacle", "probe"];

impl Scene {
    /// Reads a scene file, after applying `overrides` such as `"solve.dt=5ms"`.
    pub fn load(path: impl AsRef<Path>, overrides: &[&str]) -> Result<Self, InputError> {
        Self::of_values(&overridden(path.as_ref(), overrides)?, path.as_ref())
    }

    /// `path` names the scene, and its files are beside that.
    pub(crate) fn of_values(root: &Value, path: &Path) -> Result<Self, InputError> {
        Draft::read(root, path, LARGE)?.build(root, path)
    }
}

pub(crate) fn overridden(path: &Path, overrides: &[&str]) -> Result<Value, InputError> {
    amended(document::load(path)?, overrides)
}

pub(crate) fn amended(mut root: Value, overrides: &[&str]) -> Result<Value, InputError> {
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

impl Description {
    /// Reads a scene file as [`Scene::load`] does, without building it, so that a program can add to it.
    pub fn load(path: impl AsRef<Path>, overrides: &[&str]) -> Result<Self, InputError> {
        Self::of_values(&overridden(path.as_ref(), overrides)?, path.as_ref())
    }

    pub(crate) fn of_values(root: &Value, path: &Path) -> Result<Self, InputError> {
        let Draft { description, reader } = Draft::read(root, path, f64::INFINITY)?;
        Ok(Self { files: origin::fingerprints(reader.inputs)?, warnings: reader.warnings, ..description })
    }
}

/// A scene that is read, but not built.
pub(crate) struct Draft<'a> {
    pub description: Description,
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
        let gravity = scene.optional("gravity", |value| value.vector(ACCELERATION))?;
        let gravity = gravity.unwrap_or(reader.upright * Model::GRAVITY);
        let output =
            scene.optional("output", settings::read_output)?.unwrap_or_default().z_up(is_z_up(root)?);
        let wind = scene.optional("wind", |value| wind::read(value, reader.upright))?;
        let mut cloths = scene.each("cloth", |value| reader.cloth(value))?;
        cloths.iter_mut().for_each(|cloth| cloth.wind = cloth.wind.take().or(wind.clone()));
        // What cannot be meshed is refused, at its key, when it is built.
        cloths
            .iter_mut()
            .filter(|cloth| cloth.is_free())
            .for_each(|cloth| *cloth = cloth.clone().meshed().unwrap_or(cloth.clone()));
        let obstacles = scene.each("obstacle", |value| reader.obstacle(value))?;
        let stem = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let description = Description {
            name: scene.optional("title", Value::text)?.map_or_else(stem, Into::into),
            model: ModelDescription { cloths, obstacles, gravity },
            settings,
            probes: scene.each("probe", probe::read)?,
            output,
            files: Vec::new(),
            warnings: Vec::new(),
        };
        Ok(Self { description, reader })
    }

    pub fn warnings(&self) -> &[String] {
        &self.reader.warnings
    }

    /// The memory that it needs, if it is [`LARGE`].
    pub fn demand(&self) -> Option<Demand> {
        Demand::of(&self.description.model.cloths).filter(|demand| demand.vertices() > LARGE)
    }

    pub fn build(mut self, root: &Value, path: &'a Path) -> Result<Scene, InputError> {
        self.demand()
            .map_or(Ok(()), |demand| demand.check(self.description.settings.factorizes()))
            .map_err(|error| locate(root, &error))?;
        if self.reader.is_rough {
            self = Self::read(root, path, f64::INFINITY)?;
        }
        let Self { description, reader } = self;
        let mut scene = description.build().map_err(|error| locate(root, &error))?;
        scene.warnings.extend(reader.warnings.clone());
        let stated = Some(Arc::new((
            root.clone(),
            std::path::absolute(reader.folder.join(".")).unwrap_or(reader.folder.into()),
        )));
        let Origin { name, described, .. } = scene.origin;
        let origin = Origin { stated, described, ..origin::read(name, root, reader)? };
        Ok(Scene { origin, ..scene })
    }
}

/// Points a model's error at the nearest value in the file.
fn locate(root: &Value, error: &ModelError) -> InputError {
    let owner = error.owner.as_deref().and_then(|(kind, index, _)| root.get(kind)?.item(*index));
    let part = error.part.map(Part::key).and_then(|(key, index)| {
        let of_owner = |key| owner.and_then(|owner| owner.get(key));
        if key == "panel" && of_owner("pattern").is_some() {
            return of_owner("pattern");
        }
        let value = of_owner(key).or(root.get(key))?;
        index.map_or(Some(value), |index| value.item(index))
    });
    part.or(owner).unwrap_or(root).error(&error.problem, &error.remedy).showing(error.crossing.clone())
}
