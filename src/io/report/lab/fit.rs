//! A fit's results.

use std::fmt;
use std::path::Path;

use serde_json::json;

use super::{finish, open, page};
use crate::document::rounded;
use crate::io::formats::text::in_cell;
use crate::io::report::error::RunError;
use crate::io::report::page::Table;
use crate::lab::Fitted;
use crate::results::Check;

/// A residual of more uncertainties than this is worth a warning.
const MISFIT: f64 = 2.0;

impl Fitted {
    /// Writes `fitted.toml`, the residuals and a summary into the folder `out`, and returns the warnings.
    pub fn write(&self, out: impl AsRef<Path>) -> Result<Vec<String>, RunError> {
        let (folder, mut log) = (open(out.as_ref())?, self.log.clone());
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
            |varied| json!({ "name": varied.name, "factor": varied.factor, "relative_error": varied.error }),
        );
        let residuals =
            rows().map(|row| json!({ "name": row.0, "measured": row.1, "fitted": row.2, "residual": row.3 }));
        let own = json!({
            "test": "fit",
            "varied": varied.collect::<Vec<_>>(),
            "undetermined": self.undetermined().collect::<Vec<_>>(),
            "residuals": residuals.collect::<Vec<_>>(),
        });
        let factors = self.varied.iter().map(|varied| {
            vec![
                varied.name.clone(),
                rounded(varied.factor, 4),
                varied.error.map_or("not determined".into(), |error| format!("± {:.1} %", 100.0 * error)),
            ]
        });
        let mut page = page(
            "Fit",
            &self.card,
            "A card's values, adjusted to measurements.".into(),
            Table::new("Changes to the card", &["value", "factor", "standard error"], factors),
        );
        let residuals = rows().map(|row| {
            [row.0.into()].into_iter().chain([row.1, row.2, row.4].map(|value| rounded(value, 4))).collect()
        });
        page.answers.push(Table::new(
            "Measurements",
            &["of", "measured", "fitted", "uncertainty"],
            residuals,
        ));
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
            own,
            page,
        )
    }
}

impl fmt::Display for Fitted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for varied in &self.varied {
            let error =
                varied.error.map_or("not determined".into(), |error| format!("± {:.1} %", 100.0 * error));
            writeln!(f, "{:<22}× {:.4}, {error}", varied.name, varied.factor)?;
        }
        self.measurements.iter().try_for_each(|(real, fitted)| {
            writeln!(f, "{}: measured {:.5}, fitted {fitted:.5}", real.name, real.value)
        })
    }
}
