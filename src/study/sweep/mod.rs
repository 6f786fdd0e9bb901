//! One scene, solved for every combination of some values.

mod plan;
mod report;

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use self::plan::{PLAN, Plan};
use super::{Ending, Findings};
use crate::document::InputError;
use crate::effort::side_by_side;
use crate::measure::{Health, Reading};
use crate::model::require;
use crate::report::page::Page;
use crate::report::{Access, Folder, REPORT, Run, RunError, RunOptions, STOPPED, SUMMARY};
use crate::scene::Scene;
use crate::solve::Cause;

const OUTCOME: &str = "case.json";

/// A study that solves a scene for every combination of some values, side by side.
#[derive(Clone, Debug)]
pub struct Sweep {
    scene: PathBuf,
    overrides: Vec<String>,
    varied: Vec<(String, Vec<String>)>,
    seeds: Option<usize>,
    shard: Option<(usize, usize)>,
}

/// What is kept of a case. It has no times, so that it is the same wherever it was solved.
#[derive(Default, Serialize, Deserialize)]
struct Outcome {
    error: Option<String>,
    newton_iterations: usize,
    stable: Option<bool>,
    health: Health,
    readings: Vec<Reading>,
}

impl Sweep {
    /// Of a scene's file, with `overrides` as for [`Scene::load`].
    pub fn new(scene: impl Into<PathBuf>, overrides: &[&str]) -> Self {
        Self {
            scene: scene.into(),
            overrides: overrides.iter().map(ToString::to_string).collect(),
            varied: Vec::new(),
            seeds: None,
            shard: None,
        }
    }

    /// Gives a key, such as `"cloth.fabric.density"`, each of the `values` in turn.
    #[must_use]
    pub fn vary(mut self, key: impl Into<String>, values: &[&str]) -> Self {
        self.varied.push((key.into(), values.iter().map(ToString::to_string).collect()));
        self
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

    /// Solves the cases that have not yet converged in the [folder](Folder::new) `out`, and tells `progress` of each.
    pub fn run(&self, out: impl AsRef<Path>, progress: impl Fn(&str) + Sync) -> Result<Findings, RunError> {
        self.run_with(out, &RunOptions::default(), progress)
    }

    /// The same, with a way to stop it. A sweep always goes on from what is in its folder.
    pub fn run_with(
        &self,
        out: impl AsRef<Path>,
        options: &RunOptions,
        progress: impl Fn(&str) + Sync,
    ) -> Result<Findings, RunError> {
        let (started, (shard, shards)) = (Instant::now(), self.shard.unwrap_or((1, 1)));
        require(
            (1..=shards).contains(&shard),
            format!("there is no shard {shard} of {shards}"),
            "count them from one",
        )?;
        let access = if self.shard.is_some() { Access::Shared } else { Access::Alone };
        let (plan, folder) = (Plan::new(self)?, Folder::new(&out)?.locked(access)?);
        if self.shard.is_none() {
            folder.reopen()?;
        }
        if Plan::read(out.as_ref()).is_ok_and(|earlier| earlier != plan) {
            [SUMMARY, REPORT, "sweep.csv", "sweep.svg"].iter().try_for_each(|name| folder.remove(name))?;
        }
        folder.write_json(PLAN, &serde_json::json!(plan))?;
        let own: Vec<_> = (shard - 1..plan.cases.len()).step_by(shards).collect();
        let is_done = |&index: &usize| {
            read_outcome(out.as_ref(), &plan.cases[index]).is_some_and(|outcome| outcome.error.is_none())
        };
        let mut due: Vec<_> = own.iter().copied().filter(|index| !is_done(index)).collect();
        let skipped = own.len() - due.len();
        due.sort_by_key(|&index| &plan.cases[index]);
        due.dedup_by_key(|index| &plan.cases[*index]);
        let solve = |&index: &usize| {
            if options.halt().is_due() {
                return Ok(Some(STOPPED.into()));
            }
            progress(&format!("case {} of {}", index + 1, plan.cases.len()));
            // Equal cases of two shards have one folder.
            let own = Folder::claim(folder.path(&format!("cases/{}", plan.cases[index])))?
                .locked(Access::InTurn)?;
            self.solve(&plan, index, &own, options)
        };
        let failures = side_by_side(&due, solve).into_iter().collect::<Result<Vec<_>, _>>()?;
        let left = failures.iter().filter(|failure| failure.as_deref() == Some(STOPPED)).count();
        let text = format!("solved {} cases, and skipped {skipped} that were done\n", due.len() - left);
        if left > 0 {
            let failure = Some(STOPPED.into());
            if self.shard.is_none() {
                let page = Page {
                    title: format!("{}: sweep", plan.name),
                    subtitle: format!("{left} cases are left."),
                    ..Page::default()
                };
                let ending =
                    Ending { started, iterations: 0, health: Health::default(), failure: failure.clone() };
                ending.write(
                    &folder,
                    page,
                    serde_json::json!({ "study": "sweep", "cases": plan.cases.len() }),
                )?;
            }
            return Ok(Findings { text, failure, ..Findings::default() });
        }
        if self.shard.is_some() {
            let failures = due.iter().zip(failures).filter_map(|(&index, error)| {
                Some(format!("case {}: {}", plan.values(index).join(", "), error?))
            });
            return Ok(Findings {
                text,
                failure: failures.reduce(|all, next| all + "\n" + &next),
                ..Findings::default()
            });
        }
        let findings = report::write(&folder, &plan, &outcomes(&plan, &[out])?, started)?;
        Ok(Findings { text: findings.text + &text, ..findings })
    }

    /// Gathers the cases of one sweep from its shards' folders, and writes its table and report into `out`.
    pub fn merge(shards: &[impl AsRef<Path>], out: impl AsRef<Path>) -> Result<Findings, RunError> {
        let (started, plans) = (
            Instant::now(),
            shards.iter().map(|shard| Plan::read(shard.as_ref())).collect::<Result<Vec<_>, _>>()?,
        );
        require(!plans.is_empty(), "there is nothing to merge", "name the shards' folders")?;
        if let Some(other) = plans.iter().position(|plan| *plan != plans[0]) {
            let problem = format!("is of another sweep than {}", shards[0].as_ref().display());
            return Err(InputError::new(
                shards[other].as_ref().display(),
                None,
                problem,
                "run every shard with the same scene and arguments",
            )
            .into());
        }
        let (outcomes, folder) = (outcomes(&plans[0], shards)?, Folder::take(out)?);
        folder.reopen()?;
        report::write(&folder, &plans[0], &outcomes, started)
    }

    /// Returns the case's error, if it failed.
    fn solve(
        &self,
        plan: &Plan,
        index: usize,
        folder: &Folder,
        options: &RunOptions,
    ) -> Result<Option<String>, RunError> {
        let outcome = match Scene::load(
            &self.scene,
            &plan.overrides(self, index).iter().map(String::as_str).collect::<Vec<_>>(),
        ) {
            Err(error) => Outcome { error: Some(error.to_string()), ..Outcome::default() },
            Ok(mut scene) => {
                scene.settings.policy.halt = options.halt();
                // A case whose checkpoint cannot be used is only solved again.
                let resumed = Run::resumed(&scene, folder, None).ok().flatten();
                let run = resumed.map_or_else(|| Run::new(&scene, folder.clone(), scene.simulation()), Ok)?;
                let (simulation, error) = run.finish(&mut |_| ())?;
                if error.as_ref().is_some_and(|error| error.cause() == Cause::Stopped) {
                    return Ok(Some(STOPPED.into()));
                }
                folder.drop_checkpoint()?;
                Outcome {
                    readings: if error.is_some() { Vec::new() } else { scene.readings(simulation.state()) },
                    error: error.map(|error| error.to_string()),
                    newton_iterations: simulation.trace().len(),
                    stable: simulation.state().is_stable(),
                    health: simulation.tally.health,
                }
            }
        };
        folder.write_json(OUTCOME, &serde_json::json!(outcome))?;
        Ok(outcome.error)
    }
}

fn read_outcome(folder: &Path, case: &str) -> Option<Outcome> {
    serde_json::from_slice(&std::fs::read(folder.join("cases").join(case).join(OUTCOME)).ok()?).ok()
}

fn outcomes(plan: &Plan, folders: &[impl AsRef<Path>]) -> Result<Vec<Outcome>, RunError> {
    let found = plan.cases.iter().map(|case| {
        folders
            .iter()
            .filter_map(|folder| read_outcome(folder.as_ref(), case))
            .min_by_key(|outcome| outcome.error.is_some())
    });
    let found: Vec<_> = found.collect();
    let missing: Vec<_> = (1..).zip(&found).filter(|case| case.1.is_none()).map(|case| case.0).collect();
    require(
        missing.is_empty(),
        format!(
            "{} cases have not been solved, among them {:?}",
            missing.len(),
            &missing[..missing.len().min(8)]
        ),
        "run every shard, and name all their folders",
    )?;
    Ok(found.into_iter().flatten().collect())
}
