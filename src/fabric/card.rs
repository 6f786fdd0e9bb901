//! Fabric cards in TOML.

use std::path::Path;

use super::Fabric;
use crate::document::{self, InputError, Table, Value};
use crate::units::{AREAL_DENSITY, LENGTH, PRESSURE, RATIO, RIGIDITY, STIFFNESS};

/// The key under which an inline table names the card that it amends.
pub const BASE_KEY: &str = "card";

const KEYS: &[&str] = &[
    "format",
    "name",
    "density",
    "thickness",
    "stretch",
    "coupling",
    "shear",
    "bending",
    "bending_coupling",
    "twist",
    "limit",
    "isotropic",
];

const BUNDLED: &[(&str, &str)] = &[
    ("sailcloth", include_str!("../../examples/fabrics/sailcloth.toml")),
    ("shirting", include_str!("../../examples/fabrics/shirting.toml")),
];

impl Fabric {
    /// Reads a fabric card.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        read_card(&document::load(path.as_ref())?)
    }
}

/// Reads a scene's `fabric`: a path relative to `folder`, a bundled card's name, or a table.
pub fn read_fabric(value: &Value, folder: &Path) -> Result<Fabric, InputError> {
    if value.as_text().is_some() {
        return read_card(&find_card(value, folder)?);
    }
    let Some(base) = value.get(BASE_KEY) else { return read_card(value) };
    let mut card = find_card(base, folder)?;
    card.overlay(value, BASE_KEY);
    read_card(&card)
}

fn find_card(reference: &Value, folder: &Path) -> Result<Value, InputError> {
    let name = reference.text()?;
    let path = folder.join(name);
    if path.is_file() {
        return document::load(&path);
    }
    match BUNDLED.iter().find(|card| card.0 == name) {
        Some((name, text)) => document::parse(text, name),
        None => {
            let names: Vec<_> = BUNDLED.iter().map(|card| card.0).collect();
            Err(reference.error(
                format!("there is no file {} and no bundled card of that name", path.display()),
                format!("give a path relative to the scene, or one of: {}", names.join(", ")),
            ))
        }
    }
}

fn read_card(value: &Value) -> Result<Fabric, InputError> {
    let card = value.table(KEYS)?;
    card.check_format()?;
    card.optional("name", Value::text)?;
    let density = card.require("density")?.quantity(AREAL_DENSITY)?;
    let thickness = card.require("thickness")?.quantity(LENGTH)?;
    let mut fabric = match card.get("isotropic") {
        Some(plate) => read_plate(plate, density, thickness)?,
        None => {
            for key in ["stretch", "shear", "bending"] {
                card.require(key)?;
            }
            Fabric::woven(density, thickness, [0.0; 2], 0.0, [0.0; 2])
        }
    };
    apply_direct_values(card, &mut fabric)?;
    fabric.check().map_err(|error| card.get(error.key).unwrap_or(value).error(&error, error.remedy))?;
    Ok(fabric)
}

fn read_plate(value: &Value, density: f64, thickness: f64) -> Result<Fabric, InputError> {
    let plate = value.table(&["young", "poisson"])?;
    let young = plate.require("young")?.positive(PRESSURE)?;
    let poisson = plate.require("poisson")?;
    let ratio = poisson.quantity(RATIO)?;
    if ratio <= -1.0 || ratio > 0.5 {
        return Err(poisson.error(
            format!("no isotropic solid has a Poisson's ratio of {ratio}"),
            "give a ratio above -1 and up to 0.5",
        ));
    }
    Ok(Fabric::isotropic(density, thickness, young, ratio))
}

fn apply_direct_values(card: Table<'_>, fabric: &mut Fabric) -> Result<(), InputError> {
    fabric.stretch = card.optional("stretch", |value| value.pair(STIFFNESS))?.unwrap_or(fabric.stretch);
    fabric.coupling =
        card.optional("coupling", |value| value.quantity(STIFFNESS))?.unwrap_or(fabric.coupling);
    fabric.shear = card.optional("shear", |value| value.quantity(STIFFNESS))?.unwrap_or(fabric.shear);
    if let Some(bending) = card.optional("bending", |value| value.pair(RIGIDITY))? {
        // A plate keeps its Poisson's ratio in bending when its rigidity is replaced.
        if fabric.bending_coupling != 0.0 {
            fabric.bending_coupling *= (bending[0] * bending[1]).sqrt() / fabric.bending[0];
        }
        fabric.bending = bending;
    }
    fabric.bending_coupling = card
        .optional("bending_coupling", |value| value.quantity(RIGIDITY))?
        .unwrap_or(fabric.bending_coupling);
    fabric.twist = card.optional("twist", |value| value.quantity(RIGIDITY))?;
    fabric.limit = card.optional("limit", |value| value.pair(RATIO))?;
    Ok(())
}
