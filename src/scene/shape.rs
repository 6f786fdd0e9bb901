//! Built-in shapes: a cloth's `mesh` as a table.

use crate::document::{InputError, Table, Value};
use crate::math::Vec3;
use crate::mesh::{Curve, Mesh, Shape};
use crate::units::{LENGTH, RATIO};

const KEYS: &[&str] =
    &["rectangle", "disc", "polygon", "edge", "cells", "pattern", "seed", "hole", "guide", "origin", "axes"];

pub fn read(value: &Value, warp: Vec3) -> Result<Mesh, InputError> {
    let table = value.table(KEYS)?;
    let (outline, size) = table.one_of(&["rectangle", "disc", "polygon"])?;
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
    shape
        .place(origin, axes)
        .mesh()
        .map_err(|error| value.error(error, "check the shape's points and lengths, and their units"))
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
