//! A `[[cloth]]` table.

use std::path::{Path, PathBuf};

use super::reader::Reader;
use super::{attachments, members, mesh, panels, sail, shape, springs, wind};
use crate::description::{Bending, Blank, Cloth, Membrane, Rest};
use crate::document::{InputError, Table, Value, read_text};
use crate::geometry::mesh::Mesh;
use crate::io::formats::columns::{read_pressures, read_velocities};
use crate::material::{Fabric, base_of, names_file, read_fabric};
use crate::numerics::math::Vec3;
use crate::units::{FORCE, LENGTH, PRESSURE, RATIO, SPEED, STIFFNESS, TIME};

const KEYS: &[&str] = &[
    "name",
    "mesh",
    "pattern",
    "size",
    "edge",
    "fabric",
    "rest",
    "warp",
    "membrane",
    "bending",
    "self_contact",
    "friction",
    "drag",
    "pin",
    "hooks",
    "force",
    "spring",
    "mass",
    "crease",
    "refine",
    "imperfection",
    "velocity",
    "pressure",
    "lattice",
    "panel",
    "seam",
    "uv_unit",
    "handle",
    "line_load",
    "damping",
    "tear",
    "start",
    "start_velocities",
    "broken",
    "weld",
    "wind",
    "elastic",
    "untangle",
    "layer",
    "sail",
    "wrinkling",
    "prestress",
    "cable",
    "tape",
    "batten",
    "sheet",
    "patch",
    "trailing_edge",
];
const RESTS: &[(&str, Rest)] = &[("mesh", Rest::Mesh), ("unbent", Rest::Unbent), ("uv", Rest::Uv)];
const MEMBRANES: &[(&str, Membrane)] =
    &[("locking-free", Membrane::LockingFree), ("constant-strain", Membrane::ConstantStrain)];
const BENDINGS: &[(&str, Bending)] = &[("plate", Bending::Plate), ("hinge", Bending::Hinge)];

impl Reader<'_> {
    pub fn cloth(&mut self, value: &Value) -> Result<Cloth, InputError> {
        let table = value.table(&[KEYS, &mesh::KEYS].concat())?;
        let file_stem = table
            .get("mesh")
            .or(table.get("pattern"))
            .and_then(Value::as_text)
            .and_then(|path| Path::new(path).file_stem()?.to_str());
        let name = table.optional("name", Value::text)?.or(file_stem).unwrap_or("cloth");
        // Patterns are drafted with the warp up the page.
        let usual = if table.get("pattern").is_some() { Vec3::y() } else { Vec3::x() };
        let warp = table.optional("warp", |warp| warp.vector(RATIO))?.unwrap_or(usual);
        let mut cloth = self.bare_cloth(table, name, warp)?.warp(warp);
        cloth = table.apply("rest", |rest| rest.choice(RESTS), cloth, Cloth::rest)?;
        cloth = table.apply("membrane", |membrane| membrane.choice(MEMBRANES), cloth, Cloth::membrane)?;
        cloth = table.apply("bending", |bending| bending.choice(BENDINGS), cloth, Cloth::bending)?;
        cloth = table.apply("drag", attachments::drag, cloth, Cloth::drag)?;
        cloth = table.each("pin", attachments::pin)?.into_iter().fold(cloth, Cloth::pin);
        let mut rows = 0..;
        let hooks = table.each("hooks", |row| super::hooks::hooks(row, rows.next().unwrap_or(0)))?;
        cloth = hooks.into_iter().flatten().fold(cloth, Cloth::pin);
        cloth = table.each("force", |force| self.force(force, FORCE))?.into_iter().fold(cloth, Cloth::force);
        cloth = table
            .each("line_load", |load| self.force(load, STIFFNESS))?
            .into_iter()
            .fold(cloth, Cloth::line_load);
        let mut names = (0..).map(|index| format!("{name}.handle{index}"));
        cloth = table
            .each("handle", |handle| attachments::handle(handle, &names.next().unwrap_or_default()))?
            .into_iter()
            .fold(cloth, Cloth::handle);
        cloth = table
            .each("spring", |spring| springs::spring(spring, name))?
            .into_iter()
            .fold(cloth, Cloth::spring);
        cloth = table
            .each("mass", attachments::mass)?
            .into_iter()
            .fold(cloth, |cloth, (vertices, mass)| cloth.mass(vertices, mass));

        cloth = table
            .each("crease", attachments::crease)?
            .into_iter()
            .fold(cloth, |cloth, (vertices, angle)| cloth.crease(vertices, angle));
        cloth = table
            .each("velocity", attachments::velocity)?
            .into_iter()
            .fold(cloth, |cloth, (vertices, velocity)| cloth.velocity(vertices, velocity));
        cloth = match table.get("pressure") {
            Some(file) if file.as_text().is_some_and(|text| text.to_lowercase().ends_with(".csv")) => {
                cloth.face_pressures(read_pressures(&self.input(file, "a CSV file")?)?)
            }
            _ => table.apply("pressure", |pressure| pressure.quantity(PRESSURE), cloth, Cloth::pressure)?,
        };
        cloth = table.apply("damping", |time| time.quantity(TIME), cloth, Cloth::damping)?;
        cloth = table.apply("tear", |strain| strain.positive(RATIO), cloth, Cloth::tear)?;
        cloth = self.start(table, name, cloth)?;
        let velocities = |list: &Value| list.list(|velocity| velocity.vector(SPEED));
        cloth = table.apply("start_velocities", velocities, cloth, Cloth::start_velocities)?;
        cloth.broken = table.each("broken", Value::whole)?;
        cloth = table.apply("wind", |value| wind::read(value, self.upright), cloth, Cloth::wind)?;
        cloth = members::add(table, cloth)?;
        cloth = table.apply("wrinkling", Value::flag, cloth, Cloth::wrinkling)?;
        cloth = table.apply("prestress", |stress| stress.pair(STIFFNESS), cloth, Cloth::prestress)?;
        cloth = table.apply(
            "trailing_edge",
            |edge| Ok(attachments::selecting(edge, &[])?.1),
            cloth,
            Cloth::trailing_edge,
        )?;
        cloth = table.each("elastic", attachments::elastic)?.into_iter().fold(cloth, Cloth::elastic);
        cloth = table.apply("untangle", Value::flag, cloth, Cloth::untangle)?;
        cloth = table.apply("layer", Value::integer, cloth, Cloth::layer)?;
        cloth = table.apply("weld", Value::flag, cloth, Cloth::weld)?;
        cloth = table.apply("refine", Value::whole, cloth, Cloth::refine)?;
        cloth = table.apply("imperfection", attachments::imperfection, cloth, Cloth::imperfection)?;

        cloth = table.apply("self_contact", Value::flag, cloth, Cloth::self_contact)?;
        table.apply("friction", |friction| friction.quantity(RATIO), cloth, Cloth::friction)
    }

    /// What the cloth is made of: a mesh, a pattern, a sail or panels, and a fabric or a lattice.
    fn bare_cloth(&mut self, table: Table<'_>, name: &str, warp: Vec3) -> Result<Cloth, InputError> {
        if let Some(design) = table.get("sail") {
            table.one_of(&[
                "sail", "pattern", "mesh", "panel", "seam", "lattice", "uv_unit", "warp", "size",
            ])?;
            mesh::refuse_keys(table)?;
            if let Some(edge) = table.get("edge") {
                return Err(edge.error("only a `pattern` has this", "give it in the `sail` table"));
            }
            return sail::cloth(design, name, self.fabric(table.require("fabric")?, name)?, self.upright);
        }
        if table.get("pattern").is_some() {
            table.one_of(&["pattern", "mesh", "lattice", "uv_unit"])?;
            let ((panels, seams), fabric) =
                (self.pattern(table, name, warp)?, self.fabric(table.require("fabric")?, name)?);
            // The scene's own seams come first, so that their numbers are their places in it.
            let seams = table.each("seam", panels::seam)?.into_iter().chain(seams);
            return Ok(seams.fold(Cloth::sewn(name, panels, fabric), Cloth::seam));
        }
        if let Some(value) = table.get("size").or(table.get("edge")) {
            return Err(value
                .error("only a `pattern` has this", "give a shape's or a panel's `edge` in its own table"));
        }
        let has_mesh = table.get("mesh").is_some() || table.get("panel").is_none();
        let mut cloth = if table.get("lattice").is_some() {
            let lattice = springs::lattice(table.one_of(&["fabric", "lattice"])?.1)?;
            Cloth::of_springs(name, self.mesh(table, warp)?, lattice)
        } else {
            let fabric = self.fabric(table.require("fabric")?, name)?;
            match table.optional("mesh", |mesh| shape::blank(mesh, warp, self.upright))?.flatten() {
                Some(blank) => {
                    let (placement, unit) = (mesh::placement(table)? * blank.placement, mesh::unit(table)?);
                    Cloth::of_blank(name.into(), Blank { placement, unit, ..blank }, fabric)
                }
                None if has_mesh => Cloth::new(name, self.mesh(table, warp)?, fabric),
                None => Cloth::sewn(name, [], fabric),
            }
        };
        if !has_mesh {
            mesh::refuse_keys(table)?;
        }
        cloth = table
            .each("panel", |panel| self.panel(panel, name, has_mesh))?
            .into_iter()
            .fold(cloth, Cloth::panel);
        cloth = table.each("seam", panels::seam)?.into_iter().fold(cloth, Cloth::seam);
        table.apply("uv_unit", |unit| unit.positive(LENGTH), cloth, Cloth::uv_unit)
    }

    /// A fabric of the cloth named `cloth`.
    pub fn fabric(&mut self, value: &Value, cloth: &str) -> Result<Fabric, InputError> {
        let card = read_fabric(value, self.folder)?;
        self.warnings.extend(card.warnings.iter().map(|warning| format!("cloth {cloth:?}: {warning}")));
        self.inputs.extend(card.files.iter().cloned());
        if names_file(value, self.folder) {
            self.card_files.extend(base_of(value, self.folder)?.map(|file| file.to_json()));
        }
        let text = card.to_string();
        if !self.cards.contains(&text) {
            self.cards.push(text);
        }
        Ok(card.fabric)
    }

    /// Starts the cloth from a list of positions, from a mesh file, or from its positions and velocities in an output folder.
    fn start(&mut self, table: Table<'_>, name: &str, cloth: Cloth) -> Result<Cloth, InputError> {
        let Some(source) = table.get("start") else { return Ok(cloth) };
        if source.item(0).is_some() {
            return Ok(cloth.start(source.list(|at| at.vector(LENGTH))?));
        }
        let folder = self.folder.join(source.text()?);
        if !folder.is_dir() {
            return Ok(
                cloth.start(self.mesh_file(table, source, "a mesh file or an output folder")?.positions)
            );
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
        let [mesh, vertices] = [".obj", "_vertices.csv"].map(|ending| folder.join(format!("{name}{ending}")));
        // A pattern's results are in metres, whatever its file is in.
        let unit = if table.get("pattern").is_some() { 1.0 } else { mesh::unit(table)? };
        let cloth = cloth.start(Mesh::load(&mesh, unit)?.positions);
        self.inputs.extend([mesh].into_iter().chain((!self.is_static).then(|| vertices.clone())));
        Ok(if self.is_static { cloth } else { cloth.start_velocities(read_velocities(&vertices)?) })
    }

    /// The file that a value names, which should be of some `kind`.
    pub fn input(&mut self, value: &Value, kind: &str) -> Result<PathBuf, InputError> {
        let path = self.folder.join(value.text()?);
        if !path.is_file() {
            return Err(value.error(
                format!("there is no file {}", path.display()),
                format!("give the path of {kind}, relative to the scene"),
            ));
        }
        self.inputs.push(path.clone());
        Ok(path)
    }
}
