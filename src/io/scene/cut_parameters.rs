//! The numbers of a cut that an equilibrium is differentiated by: a shape's own lengths and corners, and the round of each of its edges.

use serde_json::json;

use crate::description::{CutCloth, Setup};
use crate::document::Value;
use crate::geometry::mesh::Shape;
use crate::numerics::math::Vec2;
use crate::schema::{Context, Stated, Unit};
use crate::solve::NUDGE;
use crate::study::{Change, Parameter};
use crate::units::LENGTH;

const BOUNDARIES: [&str; 4] = ["rectangle", "disc", "polygon", "outline"];

/// `root` is the scene as it was stated, if it was.
pub fn of_cuts(setup: &Setup, root: Option<&Value>) -> Vec<Parameter> {
    let mut found = Vec::new();
    for (index, cloth) in setup.cloths.iter().enumerate().filter(|cloth| cloth.1.material.fabric().is_some())
    {
        for (place, shape) in cloth.shapes().enumerate() {
            let (at, step) = (
                key_of_reshape(setup, root, [index, place]),
                NUDGE * shape.contour().signed_area().abs().sqrt(),
            );
            let mut add = |key: String, value: f64, nudged: Shape| {
                let change = Change::of_cut(step, index, move |cloth| {
                    cloth.shapes_mut().skip(place).take(1).for_each(|shape| shape.clone_from(&nudged));
                });
                found.push(Parameter { key, unit: "m", value, change, uncertainty: None });
            };
            let name = &cloth.shape_names()[place];
            let change = cloth.reshapes.iter().find(|entry| entry.0 == *name).map(|entry| &entry.1);
            let path = path_of_shape(cloth, [index, place]);
            let written = Value::of_json(&json!(shape), "").ok();
            let table = root.map_or(written.as_ref(), |root| root.at(&path));
            let stated = table
                .filter(|_| cloth.sail.is_none() && change.is_none())
                .and_then(|table| of_boundary(table, shape, step));
            // A sail's corners follow from its design.
            let has_corners = stated.is_some() || cloth.sail.is_some();
            for (key, value, nudged) in stated.into_iter().flatten() {
                add(format!("{}.{key}", spelled(root, &path)), value, nudged);
            }
            for number in 0..shape.corners().len() {
                let (shift, round) = change.map_or((Vec2::zeros(), 0.0), |change| change.at(number));
                let nudged = |by: (Vec2, f64)| {
                    shape.reshaped(|other| if other == number { by } else { Default::default() })
                };
                for (axis, name) in ["x", "y"].into_iter().enumerate().filter(|_| !has_corners) {
                    add(
                        format!("{at}.corner.{number}.{name}"),
                        shift[axis],
                        nudged((Vec2::ith(axis, step), 0.0)),
                    );
                }
                add(format!("{at}.round.{number}"), round, nudged((Vec2::zeros(), step)));
            }
        }
    }
    found
}

/// A `path` as the scene spells it, if that was stated.
fn spelled(root: Option<&Value>, path: &str) -> String {
    root.map_or(path.into(), |root| root.spelling(path))
}

fn path_of_shape(cloth: &CutCloth, [index, place]: [usize; 2]) -> String {
    if cloth.source.is_some() {
        format!("cloth.{index}.mesh")
    } else {
        format!("cloth.{index}.panel.{place}")
    }
}

/// The key of the changes of a cloth's shape, given their places.
pub fn key_of_reshape(setup: &Setup, root: Option<&Value>, [index, place]: [usize; 2]) -> String {
    let path = format!("cloth.{index}");
    format!("{}.reshape.{}", spelled(root, &path), setup.cloths[index].shape_names()[place])
}

/// Each number of the boundary in a shape's `table`: its key, its value, and the `shape` in which it is a `step` more. There are none if curves are drawn as chords.
fn of_boundary(table: &Value, shape: &Shape, step: f64) -> Option<Vec<(String, f64, Shape)>> {
    let (name, boundary) = BOUNDARIES.into_iter().find_map(|name| Some((name, table.get(name)?)))?;
    let (mut keys, mut left) = (Vec::new(), vec![(name.to_owned(), boundary)]);
    while let Some((key, value)) = left.pop() {
        value.get("via").is_none().then_some(())?;
        let items = (0..).map_while(|index| Some((index.to_string(), value.item(index)?)));
        let inside = Vec::from_iter(
            items.chain(value.entries().unwrap_or_default().iter().map(|entry| (entry.0.clone(), &entry.1))),
        );
        keys.extend(inside.is_empty().then(|| key.clone()).zip(value.quantity(LENGTH).ok()));
        left.extend(inside.into_iter().rev().map(|(step, value)| (format!("{key}.{step}"), value)));
    }
    let nudged = |(key, value): (String, f64)| {
        let (mut alone, mut nudged) = (json!({ name: boundary.to_json() }), shape.clone());
        *alone.pointer_mut(&format!("/{}", key.replace('.', "/")))? = json!(value + step);
        let read =
            Shape::read(&Value::of_json(&alone, "").ok()?, Unit::NONE, &mut Context::default()).ok()?;
        (nudged.outline, nudged.rectangle) = (read.outline, read.rectangle);
        Some((key, value, nudged))
    };
    Some(keys.into_iter().filter_map(nudged).collect())
}
