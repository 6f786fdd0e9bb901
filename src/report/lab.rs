//! The output folders of the lab's tests and fits, and their results in words.

use std::f64::consts::TAU;
use std::fmt;
use std::path::Path;

use serde_json::{Value, json};

use super::folder::{Folder, SUMMARY};
use super::page::{self, Check, Grade, Page, Table, number, rounded};
use super::{Film, RunError, summary};
use crate::fabric::Card;
use crate::formats::text::in_cell;
use crate::lab::{Bench, Drape, Fitted, Log, Readings, SUPPORT, Specimen};
use crate::plot::{Panel, Scale, Series};

/// More shadows than this cannot be told apart.
const SHADOWS_SHOWN: usize = 8;
/// A residual of more uncertainties than this is worth a warning.
const MISFIT: f64 = 2.0;
/// The name, factor and decimals of each of a drape's statistics.
const SHOWN: [(&str, f64, usize); 3] =
    [("drape coefficient", 1.0, 3), ("folds", 1.0, 1), ("fold depth (mm)", 1e3, 1)];

fn warnings(card: &Card, log: &Log) -> Vec<String> {
    card.warnings.iter().chain(&log.warnings).cloned().chain(log.health.warnings()).collect()
}

fn open(path: &Path) -> Result<Folder, RunError> {
    let folder = Folder::new(path)?;
    folder.reopen().map(|()| folder)
}

fn page(test: &str, card: &Card, subtitle: String, answer: Table) -> Page {
    let title = card.name.as_ref().map_or(test.into(), |name| format!("{test}: {name}"));
    Page {
        title,
        subtitle,
        answers: vec![answer],
        inputs: vec![("The fabric, in SI units".into(), card.to_string())],
        ..Page::default()
    }
}

/// Writes the card, the report and then the summary, which is `own` after what every summary has. Returns its warnings.
fn finish(
    folder: &Folder,
    card: &Card,
    log: &Log,
    error: Option<String>,
    own: Value,
    mut page: Page,
) -> Result<Vec<String>, RunError> {
    let warnings = warnings(card, log);
    folder.write("resolved_card.toml", |out| write!(out, "{card}"))?;
    page.checks.splice(
        ..0,
        [Check::convergence(error.as_deref(), log.iterations)]
            .into_iter()
            .chain(page::of_health(&log.health)),
    );
    page.warnings.clone_from(&warnings);
    page.write(folder)?;
    let summary = summary::with_head(error, log.iterations, log.wall, &log.health, &warnings, own);
    folder.write_json(SUMMARY, &summary)?;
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
        let folder = open(out.as_ref())?;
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
        let mut page = self.page(card);
        page.add_figure(&folder, "shadows.svg", self.panels())?;
        let film = Film::of(
            self.specimens.iter().map(|specimen| (format!("seed {}", specimen.seed), &specimen.state)),
        );
        page.add_view(&folder, &film, &self.specimens[0].state)?;
        let mut own = json!({ "test": "cusick", "diameter": self.test.diameter, "edge": self.edge, "mesh": if self.test.grid { "grid" } else { "irregular" } });
        for (key, (mean, spread)) in self.statistics() {
            (own[key], own[format!("{key}_spread")]) = (json!(mean), json!(spread));
        }
        (own["reaction"], own["specimens"]) = (specimens[0]["reaction"].clone(), json!(specimens));
        let failures =
            self.failures.iter().map(|(seed, error)| format!("the specimen of seed {seed}: {error}"));
        finish(&folder, card, &self.log, failures.reduce(|all, next| all + "\n" + &next), own, page)
    }

    fn page(&self, card: &Card) -> Page {
        let means =
            self.statistics().into_iter().zip(SHOWN).map(|((_, (mean, spread)), (name, factor, digits))| {
                vec![
                    name.into(),
                    format!("{:.digits$}", mean * factor),
                    spread.map_or("–".into(), |spread| format!("{:.digits$}", spread * factor)),
                ]
            });
        let subtitle = format!(
            "Specimens of {} cm on an 18 cm support, with edges of {:.1} mm.",
            number(100.0 * self.test.diameter),
            1e3 * self.edge
        );
        let mut page = page(
            "Cusick drape test",
            card,
            subtitle,
            Table::new("Over the specimens", &["quantity", "mean", "standard deviation"], means),
        );
        let each = self.specimens.iter().map(|specimen| {
            vec![
                specimen.seed.to_string(),
                format!("{:.3}", specimen.coefficient),
                specimen.fold_depths.len().to_string(),
            ]
        });
        page.details.push(Table::new("Specimens", &["seed", "drape coefficient", "folds"], each));
        let stable =
            self.specimens.iter().filter(|specimen| specimen.state.is_stable() == Some(true)).count();
        let grade = if stable == self.specimens.len() { Grade::Good } else { Grade::Bad };
        page.checks.push(Check::new(
            grade,
            "Stable",
            format!("{stable} of {} specimens have no negative curvature.", self.specimens.len()),
        ));
        page.inputs.push(("The test".into(), format!("{:#?}", self.test)));
        page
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
        for ((_, (mean, spread)), (name, factor, digits)) in self.statistics().into_iter().zip(SHOWN) {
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
        let (folder, mut results, mut series) = (open(out.as_ref())?, Vec::new(), Vec::new());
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
        let rows = self.cuts.iter().flat_map(|cut| {
            cut.values.iter().map(|value| {
                vec![
                    format!("{}°", degrees(cut.angle)),
                    value.0.replace('_', " "),
                    in_lab_units(value.1, value.2),
                ]
            })
        });
        let mut page = page(
            &panel.title,
            card,
            "One specimen at each angle to the warp.".into(),
            Table::new("Readings", &["angle", "reading", "value"], rows),
        );
        page.add_figure(&folder, &format!("{test}.svg"), [panel])?;
        let film = Film::of(
            self.cuts.iter().map(|cut| (format!("{}° to the warp", degrees(cut.angle)), &cut.state)),
        );
        self.cuts.first().map_or(Ok(()), |cut| page.add_view(&folder, &film, &cut.state))?;
        finish(
            &folder,
            card,
            &self.log,
            (!self.failures.is_empty()).then(|| self.failures.join("\n")),
            json!({ "test": test, "specimens": results }),
            page,
        )
    }
}

fn in_lab_units(value: f64, unit: &str) -> String {
    match unit {
        "" => format!("{:.3} %", 100.0 * value),
        "m" => format!("{:.2} mm", 1e3 * value),
        "N m" => format!("{:.3} uN m", 1e6 * value),
        _ => format!("{value:.2} {unit}"),
    }
}

/// Without the rounding of a trip through radians.
fn degrees(angle: f64) -> f64 {
    (angle.to_degrees() * 1e6).round() / 1e6
}

impl fmt::Display for Readings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cut in &self.cuts {
            let shown =
                cut.values.iter().map(|&(name, value, unit)| format!("{name} {}", in_lab_units(value, unit)));
            writeln!(f, "{:>4}°  {}", degrees(cut.angle), shown.collect::<Vec<_>>().join(", "))?;
        }
        Ok(())
    }
}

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
