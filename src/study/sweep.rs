//! One scene, solved for every combination of some values.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::description::Description;
use crate::document::Value;
use crate::results::{EnergyAccount, Health, Reading, Verdict};
use crate::solve::{RunOptions, Solution};

/// A study that solves a scene for every combination of some values, side by side.
#[derive(Clone, Debug)]
pub struct Sweep {
    pub(crate) scene: PathBuf,
    /// Its values, if those are not to be read from that file.
    pub(crate) stated: Option<Value>,
    pub(crate) overrides: Vec<String>,
    pub(crate) varied: Vec<(String, Vec<String>)>,
    pub(crate) seeds: Option<usize>,
    pub(crate) shard: Option<(usize, usize)>,
    /// One for each value of the only key, if a program gave the cases in place of a file.
    pub(crate) described: Vec<Description>,
    pub(crate) options: RunOptions,
}

impl Sweep {
    /// A sweep of a scene's file, with `overrides` as for [`Scene::load`](crate::Scene::load).
    pub fn new(scene: impl Into<PathBuf>, overrides: &[&str]) -> Self {
        Self {
            scene: scene.into(),
            stated: None,
            overrides: overrides.iter().map(ToString::to_string).collect(),
            varied: Vec::new(),
            seeds: None,
            shard: None,
            described: Vec::new(),
            options: RunOptions::default(),
        }
    }

    /// Gives a key, such as `"cloth.fabric.density"`, each of the `values` in turn.
    #[must_use]
    pub fn vary(mut self, key: impl Into<String>, values: &[&str]) -> Self {
        self.varied.push((key.into(), values.iter().map(ToString::to_string).collect()));
        self
    }

    /// Sets how a [run](Self::run) is stopped. That always goes on from what is in its folder.
    #[must_use]
    pub fn options(self, options: RunOptions) -> Self {
        Self { options, ..self }
    }

    /// Repeats each case with this many seeds of the scene's imperfections and gusts, counted on from their own.
    #[must_use]
    pub fn seeds(self, seeds: usize) -> Self {
        Self { seeds: Some(seeds), ..self }
    }

    /// Solves only the share `index` of `count`, counted from one, and leaves the table to [`Self::merge`].
    #[must_use]
    pub fn shard(self, index: usize, count: usize) -> Self {
        Self { shard: Some((index, count)), ..self }
    }

    /// A sweep of cases that a program describes, each with the value that it has for `key`. It takes no further keys or seeds.
    pub fn over(key: impl Into<String>, cases: impl IntoIterator<Item = (String, Description)>) -> Self {
        let (values, described) = cases.into_iter().unzip();
        Self { varied: vec![(key.into(), values)], described, ..Self::new("", &[]) }
    }
}

/// What is kept of one case of a [`Sweep`]. It has no times, so it is the same wherever it was solved.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Case {
    #[serde(skip)]
    pub(crate) values: Vec<String>,
    pub(crate) error: Option<String>,
    /// A case that was refused has none, and nor has one that release 0.2.0 stored.
    #[serde(default)]
    pub(crate) verdict: Option<Verdict>,
    /// The checks that kept it from passing, and its warnings.
    #[serde(default)]
    pub(crate) concerns: Vec<String>,
    #[serde(default)]
    pub(crate) warnings: Vec<String>,
    pub(crate) newton_iterations: usize,
    pub(crate) stable: Option<bool>,
    pub(crate) health: Health,
    pub(crate) readings: Vec<Reading>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) energy: Option<EnergyAccount>,
}

impl Case {
    pub(crate) fn of(solution: &Solution) -> Self {
        let (checks, warnings) = (solution.checks(), solution.warnings());
        Self {
            values: Vec::new(),
            verdict: Some(Verdict::of(&checks, &warnings)),
            concerns: Verdict::concerns(&checks, &warnings).into_iter().map(String::from).collect(),
            warnings,
            energy: EnergyAccount::of(&solution.rows, solution.state()),
            error: solution.failure().map(ToString::to_string),
            newton_iterations: solution.trace().len(),
            stable: solution.state().is_stable(),
            health: solution.simulation.statistics.health.clone(),
            readings: if solution.failure().is_some() {
                Vec::new()
            } else {
                solution.scene.readings(solution.state())
            },
        }
    }

    pub(crate) fn failed(error: impl ToString) -> Self {
        Self { error: Some(error.to_string()), ..Self::default() }
    }

    /// The value of each key that is varied.
    pub fn values(&self) -> &[String] {
        &self.values
    }

    /// Why it has no results, if it was refused, failed or was stopped.
    pub fn failure(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// Whether to trust it. One that was stored with no verdict does not pass, since its warnings are not known.
    pub fn verdict(&self) -> Verdict {
        let is_bad = self.error.is_some() || self.stable == Some(false);
        self.verdict.unwrap_or(if is_bad { Verdict::Unreliable } else { Verdict::Caution })
    }

    /// A probe's reading at the end, such as `"tip_y"`, in SI.
    pub fn probe(&self, name: &str) -> Option<f64> {
        self.readings.iter().find(|reading| reading.name == name).map(|reading| reading.value)
    }

    /// Whether it ended in a stable equilibrium. Only a static solve is checked.
    pub fn is_stable(&self) -> Option<bool> {
        self.stable
    }

    /// Its Newton iterations.
    pub fn iterations(&self) -> usize {
        self.newton_iterations
    }
}
