//! The numbers of a cut that an equilibrium is differentiated by: a shape's own lengths and corners, and the round of each of its edges.

use serde_json::json;

use crate::description::{CutCloth, Setup};
use crate::document::Value;
use crate::geometry::mesh::{Contour, Shape};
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
            let (at, outline) = (key_of_shape(setup, root, [index, place]), shape.contour());
            let step = NUDGE * outline.signed_area().abs().sqrt();
            let mut add = |key: String, value: f64, nudged: Shape| {
                let change = Change::of_cut(step, index, move |cloth| {
                    cloth.shapes_mut().skip(place).take(1).for_each(|shape| shape.clone_from(&nudged));
                });
                found.push(Parameter {
                    key: format!("{at}.{key}"),
                    unit: "m",
                    value,
                    change,
                    uncertainty: None,
                });
            };
            let stated = root
                .and_then(|root| root.at(&path_of_shape(cloth, [index, place])))
                .filter(|_| cloth.sail.is_none());
            let stated = stated.filter(|table| BOUNDARIES.iter().any(|key| table.get(key).is_some()));
            let written = Value::of_json(&json!(shape), "").ok();
            match stated.or(written.as_ref()).and_then(|table| of_boundary(table, shape, step)) {
                Some(numbers) => numbers.into_iter().for_each(|(key, value, nudged)| add(key, value, nudged)),
                // A sail's corners follow from its design.
                None if cloth.sail.is_some() => {}
                None => {
                    for (corner, axis) in
                        (0..outline.edges.len()).flat_map(|corner| [(corner, 0), (corner, 1)])
                    {
                        let nudged =
                            shape.with_outline(&with_corner_moved(&outline, corner, Vec2::ith(axis, step)));
                        add(format!("corner.{corner}.{axis}"), outline.edges[corner][0][axis], nudged);
                    }
                }
            }
            for edge in (0..outline.edges.len()).filter(|_| !shape.corners().is_empty()) {
                let bump = |other: usize, share: f64| {
                    outline.outward(edge, share)
                        * (f64::from(other == edge) * step * 4.0 * share * (1.0 - share))
                };
                add(
                    format!("round.{edge}"),
                    0.0,
                    shape.with_outline(&outline.shifted(bump, |other| other == edge)),
                );
            }
        }
    }
    found
}

fn path_of_shape(cloth: &CutCloth, [index, place]: [usize; 2]) -> String {
    if cloth.source.is_some() {
        format!("cloth.{index}.mesh")
    } else {
        format!("cloth.{index}.panel.{place}")
    }
}

/// The key of a cloth's shape, given their places. A panel of a pattern's file or of a sail is in no table, and is known by its name.
pub fn key_of_shape(setup: &Setup, root: Option<&Value>, [index, place]: [usize; 2]) -> String {
    let cloth = &setup.cloths[index];
    let of_cloth =
        root.map_or(format!("cloth.{}", cloth.name), |root| root.spelling(&format!("cloth.{index}")));
    let is_listed =
        root.is_some_and(|root| root.at(&format!("cloth.{index}.pattern")).is_none()) && cloth.sail.is_none();
    match root.filter(|_| is_listed) {
        Some(root) => root.spelling(&path_of_shape(cloth, [index, place])),
        None if cloth.source.is_some() => format!("{of_cloth}.mesh"),
        None => format!("{of_cloth}.panel.{}", cloth.panels[place].name),
    }
}

/// The curves that meet at the corner are carried along.
fn with_corner_moved(outline: &Contour, corner: usize, by: Vec2) -> Contour {
    let weight = |edge: usize, share: f64| {
        f64::from(edge == corner) * (1.0 - share)
            + f64::from((edge + 1) % outline.edges.len() == corner) * share
    };
    outline.shifted(|edge, share| by * weight(edge, share), |_| false)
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
