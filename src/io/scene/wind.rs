//! A `[wind]` table.

use nalgebra::Rotation3;

use crate::description::{Wind, WindModel};
use crate::document::{InputError, Value};
use crate::numerics::math::Vec3;
use crate::units::{ANGLE, DENSITY, LENGTH, RATIO, SPEED, TIME};

const KEYS: &[&str] =
    &["velocity", "density", "coefficients", "gusts", "model", "cells", "mirror", "profile", "boat"];
const MODELS: &[(&str, WindModel)] =
    &[("drag", WindModel::Drag), ("vortex-lattice", WindModel::VortexLattice)];

/// `upright` takes y to the axis that is up.
pub fn read(value: &Value, upright: Rotation3<f64>) -> Result<Wind, InputError> {
    let (table, up) = (value.table(KEYS)?, upright * Vec3::y());
    let mut wind =
        Wind::new(table.optional("velocity", |velocity| velocity.vector(SPEED))?.unwrap_or_default());
    wind.up = (up != Vec3::y()).then_some(up);
    wind = table.apply("density", |density| density.positive(DENSITY), wind, Wind::density)?;
    wind = table.apply(
        "coefficients",
        |pair| pair.array(|item| item.quantity(RATIO)),
        wind,
        Wind::coefficients,
    )?;
    wind = table.apply("model", |model| model.choice(MODELS), wind, Wind::model)?;
    wind = table.apply("cells", |cells| cells.array(Value::count), wind, Wind::cells)?;
    if let Some(gusts) = table.optional("gusts", |gusts| gusts.table(&["strength", "period", "seed"]))? {
        let seed = gusts.optional("seed", Value::whole)?.unwrap_or(0) as u64;
        wind = wind.gusts(
            gusts.require("strength")?.quantity(SPEED)?,
            gusts.require("period")?.positive(TIME)?,
            seed,
        );
    }
    if let Some(mirror) = table.optional("mirror", |mirror| mirror.table(&["point", "normal"]))? {
        let normal = mirror.optional("normal", |normal| normal.vector(RATIO))?.unwrap_or(up);
        wind = wind.mirror(mirror.require("point")?.vector(LENGTH)?.into(), normal.into());
    }
    if let Some(profile) =
        table.optional("profile", |profile| profile.table(&["height", "exponent", "twist"]))?
    {
        let [exponent, twist] = [("exponent", RATIO), ("twist", ANGLE)]
            .map(|(key, kind)| profile.optional(key, |value| value.quantity(kind)));
        wind = wind.profile(
            profile.require("height")?.positive(LENGTH)?,
            exponent?.unwrap_or(0.0),
            twist?.unwrap_or(0.0),
        );
    }
    if let Some(boat) = table.optional("boat", |boat| boat.table(&["speed", "heading"]))? {
        let heading = boat.optional("heading", |heading| heading.vector(RATIO))?.unwrap_or(-Vec3::x());
        wind =
            wind.boat(boat.optional("speed", |speed| speed.quantity(SPEED))?.unwrap_or(0.0), heading.into());
    }
    Ok(wind)
}
