//! The tables of pins, handles, forces, line loads, elastics, masses, velocities, creases, imperfections and drag.

use super::reader::Reader;
use crate::description::{Drag, Elastic, Force, Handle, Imperfection, Pin, Selection};
use crate::document::{InputError, Table, Value};
use crate::numerics::math::Vec3;
use crate::units::{ANGLE, DAMPING, Dimension, FORCE, LENGTH, MASS, RATE, SPEED, TIME};

const SELECTORS: [&str; 6] = ["vertices", "box", "line", "sphere", "nearest", "side"];

/// A table that selects vertices, and has the `other` keys too.
pub fn selecting<'a>(value: &'a Value, other: &[&str]) -> Result<(Table<'a>, Selection), InputError> {
    let table = value.table(&[&SELECTORS, other].concat())?;
    let selection = match table.one_of(&SELECTORS)? {
        ("vertices", list) => Selection::Vertices(list.list(Value::whole)?),
        ("box", corners) => {
            let [low, high] = corners.array(|corner| corner.vector(LENGTH))?;
            Selection::Box(low, high)
        }
        ("line", ends) => {
            let [from, to] = ends.array(|end| end.vector(LENGTH))?;
            Selection::Line(from, to)
        }
        ("nearest", point) => Selection::Nearest(point.vector(LENGTH)?),
        ("side", name) => Selection::Side(name.text()?.into()),
        (_, sphere) => {
            let sphere = sphere.table(&["center", "radius"])?;
            Selection::Sphere(
                sphere.require("center")?.vector(LENGTH)?,
                sphere.require("radius")?.quantity(LENGTH)?,
            )
        }
    };
    Ok((table, selection))
}

pub fn pin(value: &Value) -> Result<Pin, InputError> {
    let (table, vertices) = selecting(value, &["name", "axes", "clamp", "move", "turn"])?;
    let pin = table.apply("axes", axes, Pin::new(vertices), Pin::axes)?;
    let pin = table.apply("name", Value::text, pin, Pin::name)?;
    let pin = table.apply("clamp", Value::flag, pin, Pin::clamp)?;
    let pin = table.apply("turn", |value| value.vector(ANGLE), pin, Pin::turn)?;
    table.apply("move", |value| value.vector(LENGTH), pin, Pin::displacement)
}

pub fn elastic(value: &Value) -> Result<Elastic, InputError> {
    let (table, vertices) = selecting(value, &["stiffness", "length"])?;
    let elastic = Elastic::new(vertices, table.require("stiffness")?.positive(FORCE)?);
    table.apply("length", |length| length.positive(LENGTH), elastic, Elastic::length)
}

/// `name` serves if it has none.
pub fn handle(value: &Value, name: &str) -> Result<Handle, InputError> {
    let (table, vertices) = selecting(value, &["name", "keyframes", "grab", "release"])?;
    let handle = Handle::new(table.optional("name", Value::text)?.unwrap_or(name), vertices);
    let handle = table.apply("grab", |time| time.quantity(TIME), handle, Handle::grab)?;
    let handle = table.apply("release", |time| time.quantity(TIME), handle, Handle::release)?;
    let keyframes = table.each("keyframes", |key| {
        let key = key.table(&["time", "move"])?;
        Ok((
            key.require("time")?.quantity(TIME)?,
            key.optional("move", |to| to.vector(LENGTH))?.unwrap_or_default(),
        ))
    })?;
    Ok(keyframes.into_iter().fold(handle, |handle, (time, displacement)| handle.keyframe(time, displacement)))
}

pub fn axes(value: &Value) -> Result<[bool; 3], InputError> {
    let letters = value.text()?.to_lowercase();
    if letters.is_empty() || !letters.chars().all(|letter| "xyz".contains(letter)) {
        return Err(value.error(
            format!("{letters:?} is not a set of axes"),
            "give some of the letters x, y and z, such as \"xz\"",
        ));
    }
    Ok(['x', 'y', 'z'].map(|axis| letters.contains(axis)))
}

impl Reader<'_> {
    /// A force or, with a force per length as its `dimension`, a line load.
    pub fn force(&mut self, value: &Value, dimension: Dimension) -> Result<Force, InputError> {
        let (table, vertices) = selecting(value, &["force", "keyframes"])?;
        let keyframes = match table.one_of(&["force", "keyframes"])? {
            ("force", force) => return Ok(Force::steady(vertices, force.vector(dimension)?)),
            (_, keyframes) => keyframes,
        };
        if self.is_static {
            self.warnings.push("a static solve takes only the last keyframe of a force".into());
        }
        let keyframes = keyframes.list(|key| {
            let key = key.table(&["time", "force"])?;
            Ok((key.require("time")?.quantity(TIME)?, key.require("force")?.vector(dimension)?))
        })?;
        Ok(Force::keyframed(vertices, keyframes))
    }
}

pub fn mass(value: &Value) -> Result<(Selection, f64), InputError> {
    let (table, vertices) = selecting(value, &["mass"])?;
    Ok((vertices, table.require("mass")?.positive(MASS)?))
}

pub fn drag(value: &Value) -> Result<Drag, InputError> {
    const KEYS: &[&str] = &["rate", "coefficient"];
    match value.table(KEYS)?.one_of(KEYS)? {
        ("rate", rate) => rate.quantity(RATE).map(Drag::Rate),
        (_, coefficient) => coefficient.quantity(DAMPING).map(Drag::Coefficient),
    }
}

pub fn crease(value: &Value) -> Result<(Selection, f64), InputError> {
    let (table, vertices) = selecting(value, &["angle"])?;
    Ok((vertices, table.require("angle")?.quantity(ANGLE)?))
}

pub fn imperfection(value: &Value) -> Result<Imperfection, InputError> {
    let table = value.table(&["amplitude", "seed", "folds"])?;
    let seed = table.optional("seed", Value::whole)?.unwrap_or(0);
    table.apply(
        "folds",
        Value::count,
        Imperfection::new(table.require("amplitude")?.positive(LENGTH)?, seed as u64),
        Imperfection::folds,
    )
}

pub fn velocity(value: &Value) -> Result<(Selection, Vec3), InputError> {
    let (table, vertices) = selecting(value, &["velocity"])?;
    Ok((vertices, table.require("velocity")?.vector(SPEED)?))
}
