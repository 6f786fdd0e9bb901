//! The output folders of the lab's tests and fits, and their results in words.

use std::f64::consts::TAU;
use std::fmt;
use std::path::Path;

use serde_json::{Value, json};

use super::folder::{Folder, SUMMARY};
use super::{RunError, summary};
use crate::fabric::Card;
use crate::lab::{Bench, Drape, Fitted, Log, Readings, SUPPORT, Specimen};
use crate::plot::{self, Panel, Scale, Series};

/// More shadows than this cannot be told apart.
const SHADOWS_SHOWN: usize = 8;
/// A residual of more uncertainties than this is worth a warning.
const MISFIT: f64 = 2.0;

fn warnings(card: &Card, log: &Log) -> Vec<String> {
    card.warnings.iter().chain(&log.warnings).cloned().chain(log.health.warnings()).collect()
}

/// Writes the card and then the summary, which is `own` after what every summary has. Returns its warnings.
fn finish(
    folder: &Folder<'_>,
    card: &Card,
    log: &Log,
    error: Option<String>,
    own: Value,
) -> Result<Vec<String>, RunError> {
    let warnings = warnings(card, log);
    folder.write("resolved_card.toml", |out| write!(out, "{card}"))?;
    let summary = summary::with_head(error, log.iterations, log.wall, &log.health, &warnings, own);
    folder.write(SUMMARY, |out| writeln!(out, "{summary:#}"))?;
    Ok(warnings)
}

fn mean_depth(specimen: &Specimen) -> f64 {
    specimen.fold_depths.iter().fold(0.0, |sum, depth| sum + depth) / specimen.fold_depths.len().max(1) as f64
}

impl Drape {
    /// Each reported quantity's key, mean and spread.
    fn statistics(&self) -> [(&'static str, (f64, Option<f64>)); 3] {
        [
            ("drape_coefficient", self.mean_and_spread(|specimen| specimen.coefficient)),
            ("folds", self.mean_and_spread(|specimen| specimen.fold_depths.len() as f64)),
            ("fold_depth", self.mean_and_spread(mean_depth)),
        ]
    }

    /// Writes the results of testing `card` into the folder `out`, and returns the warnings.
    pub fn write(&self, out: impl AsRef<Path>, card: &Card) -> Result<Vec<String>, RunError> {
        let folder = Folder::open(out.as_ref())?;
        let mut specimens = Vec::new();
        for specimen in &self.specimens {
            let file = format!("specimen_{}.obj", specimen.seed);
            folder.write_meshes(&specimen.state, |_| file.clone())?;
            specimens.push(json!({
                "seed": specimen.seed,
                "drape_coefficient": specimen.coefficient,
                "folds": specimen.fold_depths.len(),
                "fold_depths": specimen.fold_depths,
                "stable": specimen.state.is_stable(),
                "reaction": specimen.state.reaction().as_slice(),
                "mesh": file,
            }));
        }
        folder.write("shadows.svg", |out| out.write_all(plot::svg(&self.panels())?.as_bytes()))?;
        let mut own = json!({ "test": "cusick", "diameter": self.test.diameter, "edge": self.edge, "mesh": if self.test.grid { "grid" } else { "irregular" } });
        for (key, (mean, spread)) in self.statistics() {
            (own[key], own[format!("{key}_spread")]) = (json!(mean), json!(spread));
        }
        (own["reaction"], own["specimens"]) = (specimens[0]["reaction"].clone(), json!(specimens));
        let failures =
            self.failures.iter().map(|(seed, error)| format!("the specimen of seed {seed}: {error}"));
        finish(&folder, card, &self.log, failures.reduce(|all, next| all + "\n" + &next), own)
    }

    fn panels(&self) -> [Panel; 2] {
        let polar = |radii: &[f64]| -> Vec<_> {
            let angle = |ray: usize| TAU * (ray as f64 + 0.5) / radii.len() as f64;
            (0..=radii.len()).step_by(4).map(|ray| (angle(ray), 1e3 * radii[ray % radii.len()])).collect()
        };
        let series = |place: fn((f64, f64)) -> (f64, f64)| {
            let shadows = self.specimens.iter().take(SHADOWS_SHOWN).map(|specimen| {
                let name = format!("seed {}: {:.3}", specimen.seed, specimen.coefficient);
                Series::new(name, polar(&specimen.shadow.outline).into_iter().map(place))
            });
            let circles =
                [("support", SUPPORT), ("specimen", self.test.diameter / 2.0)].map(|(name, radius)| {
                    Series::new(name, polar(&[radius; 720]).into_iter().map(place)).reference()
                });
            shadows.chain(circles).collect()
        };
        [
            Panel {
                title: "Shadows, with their drape coefficients".into(),
                x: Scale::Linear.axis("along the warp (mm)"),
                y: Scale::SameAsX.axis("along the weft (mm)"),
                series: series(|(angle, radius)| (radius * angle.cos(), radius * angle.sin())),
            },
            Panel {
                title: "Shadows, unrolled".into(),
                x: Scale::Linear.axis("angle from the warp (degrees)"),
                y: Scale::Linear.axis("radius (mm)"),
                series: series(|(angle, radius)| (angle.to_degrees(), radius)),
            },
        ]
    }
}

impl fmt::Display for Drape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = [("drape coefficient", 1.0, 3), ("folds", 1.0, 1), ("fold depth (mm)", 1e3, 1)];
        for ((_, (mean, spread)), (name, factor, digits)) in self.statistics().into_iter().zip(shown) {
            let spread = spread.map(|spread| format!(" ± {:.digits$}", spread * factor)).unwrap_or_default();
            writeln!(f, "{name:<19}{:.digits$}{spread}", mean * factor)?;
        }
        writeln!(f, "{:<19}{}, with edges of {:.1} mm", "specimens", self.specimens.len(), 1e3 * self.edge)
    }
}

impl Readings {
    /// Writes the results of testing `card` into the folder `out`, and returns the warnings.
    pub fn write(&self, out: impl AsRef<Path>, card: &Card) -> Result<Vec<String>, RunError> {
        let (test, columns, x, y) = match self.bench {
            Bench::Cantilever => (
                "cantilever",
                ["x", "y"],
                (Scale::Linear.axis("reach (mm)"), 1e3),
                (Scale::SameAsX.axis("height (mm)"), 1e3),
            ),
            Bench::Tensile => (
                "tensile",
                ["extension", "force"],
                (Scale::Linear.axis("extension (%)"), 100.0),
                (Scale::Linear.axis("force per width (N/m)"), 1.0),
            ),
            Bench::Shear => (
                "shear",
                ["shear_angle", "force"],
                (Scale::Linear.axis("shear angle (degrees)"), 1_f64.to_degrees()),
                (Scale::Linear.axis("force per width (N/m)"), 1.0),
            ),
        };
        let (folder, mut results, mut series) = (Folder::open(out.as_ref())?, Vec::new(), Vec::new());
        for cut in &self.cuts {
            let degrees = degrees(cut.angle);
            folder.write_meshes(&cut.state, |_| format!("{test}_{degrees}.obj"))?;
            folder.write(&format!("{test}_{degrees}.csv"), |out| {
                writeln!(out, "{}", columns.join(","))?;
                cut.curve.iter().try_for_each(|(x, y)| writeln!(out, "{x:?},{y:?}"))
            })?;
            let values = cut.values.iter().map(|&(name, value, _)| (name, value));
            results.push(Value::from_iter([("angle_degrees", degrees)].into_iter().chain(values)));
            series.push(Series::new(
                format!("{degrees}° to the warp"),
                cut.curve.iter().map(|point| (point.0 * x.1, point.1 * y.1)),
            ));
        }
        let panel = Panel { title: format!("The {test} test"), x: x.0, y: y.0, series };
        folder.write(&format!("{test}.svg"), |out| out.write_all(plot::svg(&[panel])?.as_bytes()))?;
        finish(
            &folder,
            card,
            &self.log,
            (!self.failures.is_empty()).then(|| self.failures.join("\n")),
            json!({ "test": test, "specimens": results }),
        )
    }
}

/// Without the rounding of a trip through radians.
fn degrees(angle: f64) -> f64 {
    (angle.to_degrees() * 1e6).round() / 1e6
}

impl fmt::Display for Readings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cut in &self.cuts {
            let shown = cut.values.iter().map(|&(name, value, unit)| match unit {
                "" => format!("{name} {:.3} %", 100.0 * value),
                "m" => format!("{name} {:.2} mm", 1e3 * value),
                "N m" => format!("{name} {:.3} uN m", 1e6 * value),
                _ => format!("{name} {value:.2} {unit}"),
            });
            writeln!(f, "{:>4}°  {}", degrees(cut.angle), shown.collect::<Vec<_>>().join(", "))?;
        }
        Ok(())
    }
}

impl Fitted {
    /// Writes `fitted.toml`, the residuals and a summary into the folder `out`, and returns the warnings.
    pub fn write(&self, out: impl AsRef<Path>) -> Result<Vec<String>, RunError> {
        let (folder, mut log) = (Folder::open(out.as_ref())?, self.log.clone());
        folder.write("fitted.toml", |out| write!(out, "{}", self.card))?;
        let rows = || {
            self.measurements.iter().map(|(real, fitted)| {
                (&real.name, real.value, *fitted, fitted - real.value, real.uncertainty)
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
        finish(&folder, &self.card, &log, (!self.converged).then(|| "the fit found no minimum".into()), own)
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
