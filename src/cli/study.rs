//! `selvedge study`.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::ProgressBar;
use selvedge::{Findings, Refinement, RunError, Sweep, compare_solvers, study_sizes};

use super::console::{Failure, print, say, warn};
use super::output::Output;
use super::run::SceneArguments;
use super::verdict::say_verdict;

#[derive(clap::Subcommand)]
pub enum Study {
    /// Refine the mesh by levels, for each probe's order, limit and error bar.
    Mesh(Levels),
    /// Halve the time step by levels, for the same.
    Time(Levels),
    /// Compare preconditioners and policies of Newton's method.
    Solver(SceneArguments),
    /// Differentiate the probes of a static solve by its fabrics, loads, springs, moves and cut.
    Sensitivity(SceneArguments),
    /// Find the natural frequencies and the buckling loads about a static equilibrium.
    Modes {
        #[command(flatten)]
        scene: SceneArguments,
        /// How many of each.
        #[arg(long, value_name = "N", default_value_t = 6)]
        count: usize,
    },
    /// Try every size of a graded pattern, and say which fits.
    Sizes(SceneArguments),
    /// Solve every combination of some values.
    Sweep(Cases),
    /// Compare a motion's energies under each integrator, or under the values that are varied.
    Energy(Cases),
    /// Gather the shards of a sweep into one table and report.
    Merge {
        /// The shards' folders.
        #[arg(required = true)]
        shards: Vec<PathBuf>,
        #[command(flatten)]
        output: Output,
    },
}

impl Study {
    fn output(&self) -> &Output {
        match self {
            Self::Mesh(Levels { scene, .. })
            | Self::Time(Levels { scene, .. })
            | Self::Sweep(Cases { scene, .. })
            | Self::Energy(Cases { scene, .. })
            | Self::Modes { scene, .. }
            | Self::Sensitivity(scene)
            | Self::Sizes(scene)
            | Self::Solver(scene) => &scene.output,
            Self::Merge { output, .. } => output,
        }
    }
}

#[derive(clap::Args)]
pub struct Levels {
    #[command(flatten)]
    scene: SceneArguments,
    /// How many levels, the scene's own included: 3 for the mesh and 4 for time by default. With --tolerance, the most.
    #[arg(long, value_name = "N")]
    levels: Option<usize>,
    /// Refine until every error bar is within this share of its value, such as 0.001 or 0.1%.
    #[arg(long, value_name = "SHARE", value_parser = share)]
    tolerance: Option<f64>,
    /// With --tolerance, start no level that is expected to end after this many seconds; 600 by default.
    #[arg(long, value_name = "SECONDS", requires = "tolerance")]
    budget: Option<u64>,
}

impl Levels {
    fn applied_to(&self, mut study: Refinement) -> Refinement {
        if let Some(levels) = self.levels {
            study = study.levels(levels);
        }
        if let Some(tolerance) = self.tolerance {
            study = study.tolerance(tolerance);
        }
        if let Some(seconds) = self.budget {
            study = study.budget(Duration::from_secs(seconds));
        }
        study
    }
}

#[derive(clap::Args)]
pub struct Cases {
    #[command(flatten)]
    scene: SceneArguments,
    /// A key as for --set, and its values, as in cloth.fabric.density=0.1,0.2,0.4.
    #[arg(long, value_name = "KEY=A,B,...", value_parser = key_and_values)]
    vary: Vec<(String, Vec<String>)>,
    /// Repeat each case with this many seeds of the imperfections and gusts.
    #[arg(long, value_name = "N")]
    seeds: Option<usize>,
    /// Solve only the Ith of N shares of the cases, counted from 1; `study merge` gathers them.
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
}

fn share(text: &str) -> Result<f64, std::num::ParseFloatError> {
    text.strip_suffix('%')
        .map_or_else(|| text.parse(), |percent| percent.trim().parse().map(|percent: f64| percent / 100.0))
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    text.split_once('/')
        .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()))
        .ok_or("write it like 3/8")
}

/// Commas inside brackets and quotes belong to a value.
fn key_and_values(text: &str) -> Result<(String, Vec<String>), &'static str> {
    let (key, list) = text.split_once('=').ok_or("write KEY=A,B,C")?;
    let (mut depth, mut is_quoted) = (0, false);
    let values = list.split(|letter| {
        is_quoted ^= letter == '"';
        depth +=
            if is_quoted { 0 } else { i32::from("[{".contains(letter)) - i32::from("]}".contains(letter)) };
        letter == ',' && depth == 0 && !is_quoted
    });
    Ok((key.trim().into(), values.map(|value| value.trim().into()).collect()))
}

pub fn run(study: &Study) -> Result<(), Failure> {
    // A shard leaves the summary to the merge.
    let is_shard = matches!(study, Study::Sweep(cases) | Study::Energy(cases) if cases.shard.is_some());
    carry_out(study.output(), is_shard, |progress| conduct(study, progress))
}

/// `selvedge alter`.
pub fn alter(scene: &SceneArguments) -> Result<(), Failure> {
    carry_out(&scene.output, false, |progress| {
        Ok(scene.load()?.alter(&scene.output.out, &scene.resume.options(), progress)?)
    })
}

/// Does the `work` under a spinner, and prints its findings and their verdict.
fn carry_out(
    output: &Output,
    is_shard: bool,
    work: impl Fn(&(dyn Fn(&str) + Sync)) -> Result<Findings, Failure> + Sync,
) -> Result<(), Failure> {
    let bar = ProgressBar::new_spinner();
    let findings = output.start(|| work(&|message| bar.set_message(message.to_owned())));
    bar.finish_and_clear();
    let findings = findings?;
    print(&findings)?;
    warn(findings.warnings());
    if is_shard {
        say(format!("verdict: {}", findings.verdict()));
    } else {
        say_verdict(&output.out);
    }
    if findings.is_stopped() {
        return Err(Failure::stopped("", &output.out));
    }
    findings.failure().map_or(Ok(()), |failure| Err(Failure::solve(failure)))
}

fn conduct(study: &Study, progress: &(dyn Fn(&str) + Sync)) -> Result<Findings, Failure> {
    let out = &study.output().out;
    let refine =
        |study, levels: &Levels| Ok(levels.applied_to(study).run(&levels.scene.load()?, out, progress)?);
    match study {
        Study::Mesh(levels) => refine(Refinement::mesh(), levels),
        Study::Time(levels) => refine(Refinement::time(), levels),
        Study::Solver(scene) => Ok(compare_solvers(&scene.load()?, out, progress)?),
        Study::Sensitivity(scene) => {
            Ok(scene.load()?.study_sensitivity(out, &scene.resume.options(), progress)?)
        }
        Study::Modes { scene, count } => {
            Ok(scene.load()?.study_modes(out, *count, &scene.resume.options(), progress)?)
        }
        Study::Sizes(scene) => {
            Ok(study_sizes(&scene.scene, &scene.overrides(), out, &scene.resume.options(), progress)?)
        }
        Study::Sweep(cases) => Ok(sweep(cases, &cases.vary, progress)?),
        Study::Energy(cases) => {
            if cases.scene.load()?.settings().is_static() {
                return Err(Failure::bad_input(
                    "a static scene has no motion\n  help: set solve.mode = \"dynamic\"",
                ));
            }
            let integrators =
                [("solve.integrator".into(), ["backward-euler", "bdf2", "newmark"].map(Into::into).into())];
            Ok(sweep(cases, if cases.vary.is_empty() { &integrators } else { &cases.vary }, progress)?)
        }
        Study::Merge { shards, .. } => Ok(Sweep::merge(shards, out)?),
    }
}

fn sweep(
    cases: &Cases,
    varied: &[(String, Vec<String>)],
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Findings, RunError> {
    let mut sweep = Sweep::new(&cases.scene.scene, &cases.scene.overrides());
    if let Some(seeds) = cases.seeds {
        sweep = sweep.seeds(seeds);
    }
    for (key, values) in varied {
        sweep = sweep.vary(key, &values.iter().map(String::as_str).collect::<Vec<_>>());
    }
    if let Some((index, count)) = cases.shard {
        sweep = sweep.shard(index, count);
    }
    sweep.options(cases.scene.resume.options()).run(&cases.scene.output.out, progress)
}
