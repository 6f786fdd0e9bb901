//! The sections on random scenes and on mutated files.

use crate::cases::{Solved, contact, fuzz};
use crate::page::Section;
use crate::sections::each;

const SCENES_PER_STEP: u64 = 70;
const MUTATIONS: u64 = 10_000;

pub fn random_scenes() -> Solved<Section> {
    let row = |(first, dt): (u64, f64)| {
        let seeds = Vec::from_iter(first..first + SCENES_PER_STEP);
        let runs = each(&seeds, |&seed| {
            Ok(contact::random_drop(seed, dt, 6).inspect_err(|error| eprintln!("seed {seed}: {error}")).ok())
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

pub fn mutated_files() -> Solved<Section> {
    let folder = tempfile::tempdir()?;
    let rows = each(&fuzz::samples(), |sample| {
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
