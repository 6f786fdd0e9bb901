//! The tables of panels and seams.

use super::reader::Reader;
use super::shape;
use crate::description::{Direction, Panel, Seam};
use crate::document::{InputError, Table, Value};
use crate::numerics::math::Vec3;
use crate::units::{ANGLE, LENGTH};

const DIRECTIONS: &[(&str, Direction)] = &[("same", Direction::Same), ("opposite", Direction::Opposite)];

impl Reader<'_> {
    /// A panel of the cloth named `cloth`: an island if that `has_mesh`, and else a shape.
    pub fn panel(&mut self, value: &Value, cloth: &str, has_mesh: bool) -> Result<Panel, InputError> {
        let (table, panel) = if has_mesh {
            let table = value.table(&["nearest", "fabric", "grain"])?;
            (table, Panel::island(table.require("nearest")?.vector(LENGTH)?))
        } else {
            let table = value.table(&[shape::FLAT_KEYS, &["name", "sides", "fabric", "grain"]].concat())?;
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
    Ok(panel)
}

pub fn seam(value: &Value) -> Result<Seam, InputError> {
    let table = value.table(&["sides", "vertices", "direction"])?;
    let direction = table.require("direction")?.choice(DIRECTIONS)?;
    Ok(match table.one_of(&["sides", "vertices"])? {
        ("sides", lips) => {
            let [first, second] =
                lips.array(|lip| lip.as_text().map_or_else(|| lip.list(Value::text), |name| Ok(vec![name])))?;
            Seam::sides(&first, &second, direction)
        }
        (_, lips) => {
            let [first, second] = lips.array(|lip| lip.list(Value::whole))?;
            Seam::vertices(first, second, direction)
        }
    })
}
