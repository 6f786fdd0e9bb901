//! GarmentCode's specification files (Korosteleva and Sorkine-Hornung, 2023): panels, their places and their stitches.

use std::collections::HashMap;
use std::f64::consts::TAU;

use nalgebra::Rotation3;
use serde_json::Value;

use super::file::{
    Choice, Fault, MOST_PIECES, PatternFile, PatternPiece, Stitch, plain_name, too_many_pieces,
};
use super::scale;
use crate::description::WAIST;
use crate::geometry::mesh::{Contour, Polyline, arc, bezier, corners_of};
use crate::numerics::math::{Vec2, Vec3, is_positive};

const EXPORT_AGAIN: &str = "mend it, or export the pattern again";
/// The label of the edges at the waist.
const LOWER_INTERFACE: &str = "lower_interface";
/// A radius that falls short of half its chord by less than this share is that of a half circle, rounded.
const ROUNDED: f64 = 1e-3;

/// How the file's numbers are meant.
#[derive(Clone, Copy)]
struct Conventions {
    unit: f64,
    /// Whether control points are in the panel's coordinates, and not in their chord's.
    is_absolute: bool,
}

pub fn read(text: &str, choice: Choice<'_>) -> Result<PatternFile, Fault> {
    let root: Value = serde_json::from_str(text).map_err(|error| {
        Fault::new(format!("not valid JSON: {error}"), EXPORT_AGAIN).at_line(error.line())
    })?;
    let panels =
        root["pattern"]["panels"].as_object().filter(|panels| !panels.is_empty()).ok_or_else(|| {
            Fault::new("has no `pattern.panels`", "give the specification that GarmentCode writes")
        })?;
    if panels.len() > MOST_PIECES {
        return Err(too_many_pieces());
    }
    if choice.size.is_some() {
        return Err(Fault::new("has one size only", "leave out `size`"));
    }
    let stated = root["properties"]["units_in_meter"].as_f64().map(f64::recip);
    let unit = choice.unit.or(stated).filter(|&unit| is_positive(unit)).ok_or_else(|| {
        Fault::new("`properties.units_in_meter` is missing or not above zero", "add it: 100 is centimetres")
    })?;
    let conventions = Conventions { unit, is_absolute: root["properties"]["curvature_coords"] == "absolute" };
    let pieces = panels.iter().map(|(name, panel)| {
        piece(name, panel, conventions).map_err(|fault| fault.within(format!("panel {name:?}")))
    });
    let pieces: Vec<_> = pieces.collect::<Result<_, _>>()?;
    if choice.unit.is_none() {
        let boxes = pieces.iter().map(|piece| corners_of(piece.outline.points()));
        scale::check_json(boxes.map(|[low, high]| (high - low).max()).fold(0.0, f64::max) / unit, unit)?;
    }
    let listed = match &root["pattern"]["stitches"] {
        Value::Null => &[],
        listed => list(listed, "`stitches`")?,
    };
    let (mut stitches, mut sewn_by) = (Vec::new(), HashMap::new());
    for (index, value) in listed.iter().enumerate() {
        let stitch = stitch(value, &pieces).map_err(|fault| fault.within(format!("stitch {index}")))?;
        for (piece, edge) in stitch.lips {
            if let Some(earlier) = sewn_by.insert((piece, edge), index) {
                let problem = format!(
                    "panel {:?}: edge {edge}: is in stitch {earlier} and in stitch {index}",
                    pieces[piece].name
                );
                return Err(Fault::new(problem, "a seam joins two lips, so sew each edge once"));
            }
        }
        stitches.push(stitch);
    }
    Ok(PatternFile { pieces, stitches, notes: Vec::new() })
}

fn list<'a>(value: &'a Value, what: &str) -> Result<&'a [Value], Fault> {
    value
        .as_array()
        .map(Vec::as_slice)
        .ok_or_else(|| Fault::new(format!("{what} is not a list"), EXPORT_AGAIN))
}

/// A flag counts as zero or one.
fn numbers<const N: usize>(value: &Value, what: &str) -> Result<[f64; N], Fault> {
    let number = |item: &Value| item.as_f64().or(item.as_bool().map(f64::from));
    let items = value.as_array().and_then(|items| items.iter().map(number).collect::<Option<Vec<_>>>());
    items
        .and_then(|items| items.try_into().ok())
        .ok_or_else(|| Fault::new(format!("{what} is not a list of {N} numbers"), EXPORT_AGAIN))
}

fn piece(name: &str, panel: &Value, conventions: Conventions) -> Result<PatternPiece, Fault> {
    let vertices = list(&panel["vertices"], "`vertices`")?.iter().enumerate().map(|(index, vertex)| {
        numbers(vertex, &format!("vertex {index}")).map(|at| Vec2::from(at) * conventions.unit)
    });
    let (vertices, edges) = (vertices.collect::<Result<Vec<_>, _>>()?, list(&panel["edges"], "`edges`")?);
    let lines = edges.iter().enumerate().map(|(index, edge)| {
        line(edge, &vertices, conventions).map_err(|fault| fault.within(format!("edge {index}")))
    });
    let outline = Contour { edges: lines.collect::<Result<_, _>>()? };
    let is_open =
        |&edge: &usize| outline.edges[edge].last() != outline.edges[(edge + 1) % edges.len()].first();
    if let Some(edge) = (0..edges.len()).find(is_open) {
        let problem = format!("edge {edge}: does not end where edge {} begins", (edge + 1) % edges.len());
        return Err(Fault::new(problem, "list the edges in order round the panel"));
    }
    let mut labels = Vec::new();
    for (index, edge) in edges.iter().enumerate() {
        let label = edge["label"].as_str().filter(|label| !label.is_empty());
        labels.extend(label.map(|label| (index, plain_name(label))));
        labels.extend(label.filter(|&label| label == LOWER_INTERFACE).map(|_| (index, WAIST.into())));
    }
    let [x, y, z] = numbers(&panel["rotation"], "`rotation`")?.map(f64::to_radians);
    let (turn, origin) =
        (Rotation3::from_euler_angles(x, y, z), Vec3::from(numbers(&panel["translation"], "`translation`")?));
    // The edges run anticlockwise round the cloth's right side, so a panel whose edges do not is seen from the other.
    let facing = outline.signed_area().signum();
    Ok(PatternPiece {
        name: name.into(),
        outline: outline.mapped(|point| Vec2::new(facing * point.x, point.y)),
        labels,
        is_sideways: is_sleeve(name, panel),
        placement: Some((origin * conventions.unit, [turn * Vec3::x() * facing, turn * Vec3::y()])),
        ..PatternPiece::default()
    })
}

/// A sleeve is drafted with the arm along x. A cuff is on the arm too, but is drafted as a band, with the arm along y.
fn is_sleeve(name: &str, panel: &Value) -> bool {
    let name = name.to_lowercase();
    (panel["label"] == "arm" || name.contains("sleeve")) && !name.contains("cuff")
}

fn line(edge: &Value, vertices: &[Vec2], conventions: Conventions) -> Result<Polyline, Fault> {
    let [from, to] = numbers::<2>(&edge["endpoints"], "`endpoints`")?.map(|index| {
        let vertex = vertices.get(index as usize).filter(|_| index >= 0.0 && index.fract() == 0.0);
        vertex.copied().ok_or_else(|| Fault::new(format!("there is no vertex {index}"), EXPORT_AGAIN))
    });
    let (from, to, curvature) = (from?, to?, &edge["curvature"]);
    let chord = to - from;
    let control = |value: &Value| {
        numbers(value, "a control point").map(|[along, across]| match conventions.is_absolute {
            true => Vec2::new(along, across) * conventions.unit,
            false => from + chord * along + Vec2::new(-chord.y, chord.x) * across,
        })
    };
    let parameters = &curvature["params"];
    match (curvature, curvature["type"].as_str(), parameters.as_array().map(Vec::as_slice)) {
        (Value::Null, ..) => Ok(vec![from, to]),
        (Value::Array(_), ..) => Ok(bezier(&[from, control(curvature)?, to])),
        (_, Some("quadratic"), Some([only])) => Ok(bezier(&[from, control(only)?, to])),
        (_, Some("cubic"), Some([first, second])) => {
            Ok(bezier(&[from, control(first)?, control(second)?, to]))
        }
        (_, Some("circle"), _) => {
            let [radius, is_large, is_right] = numbers(parameters, "the circle's `params`")?;
            let sine = chord.norm() / (2.0 * radius * conventions.unit);
            if !(sine > 0.0 && sine < 1.0 + ROUNDED) {
                return Err(Fault::new(format!("no arc of radius {radius} joins its ends"), EXPORT_AGAIN));
            }
            let small = 2.0 * sine.min(1.0).asin();
            let sweep = if is_large == 0.0 { small } else { TAU - small };
            Ok(arc([from, to], if is_right == 0.0 { -sweep } else { sweep }))
        }
        _ => Err(Fault::new(
            format!("the curvature {curvature} is not supported"),
            "use a quadratic with one control point, a cubic with two, or a circle",
        )),
    }
}

fn stitch(value: &Value, pieces: &[PatternPiece]) -> Result<Stitch, Fault> {
    let (lips, is_parallel) = match list(value, "it")? {
        [first, second] => ([first, second], false),
        [first, second, tag] if tag == "right_wrong" => ([first, second], true),
        _ => {
            let problem = format!("{value} is not supported");
            return Err(Fault::new(problem, "give two edges, and at most \"right_wrong\" after them"));
        }
    };
    let [first, second] = lips.map(|lip| {
        let (name, edge) = (&lip["panel"], &lip["edge"]);
        let piece = pieces.iter().position(|piece| *name == piece.name);
        let piece = piece.ok_or_else(|| Fault::new(format!("there is no panel {name}"), EXPORT_AGAIN))?;
        let count = pieces[piece].outline.edges.len();
        edge.as_u64().filter(|&edge| edge < count as u64).map(|edge| (piece, edge as usize)).ok_or_else(
            || {
                Fault::new(
                    format!("panel {name}: edge {edge}: is not one of its {count}"),
                    "count edges from zero",
                )
            },
        )
    });
    Ok(Stitch { lips: [first?, second?], is_parallel })
}
