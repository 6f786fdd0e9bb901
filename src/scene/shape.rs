//! Built-in shapes: a `mesh` as a table.

use crate::document::{InputError, Table, Value};
use crate::math::Vec3;
use crate::mesh::{Curve, Mesh, Shape};
use crate::units::{LENGTH, RATIO};

pub const FLAT_KEYS: &[&str] =
    &["rectangle", "disc", "polygon", "edge", "cells", "pattern", "seed", "hole", "guide", "origin", "axes"];

const REMEDY: &str = "check the shape's points and lengths, and their units";

pub fn read(value: &Value, warp: Vec3) -> Result<Mesh, InputError> {
    if value.get("revolve").is_some() {
        return revolved(value);
    }
    let table = value.table(&[FLAT_KEYS, &["revolve"]].concat())?;
    flat(table, warp)?.mesh().map_err(|error| value.error(error, REMEDY))
}

pub fn flat(table: Table<'_>, warp: Vec3) -> Result<Shape, InputError> {
    let (outline, size) = table.one_of(&FLAT_KEYS[..3])?;
    let (fineness, amount) = table.one_of(&["edge", "cells"])?;
    let mut shape = match (outline, fineness) {
        ("rectangle", "cells") => Shape::cells(size.pair(LENGTH)?, amount.array(Value::count)?),
        (_, "cells") => {
            return Err(
                amount.error("only a rectangle has cells", "give `edge`, the length of the triangles' sides")
            );
        }
        ("rectangle", _) => Shape::rectangle(size.pair(LENGTH)?, amount.positive(LENGTH)?),
        ("disc", _) => Shape::new(circle(size)?, amount.positive(LENGTH)?),
        _ => Shape::new(Curve::polygon(size.list(point)?), amount.positive(LENGTH)?),
    };
    match table.optional("pattern", |pattern| pattern.choice(&[("irregular", false), ("grid", true)]))? {
        Some(true) => shape = shape.grid(warp),
        Some(false) if fineness == "cells" => {
            return Err(amount.error("cells make a grid", "give `edge` for an irregular mesh"));
        }
        _ => {}
    }
    shape = table.apply("seed", Value::whole, shape, |shape, seed| shape.seed(seed as u64))?;
    const HOLES: &[&str] = &["circle", "polygon"];
    shape = table.each("hole", |hole| curve(hole.table(HOLES)?, HOLES))?.into_iter().fold(shape, Shape::hole);
    let guides = table.each("guide", |guide| {
        let guide = guide.table(&["circle", "polygon", "line", "point", "edge"])?;
        Ok((
            curve(guide, &["circle", "polygon", "line", "point"])?,
            guide.optional("edge", |edge| edge.positive(LENGTH))?,
        ))
    })?;
    shape =
        guides.into_iter().fold(shape, |shape, (curve, edge)| shape.guide(curve, edge.unwrap_or(f64::MAX)));
    let origin = table.optional("origin", |origin| origin.vector(LENGTH))?.unwrap_or_default();
    let axes = table
        .optional("axes", |axes| axes.array(|axis| axis.vector(RATIO)))?
        .unwrap_or([Vec3::x(), Vec3::z()]);
    Ok(shape.place(origin, axes))
}

fn revolved(value: &Value) -> Result<Mesh, InputError> {
    let table = value.table(&["revolve", "edge", "depth", "origin"])?;
    let (profile, edge) = (table.require("revolve")?.list(point)?, table.require("edge")?.positive(LENGTH)?);
    let scale = Vec3::new(1.0, 1.0, table.optional("depth", |depth| depth.positive(RATIO))?.unwrap_or(1.0));
    let origin = table.optional("origin", |origin| origin.vector(LENGTH))?.unwrap_or_default();
    let placed = |round: Mesh| {
        Mesh::new(
            round.positions.iter().map(|at| origin + at.component_mul(&scale)).collect(),
            round.triangles,
        )
    };
    Mesh::revolved(&profile, edge).and_then(placed).map_err(|error| value.error(error, REMEDY))
}

fn curve(table: Table<'_>, kinds: &[&str]) -> Result<Curve, InputError> {
    match table.one_of(kinds)? {
        ("circle", value) => circle(value),
        ("polygon", value) => value.list(point).map(Curve::polygon),
        ("line", value) => value.list(point).map(Curve::line),
        (_, value) => Ok(Curve::line(vec![point(value)?])),
    }
}

fn circle(value: &Value) -> Result<Curve, InputError> {
    let circle = value.table(&["center", "radius"])?;
    Ok(Curve::circle(
        circle.optional("center", point)?.unwrap_or_default(),
        circle.require("radius")?.positive(LENGTH)?,
    ))
}

fn point(value: &Value) -> Result<[f64; 2], InputError> {
    value.array(|coordinate| coordinate.quantity(LENGTH))
}
