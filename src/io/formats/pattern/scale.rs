//! Whether a pattern's unit gives its pieces a size that cloth is cut to.

use std::ops::RangeInclusive;

use super::file::Fault;
use crate::document::rounded;

/// The length of a drawing's largest piece (m). Centimetres that are read as millimetres fall below it, and millimetres that are read as inches above.
const USUAL: RangeInclusive<f64> = 0.15..=10.0;
/// GarmentCode has no such mix of units, so a small swatch is believed.
const USUAL_IN_JSON: RangeInclusive<f64> = 0.02..=10.0;
const UNITS: [(&str, f64); 4] = [("mm", 1e-3), ("cm", 1e-2), ("in", 0.0254), ("m", 1.0)];

/// The unit of a drawing whose largest piece is `extent` long. Of the units that are `stated`, or else of the common ones, only one may fit.
pub fn of_drawing(extent: f64, mut stated: Vec<f64>, notes: &mut Vec<String>) -> Result<f64, Fault> {
    stated.dedup();
    let candidates = if stated.is_empty() { UNITS.map(|unit| unit.1).into() } else { stated.clone() };
    let fitting = Vec::from_iter(candidates.into_iter().filter(|unit| USUAL.contains(&(extent * unit))));
    match (&fitting[..], &stated[..]) {
        (&[unit], []) => {
            let name = UNITS.iter().find(|known| known.1 == unit).map_or("", |known| known.0);
            let length = rounded(extent * unit, 3);
            notes.push(format!(
                "it states no unit, and is read in {name}, which makes its largest piece {length} m long"
            ));
            Ok(unit)
        }
        (&[unit], _) => Ok(unit),
        (_, []) => {
            Err(refusal("does not say that its units are METRIC or ENGLISH, and has no $INSUNITS", extent))
        }
        ([], &[unit, ..]) => Err(absurd(extent, unit)),
        _ => Err(refusal("states one unit in its header, and another in its text", extent)),
    }
}

/// Refuses a GarmentCode file whose largest piece is `extent` of its units long, if that is absurd.
pub fn check_json(extent: f64, unit: f64) -> Result<(), Fault> {
    if USUAL_IN_JSON.contains(&(extent * unit)) { Ok(()) } else { Err(absurd(extent, unit)) }
}

fn absurd(extent: f64, unit: f64) -> Fault {
    let length = rounded(extent * unit, 3);
    refusal(
        &format!(
            "its largest piece is {length} m long in the unit that it states, which may be the wrong one"
        ),
        extent,
    )
}

fn refusal(problem: &str, extent: f64) -> Fault {
    let lengths = UNITS.map(|(name, unit)| format!("{} m with \"{name}\"", rounded(extent * unit, 3)));
    Fault::new(
        problem,
        format!(
            "name it in a scene, whose cloth has a `unit`; its largest piece is then {}",
            lengths.join(", ")
        ),
    )
}
