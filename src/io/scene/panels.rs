//! The tables of panels and seams.

use super::reader::Reader;
use super::shape;
use crate::description::{Direction, Panel, Seam};
use crate::document::{InputError, Table, Value};
use crate::numerics::math::Vec3;
use crate::units::{ANGLE, FORCE, LENGTH, LINEAR_DENSITY};

const DIRECTIONS: &[(&str, Direction)] = &[("same", Direction::Same), ("opposite", Direction::Opposite)];

impl Reader<'_> {
    /// A panel of the cloth named `cloth`: an island if that `has_mesh`, and else a shape.
    pub fn panel(&mut self, value: &Value, cloth: &str, has_mesh: bool) -> Result<Panel, InputError> {
        let (table, panel) = if has_mesh {
            let table = value.table(&["nearest", "fabric", "grain"])?;
            (table, Panel::island(table.require("nearest")?.vector(LENGTH)?))
        } else {
            let table =
                value.table(&[shape::FLAT_KEYS, &["name", "sides", "lines", "fabric", "grain"]].concat())?;
            let shape = shape::flat(table, Vec3::x(), self.upright)?;
            (table, with_sides(table, Panel::new(table.require("name")?.text()?, shape))?)
        };
        let panel = table.apply("fabric", |fabric| self.fabric(fabric, cloth), panel, Panel::fabric)?;
        table.apply("grain", |angle| angle.quantity(ANGLE), panel, Panel::grain)
    }
}

pub fn with_sides(table: Table<'_>, mut panel: Panel) -> Result<Panel, InputError> {
    for (name, corners) in table.optional("sides", Value::entries)?.unwrap_or_default() {
        panel = panel.side(name, corners.array(Value::whole)?);
    }
    for (name, points) in table.optional("lines", Value::entries)?.unwrap_or_default() {
        panel = panel.line(name, points.list(|point| point.array(|coordinate| coordinate.quantity(LENGTH)))?);
    }
    Ok(panel)
}

pub fn seam(value: &Value) -> Result<Seam, InputError> {
    let table = value.table(&["sides", "vertices", "direction", "angle", "stiffness", "weight"])?;
    let direction = table.require("direction")?.choice(DIRECTIONS)?;
    let seam = match table.one_of(&["sides", "vertices"])? {
        ("sides", lips) => {
            let lips =
                lips.list(|lip| lip.as_text().map_or_else(|| lip.list(Value::text), |name| Ok(vec![name])))?;
            Seam::of_sides(&Vec::from_iter(lips.iter().map(Vec::as_slice)), direction)
        }
        (_, lips) => Seam::of_vertices(lips.list(|lip| lip.list(Value::whole))?, direction),
    };
    let seam = table.apply("angle", |angle| angle.quantity(ANGLE), seam, Seam::angle)?;
    let seam = table.apply("stiffness", |stiffness| stiffness.quantity(FORCE), seam, Seam::stiffness)?;
    table.apply("weight", |weight| weight.quantity(LINEAR_DENSITY), seam, Seam::weight)
}
