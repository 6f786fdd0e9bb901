//! Built-in shapes: a `mesh` as a table.

use nalgebra::{Affine3, Matrix4, Rotation3};

use crate::description::{Blank, BlankForm};
use crate::document::{InputError, Table, Value};
use crate::geometry::mesh::{Contour, Curve, Mesh, Shape, arc_through, bezier};
use crate::numerics::math::{Vec2, Vec3};
use crate::units::{LENGTH, RATIO};

pub const FLAT_KEYS: &[&str] = &[
    "rectangle",
    "disc",
    "polygon",
    "outline",
    "edge",
    "cells",
    "pattern",
    "seed",
    "hole",
    "guide",
    "origin",
    "axes",
    "wrap",
];

const REVOLVE_KEYS: &[&str] = &["revolve", "edge", "depth", "origin"];

const REMEDY: &str = "check the shape's points and lengths, and their units";

/// `upright` takes y to the axis that is up. A flat shape of over `most` vertices gets a rough mesh.
pub fn read(value: &Value, warp: Vec3, upright: Rotation3<f64>, most: f64) -> Result<Mesh, InputError> {
    if value.get("revolve").is_some() {
        return revolved(value, upright);
    }
    if let Some(points) = value.get("tube") {
        value.table(&["tube"])?;
        let points = points.list(|point| point.array(|length| length.quantity(LENGTH)))?;
        return Mesh::tube(&points)
            .map_err(|error| value.error(error, "give each point as [x, y, z, radius]"));
    }
    if value.get("positions").is_some() {
        return listed(value);
    }
    let table = value.table(&[FLAT_KEYS, &["revolve", "tube", "positions"]].concat())?;
    table.one_of(&FLAT_KEYS[..4]).and_then(|_| table.one_of(&["edge", "cells"]))?;
    let shape = flat(table, warp, upright)?;
    shape.rough(most).map_or_else(|| shape.mesh(), Ok).map_err(|error| value.error(error, REMEDY))
}

/// The shape, if it states neither `edge` nor `cells`.
pub fn blank(value: &Value, warp: Vec3, upright: Rotation3<f64>) -> Result<Option<Blank>, InputError> {
    if value.entries().is_err()
        || ["edge", "cells", "positions", "tube"].iter().any(|key| value.get(key).is_some())
    {
        return Ok(None);
    }
    if value.get("revolve").is_some() {
        let (profile, placement) = profile(value.table(REVOLVE_KEYS)?, upright)?;
        return Ok(Some(Blank { placement, ..Blank::new(BlankForm::Revolved(profile)) }));
    }
    let shape = flat(value.table(&[FLAT_KEYS, &["revolve", "tube", "positions"]].concat())?, warp, upright)?;
    Ok(Some(Blank::new(BlankForm::Flat(Box::new(shape)))))
}

pub fn flat(table: Table<'_>, warp: Vec3, upright: Rotation3<f64>) -> Result<Shape, InputError> {
    let (outline, size) = table.one_of(&FLAT_KEYS[..4])?;
    let (cells, stated) = (table.get("cells"), table.optional("edge", |edge| edge.positive(LENGTH))?);
    let edge = stated.unwrap_or(f64::MAX);
    if cells.is_some() {
        table.one_of(&["edge", "cells"])?;
    }
    let mut shape = match (outline, cells) {
        ("rectangle", Some(cells)) => Shape::cells(size.pair(LENGTH)?, cells.array(Value::count)?),
        (_, Some(cells)) => {
            return Err(
                cells.error("only a rectangle has cells", "give `edge`, the length of the triangles' sides")
            );
        }
        ("rectangle", _) => Shape::rectangle(size.pair(LENGTH)?, edge),
        ("outline", _) => Shape::new(contour(size)?.curve(edge), edge),
        ("disc", _) => Shape::new(circle(size)?, edge),
        _ => Shape::new(Curve::polygon(size.list(point)?), edge),
    };
    if cells.is_none() && stated.is_none() {
        shape = shape.freed();
    }
    match table.optional("pattern", |pattern| pattern.choice(&[("irregular", false), ("grid", true)]))? {
        Some(true) => shape = shape.grid(warp),
        Some(false) if let Some(cells) = cells => {
            return Err(cells.error("cells make a grid", "give `edge` for an irregular mesh"));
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
    let level = if upright == Rotation3::identity() { Vec3::z() } else { Vec3::y() };
    let (origin, axes) = place(table, (Vec3::zeros(), [Vec3::x(), level]))?;
    Ok(shape.place(origin, axes).wrapped(wrap(table)?))
}

/// A shape's `origin` and `axes`, or else these.
pub fn place(table: Table<'_>, (origin, axes): (Vec3, [Vec3; 2])) -> Result<(Vec3, [Vec3; 2]), InputError> {
    Ok((
        table.optional("origin", |origin| origin.vector(LENGTH))?.unwrap_or(origin),
        table.optional("axes", |axes| axes.array(|axis| axis.vector(RATIO)))?.unwrap_or(axes),
    ))
}

pub fn wrap(table: Table<'_>) -> Result<Option<f64>, InputError> {
    table.optional("wrap", |value| {
        let radius = value.quantity(LENGTH)?;
        if radius == 0.0 { Err(value.error("is no radius", "give one such as \"6 cm\"")) } else { Ok(radius) }
    })
}

/// A corner, with the key and the value of the curve that leads to it.
type Corner<'a> = (Vec2, Option<(&'a str, &'a Value)>);

/// Each item is a corner, which a straight edge leads to, or a table of a corner and the curve that leads to it.
fn contour(value: &Value) -> Result<Contour, InputError> {
    let place = |value: &Value| point(value).map(Vec2::from);
    let items = value.list(|item| match item.entries() {
        Ok(_) => {
            let table = item.table(&["to", "through", "control"])?;
            Ok((place(table.require("to")?)?, Some(table.one_of(&["through", "control"])?)))
        }
        Err(_) => Ok((place(item)?, None)),
    })?;
    let edge =
        |(&(from, _), &(to, curve)): (&Corner<'_>, &Corner<'_>)| match curve {
            None => Ok(vec![from, to]),
            Some(("through", value)) => arc_through([from, place(value)?, to]).ok_or_else(|| {
                value.error("no arc leads through it", "give a point on the arc, between its ends")
            }),
            Some((_, controls)) => match controls.list(place)?[..] {
                [only] => Ok(bezier(&[from, only, to])),
                [first, second] => Ok(bezier(&[from, first, second, to])),
                _ => Err(controls
                    .error("is no Bézier curve", "give one or two control points, as in [[0.1, 0.2]]")),
            },
        };
    let outline = Contour {
        edges: items.iter().zip(items.iter().cycle().skip(1)).map(edge).collect::<Result<_, _>>()?,
    };
    outline.check().map_err(|problem| {
        value.error(problem, "edge n runs from corner n to the next, counted from zero")
    })?;
    Ok(outline)
}

/// A mesh that is written out in the scene.
fn listed(value: &Value) -> Result<Mesh, InputError> {
    let table = value.table(&["positions", "triangles", "uvs"])?;
    let positions = table.require("positions")?.list(|position| position.vector(LENGTH))?;
    let mesh = Mesh::new(positions, table.each("triangles", |corners| corners.array(Value::whole))?);
    let mesh = match table.optional("uvs", |uvs| uvs.list(|corners| corners.array(point)))? {
        Some(uvs) => mesh.and_then(|mesh| mesh.with_uvs(uvs)),
        None => mesh,
    };
    mesh.map_err(|error| {
        value.error(error, "count the vertices from zero, and give three UVs for each triangle")
    })
}

fn revolved(value: &Value, upright: Rotation3<f64>) -> Result<Mesh, InputError> {
    let table = value.table(REVOLVE_KEYS)?;
    let (profile, placement) = profile(table, upright)?;
    let mesh = Mesh::revolved(&profile, table.require("edge")?.positive(LENGTH)?)
        .map_err(|error| value.error(error, REMEDY))?;
    Ok(mesh.mapped(|at| placement.transform_point(&at.into()).coords))
}

/// The line that is revolved, and where its surface is put.
fn profile(table: Table<'_>, upright: Rotation3<f64>) -> Result<(Vec<[f64; 2]>, Affine3<f64>), InputError> {
    let profile = table.require("revolve")?.list(point)?;
    let scale = Vec3::new(1.0, 1.0, table.optional("depth", |depth| depth.positive(RATIO))?.unwrap_or(1.0));
    let origin = table.optional("origin", |origin| origin.vector(LENGTH))?.unwrap_or_default();
    let placement = Matrix4::new_translation(&origin)
        * upright.to_homogeneous()
        * Matrix4::new_nonuniform_scaling(&scale);
    Ok((profile, Affine3::from_matrix_unchecked(placement)))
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
