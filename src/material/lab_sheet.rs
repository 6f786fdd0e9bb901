//! The `[kes]` and `[fast]` tables of a card: readings in the instruments' units, in SI.

use super::fabric::Note;
use crate::document::{InputError, Table, Value};
use crate::units::{Dimension, FORCE, LENGTH, RATIO, RIGIDITY, SHEAR_RIGIDITY, STANDARD_GRAVITY, STIFFNESS};

const GRAM_FORCE: f64 = 1e-3 * STANDARD_GRAVITY;
/// One gf/cm, in N/m.
pub const GF_PER_CM: f64 = 100.0 * GRAM_FORCE;

/// One kind of reading.
struct Dial {
    key: &'static str,
    unit: &'static str,
    /// The SI value of that unit.
    factor: f64,
    dimension: Dimension,
    /// What woven and knitted cloth reads, in that unit, with a wide margin.
    usual: [f64; 2],
}

const fn dial(
    key: &'static str,
    unit: &'static str,
    factor: f64,
    dimension: Dimension,
    usual: [f64; 2],
) -> Dial {
    Dial { key, unit, factor, dimension, usual }
}

const KES_BENDING: Dial = dial("B", "gf cm2/cm", GRAM_FORCE / 100.0, RIGIDITY, [0.001, 3.0]);
const FAST_BENDING: Dial = dial("B", "uN m", 1e-6, RIGIDITY, [0.2, 500.0]);

const KES: &[Dial] = &[
    dial("EM", "%", 0.01, RATIO, [0.4, 100.0]),
    KES_BENDING,
    Dial { key: "B_bias", ..KES_BENDING },
    dial("G", "gf/(cm deg)", GF_PER_CM * 180.0 / std::f64::consts::PI, SHEAR_RIGIDITY, [0.1, 15.0]),
    dial("2HB", "gf cm/cm", GRAM_FORCE, FORCE, [0.0003, 3.0]),
    dial("LT", "", 1.0, RATIO, [0.2, 1.2]),
    dial("2HG", "gf/cm", GF_PER_CM, STIFFNESS, [0.01, 30.0]),
    dial("2HG5", "gf/cm", GF_PER_CM, STIFFNESS, [0.03, 50.0]),
];

const FAST: &[Dial] = &[
    dial("E100", "%", 0.01, RATIO, [0.1, 80.0]),
    FAST_BENDING,
    Dial { key: "B_bias", ..FAST_BENDING },
    dial("C", "mm", 1e-3, LENGTH, [4.0, 80.0]),
    dial("G", "N/m", 1.0, STIFFNESS, [5.0, 1300.0]),
    dial("EB5", "%", 0.01, RATIO, [0.09, 25.0]),
];

/// Warp and weft seldom differ by more than this factor.
const LOPSIDED: f64 = 9.0;

/// A reading along warp and weft, or twice the same.
#[derive(Clone)]
pub struct SheetEntry {
    pub key: &'static str,
    pub si: [f64; 2],
    /// Such as `kes.B = [0.033, 0.0164] gf cm2/cm`.
    pub quoted: String,
}

/// One instrument's readings, of which there may be none.
#[derive(Default)]
pub struct LabSheet(Vec<SheetEntry>);

impl LabSheet {
    /// Reads the table of this name, `"kes"` or `"fast"`.
    pub fn read(card: Table<'_>, name: &str, doubts: &mut Vec<String>) -> Result<Self, InputError> {
        let Some(value) = card.get(name) else { return Ok(Self::default()) };
        let dials = if name == "kes" { KES } else { FAST };
        let table = value.table(&dials.iter().map(|dial| dial.key).collect::<Vec<_>>())?;
        let given = dials.iter().filter_map(|dial| Some((dial, table.get(dial.key)?)));
        given.map(|(dial, value)| dial.read(name, value, doubts)).collect::<Result<_, _>>().map(Self)
    }

    pub fn get(&self, key: &str) -> Option<SheetEntry> {
        self.0.iter().find(|reading| reading.key == key).cloned()
    }

    /// The readings that none of the `notes` quotes.
    pub fn unused<'a>(&'a self, notes: &'a [Note]) -> impl Iterator<Item = &'a str> {
        let quotes = self.0.iter().map(|reading| reading.quoted.as_str());
        quotes.filter(|quoted| !notes.iter().any(|note| note.1.contains(quoted)))
    }
}

impl Dial {
    fn read(&self, table: &str, value: &Value, doubts: &mut Vec<String>) -> Result<SheetEntry, InputError> {
        let one = |value: &Value| {
            let has_unit = value.as_text().is_some_and(|text| text.trim().parse::<f64>().is_err());
            // A shear rigidity in N/m is per radian.
            let or_in_si = |error| {
                if self.key == "G" { value.quantity(STIFFNESS).map_err(|_| error) } else { Err(error) }
            };
            let si =
                value.quantity(self.dimension).or_else(or_in_si)? * if has_unit { 1.0 } else { self.factor };
            if si > 0.0 || (si == 0.0 && self.key.starts_with("2H")) {
                return Ok(si);
            }
            Err(value.error(
                format!("a reading of {} is impossible", si / self.factor),
                "give a value above zero; for one too small to read, give half the last digit",
            ))
        };
        let si = value.per_yarn(None, one)?;
        let shown = si.map(|si| si / self.factor);
        let quoted = format!("{table}.{} = {} {}", self.key, super::fabric::pair_text(shown), self.unit)
            .trim_end()
            .to_owned();
        let [low, high] = self.usual;
        if shown.iter().any(|&value| value != 0.0 && !(low..=high).contains(&value)) {
            doubts.push(format!("{quoted} is outside the usual {low} to {high}"));
        } else if (shown[0] / shown[1]).ln().abs() > LOPSIDED.ln() {
            doubts.push(format!("{quoted} differs over {LOPSIDED} times between warp and weft"));
        }
        Ok(SheetEntry { key: self.key, si, quoted })
    }
}
