//! A `mesh` that is a file.

use crate::description::{Meshed, Placing, SHAPE_REMEDY, Source};
use crate::document::{InputError, Table, Value};
use crate::geometry::mesh::Mesh;
use crate::schema::{Context, Keys, Stated, Unit, refuse_keys};

/// The file or the shape that `value` is, before it is placed.
pub fn source(value: &Value, placing: &Placing, context: &mut Context) -> Result<Source, InputError> {
    let Some(name) = value.as_text() else { return Source::read(value, Unit::NONE, context) };
    let mesh = Mesh::load(context.input(value, "a mesh file")?, placing.metres())?;
    if placing.unit.is_none() {
        let doubt = placed(value, mesh.clone(), placing)?.doubtful_size();
        context.warnings.extend(doubt.map(|doubt| format!("{name}: {doubt}")));
    }
    Ok(Source::Listed(mesh))
}

/// The mesh of the file or the shape that `value` is, in its place.
pub fn mesh(value: &Value, placing: &Placing, context: &mut Context) -> Result<Mesh, InputError> {
    Meshed::of(&source(value, placing, context)?, placing, value)
}

/// The `mesh` of the file that `value` names, in its place.
pub fn placed(value: &Value, mesh: Mesh, placing: &Placing) -> Result<Mesh, InputError> {
    Source::Listed(mesh).mesh(placing).map_err(|error| value.error(error, SHAPE_REMEDY))
}

/// A cloth's `source`, with only the `groups` that its table names.
pub fn chosen(cloth: Table<'_>, source: Option<Source>) -> Result<Option<Source>, InputError> {
    match (source, cloth.get("groups")) {
        (source, None) => Ok(source),
        (Some(Source::Listed(whole)), Some(names)) => Ok(Some(Source::Listed(with_groups(whole, names)?))),
        (_, Some(names)) => Err(no_groups(names)),
    }
}

pub fn with_groups(whole: Mesh, names: &Value) -> Result<Mesh, InputError> {
    let groups = Some(whole.groups.clone()).filter(|groups| !groups.is_empty());
    let groups = groups.ok_or_else(|| no_groups(names))?;
    let choices = Vec::from_iter(groups.iter().map(|(name, faces)| (name.as_str(), faces)));
    let kept = names.list(|name| name.choice(&choices))?;
    Ok(whole.with_faces(|face| kept.iter().any(|faces| faces.binary_search(&face).is_ok())))
}

pub fn no_groups(names: &Value) -> InputError {
    names.error("there is no mesh file with objects, groups or materials", "leave it out")
}

/// Refuses the keys that place a mesh, where there is no mesh or pattern for them to apply to.
pub fn refuse_placing(owner: Table<'_>) -> Result<(), InputError> {
    refuse_keys(
        owner,
        &["unit"],
        "only a mesh has a unit",
        "write the unit with each length, as in \"10 cm\"",
    )?;
    refuse_keys(
        owner,
        &Placing::names(),
        "only a mesh or a pattern has this",
        "give each point where it is to be",
    )
}
