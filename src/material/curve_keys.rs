//! A card's keys for curves, recovery and jamming.

use std::path::{Path, PathBuf};

use super::curve_file::Layout;
use super::curves::{Measure, Rows};
use super::fabric::{Fabric, Note};
use super::recording::Recording;
use super::sheet_curves::USUAL_JAMMING;
use super::tare::tared;
use crate::document::{Column, InputError, Table, Value, YARNS, rounded};
use crate::units::{ANGLE, LENGTH, RATIO, STIFFNESS};

/// A yarn that is given by its crimp has rows up to this extension beyond that.
const TAUT: f64 = 0.2;
/// A file that goes past this extension has lost its per cent sign.
const MOST_EXTENSION: f64 = 3.0;

/// The note on an angle of jamming that neither a card nor its lab sheet leads to.
pub const BY_DEFAULT: &str = "assumed, as is usual for a weave";

/// What reading the curves needs, and gathers.
pub struct CurveKeys<'a> {
    /// What a path is relative to, unless its value came from a file.
    pub folder: &'a Path,
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    pub notes: Vec<Note>,
}

/// A curve, and the share of the work that its file's cycles lose.
type MeasuredCurve = (Rows, Option<f64>);

impl CurveKeys<'_> {
    /// A curve that the card states replaces the lab sheet's, and sets its constant.
    pub fn apply(&mut self, card: Table<'_>, fabric: &mut Fabric) -> Result<(), InputError> {
        for yarn in 0..2 {
            if let Some((rows, loss)) = self.of_yarn(card, "stretch_curve", Measure::Stretch, yarn)? {
                fabric.curves.losses[yarn] = loss.unwrap_or(fabric.curves.losses[yarn]);
                fabric.set_stretch_curve(yarn, rows);
            }
            if let Some((rows, _)) = self.of_yarn(card, "bending_curve", Measure::Bending, yarn)? {
                // A first loading has its friction in it.
                fabric.bending_friction[yarn] = 0.0;
                fabric.set_bending_curve(yarn, rows);
            }
        }
        if let Some(value) = card.get("shear_curve") {
            let (rows, loss) = self.curve(value, Measure::Shear)?;
            fabric.set_shear_curve(rows);
            let curves = &mut fabric.curves;
            (curves.losses[2], curves.shear_friction, curves.jamming) = (loss.unwrap_or(0.0), 0.0, None);
        }
        let curves = &mut fabric.curves;
        let loss = |value: &Value| Ok(1.0 - value.quantity(RATIO)?);
        if let Some(value) = card.get("recovery") {
            let yarns = value.per_yarn(Some([curves.losses[0], curves.losses[1]]), loss)?;
            curves.losses[..2].copy_from_slice(&yarns);
        }
        curves.losses[2] = card.optional("shear_recovery", loss)?.unwrap_or(curves.losses[2]);
        curves.shear_friction = card
            .optional("shear_friction", |value| value.quantity(STIFFNESS))?
            .unwrap_or(curves.shear_friction);
        let is_derived = curves.jamming.is_some() && card.get("jamming").is_none();
        curves.is_jamming_assumed = card.optional("jamming_is_assumed", Value::flag)?.unwrap_or(is_derived);
        let angle =
            |value: &Value| (value.flag().ok() != Some(false)).then(|| value.quantity(ANGLE)).transpose();
        let stated = card.optional("jamming", angle)?;
        self.notes.extend((stated == Some(None)).then(|| ("jamming", "it never jams".into())));
        curves.jamming = stated.unwrap_or(curves.jamming);
        Ok(())
    }

    /// Yarns jam, unless the card says otherwise or has a curve that tells how they shear.
    pub fn assume_jamming(&mut self, card: Table<'_>, fabric: &mut Fabric) {
        let is_told = card.get("jamming").or(card.get("shear_curve")).is_some();
        if !is_told && fabric.curves.jamming.is_none() && fabric.has_yarns() {
            (fabric.curves.jamming, fabric.curves.is_jamming_assumed) = (Some(USUAL_JAMMING), true);
            self.notes.push(("jamming", BY_DEFAULT.into()));
        }
    }

    fn of_yarn(
        &mut self,
        card: Table<'_>,
        key: &'static str,
        measure: Measure,
        yarn: usize,
    ) -> Result<Option<MeasuredCurve>, InputError> {
        curve_of_yarn(card, key, measure, yarn)?.map(|value| self.curve(value, measure)).transpose()
    }

    fn curve(&mut self, value: &Value, measure: Measure) -> Result<MeasuredCurve, InputError> {
        let (rows, loss) = match source(value, measure, self.folder)? {
            Some((path, layout)) => self.file(value, path, measure, layout)?,
            None if value.entries().is_ok() && measure == Measure::Stretch => (crimped(value)?, None),
            _ => {
                let row = |row: &Value| {
                    let ([x, y], [first, second]) = (row.array(Ok)?, measure.dimensions());
                    Ok([x.quantity(first)?, y.quantity(second)?])
                };
                (value.list(row)?.into_iter().skip_while(|row| *row == [0.0; 2]).collect(), None)
            }
        };
        if rows.is_empty() {
            return Err(
                value.error("has no point under load", "give points at which both numbers are above zero")
            );
        }
        Ok((rows, loss))
    }

    fn file(
        &mut self,
        value: &Value,
        path: PathBuf,
        measure: Measure,
        layout: Layout<'_>,
    ) -> Result<MeasuredCurve, InputError> {
        let (mut all, total) = measure.read(&path, layout)?;
        let mut zero = 0.0;
        if measure == Measure::Stretch {
            (all, zero) = tared(&all);
        }
        let (recording, name) = (Recording(&all), path.file_name().unwrap_or_default().display());
        let (rows, recovery) = (recording.loading(), recording.recovery());
        if let Some(&[extension, _]) =
            rows.last().filter(|last| measure == Measure::Stretch && last[0] > MOST_EXTENSION)
        {
            let problem = format!("the curve goes to an extension of {:.0} %", 100.0 * extension);
            return Err(value.error(problem, "state its unit in the heading, as in `extension (%)`"));
        }
        let passed_over = recording.passed_over().map(|finding| format!("{}: {finding}", path.display()));
        for warning in total.into_iter().chain(passed_over) {
            self.warnings.extend((!self.warnings.contains(&warning)).then_some(warning));
        }
        let note =
            format!("{name} counts from {} %, where the strip began to bear load", rounded(100.0 * zero, 3));
        self.notes.extend((zero != 0.0).then_some(("stretch_curve", note)));
        self.files.push(path);
        Ok((rows, recovery.map(|recovery| 1.0 - recovery)))
    }
}

/// The key has one curve for both yarns, a list of two, or a table of either or both.
pub fn curve_of_yarn<'a>(
    card: Table<'a>,
    key: &str,
    measure: Measure,
    yarn: usize,
) -> Result<Option<&'a Value>, InputError> {
    let Some(value) = card.get(key) else { return Ok(None) };
    let is_curve = |item: &Value| item.item(0).is_none_or(|first| first.item(0).is_some());
    Ok(if YARNS.iter().any(|name| value.get(name).is_some()) {
        value.table(&YARNS)?.get(YARNS[yarn])
    } else if value
        .item(0)
        .is_some_and(|first| is_curve(first) && first.quantity(measure.dimensions()[0]).is_err())
    {
        Some(value.array::<_, 2>(Ok)?[yarn])
    } else {
        Some(value)
    })
}

/// The file of a curve that has one, and what the card says of it. Its path is relative to `folder`, unless the card is a file.
pub fn source<'a>(
    curve: &'a Value,
    measure: Measure,
    folder: &Path,
) -> Result<Option<(PathBuf, Layout<'a>)>, InputError> {
    let path = |name: &Value| Ok::<_, InputError>(name.folder().unwrap_or(folder).join(name.text()?));
    if curve.as_text().is_some() {
        return Ok(Some((path(curve)?, Layout::default())));
    }
    let Some(name) = curve.get("file") else { return Ok(None) };
    let table = curve.table(match measure {
        Measure::Stretch => &["file", "columns", "sheet", "width", "length"],
        Measure::Shear => &["file", "columns", "sheet", "width"],
        Measure::Bending => &["file", "columns", "sheet"],
    })?;
    let [length, width] = ["length", "width"].map(|key| table.optional(key, |size| size.positive(LENGTH)));
    let column = |column: &'a Value| match column.as_text() {
        Some(heading) => Ok(Column::Named(heading)),
        None => column.count().map(|number| Column::At(number - 1)),
    };
    let layout = Layout {
        specimen: [length?, width?],
        columns: table.optional("columns", |columns| columns.array(column))?,
        sheet: table.optional("sheet", Value::text)?,
    };
    Ok(Some((path(name)?, layout)))
}

/// The crimp comes out with the force as `1 − exp(−F/F₀)`, while the yarn itself stretches by `F/taut`.
fn crimped(value: &Value) -> Result<Rows, InputError> {
    let table = value.table(&["crimp", "slack", "taut"])?;
    let crimp = table.require("crimp")?.positive(RATIO)?;
    let [slack, taut] =
        [table.require("slack")?.positive(STIFFNESS)?, table.require("taut")?.positive(STIFFNESS)?];
    if slack >= taut {
        return Err(value
            .error("the yarn is no stiffer without its crimp", "give a `taut` slope above the `slack` one"));
    }
    let scale = crimp / (1.0 / slack - 1.0 / taut);
    let row = |force: f64| [force / taut - crimp * (-force / scale).exp_m1(), force];
    let rows = (-8..100).map(|power| row(scale * 2_f64.sqrt().powi(power)));
    Ok(rows.take_while(|row| row[0] <= crimp + TAUT).collect())
}
