//! The folder of a comparison of solvers.

use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};

use super::findings::{Ending, Findings};
use crate::document::{number, rounded};
use crate::io::animation::Animation;
use crate::io::output::{Folder, RunError};
use crate::io::plot::{Panel, Scale, Series};
use crate::io::report::page::{Page, Table};
use crate::numerics::effort::Clock;
use crate::results::{Check, of_health};
use crate::solve::{STOPPED, Scene};
use crate::study::{SAME_SHAPE, SolverTrial, distance};

/// Solves `scene` with each preconditioner and each policy of Newton's method in turn, and writes what each cost into the
/// [folder](Folder::new) `out`. It tells `progress` what it is at. If the scene's [options](Scene::options) resume, the variants that had ended are not solved again.
pub fn compare_solvers(
    scene: &Scene,
    out: impl AsRef<Path>,
    progress: impl Fn(&str),
) -> Result<Findings, RunError> {
    let (started, folder) = (Instant::now(), Folder::take(out)?.sparing(scene.origin.paths()));
    folder.reopen()?;
    let options = scene.options.clone().keep_beside(&folder);
    let trials = SolverTrial::all(scene, &options, progress);
    let (first, mut page) = (&trials[0].simulation, page(scene, &trials));
    page.add_view(
        &folder,
        &Animation::of(trials.iter().rev().map(|trial| (trial.name.into(), trial.simulation.state()))),
        first.state(),
    )?;
    let hardest = first.trace().iter().max_by_key(|at| at.iteration).map_or(1, |at| at.step);
    let panel = |x, of: fn((f64, f64, f64)) -> (f64, f64)| {
        let series =
            trials.iter().map(|trial| Series::new(trial.name, trial.residuals(hardest).into_iter().map(of)));
        Panel::new(
            format!("Force residual in step {hardest}"),
            x,
            Scale::Log.axis("residual / loads and reactions"),
            series,
        )
    };
    page.add_figure(
        &folder,
        "convergence.svg",
        [
            panel(Scale::Count.axis("Newton iteration (count)"), |at| (at.0, at.2)),
            panel(Scale::Log.axis("time (s)"), |at| (at.1, at.2)),
        ],
    )?;
    folder.write("study.csv", |out| {
        writeln!(
            out,
            "variant,status,newton_iterations,cg_iterations,factorizations,wall_seconds,{},other,verdict",
            Clock::NAMES.join(",")
        )?;
        let mut table = csv::Writer::from_writer(out);
        trials.iter().try_for_each(|trial| {
            table.serialize((
                trial.name,
                trial.status(),
                trial.counts(),
                trial.timing.wall.as_secs_f64(),
                Vec::from_iter(trial.phases().map(|phase| phase.1)),
                trial.verdict(),
            ))
        })?;
        table.flush()
    })?;
    let described = |trial: &SolverTrial| {
        let [newton, cg, factors] = trial.counts();
        json!({ "name": trial.name, "status": trial.status(), "verdict": trial.verdict(), "newton_iterations": newton, "cg_iterations": cg, "factorizations": factors, "wall_seconds": trial.timing.wall.as_secs_f64(), "phase_seconds": trial.phases().collect::<Value>() })
    };
    let entries = json!({ "study": "solver", "reaction": first.state().reaction().as_slice(), "variants": Vec::from_iter(trials.iter().map(described)) });
    let error = trials[0].timing.error.as_ref().map(|error| error[1].clone());
    let failure = trials.iter().any(SolverTrial::is_stopped).then(|| STOPPED.into()).or(error);
    let ending =
        Ending { started, iterations: first.trace().len(), health: first.statistics.health.clone(), failure };
    let findings = ending.write(&folder, page, entries)?;
    if !findings.is_stopped() {
        options.forget();
    }
    Ok(findings)
}

fn page(scene: &Scene, trials: &[SolverTrial]) -> Page {
    let first = &trials[0].simulation;
    let apart = |trial: &SolverTrial| distance(first.state(), trial.simulation.state());
    let costs = trials.iter().map(|trial| {
        let rest = [
            rounded(trial.timing.wall.as_secs_f64(), 3),
            if trial.timing.error.is_some() { "–".into() } else { rounded(apart(trial), 2) },
        ];
        [trial.name.into(), trial.status().into(), trial.verdict().to_string()]
            .into_iter()
            .chain(trial.counts().map(|count| count.to_string()))
            .chain(rest)
            .collect()
    });
    let shares = trials.iter().map(|trial| {
        [trial.name.into()]
            .into_iter()
            .chain(
                trial
                    .phases()
                    .map(|phase| number((100.0 * phase.1 / trial.timing.wall.as_secs_f64()).round())),
            )
            .collect()
    });
    let farthest = trials.iter().filter(|trial| trial.timing.error.is_none()).map(apart).fold(0.0, f64::max);
    let agreement = format!(
        "The variants that converged end within {} of the cloth's size of the default.",
        rounded(farthest, 2)
    );
    let mut page = Page {
        title: format!("{}: solver study", scene.title()),
        subtitle: format!("{} On {} threads.", scene.settings, rayon::current_num_threads()),
        answers: vec![
            Table::new(
                "Cost",
                &["variant", "outcome", "verdict", "Newton", "CG", "factors", "seconds", "from the default"],
                costs,
            ),
            Table::new(
                "Share of the time (%)",
                &[&["variant"][..], &Clock::NAMES, &["other"]].concat(),
                shares,
            ),
        ],
        checks: [
            Check::of_parts("Variants", trials.iter().map(SolverTrial::verdict)),
            Check::doubtful_if(farthest > SAME_SHAPE, "One answer", agreement),
        ]
        .into_iter()
        .chain(of_health(&first.statistics.health))
        .collect(),
        warnings: [scene.warnings(), &first.warnings()].concat(),
        ..Page::default()
    };
    page.warnings.extend(trials[1..].iter().filter_map(|trial| {
        Some(format!("{} did not converge: {}", trial.name, trial.timing.error.as_ref()?[0]))
    }));
    page.add_origin(&scene.origin);
    page
}
