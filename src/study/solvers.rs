//! One scene, solved with each preconditioner and each policy of Newton's method.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::description::Settings;
use crate::document::Record;
use crate::numerics::linear::LinearSolver;
use crate::numerics::newton::Tactics;
use crate::results::Verdict;
use crate::solve::{Cause, Iteration, Journal, RunOptions, Scene, Simulation};

#[derive(Clone, Copy)]
struct Variant {
    name: &'static str,
    linear_solver: LinearSolver,
    tactics: Tactics,
}

const ALL_TACTICS: Tactics = Tactics { second_order_correction: true, lagged_stress: true };
const DEFAULT: Variant =
    Variant { name: "default", linear_solver: LinearSolver::Cholesky, tactics: ALL_TACTICS };
const VARIANTS: [Variant; 6] = [
    DEFAULT,
    Variant { name: "new factor each time", linear_solver: LinearSolver::Direct, ..DEFAULT },
    Variant { name: "block Jacobi", linear_solver: LinearSolver::BlockJacobi, ..DEFAULT },
    Variant {
        name: "straight steps",
        tactics: Tactics { second_order_correction: false, ..ALL_TACTICS },
        ..DEFAULT
    },
    Variant { name: "exact stress", tactics: Tactics { lagged_stress: false, ..ALL_TACTICS }, ..DEFAULT },
    Variant {
        name: "plain Newton",
        tactics: Tactics { second_order_correction: false, lagged_stress: false },
        ..DEFAULT
    },
];
/// A variant is stopped after this many times the default's time, and the [`GRACE`].
const PATIENCE: u32 = 10;
const GRACE: Duration = Duration::from_secs(5);

/// The status of a variant that the disk had no room for. No other follows it.
const UNSAVED: &str = "unsaved";

/// One scene, solved with one preconditioner and one policy of Newton's method.
pub struct SolverTrial {
    pub(crate) name: &'static str,
    pub(crate) simulation: Simulation,
    pub(crate) timing: Timing,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Timing {
    status: String,
    /// The cause, and the whole message.
    pub error: Option<[String; 2]>,
    /// When each iteration ended, and when the solve did.
    times: Vec<f64>,
    pub wall: Duration,
}

impl SolverTrial {
    /// Solves `scene` in memory with each variant in turn, the default first, and tells `progress` what it is at.
    pub fn all(scene: &Scene, options: &RunOptions, progress: impl Fn(&str)) -> Vec<Self> {
        let (scene, journal, mut trials) = (scene.stopped_by(options), options.journal(), Vec::<Self>::new());
        for variant in VARIANTS {
            let patience = trials.first().map(|default| default.timing.wall * PATIENCE + GRACE);
            if !trials.last().is_some_and(|last| last.is_stopped() || last.status() == UNSAVED) {
                trials.push(Self::run(&scene, &journal, variant, patience, &progress));
            }
        }
        trials
    }

    /// A variant that was stopped is not kept: its time would mean nothing.
    fn run(
        scene: &Scene,
        journal: &Journal,
        Variant { name, linear_solver, tactics }: Variant,
        patience: Option<Duration>,
        progress: &dyn Fn(&str),
    ) -> Self {
        let (key, started, mut times) =
            (format!("{:x} {name}", scene.fingerprint()), Instant::now(), Vec::new());
        let mut settings = Settings { linear_solver, tactics, ..scene.settings.clone() };
        settings.cancellation.deadline = patience.map(|patience| started + patience);
        if let Some(record) = journal.recall(&key)
            && let Some(Ok((timing, clock))) = record.bytes("timing").map(postcard::from_bytes)
            && let Some(mut simulation) = Simulation::restore(&scene.model, settings.clone(), &record)
        {
            simulation.clock = clock;
            return Self { name, simulation, timing };
        }
        let mut simulation = Simulation::placed(&scene.model, settings);
        let mut observe = |at: &Iteration| {
            times.push(started.elapsed().as_secs_f64());
            progress(&format!("{name}, step {}, iteration {}", at.step, at.iteration));
        };
        let error = simulation
            .finish(&mut (&mut observe, |_: &dyn Fn() -> Record, _: &[Iteration]| ControlFlow::Continue(())))
            .err();
        let status = match error.as_ref().map(|error| error.cause()) {
            None => "converged",
            Some(Cause::Stopped) if scene.settings.cancellation.is_due() => "stopped",
            Some(Cause::Stopped) => "out of time",
            Some(_) => "failed",
        };
        let error = error.map(|error| [error.cause().to_string(), error.to_string()]);
        let timing = Timing { status: status.into(), error, times, wall: started.elapsed() };
        if status != "stopped" && simulation.is_dressed() {
            let save = || {
                let mut record = simulation.save();
                record.put_bytes(
                    "timing",
                    postcard::to_stdvec(&(&timing, simulation.clock)).unwrap_or_default(),
                );
                record
            };
            if let Err(problem) = journal.keep(&key, &save, simulation.trace()) {
                let error = Some([Cause::Unsaved.to_string(), format!("{}\n  {problem}", Cause::Unsaved)]);
                return Self { name, simulation, timing: Timing { status: UNSAVED.into(), error, ..timing } };
            }
        }
        Self { name, simulation, timing }
    }

    /// Such as `"default"` or `"plain Newton"`.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The solve, with its last state and its trace.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Whether to trust its result.
    pub fn verdict(&self) -> Verdict {
        self.simulation.verdict(self.timing.error.as_ref().map(|error| error[1].as_str()))
    }

    /// How long it took.
    pub fn duration(&self) -> Duration {
        self.timing.wall
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.status() == "stopped"
    }

    /// `"converged"`, `"failed"`, `"out of time"`, `"stopped"` or `"unsaved"`.
    pub fn status(&self) -> &str {
        &self.timing.status
    }

    /// Newton's iterations, CG's, and the factorisations.
    pub(crate) fn counts(&self) -> [usize; 3] {
        self.simulation
            .trace()
            .iter()
            .fold([0; 3], |sums, at| [sums[0] + 1, sums[1] + at.cg_iterations, sums[2] + at.factorizations])
    }

    pub(crate) fn phases(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let rest =
            self.timing.wall.as_secs_f64() - self.simulation.clock.phases().map(|phase| phase.1).sum::<f64>();
        self.simulation.clock.phases().chain([("other", rest)])
    }

    /// For each iteration of a step: its count, the time since the step began, and the residual.
    pub(crate) fn residuals(&self, step: usize) -> Vec<(f64, f64, f64)> {
        let trace = self.simulation.trace();
        let (start, end) =
            (trace.partition_point(|at| at.step < step), trace.partition_point(|at| at.step <= step));
        let begun = start.checked_sub(1).map_or(0.0, |before| self.timing.times[before]);
        let opening = trace[start..end].first().map(|at| (0.0, 0.0, at.relative_residual_before));
        opening
            .into_iter()
            .chain((start..end).map(|index| {
                ((index + 1 - start) as f64, self.timing.times[index] - begun, trace[index].relative_residual)
            }))
            .collect()
    }
}
