//! One scene, solved with each preconditioner and each policy of Newton's method.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Ending, Findings};
use crate::effort::Clock;
use crate::linear::LinearSolver;
use crate::newton::Policy;
use crate::plot::{Panel, Scale, Series};
use crate::report::page::{self, Check, Page, Table, number, rounded};
use crate::report::{Film, Folder, RunError};
use crate::scene::Scene;
use crate::solve::{Cause, Simulation, SolveError};

/// Each with its name, whether steps are bent, and whether stress is lagged. The first is the default.
const VARIANTS: [(&str, LinearSolver, bool, bool); 6] = [
    ("default", LinearSolver::Cholesky, true, true),
    ("new factor each time", LinearSolver::Direct, true, true),
    ("block Jacobi", LinearSolver::BlockJacobi, true, true),
    ("straight steps", LinearSolver::Cholesky, false, true),
    ("exact stress", LinearSolver::Cholesky, true, false),
    ("plain Newton", LinearSolver::Cholesky, false, false),
];
/// A variant is stopped after this many times the default's time, and this much more.
const PATIENCE: (u32, Duration) = (10, Duration::from_secs(5));

struct Trial {
    name: &'static str,
    simulation: Simulation,
    error: Option<SolveError>,
    /// When each iteration ended, and when the solve did.
    times: Vec<f64>,
    wall: Duration,
}

impl Trial {
    fn run(
        scene: &Scene,
        (name, linear_solver, bends, lags): (&'static str, LinearSolver, bool, bool),
        patience: Option<Duration>,
        progress: &dyn Fn(&str),
    ) -> Self {
        let (started, mut settings, mut times) = (Instant::now(), scene.settings.clone(), Vec::new());
        settings.policy = Policy { linear_solver, bends, lags, ..settings.policy };
        settings.policy.halt.deadline = patience.map(|patience| started + patience);
        let mut simulation = Simulation::start(&scene.model, settings);
        let mut step = || {
            simulation.step(|at| {
                times.push(started.elapsed().as_secs_f64());
                progress(&format!("{name}, step {}, iteration {}", at.step, at.iteration));
            })
        };
        let error = std::iter::repeat_with(&mut step)
            .find(|stepped| !matches!(stepped, Ok(true)))
            .and_then(Result::err);
        Self { name, simulation, error, times, wall: started.elapsed() }
    }

    fn status(&self) -> &'static str {
        self.error.as_ref().map_or("converged", |error| {
            if error.cause() == Cause::Stopped { "out of time" } else { "failed" }
        })
    }

    /// Newton's iterations, CG's, and the factorisations.
    fn counts(&self) -> [usize; 3] {
        self.simulation
            .trace()
            .iter()
            .fold([0; 3], |sums, at| [sums[0] + 1, sums[1] + at.cg_iterations, sums[2] + at.factorizations])
    }

    fn phases(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let rest = self.wall.as_secs_f64() - self.simulation.clock.phases().map(|phase| phase.1).sum::<f64>();
        self.simulation.clock.phases().chain([("other", rest)])
    }

    /// For each iteration of a step: its count, the time since the step began, and the residual.
    fn residuals(&self, step: usize) -> Vec<(f64, f64, f64)> {
        let trace = self.simulation.trace();
        let (start, end) =
            (trace.partition_point(|at| at.step < step), trace.partition_point(|at| at.step <= step));
        let begun = start.checked_sub(1).map_or(0.0, |before| self.times[before]);
        let opening = trace[start..end].first().map(|at| (0.0, 0.0, at.relative_residual_before));
        opening
            .into_iter()
            .chain((start..end).map(|index| {
                ((index + 1 - start) as f64, self.times[index] - begun, trace[index].relative_residual)
            }))
            .collect()
    }
}

/// Solves `scene` with each preconditioner and each policy of Newton's method in turn, and writes what each cost into the
/// [folder](Folder::new) `out`. It tells `progress` what it is at.
pub fn compare_solvers(
    scene: &Scene,
    out: impl AsRef<Path>,
    progress: impl Fn(&str),
) -> Result<Findings, RunError> {
    let (started, folder) = (Instant::now(), Folder::new(out)?);
    folder.reopen()?;
    let mut trials = vec![Trial::run(scene, VARIANTS[0], None, &progress)];
    let patience = trials[0].wall * PATIENCE.0 + PATIENCE.1;
    trials.extend(VARIANTS[1..].iter().map(|&variant| Trial::run(scene, variant, Some(patience), &progress)));
    let (first, mut page) = (&trials[0].simulation, page(scene, &trials));
    page.add_view(
        &folder,
        &Film::of(trials.iter().rev().map(|trial| (trial.name.into(), trial.simulation.state()))),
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
            "variant,status,newton_iterations,cg_iterations,factorizations,wall_seconds,{},other",
            Clock::NAMES.join(",")
        )?;
        let mut table = csv::Writer::from_writer(out);
        trials.iter().try_for_each(|trial| {
            table.serialize((
                trial.name,
                trial.status(),
                trial.counts(),
                trial.wall.as_secs_f64(),
                Vec::from_iter(trial.phases().map(|phase| phase.1)),
            ))
        })?;
        table.flush()
    })?;
    let described = |trial: &Trial| {
        let [newton, cg, factors] = trial.counts();
        json!({ "name": trial.name, "status": trial.status(), "newton_iterations": newton, "cg_iterations": cg, "factorizations": factors, "wall_seconds": trial.wall.as_secs_f64(), "phase_seconds": trial.phases().collect::<Value>() })
    };
    let own = json!({ "study": "solver", "reaction": first.state().reaction().as_slice(), "variants": Vec::from_iter(trials.iter().map(described)) });
    let failure = trials[0].error.as_ref().map(ToString::to_string);
    Ending { started, iterations: first.trace().len(), health: first.tally.health.clone(), failure }
        .write(&folder, page, own)
}

fn page(scene: &Scene, trials: &[Trial]) -> Page {
    let first = &trials[0].simulation;
    let apart = |trial: &Trial| super::distance(first.state(), trial.simulation.state());
    let costs = trials.iter().map(|trial| {
        let rest = [
            rounded(trial.wall.as_secs_f64(), 3),
            if trial.error.is_some() { "–".into() } else { rounded(apart(trial), 2) },
        ];
        [trial.name.into(), trial.status().into()]
            .into_iter()
            .chain(trial.counts().map(|count| count.to_string()))
            .chain(rest)
            .collect()
    });
    let shares = trials.iter().map(|trial| {
        [trial.name.into()]
            .into_iter()
            .chain(trial.phases().map(|phase| number((100.0 * phase.1 / trial.wall.as_secs_f64()).round())))
            .collect()
    });
    let farthest = trials.iter().filter(|trial| trial.error.is_none()).map(apart).fold(0.0, f64::max);
    let agreement = format!(
        "The variants that converged end within {} of the cloth's size of the default.",
        rounded(farthest, 2)
    );
    let mut page = Page {
        title: format!("{}: solver study", scene.origin.name),
        subtitle: format!("{} On {} threads.", scene.settings, rayon::current_num_threads()),
        answers: vec![
            Table::new(
                "Cost",
                &["variant", "outcome", "Newton", "CG", "factors", "seconds", "from the default"],
                costs,
            ),
            Table::new(
                "Share of the time (%)",
                &[&["variant"][..], &Clock::NAMES, &["other"]].concat(),
                shares,
            ),
        ],
        checks: [Check::doubtful_if(farthest > super::SAME_SHAPE, "One answer", agreement)]
            .into_iter()
            .chain(page::of_health(&first.tally.health))
            .collect(),
        warnings: [scene.warnings(), &first.warnings()].concat(),
        ..Page::default()
    };
    page.warnings.extend(trials[1..].iter().filter_map(|trial| {
        Some(format!("{} did not converge: {}", trial.name, trial.error.as_ref()?.cause()))
    }));
    page.add_origin(&scene.origin);
    page
}
