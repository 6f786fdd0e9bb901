//! The `[kes]` and `[fast]` tables of a card: readings in the instruments' units, in SI.

use super::dials::{Dial, FAST, KES};
use super::fabric::{Note, pair_text};
use crate::document::{InputError, Table, Value, YARNS, suggest};
use crate::units;
use crate::units::{STANDARD_GRAVITY, STIFFNESS};

/// One gf/cm, in N/m.
pub const GF_PER_CM: f64 = 0.1 * STANDARD_GRAVITY;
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
        let Some(table) = card.get(name) else { return Ok(Self::default()) };
        let dials = dials(name);
        let mut given = vec![[None; 2]; dials.len()];
        for (key, value) in table.entries()? {
            let (index, yarn) = place(dials, key).ok_or_else(|| {
                value.error(
                    "unknown key",
                    suggest(key, &Vec::from_iter(dials.iter().map(|dial| dial.names[0]))),
                )
            })?;
            let read = |value: &Value| number(&dials[index], value);
            let si = if yarn.is_some() { [read(value)?; 2] } else { value.per_yarn(None, read)? };
            for each_yarn in (0..2).filter(|&each_yarn| yarn.is_none_or(|yarn| yarn == each_yarn)) {
                if given[index][each_yarn].replace((si[each_yarn], value)).is_some() {
                    return Err(
                        value.error(format!("gives {} a second time", dials[index].names[0]), "remove one")
                    );
                }
            }
        }
        let entry = |(dial, given): (&Dial, [Option<(f64, &Value)>; 2])| match given {
            [Some(warp), Some(weft)] => Some(Ok(judged_entry(dial, name, [warp.0, weft.0], doubts))),
            [Some((_, value)), None] | [None, Some((_, value))] => {
                Some(Err(value.error("is given along one yarn only", "add the other, or give [warp, weft]")))
            }
            [None, None] => None,
        };
        dials.iter().zip(given).filter_map(entry).collect::<Result<_, _>>().map(Self)
    }

    pub fn get(&self, key: &str) -> Option<SheetEntry> {
        self.0.iter().find(|reading| reading.key == key).cloned()
    }

    /// A reading's values and its quotation.
    pub fn plain(&self, key: &str) -> Option<([f64; 2], String)> {
        self.get(key).map(|reading| (reading.si, reading.quoted))
    }

    /// The readings that none of the `notes` quotes.
    pub fn unused<'a>(&'a self, notes: &'a [Note]) -> impl Iterator<Item = &'a str> {
        let quotes = self.0.iter().map(|reading| reading.quoted.as_str());
        quotes.filter(|quoted| !notes.iter().any(|note| note.1.contains(quoted)))
    }
}

/// The dial of a key in the table of this name.
pub fn dial_of(sheet: &str, key: &str) -> Option<&'static Dial> {
    place(dials(sheet), key).map(|(index, _)| &dials(sheet)[index])
}

fn dials(sheet: &str) -> &'static [Dial] {
    if sheet == "kes" { KES } else { FAST }
}

/// A key's dial, in any case, and its yarn if it ends as `B-1`, `B2` or `B_weft` do.
fn place(dials: &[Dial], key: &str) -> Option<(usize, Option<usize>)> {
    let bare = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let find = |key: &str| dials.iter().position(|dial| dial.names.iter().any(|name| bare(name) == key));
    let key = bare(key);
    let of_yarn = |yarn: usize| {
        let stem = [YARNS[yarn], ["1", "2"][yarn]].into_iter().find_map(|ending| key.strip_suffix(ending))?;
        Some((find(stem)?, Some(yarn)))
    };
    find(&key).map(|index| (index, None)).or_else(|| (0..2).find_map(of_yarn))
}

/// A reading in SI. A bare number is in the unit of its `dial`.
pub fn number(dial: &Dial, value: &Value) -> Result<f64, InputError> {
    let remedy = || {
        let unit = if dial.unit.is_empty() { "has no unit".into() } else { format!("is in {}", dial.unit) };
        format!("give {}; here a bare number {unit}", dial.dimension.name)
    };
    let si = match value.as_text().filter(|text| text.trim().parse::<f64>().is_err()) {
        None => {
            value.quantity(dial.dimension).map_err(|_| value.error("expected a number", remedy()))?
                * dial.factor()
        }
        Some(text) => {
            // Sheets write g for gf. A shear rigidity in N/m is per radian.
            let in_si = |text: &str| {
                units::quantity(text, dial.dimension).or_else(|error| {
                    units::quantity(text, STIFFNESS).ok().filter(|_| dial.names[0] == "G").ok_or(error)
                })
            };
            let si = in_si(text).or_else(|error| in_si(&text.replacen('g', "gf", 1)).map_err(|_| error));
            si.map_err(|error| value.error(error, remedy()))?
        }
    };
    if si > dial.most * dial.factor() {
        return Err(value.error(format!("a reading of {} is impossible", si / dial.factor()), remedy()));
    }
    if si > 0.0 || (si == 0.0 && dial.may_be_zero) || dial.usual.is_none() {
        return Ok(si);
    }
    Err(value.error(
        format!("a reading of {} is impossible", si / dial.factor()),
        "give a value above zero; for one too small to read, give half the last digit",
    ))
}

/// A reading with its quotation. If it is unusual, that adds to the `doubts`.
fn judged_entry(dial: &Dial, table: &str, si: [f64; 2], doubts: &mut Vec<String>) -> SheetEntry {
    let (key, shown) = (dial.names[0], si.map(|si| si / dial.factor()));
    let quoted = format!("{table}.{key} = {} {}", pair_text(shown), dial.unit).trim_end().to_owned();
    if let Some([low, high]) = dial.usual {
        if shown.iter().any(|&value| value != 0.0 && !(low..=high).contains(&value)) {
            doubts.push(format!("{quoted} is outside the usual {low} to {high}"));
        } else if !shown.contains(&0.0) && (shown[0] / shown[1]).ln().abs() > LOPSIDED.ln() {
            doubts.push(format!("{quoted} differs over {LOPSIDED} times between warp and weft"));
        }
    }
    SheetEntry { key, si, quoted }
}
