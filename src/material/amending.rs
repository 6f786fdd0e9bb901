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

/// Readings that give a card's key, if it has none.
const WEIGHINGS: [(&str, &str); 3] = [("W", "density"), ("T0", "thickness"), ("T2", "thickness")];
/// Readings of one sheet that give the same number.
const RIVALS: [[&str; 2]; 3] = [["B", "C"], ["G", "EB5"], ["WT", "LT"]];

/// The `base` with the keys of `top`. What `top` measures, by a curve or by a reading, takes the place of the base's direct values.
pub fn amended(mut base: Value, top: &Value) -> Result<Value, InputError> {
    let mut readings = Vec::new();
    for sheet in ["kes", "fast"] {
        let entries = top.get(sheet).map(Value::entries).transpose()?.unwrap_or_default();
        let name_of = |key: &str| Some(dial_of(sheet, key)?.names[0]);
        let names = Vec::from_iter(entries.iter().filter_map(|entry| name_of(&entry.0)));
        // The base's reading goes if it is spelt in another way, or is a rival's. One that is spelt alike is amended yarn by yarn.
        let is_replaced = |key: &String| {
            let is_rival = |name: &str, new: &&str| {
                name == *new || RIVALS.iter().any(|pair| pair.contains(&name) && pair.contains(new))
            };
            entries.iter().all(|entry| entry.0 != *key)
                && name_of(key).is_some_and(|name| names.iter().any(|new| is_rival(name, new)))
        };
        let keys = base
            .get(sheet)
            .and_then(|table| table.entries().ok())
            .unwrap_or_default()
            .iter()
            .map(|entry| entry.0.clone());
        Vec::from_iter(keys.filter(is_replaced)).iter().for_each(|key| base.remove_inside(sheet, key));
        readings.extend(names);
    }
    WEIGHINGS.iter().filter(|(reading, _)| readings.contains(reading)).for_each(|(_, key)| base.remove(key));
    let is_isotropic = top.get("isotropic").is_some();
    if is_isotropic {
        ["coupling", "bending_coupling", "twist"].iter().for_each(|key| base.remove(key));
    }
    for Property { measure, direct, curve, readings: its_readings } in PROPERTIES {
        let is_read = is_isotropic || its_readings.iter().any(|reading| readings.contains(reading));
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
