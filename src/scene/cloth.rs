//! A `[[cloth]]` table.

use std::path::Path;

use super::{Reader, attachments, shape};
use crate::document::{InputError, Table, Value};
use crate::fabric::read_fabric;
use crate::math::Vec3;
use crate::mesh::Mesh;
use crate::model::{Bending, Cloth, Membrane, Rest};
use crate::units::{self, LENGTH, PRESSURE, RATIO};

const KEYS: &[&str] = &[
    "name",
    "mesh",
    "unit",
    "fabric",
    "rest",
    "warp",
    "membrane",
    "bending",
    "self_contact",
    "friction",
    "drag",
    "pin",
    "force",
    "spring",
    "mass",
    "crease",
    "refine",
    "imperfection",
    "velocity",
    "pressure",
];
const RESTS: &[(&str, Rest)] = &[("mesh", Rest::Mesh), ("unbent", Rest::Unbent)];
const MEMBRANES: &[(&str, Membrane)] =
    &[("locking-free", Membrane::LockingFree), ("constant-strain", Membrane::ConstantStrain)];
const BENDINGS: &[(&str, Bending)] = &[("plate", Bending::Plate), ("hinge", Bending::Hinge)];

impl Reader<'_> {
    pub fn cloth(&mut self, value: &Value) -> Result<Cloth, InputError> {
        let table = value.table(KEYS)?;
        let file_stem =
            table.require("mesh")?.as_text().and_then(|path| Path::new(path).file_stem()?.to_str());
        let name = table.optional("name", Value::text)?.or(file_stem).unwrap_or("cloth");
        let warp = table.optional("warp", |warp| warp.vector(RATIO))?.unwrap_or(Vec3::x());
        let card = read_fabric(table.require("fabric")?, self.folder)?;
        self.warnings.extend(card.warnings.iter().map(|warning| format!("cloth {name:?}: {warning}")));
        let mut cloth = Cloth::new(name, self.mesh(table, warp)?, card.fabric).warp(warp);
        if let Some(rest) = table.get("rest").filter(|rest| rest.as_text() == Some("uv")) {
            return Err(rest.error(
                "this version cannot read a flat pattern from UVs",
                "use \"unbent\" for cloth that was cut flat",
            ));
        }
        cloth = table.apply("rest", |rest| rest.choice(RESTS), cloth, Cloth::rest)?;
        cloth = table.apply("membrane", |membrane| membrane.choice(MEMBRANES), cloth, Cloth::membrane)?;
        cloth = table.apply("bending", |bending| bending.choice(BENDINGS), cloth, Cloth::bending)?;
        cloth = table.apply("drag", attachments::drag, cloth, Cloth::drag)?;
        cloth = table.each("pin", attachments::pin)?.into_iter().fold(cloth, Cloth::pin);
        cloth = table.each("force", |force| self.force(force))?.into_iter().fold(cloth, Cloth::force);
        cloth = table.each("spring", attachments::spring)?.into_iter().fold(cloth, Cloth::spring);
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
        cloth = table.apply("pressure", |pressure| pressure.quantity(PRESSURE), cloth, Cloth::pressure)?;
        cloth = table.apply("refine", Value::whole, cloth, Cloth::refine)?;
        cloth = table.apply("imperfection", attachments::imperfection, cloth, Cloth::imperfection)?;

        cloth = table.apply("self_contact", Value::flag, cloth, Cloth::self_contact)?;
        table.apply("friction", |friction| friction.quantity(RATIO), cloth, Cloth::friction)
    }

    /// The `mesh` of a cloth or an obstacle, in its `unit`.
    pub fn mesh(&mut self, owner: Table<'_>, warp: Vec3) -> Result<Mesh, InputError> {
        let unit = owner.optional("unit", |unit| {
            units::factor(unit.text()?, LENGTH).map_err(|error| {
                unit.error(error, "give the unit of the mesh file, such as \"m\", \"cm\" or \"mm\"")
            })
        })?;
        let unit = unit.unwrap_or(1.0);
        let source = owner.require("mesh")?;
        let Some(path) = source.as_text().map(|path| self.folder.join(path)) else {
            return Ok(Mesh { unit, ..shape::read(source, warp)? });
        };
        if !path.is_file() {
            return Err(source.error(
                format!("there is no file {}", path.display()),
                "give the path of an OBJ file, relative to the scene",
            ));
        }
        let mesh = Mesh::load(&path, unit)?;
        self.inputs.push(path);
        Ok(mesh)
    }
}
