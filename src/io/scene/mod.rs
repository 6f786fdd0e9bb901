//! Scene files, and the tables of them that name other files. Every other table is read as it is declared in `description`.

mod cloth;
mod cut_parameters;
mod mesh;
mod obstacle;
mod origin;
mod parameters;
mod pattern;
mod rewriting;

pub(crate) use cut_parameters::key_of_reshape;
pub(crate) use origin::without_budget;
pub(crate) use parameters::{fabric_sites, parameters};

use std::path::Path;
use std::sync::Arc;

use crate::description::{Cloth, Course, Description, GRAVITY, ModelError, Origin, Part, SceneWide, Sketch};
use crate::document;
use crate::document::{InputError, Table, Value};
use crate::material::BASE_KEY;
use crate::schema::{ByHand, Context, Keys, Stated, Unit, Up};
use crate::solve::Scene;

impl Scene {
    /// Reads a scene file, after applying `overrides` such as `"solve.dt=5ms"`.
    pub fn load(path: impl AsRef<Path>, overrides: &[&str]) -> Result<Self, InputError> {
        Self::of_values(&overridden(path.as_ref(), overrides)?, path.as_ref())
    }

    /// `path` names the scene, and its files are beside that.
    pub(crate) fn of_values(root: &Value, path: &Path) -> Result<Self, InputError> {
        let mut scene = Draft::read(root, path)?.build(root)?;
        scene.origin.path = Some(path.into());
        Ok(scene)
    }
}

impl Description {
    /// Reads a scene file as [`Scene::load`] does, without building it, so that a program can add to it.
    pub fn load(path: impl AsRef<Path>, overrides: &[&str]) -> Result<Self, InputError> {
        Self::of_values(&overridden(path.as_ref(), overrides)?, path.as_ref())
    }

    pub(crate) fn of_values(root: &Value, path: &Path) -> Result<Self, InputError> {
        let Draft { mut description, context } = Draft::read(root, path)?;
        let files = origin::fingerprints(context.inputs)?.into_iter();
        description
            .files
            .extend(files.map(|(path, fingerprint)| (path.to_string_lossy().into(), fingerprint)));
        description.warnings.extend(context.warnings);
        Ok(description)
    }
}

impl ByHand for Description {
    fn by_hand(table: Table<'_>, context: &mut Context) -> Result<Self, InputError> {
        table.check_format()?;
        context.up = Up::read_keys(table, Unit::NONE, context)?;
        let SceneWide { wind, up } = SceneWide::read_keys(table, Unit::NONE, context)?;
        let mut scene = Self { gravity: up.upright() * GRAVITY, ..Self::stating() };
        scene.output.up = up;
        scene = scene.amend((table, Unit::NONE), &[], context)?;
        for cloth in &mut scene.cloths {
            cloth.wind = cloth.wind.take().or(wind.clone());
            let keyed = cloth
                .forces
                .iter()
                .chain(&cloth.line_loads)
                .filter(|force| matches!(force.course, Course::Keyed(_)));
            let cut_short = keyed.filter(|_| scene.settings.is_static());
            context
                .warnings
                .extend(cut_short.map(|_| "a static solve takes only the last keyframe of a force".into()));
        }
        Ok(scene)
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
    let (root, mut context) = (overridden(path, overrides)?, context_of(path));
    let table = root.table(&Description::names())?;
    context.up = Up::read_keys(table, Unit::NONE, &mut context)?;
    let sketches = table.each("cloth", |value| {
        let cloth = Cloth::read(value, Unit::NONE, &mut context)?.expanded();
        let cloth =
            cloth.and_then(|cloth| cloth.clone().with_found_seams().or_else(|_| cloth.with_numbered_sides()));
        Ok(cloth.map_err(|error| value.error(error.problem, error.remedy))?.sketch())
    })?;
    Ok(sketches.into_iter().flatten().collect())
}

fn context_of(path: &Path) -> Context {
    Context { folder: path.parent().unwrap_or(Path::new("")).into(), ..Context::default() }
}

/// A scene that is read, but not built.
pub(crate) struct Draft {
    pub description: Description,
    pub context: Context,
}

impl Draft {
    pub fn read(root: &Value, path: &Path) -> Result<Self, InputError> {
        let mut context = context_of(path);
        let mut description = Description::read(root, Unit::NONE, &mut context)?;
        if root.get("title").is_none() {
            description.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        }
        Ok(Self { description, context })
    }

    pub fn build(self, root: &Value) -> Result<Scene, InputError> {
        let Self { description, context } = self;
        let mut scene = description.build().map_err(|error| locate(root, &error))?;
        scene.warnings.extend(context.warnings.clone());
        let folder = std::path::absolute(context.folder.join(".")).unwrap_or(context.folder.clone());
        let Origin { name, described, .. } = scene.origin;
        let stated = Some(Arc::new((root.clone(), folder)));
        Ok(Scene { origin: Origin { stated, described, ..origin::read(name, root, context)? }, ..scene })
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
