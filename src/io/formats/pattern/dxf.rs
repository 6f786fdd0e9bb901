//! The few entities of a text DXF file that patterns are made of.
//!
//! The `dxf` and `dxf-tools-rs` crates do not serve: both lose the outlines of CLO's files, with no error.

use super::file::Fault;
use crate::geometry::mesh::{Polyline, arc};
use crate::numerics::math::Vec2;

const EXPORT_AGAIN: &str = "export it again, as AAMA or ASTM DXF in text";

pub enum Form {
    Text(String),
    Point(Vec2),
    /// The way from each vertex to the next, which may be an arc.
    Line(Vec<Polyline>),
    /// Its type.
    Other(String),
}

pub struct Entity {
    pub layer: String,
    pub line: usize,
    pub form: Form,
}

#[derive(Default)]
pub struct Block {
    pub name: String,
    pub entities: Vec<Entity>,
}

#[derive(Default)]
pub(super) struct Drawing {
    pub blocks: Vec<Block>,
    /// The entities that are in no block.
    pub loose: Vec<Entity>,
}

/// A group with the code 0, and the groups that follow it, each as its line, its code and its value.
struct Record<'a> {
    kind: &'a str,
    line: usize,
    groups: Vec<(usize, i32, &'a str)>,
}

impl Record<'_> {
    fn text(&self, code: i32) -> &str {
        self.groups.iter().find(|group| group.1 == code).map_or("", |group| group.2)
    }

    /// Each point whose x has this code, with its bulge.
    fn vertices(&self, code: i32) -> Result<Vec<(Vec2, f64)>, Fault> {
        let mut vertices: Vec<(Vec2, f64)> = Vec::new();
        for &(line, own, text) in self.groups.iter().filter(|group| [code, code + 10, 42].contains(&group.1))
        {
            let number = text.parse().ok().filter(|number: &f64| number.is_finite());
            let number = number.ok_or_else(|| fault(line, format!("{text:?} is not a finite number")))?;
            match vertices.last_mut() {
                _ if own == code => vertices.push((Vec2::new(number, f64::NAN), 0.0)),
                Some(last) if own == 42 => last.1 = number,
                Some(last) => last.0.y = number,
                None => {}
            }
        }
        if vertices.is_empty() || vertices.iter().any(|vertex| vertex.0.y.is_nan()) {
            return Err(fault(self.line, format!("this {} lacks a coordinate", self.kind)));
        }
        Ok(vertices)
    }

    fn point(&self, code: i32) -> Result<Vec2, Fault> {
        Ok(self.vertices(code)?[0].0)
    }

    /// A bulge is the tangent of a quarter of the arc's sweep.
    fn line_through(&self, mut vertices: Vec<(Vec2, f64)>) -> Form {
        let is_closed = self.text(70).parse().is_ok_and(|flags: f64| flags as i64 & 1 == 1);
        vertices.extend(vertices.first().copied().filter(|_| is_closed));
        let ways = vertices.windows(2).filter(|ends| ends[0].0 != ends[1].0);
        Form::Line(ways.map(|ends| arc([ends[0].0, ends[1].0], 4.0 * ends[0].1.atan())).collect())
    }
}

fn fault(line: usize, problem: String) -> Fault {
    Fault { line: Some(line), ..Fault::new(problem, EXPORT_AGAIN) }
}

fn records(text: &str) -> Result<Vec<Record<'_>>, Fault> {
    if text.starts_with("AutoCAD Binary DXF") {
        return Err(Fault::new("is a binary DXF file", EXPORT_AGAIN));
    }
    let (mut records, mut lines) =
        (Vec::<Record<'_>>::new(), (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim)));
    // A value may be empty, but a code may not.
    while let Some(((line, code), (_, value))) = lines.find(|line| !line.1.is_empty()).zip(lines.next()) {
        let shown = || String::from_iter(code.chars().take(40));
        match code.parse().map_err(|_| fault(line, format!("{:?} is not a DXF group code", shown())))? {
            0 if value == "EOF" => return Ok(records),
            0 => records.push(Record { kind: value, line: line + 1, groups: Vec::new() }),
            code => records.last_mut().into_iter().for_each(|last| last.groups.push((line + 1, code, value))),
        }
    }
    Err(Fault::new("ends before its EOF, so pieces may be missing", EXPORT_AGAIN))
}

pub fn read(text: &str) -> Result<Drawing, Fault> {
    let (mut drawing, mut block) = (Drawing::default(), None::<Block>);
    let mut records = records(text)?.into_iter().peekable();
    while let Some(record) = records.next() {
        let form = match record.kind {
            "BLOCK" | "ENDBLK" | "ENDSEC" => {
                drawing.blocks.extend(block.take());
                block = (record.kind == "BLOCK")
                    .then(|| Block { name: record.text(2).into(), ..Block::default() });
                continue;
            }
            "TEXT" | "MTEXT" => Form::Text(record.text(1).into()),
            "POINT" => Form::Point(record.point(10)?),
            "LINE" => Form::Line(vec![vec![record.point(10)?, record.point(11)?]]),
            "LWPOLYLINE" => record.line_through(record.vertices(10)?),
            "POLYLINE" => {
                let mut vertices = Vec::new();
                while let Some(vertex) = records.next_if(|next| next.kind == "VERTEX") {
                    vertices.extend(vertex.vertices(10)?);
                }
                record.line_through(vertices)
            }
            "CIRCLE" | "ARC" | "ELLIPSE" | "SPLINE" => Form::Other(record.kind.into()),
            _ => continue,
        };
        let entities = block.as_mut().map_or(&mut drawing.loose, |block| &mut block.entities);
        entities.push(Entity { layer: record.text(8).into(), line: record.line, form });
    }
    Ok(drawing)
}
