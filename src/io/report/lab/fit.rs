//! A fit's results.

use std::fmt;
use std::path::Path;

use serde_json::json;

use super::{finish, open, page};
use crate::document::rounded;
use crate::io::formats::text::in_cell;
use crate::io::output::error::RunError;
use crate::io::plot::{Panel, Scale, Series};
use crate::io::report::page::Table;
use crate::lab::{Comparison, Fitted, Varied};
use crate::results::Check;

/// A residual of more uncertainties than this is worth a warning.
const MISFIT: f64 = 2.0;

impl Varied {
    fn value_text(&self) -> String {
        format!(
            "{} {}",
            Vec::from_iter(self.values.iter().map(|&value| rounded(value, 4))).join(" and "),
            self.unit
        )
    }

    fn error_text(&self) -> String {
        self.error.map_or("not determined".into(), |error| format!("± {:.1} %", 100.0 * error))
    }
}

impl Comparison {
    fn panel(&self) -> Panel {
        let series = self.curves.iter().flat_map(|(name, curves)| {
            let line = |kind: &str, rows: &[[f64; 2]]| {
                Series::new(format!("{name} {kind}").trim(), rows.iter().map(|&row| row.into()))
            };
            [line("measured", &curves[0]), line("fitted", &curves[1])]
        });
        let [x, y] = self.axes.map(|label| Scale::Linear.axis(label));
        Panel::new(self.title.clone(), x, y, series)
    }
}

impl Fitted {
    /// Every measurement beside its fitted value, and then each curve.
    fn panels(&self) -> impl Iterator<Item = Panel> {
        // The measurements have several units, so each is drawn as a share of itself.
        let rows = || (1..).map(f64::from).zip(&self.measurements).filter(|(_, (real, _))| real.value != 0.0);
        let against = Panel::new(
            "Fitted against measured",
            Scale::Count.axis("row of the table of measurements"),
            Scale::Linear.axis("share of the measured value (%)"),
            [
                Series::bars(
                    "measured, with its uncertainty",
                    rows()
                        .map(|(row, (real, _))| ((row, 100.0), 100.0 * real.uncertainty / real.value.abs())),
                ),
                Series::new("fitted", rows().map(|(row, (real, fitted))| (row, 100.0 * fitted / real.value)))
                    .dots(),
            ],
        );
        [against].into_iter().chain(self.comparisons.iter().map(Comparison::panel))
    }

    /// Writes `fitted.toml`, the residuals, their plots and a summary into the folder `out`, and returns the warnings.
    pub fn write(&self, out: impl AsRef<Path>) -> Result<Vec<String>, RunError> {
        let (folder, mut log) = (open(out.as_ref(), self.card())?, self.log.clone());
        folder.write("fitted.toml", |out| write!(out, "{}", self.card))?;
        let rows = || {
            self.measurements.iter().map(|(real, fitted)| {
                (in_cell(&real.name), real.value, *fitted, fitted - real.value, real.uncertainty)
            })
        };
        folder.write("residuals.csv", |out| {
            writeln!(out, "measurement,measured,fitted,residual,uncertainty")?;
            let mut table = csv::Writer::from_writer(out);
            rows().try_for_each(|row| table.serialize(row))?;
            table.flush()
        })?;
        let misses = rows().filter(|row| row.3.abs() > MISFIT * row.4).count();
        log.warnings.extend((misses > 0).then(|| {
            format!(
                "the fitted card misses {misses} of the measurements by over {MISFIT} times their uncertainty"
            )
        }));
        log.warnings.extend(self.undetermined().map(|name| format!("the data do not determine {name}")));
        let varied = self.varied.iter().map(
            |varied| json!({ "name": varied.name, "value": if varied.values.len() == 1 { json!(varied.values[0]) } else { json!(varied.values) }, "unit": varied.unit, "factor": varied.factor, "relative_error": varied.error }),
        );
        let residuals =
            rows().map(|row| json!({ "name": row.0, "measured": row.1, "fitted": row.2, "residual": row.3 }));
        let entries = json!({
            "test": "fit",
            "varied": varied.collect::<Vec<_>>(),
            "undetermined": self.undetermined().collect::<Vec<_>>(),
            "residuals": residuals.collect::<Vec<_>>(),
        });
        let factors = self.varied.iter().map(|varied| {
            vec![varied.name.clone(), varied.value_text(), rounded(varied.factor, 4), varied.error_text()]
        });
        let mut page = page(
            "Fit",
            &self.card,
            "A card's values, adjusted to measurements.".into(),
            Table::new("The fitted values", &["key", "value", "factor", "standard error"], factors),
        );
        page.estimates.push(
            "The fit assumes that the card's other values are right, and that the measurements err independently by the uncertainties in their table. The standard errors follow from those alone.".into(),
        );
        let residuals = rows().zip(1..).map(|(row, number)| {
            [format!("{number}. {}", row.0)]
                .into_iter()
                .chain([row.1, row.2, row.4].map(|value| rounded(value, 4)))
                .collect()
        });
        page.answers.push(Table::new(
            "Measurements",
            &["of", "measured", "fitted", "uncertainty"],
            residuals,
        ));
        page.add_figure(&folder, "fit.svg", self.panels())?;
        page.checks.push(Check::doubtful_if(
            misses > 0 || self.undetermined().next().is_some(),
            "Fit",
            format!(
                "{misses} measurements are missed, and {} values are not determined.",
                self.undetermined().count()
            ),
        ));
        finish(
            &folder,
            &self.card,
            &log,
            (!self.converged).then(|| "the fit found no minimum".into()),
            entries,
            page,
        )
    }
}

impl fmt::Display for Fitted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for varied in &self.varied {
            let factor =
                if varied.factor == 1.0 { String::new() } else { format!(" (× {:.4})", varied.factor) };
            writeln!(f, "{:<22}{}{factor}, {}", varied.name, varied.value_text(), varied.error_text())?;
        }
        self.measurements.iter().try_for_each(|(real, fitted)| {
            writeln!(f, "{}: measured {:.5}, fitted {fitted:.5}", real.name, real.value)
        })
    }
}
