//! The cases of a sweep, which every shard must agree on.

use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::description::require;
use crate::document::{FORMAT, InputError, load, read_text};
use crate::io::output::RunError;
use crate::io::scene::amended;
use crate::numerics::math::fingerprint;
use crate::solve::Scene;
use crate::study::Sweep;

pub const PLAN: &str = "sweep.json";
const MAX_CASES: usize = 100_000;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Plan {
    format: usize,
    pub name: String,
    /// The text of the first case that can be read.
    pub scene: String,
    /// Each key with its values. The last changes fastest.
    pub varied: Vec<(String, Vec<String>)>,
    /// The keys that the seeds are added to, with their own values.
    seeded: Vec<(String, usize)>,
    /// Each case's folder, which is named after all that went into it.
    pub cases: Vec<String>,
}

impl Plan {
    pub fn new(sweep: &Sweep) -> Result<Self, RunError> {
        let mut plan = Self {
            format: FORMAT,
            name: String::new(),
            scene: String::new(),
            varied: sweep.varied.clone(),
            seeded: Vec::new(),
            cases: Vec::new(),
        };
        let counts = || sweep.varied.iter().map(|key| key.1.len()).chain(sweep.seeds);
        let count = counts().fold(1, usize::saturating_mul);
        require(counts().next().is_some(), "nothing is varied", "give --vary KEY=A,B,C or --seeds N")?;
        require(
            (1..=MAX_CASES).contains(&count),
            format!("a sweep cannot have {count} cases"),
            "give 1 to 100,000",
        )?;
        for (index, (key, _)) in sweep.varied.iter().enumerate() {
            let is_seeded = sweep.seeds.is_some()
                && ["imperfection", "gusts"]
                    .iter()
                    .any(|table| key.trim_end_matches(".seed").ends_with(table));
            require(
                !is_seeded && sweep.varied[..index].iter().all(|other| other.0 != *key),
                format!("{key} is varied twice"),
                "give it one --vary, and no --seeds that sets it too",
            )?;
        }
        require(
            sweep.described.is_empty() || counts().count() == 1,
            "described cases have no keys to vary, and no seeds",
            "give a description for each case",
        )?;
        let load = |plan: &Self, index| plan.scene(sweep, index);
        // If no case can be read, the fault is in the sweep and not in a value.
        let first = load(&plan, 0).or_else(|error| {
            (1..count / sweep.seeds.unwrap_or(1)).find_map(|index| load(&plan, index).ok()).ok_or(error)
        })?;
        let (name, first) = (first.title(), first.origin);
        if let Some(seeds) = sweep.seeds {
            require(
                !first.seeds.is_empty(),
                "the scene has no imperfection and no gusts to seed",
                "add one, or vary cloth.mesh.seed",
            )?;
            plan.varied.push(("seed".into(), (0..seeds).map(|seed| seed.to_string()).collect()));
            plan.seeded = first.seeds;
        }
        let folder = |index| {
            let source = load(&plan, index).map_or_else(
                |_| plan.overrides(sweep, index).join("\n"),
                |scene| scene.fingerprint().to_string(),
            );
            // A law's constants may not all be in its description.
            let source = if sweep.described.is_empty() { source } else { source + plan.values(index)[0] };
            format!("{:016x}", fingerprint(format!("{} {source}", env!("CARGO_PKG_VERSION")).as_bytes()))
        };
        Ok(Self { cases: (0..count).into_par_iter().map(folder).collect(), name, scene: first.text, ..plan })
    }

    pub fn read(folder: &Path) -> Result<Self, InputError> {
        let path = folder.join(PLAN);
        let is_sound = |plan: &Self| {
            plan.format == FORMAT
                && !plan.varied.is_empty()
                && plan.varied.iter().map(|key| key.1.len()).fold(1, usize::saturating_mul)
                    == plan.cases.len()
                && plan.cases.iter().all(|case| case.bytes().all(|byte| byte.is_ascii_hexdigit()))
        };
        let plan = serde_json::from_str(&read_text(&path)?).ok().filter(is_sound);
        plan.ok_or_else(|| {
            InputError::new(path.display(), None, "is damaged, or of a later format", "run that shard again")
        })
    }

    /// For each key, the place of a case's value.
    pub fn choices(&self, mut index: usize) -> Vec<usize> {
        let mut choices = vec![0; self.varied.len()];
        for (choice, (_, values)) in choices.iter_mut().zip(&self.varied).rev() {
            (*choice, index) = (index % values.len(), index / values.len());
        }
        choices
    }

    /// The keys that are varied.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.varied.iter().map(|key| key.0.as_str())
    }

    pub fn values(&self, index: usize) -> Vec<&str> {
        self.choices(index)
            .into_iter()
            .zip(&self.varied)
            .map(|(choice, key)| key.1[choice].as_str())
            .collect()
    }

    pub fn scene(&self, sweep: &Sweep, index: usize) -> Result<Scene, RunError> {
        if let Some(description) = sweep.described.get(index) {
            return Ok(description.clone().build()?);
        }
        let (root, overrides) =
            (sweep.stated.clone().map_or_else(|| load(&sweep.scene), Ok)?, self.overrides(sweep, index));
        Ok(Scene::of_values(
            &amended(root, &Vec::from_iter(overrides.iter().map(String::as_str)))?,
            &sweep.scene,
        )?)
    }

    fn overrides(&self, sweep: &Sweep, index: usize) -> Vec<String> {
        let varied =
            sweep.varied.iter().zip(self.values(index)).map(|(key, value)| format!("{}={value}", key.0));
        let seeds = self
            .seeded
            .iter()
            .map(|(key, first_seed)| format!("{key}={}", first_seed + index % sweep.seeds.unwrap_or(1)));
        sweep.overrides.iter().cloned().chain(varied).chain(seeds).collect()
    }
}
