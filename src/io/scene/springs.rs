//! The tables of springs and lattices.

use super::attachments::selecting;
use crate::description::{Lattice, Spring};
use crate::document::{InputError, Value};
use crate::units::{DAMPING, LENGTH, MASS, RATIO, STIFFNESS};

/// A spring of the cloth named `cloth`.
pub fn spring(value: &Value, cloth: &str) -> Result<Spring, InputError> {
    let (table, vertices) =
        selecting(value, &["anchor", "to", "stiffness", "stiffening", "length", "damping", "cable", "tear"])?;
    let stiffness = table.require("stiffness")?.positive(STIFFNESS)?;
    let spring = match table
        .get("anchor")
        .or(table.get("to"))
        .map(|_| table.one_of(&["anchor", "to"]))
        .transpose()?
    {
        Some(("anchor", point)) => Spring::anchored(vertices, point.vector(LENGTH)?, stiffness),
        Some((_, to)) => {
            let (to, others) = selecting(to, &["cloth"])?;
            Spring::across(vertices, to.optional("cloth", Value::text)?.unwrap_or(cloth), others, stiffness)
        }
        None => {
            let lone = || {
                table.error("has one end only", "give two `vertices`, or the other end as `anchor` or `to`")
            };
            Spring::new(table.get("vertices").ok_or_else(lone)?.array(Value::whole)?, stiffness)
        }
    };
    let spring = table.apply("stiffening", |value| value.quantity(RATIO), spring, Spring::stiffening)?;
    let spring = table.apply("damping", |value| value.quantity(DAMPING), spring, Spring::damping)?;
    let spring = table.apply("cable", Value::flag, spring, Spring::cable)?;
    let spring = table.apply("tear", |value| value.positive(RATIO), spring, Spring::tear)?;
    table.apply("length", |value| value.positive(LENGTH), spring, Spring::length)
}

pub fn lattice(value: &Value) -> Result<Lattice, InputError> {
    let table = value.table(&[
        "mass",
        "structural",
        "shear",
        "bending",
        "reach",
        "stiffening",
        "damping",
        "thickness",
    ])?;
    let lattice = Lattice::new(
        table.require("mass")?.positive(MASS)?,
        table.require("structural")?.positive(STIFFNESS)?,
    );
    let lattice = table.apply("shear", |value| value.quantity(STIFFNESS), lattice, Lattice::shear)?;
    let bending = table.optional("bending", |value| value.quantity(STIFFNESS))?.unwrap_or(0.0);
    let lattice = lattice.bending(bending, table.optional("reach", Value::count)?.unwrap_or(2));
    let lattice = table.apply("stiffening", |value| value.quantity(RATIO), lattice, Lattice::stiffening)?;
    let lattice = table.apply("damping", |value| value.quantity(DAMPING), lattice, Lattice::damping)?;
    table.apply("thickness", |value| value.positive(LENGTH), lattice, Lattice::thickness)
}
