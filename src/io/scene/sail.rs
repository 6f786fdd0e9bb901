//! A cloth's `sail` table.

use nalgebra::Rotation3;

use crate::description::{Cloth, Sail};
use crate::document::{InputError, Table, Value};
use crate::material::Fabric;
use crate::units::{ANGLE, Dimension, LENGTH, RATIO};

const ROUNDS: [&str; 3] = ["luff_round", "foot_round", "roach"];
const KEYS: &[&str] = &[
    "luff", "foot", "leech", "head", "sections", "panels", "battens", "edge", "tack", "rake", "angle",
    "mirror",
];
/// The draft of a section that states none.
const DRAFT: f64 = 0.5;

/// `upright` takes y to the axis that is up.
pub fn cloth(
    value: &Value,
    name: &str,
    fabric: Fabric,
    upright: Rotation3<f64>,
) -> Result<Cloth, InputError> {
    let (table, length) = (value.table(&[KEYS, &ROUNDS].concat())?, |value: &Value| value.positive(LENGTH));
    let mut sail = Sail::new(length(table.require("luff")?)?, length(table.require("foot")?)?);
    sail.upright = upright;
    sail = table.apply("leech", length, sail, Sail::leech)?;
    sail = table.apply("head", length, sail, Sail::head)?;
    sail = table.apply("edge", length, sail, Sail::edge)?;
    sail = table.apply("panels", Value::count, sail, Sail::panels)?;
    sail = table.apply("mirror", Value::flag, sail, Sail::mirrored)?;
    let [luff, foot, leech] = ROUNDS.map(|key| or_zero(table, key, LENGTH));
    sail =
        sail.rounds([luff?, foot?, leech?]).battens(table.each("battens", |height| height.quantity(RATIO))?);
    let tack = table.optional("tack", |tack| tack.vector(LENGTH))?.unwrap_or_default();
    sail = sail.place(tack.into(), or_zero(table, "rake", ANGLE)?, or_zero(table, "angle", ANGLE)?);
    for section in table.each("sections", |section| section.table(&["height", "camber", "draft", "twist"]))? {
        let [height, camber] = ["height", "camber"].map(|key| section.require(key)?.quantity(RATIO));
        let draft = section.optional("draft", |draft| draft.quantity(RATIO))?.unwrap_or(DRAFT);
        sail = sail.section(height?, camber?, draft, or_zero(section, "twist", ANGLE)?);
    }
    Cloth::sail(name, &sail, fabric).map_err(|error| value.error(error.problem, error.remedy))
}

fn or_zero(table: Table<'_>, key: &str, dimension: Dimension) -> Result<f64, InputError> {
    Ok(table.optional(key, |value| value.quantity(dimension))?.unwrap_or(0.0))
}
