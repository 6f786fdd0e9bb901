//! A `[[cloth]]` table: what it is made of, and the files that it names.

use std::path::Path;

use super::{mesh, pattern};
use crate::description::{Cloth, Material, Panel, PatternSource, PieceChoice, Placing, Rest, Source};
use crate::document::{InputError, Table, Value, read_text};
use crate::geometry::mesh::Mesh;
use crate::io::formats::columns::{read_pressures, read_velocities};
use crate::numerics::math::Vec3;
use crate::schema::{ByHand, Context, Keys, Stated, Unit, refuse_keys};

impl ByHand for Cloth {
    fn by_hand(table: Table<'_>, context: &mut Context) -> Result<Self, InputError> {
        check_makings(table)?;
        let file = table.get("mesh").or(table.get("pattern")).and_then(Value::as_text);
        let stem = file.and_then(|path| Path::new(path).file_stem()?.to_str());
        let name = table.optional("name", Value::text)?.or(stem).unwrap_or("cloth");
        // Patterns are drafted with the warp up the page.
        let usual = if table.get("pattern").is_some() { Vec3::y() } else { Vec3::x() };
        let warp = table.optional("warp", |warp| Vec3::read(warp, Unit::NONE, context))?.unwrap_or(usual);
        let placing = Placing::read_keys(table, Unit::NONE, context)?;
        context.cloth = name.into();

        // A checkpoint knows the files by the order in which they are read.
        let pattern = table.optional("pattern", |_| pattern::read(table, &placing, warp, context))?;
        let material = Material::read_keys(table, Unit::NONE, context)?;
        context.warp = Some(warp);
        let source = table.optional("mesh", |value| mesh::source(value, &placing, context))?;
        let source = mesh::chosen(table, source)?;
        context.warp = None;
        let mut cloth = Self { warp, ..Self::of(name, source, material) };
        let is_table =
            |value: &&Value| value.as_text().is_some_and(|text| text.to_lowercase().ends_with(".csv"));
        let pressures = table.get("pressure").filter(is_table);
        let start = table.get("start").filter(|start| start.as_text().is_some());
        let mut by_hand = vec!["mesh"];
        by_hand.extend(pressures.map(|_| "pressure"));
        by_hand.extend(start.map(|_| "start"));
        by_hand.extend(pattern.as_ref().map(|_| "panel"));
        cloth = cloth.amend((table, Unit::NONE), &by_hand, context)?;
        if let Some(file) = pressures {
            cloth.face_pressures = Some(read_pressures(&context.input(file, "a CSV file")?)?);
        }
        if let Some(source) = start {
            cloth = started(cloth, source, pattern.is_some(), context)?;
        }
        if let Some((panels, seams)) = pattern {
            // The scene's own seams come first, so that their numbers are their places in it.
            cloth.seams.extend(seams);
            (cloth.panels, cloth.placing) = (panels, Placing::default());
        }
        check_members(table)?;
        Ok(with_default_names(if file.is_some() { as_cut(cloth, table) } else { cloth }))
    }
}

/// A mesh file whose UVs are in millimetres rests as those, unless its `table` says otherwise.
fn as_cut(cloth: Cloth, table: Table<'_>) -> Cloth {
    // A warp that is not in the pattern's plane is meant for the mesh's own shape.
    let may_rest = cloth.rest == Rest::Uv || (table.get("rest").is_none() && cloth.warp.z == 0.0);
    match &cloth.source {
        Some(source @ Source::Listed(mesh))
            if may_rest && cloth.uv_unit.is_none() && mesh.has_uvs_in_millimetres() =>
        {
            Cloth {
                but_for_uvs: Some((cloth.rest, cloth.warp)),
                rest: Rest::Uv,
                uv_unit: Some(1e-3 * source.scale(&cloth.placing)),
                warp: if table.get("warp").is_some() { cloth.warp } else { Vec3::y() },
                ..cloth
            }
        }
        _ => cloth,
    }
}

/// A cloth is made in one way, and has no keys of another.
fn check_makings(table: Table<'_>) -> Result<(), InputError> {
    if table.get("pattern").is_some() {
        return table.one_of(&["pattern", "mesh", "sail", "lattice", "uv_unit"]).map(drop);
    }
    refuse_keys(
        table,
        &Vec::from_iter(PatternSource::names().into_iter().filter(|&key| key != "groups")),
        "only a `pattern` has this",
        "give a shape's, a panel's or a sail's `edge` in its own table",
    )?;
    if table.get("sail").is_some() {
        table.one_of(&["sail", "mesh", "lattice", "uv_unit", "warp"])?;
    } else if table.get("panel").is_none() || table.get("lattice").is_some() {
        table.require("mesh")?;
    }
    let has_mesh = table.get("mesh").is_some();
    for panel in table.each("panel", |panel| panel.table(&Panel::names()))? {
        refuse_keys(panel, &PieceChoice::names(), "only a panel of a `pattern` has this", "leave it out")?;
        match has_mesh {
            true => refuse_keys(
                panel,
                &["sides", "lines"],
                "a part of a mesh has none",
                "select its vertices in another way",
            )?,
            false => panel.require("name").map(drop)?,
        }
    }
    if has_mesh { Ok(()) } else { mesh::refuse_placing(table) }
}

/// Each kind of member has a key that it needs, and keys that it cannot have.
fn check_members(cloth: Table<'_>) -> Result<(), InputError> {
    let kinds: [(&str, &[&str], &[&str]); 4] = [
        ("cable", &[], &["bending", "anchor"]),
        ("tape", &[], &["bending", "anchor", "anchors", "load", "sliding"]),
        ("batten", &["bending"], &["anchor", "anchors", "load", "sliding"]),
        ("sheet", &["anchor"], &["bending", "anchors", "sliding", "weight"]),
    ];
    for (kind, needed, refused) in kinds {
        for member in cloth.each(kind, |member| Ok(member.unchecked()))? {
            refuse_keys(
                member,
                refused,
                &format!("a {kind} cannot have this"),
                "leave it out, or use another kind of member",
            )?;
            needed.iter().try_for_each(|key| member.require(key).map(drop))?;
        }
    }
    Ok(())
}

fn with_default_names(mut cloth: Cloth) -> Cloth {
    let name = |kind: &str, index: usize, stated: &mut String| {
        if stated.is_empty() {
            *stated = format!("{}.{kind}{index}", cloth.name);
        }
    };
    cloth.handles.iter_mut().enumerate().for_each(|(index, handle)| name("handle", index, &mut handle.name));
    for (kind, members) in [
        ("cable", &mut cloth.cables),
        ("tape", &mut cloth.tapes),
        ("batten", &mut cloth.battens),
        ("sheet", &mut cloth.sheets),
    ] {
        members.iter_mut().enumerate().for_each(|(index, member)| name(kind, index, &mut member.name));
    }
    cloth
}

/// Starts the cloth from a mesh file, or from its positions and velocities in an output folder.
fn started(
    cloth: Cloth,
    source: &Value,
    is_pattern: bool,
    context: &mut Context,
) -> Result<Cloth, InputError> {
    let folder = context.folder.join(source.text()?);
    if !folder.is_dir() {
        let file =
            Mesh::load(context.input(source, "a mesh file or an output folder")?, cloth.placing.metres())?;
        let positions = mesh::placed(source, file, &cloth.placing)?.positions;
        return Ok(cloth.start(positions));
    }
    let summary = read_text(&folder.join("summary.json"))
        .ok()
        .and_then(|text| serde_json::from_str::<serde_json::Value>(&text).ok());
    if summary.is_some_and(|summary| summary["broken_springs"].as_u64() > Some(0)) {
        return Err(source.error(
            "springs have broken in that run, and would be whole again",
            "run the earlier scene for longer instead",
        ));
    }
    let [mesh, vertices] =
        [".obj", "_vertices.csv"].map(|ending| folder.join(format!("{}{ending}", cloth.name)));
    // A pattern's results are in metres, whatever its file is in.
    let positions = Mesh::load(&mesh, if is_pattern { 1.0 } else { cloth.placing.metres() })?.positions;
    context.inputs.extend([mesh].into_iter().chain(context.is_motion.then(|| vertices.clone())));
    let of_folder = context.is_motion.then(|| read_velocities(&vertices)).transpose()?;
    Ok(Cloth { start: Some(positions), start_velocities: cloth.start_velocities.or(of_folder), ..cloth })
}
