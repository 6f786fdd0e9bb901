//! The few entities of a text DXF file that patterns are made of, in the drawing's own coordinates.
//!
//! The `dxf` and `dxf-tools-rs` crates do not serve: both lose the outlines of CLO's files, with no error.

use std::collections::{HashMap, HashSet};
use std::f64::consts::{PI, TAU};

use nalgebra::{Matrix3, Rotation2};

use super::dxf_text::{EXPORT_AGAIN, Record, fault, records, unescaped};
use super::file::Fault;
use crate::geometry::mesh::{Polyline, arc};
use crate::numerics::math::Vec2;

/// Blocks may be inserted in blocks to this depth, and may make this many points beyond the file's own.
const DEEPEST: usize = 16;
const MOST_INSERTED: usize = 1_000_000;
/// A normal is along z if its other components are below this share of it.
const UPRIGHT: f64 = 1e-6;
const ELLIPSE_CHORDS: u32 = 256;

#[derive(Clone)]
pub enum Form {
    Text(String, Vec2),
    Point(Vec2),
    /// If it is closed, its first point is also its last.
    Line(Polyline),
    /// What it is, in words.
    Unsupported(String),
}

#[derive(Clone)]
pub struct Entity {
    pub layer: String,
    pub line: usize,
    pub form: Form,
}

pub struct Block {
    pub name: String,
    pub entities: Vec<Entity>,
}

#[derive(Default)]
pub(super) struct Drawing {
    /// Each block, as it is turned and scaled where it is first inserted. Those that are only parts of others are left out.
    pub blocks: Vec<Block>,
    /// Whether no block has an outline on AAMA's layers.
    pub is_plain: bool,
    /// Each insert of a block in a plain drawing, at its place.
    pub inserted: Vec<Block>,
    /// The entities that are in no block.
    pub loose: Vec<Entity>,
    /// The length of the header's `$INSUNITS`.
    pub unit: Option<f64>,
}

/// A block as it is defined, or the drawing itself.
#[derive(Default)]
struct Definition {
    name: String,
    base: Vec2,
    entities: Vec<Entity>,
    inserts: Vec<Insert>,
}

struct Insert {
    block: String,
    layer: String,
    line: usize,
    /// From the block's coordinates, less its base point.
    transform: Matrix3<f64>,
}

impl Entity {
    fn transformed(&self, transform: &Matrix3<f64>) -> Self {
        let map = |point: &Vec2| transform.transform_point(&(*point).into()).coords;
        let form = match &self.form {
            Form::Text(text, at) => Form::Text(text.clone(), map(at)),
            Form::Point(at) => Form::Point(map(at)),
            Form::Line(points) => Form::Line(points.iter().map(map).collect()),
            other => other.clone(),
        };
        Self { form, layer: self.layer.clone(), line: self.line }
    }

    /// Its points, in order.
    pub fn points(&self) -> &[Vec2] {
        match &self.form {
            Form::Text(_, at) | Form::Point(at) => std::slice::from_ref(at),
            Form::Line(points) => points,
            Form::Unsupported(_) => &[],
        }
    }
}

/// A bulge is the tangent of a quarter of the arc's sweep. A point that is repeated stays so, since grading may part the two.
fn line_through(mut vertices: Vec<(Vec2, f64)>, is_closed: bool) -> Form {
    let Some(&first) = vertices.first() else { return Form::Line(Vec::new()) };
    vertices.extend((is_closed && vertices[vertices.len() - 1].0 != first.0).then_some(first));
    let way = |ends: &[(Vec2, f64)]| {
        let sweep = if ends[0].0 == ends[1].0 { 0.0 } else { 4.0 * ends[0].1.atan() };
        arc([ends[0].0, ends[1].0], sweep).into_iter().skip(1)
    };
    let points = Vec::from_iter([first.0].into_iter().chain(vertices.windows(2).flat_map(way)));
    Form::Line(if points.iter().all(|&point| point == first.0) { Vec::new() } else { points })
}

/// An `ARC`, or a `CIRCLE`, as two halves.
fn round(record: &Record<'_>) -> Result<Form, Fault> {
    let (center, radius) = (record.point(10)?, record.number(40, 0.0)?);
    let [from, to] = [record.number(50, 0.0)?, record.number(51, 360.0)?].map(f64::to_radians);
    let sweep = TAU - (from - to).rem_euclid(TAU);
    let vertex = |share: f64| {
        (center + Rotation2::new(from + share * sweep) * Vec2::x() * radius, (sweep / 8.0).tan())
    };
    let is_whole = sweep > PI && (vertex(0.0).0 - vertex(1.0).0).norm() <= UPRIGHT * radius;
    Ok(line_through(
        [0.0, 0.5, 1.0][..3 - usize::from(is_whole)].iter().copied().map(vertex).collect(),
        is_whole,
    ))
}

/// An `ELLIPSE`, or an arc of one. It runs anticlockwise about its normal.
fn ellipse(record: &Record<'_>) -> Result<Form, Fault> {
    let (center, major) = (record.point(10)?, record.point(11)?);
    let minor = Vec2::new(-major.y, major.x) * record.number(40, 1.0)? * record.number(230, 1.0)?.signum();
    let [from, to] = [record.number(41, 0.0)?, record.number(42, TAU)?];
    let is_whole = (to - from).abs() >= TAU - UPRIGHT;
    let sweep = if is_whole { TAU } else { (to - from).rem_euclid(TAU) };
    let vertex = |step: u32| {
        let (sin, cos) = (from + sweep * f64::from(step) / f64::from(ELLIPSE_CHORDS)).sin_cos();
        (center + major * cos + minor * sin, 0.0)
    };
    Ok(line_through((0..=ELLIPSE_CHORDS - u32::from(is_whole)).map(vertex).collect(), is_whole))
}

/// From an entity's own plane to the drawing's. A normal along −z, as mirroring leaves it, turns x round. A tilted one has no such map.
fn of_plane(record: &Record<'_>) -> Result<Option<Matrix3<f64>>, Fault> {
    let [x, y, z] = [record.number(210, 0.0)?, record.number(220, 0.0)?, record.number(230, 1.0)?];
    Ok((x.hypot(y) <= UPRIGHT * z.abs())
        .then(|| Matrix3::new_nonuniform_scaling(&Vec2::new(z.signum(), 1.0))))
}

fn insert(record: &Record<'_>) -> Result<Insert, Fault> {
    let plane = of_plane(record)?
        .ok_or_else(|| fault(record.line, "this INSERT is tilted out of the plane".into()))?;
    let scale = Vec2::new(record.number(41, 1.0)?, record.number(42, 1.0)?);
    let place = Vec2::new(record.number(10, 0.0)?, record.number(20, 0.0)?);
    let turn = Rotation2::new(record.number(50, 0.0)?.to_radians()).to_homogeneous();
    Ok(Insert {
        block: unescaped(record.text(2)).to_lowercase(),
        layer: layer(record),
        line: record.line,
        transform: plane * Matrix3::new_translation(&place) * turn * Matrix3::new_nonuniform_scaling(&scale),
    })
}

/// A layer's number may be padded with zeros.
fn layer(record: &Record<'_>) -> String {
    record.text(8).parse::<u32>().map_or_else(|_| unescaped(record.text(8)), |number| number.to_string())
}

/// The drawing's own entities, and its blocks.
fn definitions(records: Vec<Record<'_>>) -> Result<(Definition, Vec<Definition>), Fault> {
    let (mut top, mut blocks, mut block) = (Definition::default(), Vec::new(), None::<Definition>);
    let mut records = records.into_iter().peekable();
    while let Some(record) = records.next() {
        let flags = record.number(70, 0.0).unwrap_or(0.0) as i64;
        let (form, is_in_own_plane) = match record.kind {
            "BLOCK" | "ENDBLK" | "ENDSEC" => {
                blocks.extend(block.take());
                if record.kind == "BLOCK" {
                    let base = Vec2::new(record.number(10, 0.0)?, record.number(20, 0.0)?);
                    block =
                        Some(Definition { name: unescaped(record.text(2)), base, ..Definition::default() });
                }
                continue;
            }
            "INSERT" => {
                block.as_mut().unwrap_or(&mut top).inserts.push(insert(&record)?);
                continue;
            }
            "TEXT" | "MTEXT" => {
                let place = record.point(10).unwrap_or_default();
                (Form::Text(unescaped(record.text(1)), place), record.kind == "TEXT")
            }
            "POINT" => (Form::Point(record.point(10)?), false),
            "LINE" => (line_through(vec![(record.point(10)?, 0.0), (record.point(11)?, 0.0)], false), false),
            "LWPOLYLINE" => (line_through(record.vertices(10)?, flags & 1 != 0), true),
            "POLYLINE" => {
                let mut vertices = Vec::new();
                while let Some(vertex) = records.next_if(|next| next.kind == "VERTEX") {
                    // The control points of a fitted spline are not on the line.
                    if vertex.number(70, 0.0)? as i64 & 16 == 0 {
                        vertices.extend(vertex.vertices(10)?);
                    }
                }
                (line_through(vertices, flags & 1 != 0), flags & 8 == 0)
            }
            "CIRCLE" | "ARC" => (round(&record)?, true),
            "ELLIPSE" if of_plane(&record)?.is_some() => (ellipse(&record)?, false),
            "ELLIPSE" | "SPLINE" => (Form::Unsupported(record.kind.into()), false),
            _ => continue,
        };
        let mut entity = Entity { layer: layer(&record), line: record.line, form };
        match of_plane(&record)? {
            _ if !is_in_own_plane => {}
            Some(plane) => entity = entity.transformed(&plane),
            None => entity.form = Form::Unsupported(format!("tilted {}", record.kind)),
        }
        // The group 67 marks what is on a printed sheet, such as its frame.
        if record.text(67) != "1" {
            block.as_mut().unwrap_or(&mut top).entities.push(entity);
        }
    }
    Ok((top, blocks))
}

/// Puts the entities of inserted blocks in the place of their inserts.
struct Inserter<'a> {
    blocks: HashMap<String, &'a Definition>,
    /// The points that may yet be made.
    room: usize,
}

impl Inserter<'_> {
    fn entities(
        &mut self,
        block: &Definition,
        transform: Matrix3<f64>,
        depth: usize,
    ) -> Result<Vec<Entity>, Fault> {
        let mut entities = Vec::from_iter(block.entities.iter().map(|entity| entity.transformed(&transform)));
        for insert in &block.inserts {
            let Some(&inner) = self.blocks.get(&insert.block) else { continue };
            let size = |entity: &Entity| match &entity.form {
                Form::Text(text, _) => entity.layer.len() + text.len(),
                _ => entity.layer.len() + entity.points().len(),
            };
            let cost =
                1 + inner.inserts.len() + inner.entities.iter().map(|entity| 1 + size(entity)).sum::<usize>();
            self.room = self.room.checked_sub(cost).filter(|_| depth < DEEPEST).ok_or_else(|| {
                fault(insert.line, "its blocks are inserted in each other too deeply, or too often".into())
            })?;
            let onward = transform * insert.transform * Matrix3::new_translation(&-inner.base);
            // What is on layer 0 takes the layer of its insert.
            for mut entity in self.entities(inner, onward, depth + 1)? {
                if entity.layer == "0" {
                    entity.layer.clone_from(&insert.layer);
                }
                entities.push(entity);
            }
        }
        Ok(entities)
    }
}

/// The length of the unit that has this number in `$INSUNITS`.
fn unit_of(code: &str) -> Option<f64> {
    let lengths =
        [("1", 0.0254), ("2", 0.3048), ("4", 1e-3), ("5", 1e-2), ("6", 1.0), ("10", 0.9144), ("14", 0.1)];
    lengths.into_iter().find(|unit| unit.0 == code).map(|unit| unit.1)
}

pub fn read(text: &str) -> Result<Drawing, Fault> {
    if text.starts_with("AutoCAD Binary DXF") {
        return Err(Fault::new("is a binary DXF file", EXPORT_AGAIN));
    }
    let records = records(text)?;
    let unit = records.iter().find_map(|record| record.variable("$INSUNITS")).and_then(unit_of);
    let (top, blocks) = definitions(records)?;
    let key = |block: &Definition| block.name.to_lowercase();
    let mut inserter =
        Inserter { blocks: blocks.iter().map(|block| (key(block), block)).collect(), room: MOST_INSERTED };
    let first = HashMap::<_, _>::from_iter(top.inserts.iter().rev().map(|insert| (&insert.block, insert)));
    let inner =
        HashSet::<_>::from_iter(blocks.iter().flat_map(|block| &block.inserts).map(|insert| &insert.block));
    let mut drawing = Drawing { unit, ..Drawing::default() };
    for block in &blocks {
        // A CAD program's own blocks, such as arrowheads and sheets, begin with these signs.
        let is_tools = block.name.starts_with(['*', '_', '$'])
            && block.entities.iter().all(|entity| entity.layer != "1");
        let transform = match first.get(&key(block)) {
            // Where a piece lies in the drawing does not matter.
            Some(insert) => insert.transform.fixed_view::<2, 2>(0, 0).into_owned().to_homogeneous(),
            None if is_tools || inner.contains(&key(block)) => continue,
            None => Matrix3::identity(),
        };
        drawing
            .blocks
            .push(Block { name: block.name.clone(), entities: inserter.entities(block, transform, 0)? });
    }
    let has_outline = |entity: &Entity| {
        ["1", "14"].contains(&&*entity.layer) && !matches!(entity.form, Form::Text(..) | Form::Point(_))
    };
    drawing.is_plain = !drawing.blocks.iter().flat_map(|block| &block.entities).any(has_outline);
    if drawing.is_plain {
        for insert in top.inserts {
            let Some(name) = inserter.blocks.get(&insert.block).map(|block| block.name.clone()) else {
                continue;
            };
            let entities = inserter.entities(
                &Definition { inserts: vec![insert], ..Definition::default() },
                Matrix3::identity(),
                0,
            )?;
            drawing.inserted.push(Block { name, entities });
        }
    }
    Ok(Drawing { loose: top.entities, ..drawing })
}
