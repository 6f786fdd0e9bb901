//! A refinement's levels on disk, and its tables, plots and page.

use std::path::Path;
use std::time::Instant;

use serde_json::json;

use super::approach::Levels;
use super::energy;
use super::findings::{Ending, Findings};
use crate::document::{number, rounded};
use crate::io::animation::Animation;
use crate::io::checkpoint;
use crate::io::formats::text::in_cell;
use crate::io::output::{Folder, RunError};
use crate::io::report::page::{Page, Table};
use crate::io::run::Run;
use crate::results::{Check, Grade, of_health};
use crate::solve::Scene;
use crate::study::{Convergence, Level, MAX_LEVELS, Quantity, Refinement};

impl Refinement {
    /// Writes the study into the [folder](Folder::new) `out`, with a run's folder for each level, and tells `progress` what it is at.
    /// If the scene's [options](Scene::options) resume, each level goes on from its own checkpoint.
    pub fn run(
        &self,
        scene: &Scene,
        out: impl AsRef<Path>,
        progress: impl Fn(&str),
    ) -> Result<Findings, RunError> {
        let options = &scene.options;
        let (started, most) = (Instant::now(), self.check(scene)?);
        let (folder, place) =
            (Folder::take(out)?.sparing(scene.origin.paths()), |index: usize| format!("level_{index}"));
        let stale = if options.resume { most } else { 0 }..MAX_LEVELS;
        folder.clear_runs(&Vec::from_iter(stale.map(place)))?;
        let mut scene = scene.stopped_by(options);
        if options.resume {
            scene = checkpoint::continued(
                &folder.path(&place(0)).join(checkpoint::NAME),
                scene,
                &format!("{} 0", self.kind()),
            )?;
        }
        let found = self.conduct(&scene, &progress, &mut |index, scene, start, observe| {
            let level_folder = Folder::claim(folder.path(&place(index)))?;
            let resumed = options
                .resume
                .then(|| Run::resumed(scene, &level_folder, start.as_ref()))
                .transpose()?
                .flatten();
            folder.reopen()?;
            resumed
                .map_or_else(|| Run::new(scene, level_folder, start.unwrap_or_else(|| scene.placed())), Ok)?
                .finish(observe)
        })?;
        self.report(&folder, found, started)
    }

    fn report(&self, folder: &Folder, found: Convergence, started: Instant) -> Result<Findings, RunError> {
        let (Convergence { scene, levels, quantities, is_met, warnings, failure }, kind) =
            (found, self.kind());
        let (scene, levels) = (&scene, &levels[..]);
        let health = levels.last().map(|level| level.health.clone()).unwrap_or_default();
        let mut page = Page {
            title: format!("{}: {kind} study", scene.title()),
            subtitle: format!(
                "{} levels, each with half the {} of the one before. The first: {}",
                levels.len(),
                self.measure(),
                scene.settings
            ),
            answers: vec![answer(&quantities)],
            details: vec![values_table(&quantities), levels_table(levels)],
            checks: self.checks(&quantities, levels, is_met).into_iter().chain(of_health(&health)).collect(),
            warnings,
            ..Page::default()
        };
        page.add_origin(&scene.origin);
        let animation = Animation::of(
            levels.iter().enumerate().map(|(index, level)| (format!("level {index}"), &level.state)),
        );
        levels.last().map_or(Ok(()), |last| page.add_view(folder, &animation, &last.state))?;
        let figures = Levels::new(levels, self.is_in_time, self.expected_order(scene));
        page.add_figure(folder, "values.svg", quantities.iter().map(|quantity| figures.values(quantity)))?;
        page.add_figure(
            folder,
            "convergence.svg",
            quantities.iter().flat_map(|quantity| figures.convergence(quantity)),
        )?;
        folder.write("levels.csv", |out| figures.write(out, &quantities))?;
        let name = |(index, level): (usize, &Level)| match self.is_in_time {
            true => format!("dt = {} ms", rounded(1e3 * level.dt, 4)),
            false => format!("level {index}"),
        };
        let runs = levels.iter().enumerate().filter_map(|level| {
            Some(energy::Run { name: name(level), label: name(level), account: level.1.energy.as_ref()? })
        });
        energy::compare(&mut page, folder, &Vec::from_iter(runs))?;
        folder.write("study.csv", |out| {
            writeln!(
                out,
                "name,unit,order,extrapolated,error,verdict{},estimate",
                (0..levels.len()).map(|index| format!(",level_{index}")).collect::<String>()
            )?;
            let mut table = csv::Writer::from_writer(out);
            quantities.iter().try_for_each(|quantity| {
                table.serialize((
                    in_cell(&quantity.name),
                    &quantity.unit,
                    quantity.order,
                    quantity.extrapolated,
                    quantity.error,
                    quantity.verdict(),
                    &quantity.values,
                    quantity.estimate,
                ))
            })?;
            table.flush()
        })?;
        let of_quantity = |quantity: &Quantity| json!({ "name": quantity.name, "unit": quantity.unit, "values": quantity.values, "order": quantity.order, "extrapolated": quantity.extrapolated, "error": quantity.error, "estimate": quantity.estimate, "verdict": quantity.verdict(), "advice": quantity.estimate.map(|_| quantity.verdict.advice) });
        let of_level = |level: &Level| json!({ "vertices": vertices(level), "steps": level.steps, "newton_iterations": level.iterations, "wall_seconds": level.seconds, "shift": level.shift, "verdict": level.verdict });
        let entries = json!({
            "study": kind,
            "reaction": levels.last().map(|level| <[f64; 3]>::from(level.state.reaction())),
            "tolerance_met": is_met,
            "levels": Vec::from_iter(levels.iter().map(of_level)),
            "quantities": Vec::from_iter(quantities.iter().map(of_quantity)),
        });
        let ending = Ending {
            started,
            iterations: levels.iter().map(|level| level.iterations).sum(),
            health,
            failure,
        };
        Ok(Findings { quantities, ..ending.write(folder, page, entries)? })
    }

    fn measure(&self) -> &'static str {
        if self.is_in_time { "time step" } else { "edge length" }
    }

    fn checks(&self, quantities: &[Quantity], levels: &[Level], is_met: Option<bool>) -> Vec<Check> {
        let barred = quantities.iter().filter(|quantity| quantity.error.is_some()).count();
        let scope = match self.is_in_time {
            true => "The error bars are those of the time step alone, on this mesh.",
            false => {
                "The error bars are those of the mesh alone, on one pattern of folds. The first level's pins, and any time step, stay as they are."
            }
        };
        let branch = self
            .doubt(levels)
            .map_or("The last three shapes draw together.".into(), |doubt| format!("No: {}.", doubt.finding));
        let checks = [
            Some(Check::of_parts("Levels", levels.iter().map(|level| level.verdict))),
            Some(Check::doubtful_if(
                barred < quantities.len(),
                "Asymptotic",
                format!("{barred} of {} quantities have an error bar.", quantities.len()),
            )),
            (levels.len() > 2)
                .then(|| Check::doubtful_if(self.doubt(levels).is_some(), "Comparable", branch)),
            is_met.zip(self.tolerance).map(|(is_met, share)| {
                Check::doubtful_if(
                    !is_met,
                    "Tolerance",
                    format!("{} % was {}.", number(100.0 * share), if is_met { "met" } else { "not met" }),
                )
            }),
            Some(Check::new(Grade::Note, "Scope", scope)),
        ];
        checks.into_iter().flatten().collect()
    }
}

fn vertices(level: &Level) -> usize {
    level.state.fine_cloths().map(|cloth| cloth.mesh().positions().len()).sum()
}

fn answer(quantities: &[Quantity]) -> Table {
    let row = |quantity: &Quantity| {
        let cells = [
            quantity.values.last().copied().map(number),
            quantity.order.map(|order| format!("{order:.2}")),
            quantity.extrapolated.map(number),
            quantity.error.map(|error| format!("± {}", rounded(error, 2))),
            quantity.estimate.map(|estimate| format!("± {}", rounded(estimate, 2))),
        ];
        [format!("{} ({})", quantity.name, quantity.unit)]
            .into_iter()
            .chain(cells.map(|cell| cell.unwrap_or("–".into())))
            .chain([quantity.verdict().into()])
            .collect()
    };
    Table::new(
        "Limits",
        &["quantity", "finest", "order", "extrapolated", "error bar", "estimate", "finding"],
        quantities.iter().map(row),
    )
}

fn values_table(quantities: &[Quantity]) -> Table {
    let levels = Vec::from_iter(
        (0..quantities.first().map_or(0, |quantity| quantity.values.len()))
            .map(|level| format!("level {level}")),
    );
    let rows = quantities.iter().map(|quantity| {
        [quantity.name.clone()].into_iter().chain(quantity.values.iter().copied().map(number)).collect()
    });
    Table::new(
        "Values",
        &Vec::from_iter(["quantity"].into_iter().chain(levels.iter().map(String::as_str))),
        rows,
    )
}

fn levels_table(levels: &[Level]) -> Table {
    let row = |(index, level): (usize, &Level)| {
        [index, vertices(level), level.steps, level.iterations]
            .map(|count| count.to_string())
            .into_iter()
            .chain([rounded(level.seconds, 2), rounded(level.shift, 2), level.verdict.to_string()])
            .collect()
    };
    Table::new(
        "Levels",
        &[
            "level",
            "vertices",
            "steps",
            "iterations",
            "seconds",
            "shift of the shape, over its size",
            "verdict",
        ],
        levels.iter().enumerate().map(row),
    )
}
