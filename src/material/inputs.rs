//! The independent numbers that a card states, and how well it knows them.

use super::fabric::Fabric;
use super::lab_sheet::{dial_of, number};
use crate::document::{InputError, Value, YARNS};
use crate::units::{ANGLE, AREAL_DENSITY, Dimension, FORCE, LENGTH, PRESSURE, RATIO, RIGIDITY, STIFFNESS};

pub const UNCERTAINTY: &str = "uncertainty";

/// Each direct key with its dimension, and whether each yarn has its own.
const DIRECT: [(&str, Dimension, bool); 16] = [
    ("density", AREAL_DENSITY, false),
    ("thickness", LENGTH, false),
    ("isotropic.young", PRESSURE, false),
    ("isotropic.poisson", RATIO, false),
    ("stretch", STIFFNESS, true),
    ("coupling", STIFFNESS, false),
    ("shear", STIFFNESS, false),
    ("bending", RIGIDITY, true),
    ("bending_coupling", RIGIDITY, false),
    ("twist", RIGIDITY, false),
    ("bending_friction", FORCE, true),
    ("limit", RATIO, true),
    ("recovery", RATIO, true),
    ("shear_recovery", RATIO, false),
    ("shear_friction", STIFFNESS, false),
    ("jamming", ANGLE, false),
];

pub struct Input {
    pub key: String,
    /// The key of the number that was written down. Both yarns have the same if it stands for both.
    pub source: String,
    /// In SI.
    pub value: f64,
    pub dimension: Dimension,
    /// The SI value of a bare number under that key.
    pub factor: f64,
    /// One standard deviation.
    pub uncertainty: Option<f64>,
}

/// The inputs of a `card` that gives this `fabric`. A curve has one: the constant that scales it.
pub fn inputs(card: &Value, fabric: &Fabric) -> Result<Vec<Input>, InputError> {
    let mut inputs = Vec::new();
    for (key, dimension, is_pair) in DIRECT {
        let (stated, curves) = (card.at(key), &fabric.curves);
        for (yarn, ending) in YARNS.iter().enumerate().take(1 + usize::from(is_pair)) {
            let entry = stated.and_then(|stated| of_yarn(stated, yarn));
            let of_curve = card.get(&format!("{key}_curve")).and(match key {
                "stretch" if !curves.stretch[yarn].is_empty() => Some(fabric.stretch[yarn]),
                "bending" if !curves.bending[yarn].is_empty() => Some(fabric.bending[yarn]),
                "shear" => Some(fabric.shear),
                _ => None,
            });
            let Some(value) = entry.and_then(|entry| entry.quantity(dimension).ok()).or(of_curve) else {
                continue;
            };
            let whole = if is_pair { format!("{key}.{ending}") } else { key.into() };
            let source = if stated.is_some_and(Value::is_plain) { key.into() } else { whole.clone() };
            inputs.push(Input { key: whole, source, value, dimension, factor: 1.0, uncertainty: None });
        }
    }
    for sheet in ["kes", "fast"] {
        for (name, stated) in card.get(sheet).map(Value::entries).transpose()?.unwrap_or_default() {
            let Some(dial) = dial_of(sheet, name) else { continue };
            for (yarn, ending) in YARNS.iter().enumerate().take(if stated.is_plain() { 1 } else { 2 }) {
                let key = if stated.is_plain() {
                    format!("{sheet}.{name}")
                } else {
                    format!("{sheet}.{name}.{ending}")
                };
                let value = number(dial, of_yarn(stated, yarn).unwrap_or(stated))?;
                let (dimension, factor) = (dial.dimension, dial.factor());
                inputs.push(Input { source: key.clone(), key, value, dimension, factor, uncertainty: None });
            }
        }
    }
    card.get(UNCERTAINTY).map_or(Ok(()), |table| add_uncertainties(table, "", &mut inputs))?;
    Ok(inputs)
}

fn of_yarn(stated: &Value, yarn: usize) -> Option<&Value> {
    if stated.is_plain() { Some(stated) } else { stated.item(yarn).or(stated.get(YARNS[yarn])) }
}

/// `stated` is for every input at or under the `key`.
fn add_uncertainties(stated: &Value, key: &str, inputs: &mut [Input]) -> Result<(), InputError> {
    let under = |name: &str| if key.is_empty() { name.to_owned() } else { format!("{key}.{name}") };
    if key.is_empty() || stated.entries().is_ok() {
        return stated
            .entries()?
            .iter()
            .try_for_each(|(name, entry)| add_uncertainties(entry, &under(name), inputs));
    }
    if !stated.is_plain() {
        let mut yarns = stated.array::<_, 2>(Ok)?.into_iter().zip(YARNS);
        return yarns.try_for_each(|(entry, yarn)| add_uncertainties(entry, &under(yarn), inputs));
    }
    let is_meant = |input: &Input| input.key == key || input.key.starts_with(&format!("{key}."));
    if !inputs.iter().any(is_meant) {
        let keys = Vec::from_iter(inputs.iter().map(|input| input.key.as_str()));
        return Err(
            stated.error("the card states no such value", format!("give one of: {}", keys.join(", ")))
        );
    }
    let unclear =
        || stated.error("could be a share or an amount", "write a share, such as \"5 %\", or give the unit");
    let text =
        stated.as_text().map(str::trim).filter(|text| text.parse::<f64>().is_err()).ok_or_else(unclear)?;
    for input in inputs.iter_mut().filter(|input| is_meant(input)) {
        let (dimension, scale) =
            if text.ends_with('%') { (RATIO, input.value.abs()) } else { (input.dimension, 1.0) };
        input.uncertainty = Some(stated.positive(dimension)? * scale);
    }
    Ok(())
}
