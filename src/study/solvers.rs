//! One scene, solved with each preconditioner and each policy of Newton's method.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Ending, Findings};
use crate::effort::Clock;
use crate::journal::Journal;
use crate::linear::LinearSolver;
use crate::newton::Policy;
use crate::plot::{Panel, Scale, Series};
use crate::report::page::{self, Check, Page, Table, number, rounded};
use crate::report::{Film, Folder, RunError, RunOptions, STOPPED};
use crate::scene::Scene;
use crate::solve::{Cause, Iteration, Simulation, Snapshot, TraceRow};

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
    record: Record,
}

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    status: String,
    /// The cause, and the whole message.
    error: Option<[String; 2]>,
    /// When each iteration ended, and when the solve did.
    times: Vec<f64>,
    wall: Duration,
}

impl Trial {
    /// A variant that was stopped is not kept: its time would mean nothing.
    fn run(
        scene: &Scene,
        journal: &Journal,
        (name, linear_solver, bends, lags): (&'static str, LinearSolver, bool, bool),
        patience: Option<Duration>,
        progress: &dyn Fn(&str),
    ) -> Self {
        let (started, mut settings, mut times) = (Instant::now(), scene.settings.clone(), Vec::new());
        settings.policy = Policy { linear_solver, bends, lags, halt: journal.halt.clone() };
        settings.policy.halt.deadline = patience.map(|patience| started + patience);
        let key = format!("{:x} {name}", scene.origin.fingerprint());
        let recalled = journal.recall::<(Record, Clock, Snapshot, Vec<TraceRow>)>(&key);
        if let Some((record, clock, snapshot, trace)) = recalled.filter(|_| !scene.origin.text.is_empty())
            && let Some(mut simulation) = Simulation::restore(&scene.model, settings.clone(), snapshot, trace)
        {
            simulation.clock = clock;
            return Self { name, simulation, record };
        }
        let mut simulation = Simulation::start(&scene.model, settings);
        let mut step = || {
            let mut observe = |at: &Iteration| {
                times.push(started.elapsed().as_secs_f64());
                progress(&format!("{name}, step {}, iteration {}", at.step, at.iteration));
            };
            simulation.step_keeping(&mut observe, &mut |_, _| ())
        };
        let error = std::iter::repeat_with(&mut step)
            .find(|stepped| !matches!(stepped, Ok(true)))
            .and_then(Result::err);
        let status = match error.as_ref().map(|error| error.cause()) {
            None => "converged",
            Some(Cause::Stopped) if journal.halt.is_due() => "stopped",
            Some(Cause::Stopped) => "out of time",
            Some(_) => "failed",
        };
        let error = error.map(|error| [error.cause().to_string(), error.to_string()]);
        let record = Record { status: status.into(), error, times, wall: started.elapsed() };
        if status != "stopped" && simulation.is_ready() {
            let trace = Vec::from_iter(simulation.trace().iter().map(|iteration| iteration.row()));
            journal.keep(&key, &(&record, simulation.clock, simulation.save(), trace));
        }
        Self { name, simulation, record }
    }

    fn status(&self) -> &str {
        &self.record.status
    }

    /// Newton's iterations, CG's, and the factorisations.
    fn counts(&self) -> [usize; 3] {
        self.simulation
            .trace()
            .iter()
            .fold([0; 3], |sums, at| [sums[0] + 1, sums[1] + at.cg_iterations, sums[2] + at.factorizations])
    }

    fn phases(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let rest =
            self.record.wall.as_secs_f64() - self.simulation.clock.phases().map(|phase| phase.1).sum::<f64>();
        self.simulation.clock.phases().chain([("other", rest)])
    }

    /// For each iteration of a step: its count, the time since the step began, and the residual.
    fn residuals(&self, step: usize) -> Vec<(f64, f64, f64)> {
        let trace = self.simulation.trace();
        let (start, end) =
            (trace.partition_point(|at| at.step < step), trace.partition_point(|at| at.step <= step));
        let begun = start.checked_sub(1).map_or(0.0, |before| self.record.times[before]);
        let opening = trace[start..end].first().map(|at| (0.0, 0.0, at.relative_residual_before));
        opening
            .into_iter()
            .chain((start..end).map(|index| {
                ((index + 1 - start) as f64, self.record.times[index] - begun, trace[index].relative_residual)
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
    compare_solvers_with(scene, out, &RunOptions::default(), progress)
}

/// The same, with options. The variants that had ended are not solved again.
pub fn compare_solvers_with(
    scene: &Scene,
    out: impl AsRef<Path>,
    options: &RunOptions,
    progress: impl Fn(&str),
) -> Result<Findings, RunError> {
    let (started, folder) = (Instant::now(), Folder::take(out)?);
    folder.reopen()?;
    let (journal, mut trials) = (options.journal(&folder), Vec::<Trial>::new());
    let is_stopped = |trials: &[Trial]| trials.last().is_some_and(|trial| trial.status() == "stopped");
    for variant in VARIANTS {
        let patience = trials.first().map(|default| default.record.wall * PATIENCE.0 + PATIENCE.1);
        if !is_stopped(&trials) {
            trials.push(Trial::run(scene, &journal, variant, patience, &progress));
        }
    }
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
                trial.record.wall.as_secs_f64(),
                Vec::from_iter(trial.phases().map(|phase| phase.1)),
            ))
        })?;
        table.flush()
    })?;
    let described = |trial: &Trial| {
        let [newton, cg, factors] = trial.counts();
        json!({ "name": trial.name, "status": trial.status(), "newton_iterations": newton, "cg_iterations": cg, "factorizations": factors, "wall_seconds": trial.record.wall.as_secs_f64(), "phase_seconds": trial.phases().collect::<Value>() })
    };
    let own = json!({ "study": "solver", "reaction": first.state().reaction().as_slice(), "variants": Vec::from_iter(trials.iter().map(described)) });
    let error = trials[0].record.error.as_ref().map(|error| error[1].clone());
    let failure = is_stopped(&trials).then(|| STOPPED.into()).or(error);
    let ending =
        Ending { started, iterations: first.trace().len(), health: first.tally.health.clone(), failure };
    let findings = ending.write(&folder, page, own)?;
    if !findings.is_stopped() {
        journal.clear();
    }
    Ok(findings)
}

fn page(scene: &Scene, trials: &[Trial]) -> Page {
    let first = &trials[0].simulation;
    let apart = |trial: &Trial| super::distance(first.state(), trial.simulation.state());
    let costs = trials.iter().map(|trial| {
        let rest = [
            rounded(trial.record.wall.as_secs_f64(), 3),
            if trial.record.error.is_some() { "–".into() } else { rounded(apart(trial), 2) },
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
            .chain(
                trial
                    .phases()
                    .map(|phase| number((100.0 * phase.1 / trial.record.wall.as_secs_f64()).round())),
            )
            .collect()
    });
    let farthest = trials.iter().filter(|trial| trial.record.error.is_none()).map(apart).fold(0.0, f64::max);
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
        Some(format!("{} did not converge: {}", trial.name, trial.record.error.as_ref()?[0]))
    }));
    page.add_origin(&scene.origin);
    page
}
