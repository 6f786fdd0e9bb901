//! The sections on random scenes and on mutated files.

use std::time::Instant;

use selvedge::{Cause, Scene};

use crate::cases::{Solved, contact, fuzz, statics};
use crate::page::Section;
use crate::sections::each;

const SCENES_PER_STEP: u64 = 70;
const STATIC_SCENES: u64 = 200;
const MINUTE: f64 = 60.0;
const MUTATIONS: u64 = 10_000;

pub fn random_scenes() -> Solved<Section> {
    let row = |(first_seed, dt): (u64, f64)| {
        let seeds = Vec::from_iter(first_seed..first_seed + SCENES_PER_STEP);
        let runs = each(&seeds, |&seed| {
            Ok(contact::random_drop(seed, dt, Some(6))
                .inspect_err(|error| eprintln!("seed {seed}: {error}"))
                .ok())
        })?;
        let intersections: usize = runs.iter().flatten().map(|run| run.intersections).sum();
        Ok(vec![
            format!("{} ms", 1e3 * dt),
            runs.len().to_string(),
            runs.iter().flatten().count().to_string(),
            intersections.to_string(),
        ])
    };
    let rows = [(1000, 0.01), (2000, 0.03), (3000, 0.1)].into_iter().map(row).collect::<Solved<Vec<_>>>()?;
    Ok(Section::new(&["step", "scenes", "converged", "intersections"], rows, Vec::new()))
}

/// How one static scene ended.
struct Ending {
    kind: &'static str,
    has_wind: bool,
    failure: Option<Cause>,
    iterations: usize,
    seconds: f64,
}

pub fn random_statics() -> Solved<Section> {
    let folder = tempfile::tempdir()?;
    let endings = each(&Vec::from_iter(0..STATIC_SCENES), |&seed| {
        let (statics::RandomScene { kind, has_wind, toml }, path) =
            (statics::scene(seed), folder.path().join(format!("{seed}.toml")));
        std::fs::write(&path, toml)?;
        let (started, mut simulation) = (Instant::now(), Scene::load(&path, &[])?.simulation());
        let failure = simulation.run().err().map(|error| error.cause());
        let (iterations, seconds) = (simulation.trace().len(), started.elapsed().as_secs_f64());
        eprintln!("seed {seed}, {kind}: {failure:?} after {iterations} iterations and {seconds:.1} s");
        Ok(Ending { kind, has_wind, failure, iterations, seconds })
    })?;
    let row = |name: &str, is_of: &dyn Fn(&Ending) -> bool| {
        let mut own = Vec::from_iter(endings.iter().filter(|ending| is_of(ending)));
        own.sort_by_key(|ending| ending.iterations);
        let count =
            |has: &dyn Fn(&Ending) -> bool| own.iter().filter(|ending| has(ending)).count().to_string();
        vec![
            name.to_owned(),
            own.len().to_string(),
            count(&|ending| ending.failure.is_none()),
            count(&|ending| ending.failure == Some(Cause::Flutters)),
            count(&|ending| ending.failure.is_some_and(|cause| cause != Cause::Flutters)),
            count(&|ending| ending.seconds > MINUTE),
            format!("{} / {}", own[own.len() / 2].iterations, own[own.len() - 1].iterations),
            format!("{:.0}", own.iter().map(|ending| ending.seconds).fold(0.0, f64::max)),
        ]
    };
    let calm = statics::KINDS.map(|kind| row(kind, &|ending| ending.kind == kind && !ending.has_wind));
    let header = [
        "scenes",
        "count",
        "converged",
        "flutter",
        "failed otherwise",
        "over a minute",
        "iterations: median / most",
        "most seconds",
    ];
    Ok(Section::new(
        &header,
        calm.into_iter().chain([row("any of them in wind", &|ending| ending.has_wind)]),
        Vec::new(),
    ))
}

pub fn mutated_files() -> Solved<Section> {
    let rows = each(&fuzz::samples(), |sample| {
        // The samples run side by side, and some write a scene of the same name.
        let folder = tempfile::tempdir()?;
        let outcomes = (0..MUTATIONS).map(|seed| {
            fuzz::attempt(folder.path(), sample, seed).inspect_err(|file| eprintln!("{file}")).ok()
        });
        let outcomes: Vec<_> = outcomes.collect();
        let counts = [Some(true), Some(false), None]
            .map(|kind| outcomes.iter().filter(|&&outcome| outcome == kind).count().to_string());
        Ok([format!("`{}`", sample.0)].into_iter().chain(counts).collect())
    })?;
    Ok(Section::new(&["file", "read", "refused", "panics"], rows, Vec::new()))
}
