//! A card as text, in SI units, which reads back as the same fabric.

use std::fmt;

use super::card::Card;
use super::curves::{Measure, Rows};
use super::fabric::pair_text;
use crate::document::{FORMAT, YARNS};

impl Card {
    fn note(&self, key: &str) -> String {
        self.notes.iter().find(|note| note.0 == key).map(|note| format!("; {}", note.1)).unwrap_or_default()
    }

    fn write_constants(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (fabric, twice) = (&self.fabric, |value| Some([value; 2]));
        let (curves, [warp, weft, shear]) = (&fabric.curves, fabric.curves.losses);
        let is_shown = |key: &str, value: f64| value != 0.0 || !self.note(key).is_empty();
        for (key, values, unit) in [
            ("density", twice(fabric.density), "kg/m2"),
            ("thickness", twice(fabric.thickness), "m"),
            ("stretch", Some(fabric.stretch), "N/m"),
            ("coupling", twice(fabric.coupling), "N/m"),
            ("shear", twice(fabric.shear), "N/m"),
            ("bending", Some(fabric.bending), "N m"),
            ("bending_coupling", twice(fabric.bending_coupling), "N m"),
            ("twist", fabric.twist.and_then(twice), "N m"),
            ("bending_friction", Some(fabric.bending_friction), "N m/m"),
            ("limit", fabric.limit, "length ratio"),
            (
                "recovery",
                is_shown("recovery", warp + weft).then_some([1.0 - warp, 1.0 - weft]),
                "share of the work",
            ),
            (
                "shear_recovery",
                twice(1.0 - shear).filter(|_| is_shown("shear_recovery", shear)),
                "share of the work",
            ),
            (
                "shear_friction",
                twice(curves.shear_friction).filter(|pair| is_shown("shear_friction", pair[0])),
                "N/m",
            ),
            ("jamming", curves.jamming.and_then(twice), "rad"),
        ] {
            let Some(values) = values else { continue };
            writeln!(f, "{:<42} # {unit}{}", format!("{key} = {}", pair_text(values)), self.note(key))?;
        }
        if curves.jamming.is_none() && curves.shear.is_empty() && !self.note("jamming").is_empty() {
            writeln!(f, "jamming = false")?;
        }
        Ok(())
    }

    fn write_curves(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (fabric, curves) = (&self.fabric, &self.fabric.curves);
        let mut write = |key: &str, yarn: Option<usize>, rows: Rows, columns: &str| {
            if rows.is_empty() {
                return Ok(());
            }
            let yarn = yarn.map(|yarn| format!(".{}", YARNS[yarn])).unwrap_or_default();
            writeln!(f, "{:<42} # {columns}{}", format!("{key}{yarn} = ["), self.note(key))?;
            for line in rows.chunks(4) {
                let row =
                    |row: &[f64; 2]| format!("[{}, {}],", pair_text([row[0]; 2]), pair_text([row[1]; 2]));
                writeln!(f, "    {}", Vec::from_iter(line.iter().map(row)).join(" "))?;
            }
            writeln!(f, "]")
        };
        for yarn in 0..2 {
            let rows = Measure::Stretch.scaled(&curves.stretch[yarn], fabric.stretch[yarn]);
            write("stretch_curve", Some(yarn), rows, "extension, N/m")?;
        }
        write("shear_curve", None, Measure::Shear.scaled(&curves.shear, fabric.shear), "rad, N/m")?;
        (0..2).try_for_each(|yarn| {
            let rows = Measure::Bending.scaled(&curves.bending[yarn], fabric.bending[yarn]);
            write("bending_curve", Some(yarn), rows, "1/m, N m/m")
        })
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}format = {FORMAT}", self.credit)?;
        if let Some(name) = &self.name {
            writeln!(f, "name = {}", serde_json::json!(name))?;
        }
        self.write_constants(f)?;
        self.write_curves(f)?;
        let lengths = self.fabric.bending_lengths().map(|length| (length * 1e5).round() / 100.0);
        writeln!(f, "# elastic bending length: {} mm", pair_text(lengths))?;
        self.unused.iter().try_for_each(|reading| writeln!(f, "# not used: {reading}"))
    }
}
