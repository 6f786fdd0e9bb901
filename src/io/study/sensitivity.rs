//! A solution's derivatives by what its scene states, and the folder that reports them.

use std::cmp::Ordering;
use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};

use super::findings::{Ending, Findings};
use crate::description::require;
use crate::document::{number, rounded};
use crate::io::animation::Animation;
use crate::io::formats::text::in_cell;
use crate::io::output::{Folder, RunError};
use crate::io::pictures::drawing::{self, Note};
use crate::io::plot::{Panel, Scale, Series};
use crate::io::report::page::{Page, Table, with_unit};
use crate::io::scene::{key_of_reshape, parameters};
use crate::numerics::math::{Vec3, is_finite};
use crate::numerics::sorting::Sorting;
use crate::results::{Check, Reading};
use crate::solve::{RunOptions, STOPPED, Scene, Solution};
use crate::study::{Sensitivities, Sensitivity, Target};

/// The solve's own folder, inside the study's.
const SOLVE: &str = "solve";
/// So many readings get a plot and a drawing of the cut, and so many numbers are in the plot.
const MOST_MAPS: usize = 4;
const RANKED: usize = 6;

fn map_name(number: usize) -> String {
    format!("cut_{number}.svg")
}

impl Solution {
    /// The derivative of each smooth probe by each number that the scene and its cards state for a fabric, a load, a spring, a member, a support's
    /// move or a cut. It takes one linear solve for each reading. Fails unless the solve is static and has converged.
    pub fn sensitivities(&self) -> Result<Sensitivities, RunError> {
        self.check_equilibrium()?;
        Ok(self.differentiate(&parameters(&self.scene, self.state())?)?)
    }

    /// The derivatives for any function of a cloth's shape, given its `gradient` by each vertex of the [mesh](crate::ClothState::mesh). The reading is called `"shape"`.
    pub fn shape_sensitivities(&self, cloth: &str, gradient: &[[f64; 3]]) -> Result<Sensitivities, RunError> {
        self.check_equilibrium()?;
        let (names, weights) = (
            Vec::from_iter(self.state().cloths().map(|candidate| candidate.name())),
            gradient.iter().map(|&vector| Vec3::from(vector)),
        );
        let found = self
            .state()
            .cloth(cloth)
            .filter(|candidate| candidate.mesh().positions().len() == gradient.len());
        let remedy = format!("name one of {names:?}, and give a finite row for each of its vertices");
        let is_sound = found.is_some() && weights.clone().all(|vector| is_finite(&vector));
        require(
            is_sound,
            format!("there is no cloth {cloth:?} for a gradient of {} rows", gradient.len()),
            &remedy,
        )?;
        let reading = Reading { name: "shape".into(), unit: String::new(), value: 0.0, scale: 0.0 };
        let target = Target {
            readings: Vec::from_iter(found.map(|found| (reading, found.slope(weights.enumerate())))),
            probe: None,
        };
        Ok(self.differentiate_targets(&[target], &parameters(&self.scene, self.state())?)?)
    }
}

impl Scene {
    /// Solves the scene, and writes its [sensitivities](Solution::sensitivities) into the [folder](Folder::new) `out`. It tells `progress` what it is at.
    pub fn study_sensitivity(
        &self,
        out: impl AsRef<Path>,
        options: &RunOptions,
        progress: impl Fn(&str),
    ) -> Result<Findings, RunError> {
        self.settings.check_static()?;
        let (started, folder) = (Instant::now(), Folder::take(out)?.sparing(self.origin.paths()));
        let maps = (1..=MOST_MAPS).map(map_name);
        folder.guard(maps.clone())?;
        folder.reopen()?;
        maps.into_iter().try_for_each(|name| folder.remove(&name))?;
        let solve_folder = Folder::claim(folder.path(SOLVE))?;
        let solution = self
            .run_into(&solve_folder.path(""), options, &mut |at| {
                progress(&format!("iteration {}", at.iteration))
            })?
            .0;
        progress("derivatives");
        let found = solution.failure().is_none().then(|| solution.sensitivities());
        let is_stopped = solution.is_stopped() || solution.scene.settings.cancellation.is_due();
        let failure =
            if is_stopped { Some(STOPPED.into()) } else { solution.failure().map(ToString::to_string) };
        let found = found.filter(|_| !is_stopped).transpose()?;
        let mut page = Page {
            title: format!("{}: sensitivity", self.title()),
            subtitle: format!(
                "The derivatives of one equilibrium, on its own mesh and in its own folds. Its report is in the folder {SOLVE}."
            ),
            checks: solution.checks().into_iter().skip(1).collect(),
            warnings: solution.warnings(),
            ..Page::default()
        };
        found.iter().for_each(|found| add_tables(&mut page, found));
        page.add_figure(&folder, "sensitivity.svg", found.iter().flat_map(ranking))?;
        for (number, svg) in (1..).zip(found.iter().flat_map(|found| self.cloth_maps(found))) {
            folder.write(&map_name(number), |out| out.write_all(svg.as_bytes()))?;
            page.figures.push(svg);
        }
        page.add_view(
            &folder,
            &Animation::of([("the equilibrium".into(), solution.state())]),
            solution.state(),
        )?;
        page.add_origin(&self.origin);
        folder.write("sensitivity.csv", |out| {
            let mut table = csv::Writer::from_writer(out);
            table.write_record(["probe", "key", "value", "unit", "derivative"])?;
            let mut rows = found.iter().flat_map(Sensitivities::rows);
            rows.try_for_each(|row| {
                table.serialize((in_cell(&row.probe), &row.key, row.value, row.unit, row.derivative))
            })?;
            table.flush()
        })?;
        let mut entries = found.as_ref().map_or(json!({ "sensitivities": [] }), Sensitivities::summary);
        (entries["study"], entries["solve_seconds"]) =
            ("sensitivity".into(), solution.duration().as_secs_f64().into());
        let health = solution.simulation.statistics.health.clone();
        Ending { started, iterations: solution.trace().len(), health, failure }.write(&folder, page, entries)
    }
}

impl Scene {
    /// For each cloth and each of the first readings, a drawing of what that gains by cloth that is added along each edge.
    fn cloth_maps(&self, found: &Sensitivities) -> Vec<String> {
        let (setup, root, mut maps) =
            (&self.model.0.setup, self.origin.stated.as_deref().map(|stated| &stated.0), Vec::new());
        for (index, sketch) in
            setup.cloths.iter().enumerate().filter_map(|(index, cloth)| Some((index, cloth.any_sketch()?)))
        {
            for reading in found.readings.iter().take(MOST_MAPS) {
                let edges = sketch.panels.iter().enumerate().flat_map(|(panel, sketch)| {
                    let at = key_of_reshape(setup, root, [index, panel]);
                    let slope =
                        move |edge: usize| found.derivative(&reading.name, &format!("{at}.round.{edge}"));
                    sketch
                        .outline
                        .edges
                        .iter()
                        .enumerate()
                        .filter_map(move |(edge, line)| Some((panel, line, slope(edge)?)))
                });
                let edges = Vec::from_iter(edges);
                let most = edges.iter().map(|edge| edge.2.abs()).fold(0.0, f64::max);
                let (factor, unit) =
                    if reading.unit == "m" { (10.0, "mm") } else { (0.01, reading.unit.as_str()) };
                let notes = Vec::from_iter(edges.into_iter().map(|(panel, line, slope)| {
                    let (hue, share) =
                        (if slope > 0.0 { "213,94,0" } else { "0,114,178" }, slope.abs() / most);
                    let words = if share > 0.05 { rounded(factor * slope, 2) } else { String::new() };
                    Note { panel, line: line.clone(), color: Some(format!("rgba({hue},{share:.2})")), words }
                }));
                let key = format!(
                    "What {} gains, in {unit}, if an edge is rounded out by 1 cm at its middle. Orange edges raise it, and blue ones lower it.",
                    reading.name
                );
                maps.extend((most > 0.0).then(|| drawing::annotated(&sketch, &key, &notes)));
            }
        }
        maps
    }
}

impl Sensitivities {
    pub(crate) fn summary(&self) -> Value {
        let rows = self.rows().iter().map(|row| {
            json!({ "probe": row.probe, "key": row.key, "value": row.value, "unit": row.unit, "derivative": row.derivative })
        });
        let uncertainties = self.uncertainties().iter().map(|uncertainty| {
            let causes =
                uncertainty.causes.iter().map(|(key, deviation)| json!({ "key": key, "deviation": deviation }));
            json!({ "probe": uncertainty.probe, "deviation": uncertainty.deviation, "causes": Vec::from_iter(causes) })
        });
        json!({
            "probes": self.readings.iter().map(|reading| (&reading.name, reading.value)).collect::<Value>(),
            "sensitivities": Vec::from_iter(rows),
            "uncertainties": Vec::from_iter(uncertainties),
            "buckling_margin": self.buckling_margin(),
            "adjoint_seconds": self.wall.as_secs_f64(),
        })
    }
}

/// For each of the first readings, the numbers that change it most.
fn ranking(found: &Sensitivities) -> Vec<Panel> {
    let panel = |reading: &Reading| {
        let rows = found.rows().iter().filter(|row| row.probe == reading.name && row.value != 0.0);
        let mut changes = Vec::from_iter(rows.map(|row| (&row.key, row.derivative * row.value / 100.0)));
        changes.order_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let stems = (1..).zip(changes).take(RANKED).map(|(rank, (key, change))| {
            Series::new(format!("{rank}: {key}"), [0.0, change].map(|end| (f64::from(rank), end)))
        });
        let y = Scale::Linear.axis(format!("change ({})", reading.unit));
        Panel::new(
            format!("What 1 % more of each number does to {}", reading.name),
            Scale::Count.axis("rank"),
            y,
            stems,
        )
    };
    found.readings.iter().take(MOST_MAPS).map(panel).collect()
}

fn add_tables(page: &mut Page, found: &Sensitivities) {
    page.estimates.extend(found.uncertainties().is_empty().then(|| {
        "To get each probe's uncertainty, give the fabric's card a table [uncertainty], with entries such as density = \"2 %\".".into()
    }));
    let mut causes = Vec::new();
    for uncertainty in found.uncertainties() {
        let Some(Reading { value, unit, .. }) =
            found.readings.iter().find(|reading| reading.name == uncertainty.probe)
        else {
            continue;
        };
        page.estimates.push(format!(
            "{} = {} ± {} {unit}, from the cards' uncertainties.",
            uncertainty.probe,
            rounded(*value, 5),
            rounded(uncertainty.deviation, 2)
        ));
        causes.extend(uncertainty.causes.iter().map(|(key, deviation)| {
            let share = (deviation / uncertainty.deviation.max(f64::MIN_POSITIVE)).powi(2);
            vec![
                format!("{} ({unit})", uncertainty.probe),
                key.clone(),
                rounded(*deviation, 2),
                format!("{:.1}", 100.0 * share),
            ]
        }));
    }
    let headings = ["probe", "reading", "standard deviation", "share of the variance (%)"];
    page.answers
        .extend((!causes.is_empty()).then(|| Table::new("What causes the uncertainty", &headings, causes)));
    for reading in &found.readings {
        let mut rows = Vec::from_iter(found.rows().iter().filter(|row| row.probe == reading.name));
        let size = |row: &Sensitivity| [row.derivative * row.value, row.derivative].map(f64::abs);
        rows.order_by(|a, b| size(b).partial_cmp(&size(a)).unwrap_or(Ordering::Equal));
        // A garment has hundreds of corners and edges. The folder's table has all.
        rows.truncate(rows.iter().filter(|row| row.value != 0.0).count() + RANKED);
        let cells = rows.into_iter().map(|row| {
            let value = format!("{} {}", number(row.value), row.unit);
            vec![
                row.key.clone(),
                value,
                format!(
                    "{} {}/({})",
                    rounded(row.derivative, 4),
                    reading.unit,
                    if row.unit.is_empty() { "1" } else { &row.unit }
                ),
                rounded(row.derivative * row.value / 100.0, 3),
            ]
        });
        let [slope, change] =
            ["derivative of", "1 % more changes"].map(|words| format!("{words} {}", reading.name));
        let title = format!("{} = {}", reading.name, with_unit(reading.value, &reading.unit, 6));
        page.answers.push(Table::new(
            &title,
            &["key", "value", &slope, &format!("{change} by ({})", reading.unit)],
            cells,
        ));
    }
    let margin = match found.buckling_margin() {
        margin if margin < 1.0 => format!(
            "The softest mode would lose its stiffness if the loads changed by {} %.",
            rounded(100.0 * margin, 2)
        ),
        _ => "The softest mode is far from losing its stiffness.".into(),
    };
    page.checks.push(Check::doubtful_if(found.is_near_buckling(), "Buckling", margin));
    page.warnings.extend(found.warnings().iter().cloned());
}
