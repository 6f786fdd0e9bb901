//! A card that amends a base card.

use super::curve_keys::curve_of_yarn;
use super::curves::Measure;
use super::lab_sheet::dial_of;
use crate::document::{InputError, Value, YARNS};

/// The key under which an inline table names the card that it amends.
pub const BASE_KEY: &str = "card";

/// One property's keys.
struct Property {
    measure: Measure,
    /// The constant, which would scale a curve, and the friction, which a first loading has in it.
    direct: &'static [&'static str],
    curve: &'static str,
    /// The readings that give it.
    readings: &'static [&'static str],
}

const PROPERTIES: [Property; 3] = [
    Property {
        measure: Measure::Stretch,
        direct: &["stretch"],
        curve: "stretch_curve",
        readings: &["EM", "E100"],
    },
    Property {
        measure: Measure::Shear,
        direct: &["shear", "shear_friction"],
        curve: "shear_curve",
        readings: &["G", "EB5"],
    },
    Property {
        measure: Measure::Bending,
        direct: &["bending", "bending_friction"],
        curve: "bending_curve",
        readings: &["B", "C"],
    },
];

/// The `base` with the keys of `top`. What `top` measures, by a curve or by a reading, takes the place of the base's direct values.
pub fn amended(mut base: Value, top: &Value) -> Result<Value, InputError> {
    let mut readings = Vec::new();
    for sheet in ["kes", "fast"] {
        let entries = top.get(sheet).map(Value::entries).transpose()?.unwrap_or_default();
        readings.extend(entries.iter().filter_map(|entry| Some(dial_of(sheet, &entry.0)?.names[0])));
    }
    for Property { measure, direct, curve, readings: its_readings } in PROPERTIES {
        let is_read = its_readings.iter().any(|reading| readings.contains(reading));
        let has_curve = |yarn| match measure {
            Measure::Shear => Ok(top.get(curve).is_some()),
            _ => curve_of_yarn(top.unchecked(), curve, measure, yarn).map(|curve| curve.is_some()),
        };
        match [has_curve(0)?, has_curve(1)?] {
            _ if is_read => direct.iter().chain([&curve]).for_each(|key| base.remove(key)),
            [true, true] => direct.iter().for_each(|key| base.remove(key)),
            [false, false] => {}
            [warp, _] => direct.iter().for_each(|key| base.remove_inside(key, YARNS[usize::from(!warp)])),
        }
    }
    base.overlay(top, BASE_KEY);
    Ok(base)
}
