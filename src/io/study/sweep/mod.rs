//! A sweep's cases, each in a folder of its own, and its shards.

mod plan;
mod report;

use std::path::Path;
use std::time::Instant;

use self::plan::PLAN;
pub use self::plan::Plan;
use super::findings::{Ending, Findings};
use crate::description::{ModelError, require};
use crate::document::InputError;
use crate::io::output::{Access, Folder, REPORT, RunError, SUMMARY};
use crate::io::report::page::Page;
use crate::io::run::Run;
use crate::numerics::effort::side_by_side;
use crate::numerics::sorting::Sorting;
use crate::results::{Health, Verdict};
use crate::solve::{RunOptions, STOPPED, Scene, Simulation, Solution};
use crate::study::{Case, Sweep};

const OUTCOME: &str = "case.json";
/// The keys of a cloth that say what is tried on.
const OF_FIT: [&str; 7] = ["fabric", "size", "scale", "reshape", "rectangle", "polygon", "outline"];

/// The solve of a `scene` from the `first` case, if it is like enough to that.
fn from_first(first: Option<&Solution>, scene: &Scene) -> Option<Simulation> {
    Simulation::from_earlier(&scene.model, scene.settings.clone(), &first?.simulation.save()).ok()
}

impl Sweep {
    /// Solves the cases in memory, or those of its shard, and tells `progress` of each.
    pub fn solve(&self, options: &RunOptions, progress: impl Fn(&str) + Sync) -> Result<Vec<Case>, RunError> {
        let ((shard, shards), plan) = (self.share()?, Plan::new(self)?);
        let first = self.first_drape(&plan, options);
        Ok(side_by_side(&Vec::from_iter((shard - 1..plan.cases.len()).step_by(shards)), |&index| {
            let case = if options.journal().cancellation.is_due() {
                Case::failed(STOPPED)
            } else {
                progress(&format!("case {} of {}", index + 1, plan.cases.len()));
                let solve = |scene: Scene| {
                    let scene = scene.stopped_by(options);
                    let warm = from_first(first.as_ref(), &scene).map(|start| {
                        let Ok(solved) = Solution::begin(&scene, start).finish(&mut |_| (), &mut ());
                        solved
                    });
                    let solved = warm.filter(|solved| !solved.has_failed());
                    Case::of(&solved.unwrap_or_else(|| scene.solve(&options.afresh(), |_| ())))
                };
                plan.scene(self, index).map_or_else(Case::failed, solve)
            };
            Case { values: plan.values(index).into_iter().map(String::from).collect(), ..case }
        }))
    }

    /// The first case's solution, if the others are to start from it. They do if it is a garment and they differ only in its cut, size, fabric or body.
    /// Every shard solves it, so a case is the same wherever it is solved.
    fn first_drape(&self, plan: &Plan, options: &RunOptions) -> Option<Solution> {
        let is_of_fit =
            |key: &str| key.starts_with("obstacle") || key.split('.').any(|step| OF_FIT.contains(&step));
        let is_fitting = self.seeds.is_none()
            && plan.varied.iter().all(|(key, _)| is_of_fit(key) && !key.ends_with("friction"));
        let scene = plan.scene(self, 0).ok().filter(|_| is_fitting && plan.cases.len() > 2)?;
        let is_garment = scene.settings.is_static() && !scene.model.0.setup.figures.is_empty();
        is_garment.then(|| scene.solve(&options.afresh(), |_| ())).filter(|first| first.failure().is_none())
    }

    /// Its shard, and how many there are.
    fn share(&self) -> Result<(usize, usize), ModelError> {
        let (shard, shards) = self.shard.unwrap_or((1, 1));
        require(
            (1..=shards).contains(&shard),
            format!("there is no shard {shard} of {shards}"),
            "count them from one",
        )?;
        Ok((shard, shards))
    }

    /// Solves the cases that have not yet converged in the [folder](Folder::new) `out`, and tells `progress` of each.
    pub fn run(&self, out: impl AsRef<Path>, progress: impl Fn(&str) + Sync) -> Result<Findings, RunError> {
        let options = &self.options;
        let (started, (shard, shards)) = (Instant::now(), self.share()?);
        let access = if self.shard.is_some() { Access::Shared } else { Access::Alone };
        let (plan, folder) = (Plan::new(self)?, Folder::new(&out)?.locked(access)?);
        if self.shard.is_none() {
            folder.reopen()?;
        }
        if Plan::read(out.as_ref()).is_ok_and(|earlier| earlier != plan) {
            [SUMMARY, REPORT, "sweep.csv", "sweep.svg"].iter().try_for_each(|name| folder.remove(name))?;
        }
        folder.write_json(PLAN, &serde_json::json!(plan))?;
        let of_shard: Vec<_> = (shard - 1..plan.cases.len()).step_by(shards).collect();
        let is_done = |&index: &usize| {
            read_outcome(out.as_ref(), &plan.cases[index]).is_some_and(|outcome| outcome.error.is_none())
        };
        let mut due: Vec<_> = of_shard.iter().copied().filter(|index| !is_done(index)).collect();
        let skipped = of_shard.len() - due.len();
        due.order_by_key(|&index| &plan.cases[index]);
        due.dedup_by_key(|index| &plan.cases[*index]);
        let first = (!due.is_empty()).then(|| self.first_drape(&plan, options)).flatten();
        let solve = |&index: &usize| {
            if options.journal().cancellation.is_due() {
                return Ok(Some(STOPPED.into()));
            }
            progress(&format!("case {} of {}", index + 1, plan.cases.len()));
            // Equal cases of two shards have one folder.
            let case_folder = Folder::claim(folder.path(&format!("cases/{}", plan.cases[index])))?
                .locked(Access::InTurn)?;
            self.solve_into(&plan, (index, first.as_ref()), &case_folder, options)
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
            return Ok(Findings { text, failure, verdict: Verdict::Unreliable, ..Findings::default() });
        }
        if self.shard.is_some() {
            let failures = due.iter().zip(failures).filter_map(|(&index, error)| {
                Some(format!("case {}: {}", plan.values(index).join(", "), error?))
            });
            let verdict = |&index: &usize| {
                read_outcome(out.as_ref(), &plan.cases[index])
                    .map_or(Verdict::Unreliable, |case| case.verdict())
            };
            return Ok(Findings {
                text,
                verdict: of_shard.iter().map(verdict).max().unwrap_or_default(),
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
    fn solve_into(
        &self,
        plan: &Plan,
        (index, first): (usize, Option<&Solution>),
        folder: &Folder,
        options: &RunOptions,
    ) -> Result<Option<String>, RunError> {
        let outcome = match plan.scene(self, index) {
            Err(error) => Case::failed(error),
            Ok(scene) => {
                let scene = scene.stopped_by(options);
                // A case whose checkpoint cannot be used is only solved again.
                let resumed = Run::resumed(&scene, folder, None).ok().flatten();
                let begin = |start: Simulation| Run::new(&scene, folder.clone(), start);
                let run = resumed
                    .map_or_else(|| begin(from_first(first, &scene).unwrap_or_else(|| scene.placed())), Ok)?;
                let mut solution = run.finish(&mut |_| ())?;
                if first.is_some() && solution.has_failed() {
                    solution = begin(scene.placed())?.finish(&mut |_| ())?;
                }
                if solution.is_stopped() {
                    return Ok(Some(STOPPED.into()));
                }

                Case::of(&solution)
            }
        };
        folder.write_json(OUTCOME, &serde_json::json!(outcome))?;
        folder.drop_checkpoint()?;
        Ok(outcome.error)
    }
}

#[cfg(feature = "python")]
impl Plan {
    /// Writes the folder of a sweep whose cases were solved elsewhere.
    pub fn report(&self, outcomes: &[Case], out: &Path) -> Result<Findings, RunError> {
        let (started, folder) = (Instant::now(), Folder::take(out)?);
        folder.reopen()?;
        folder.write_json(PLAN, &serde_json::json!(self))?;
        for (case, outcome) in self.cases.iter().zip(outcomes) {
            folder.write_json(&format!("cases/{case}/{OUTCOME}"), &serde_json::json!(outcome))?;
        }
        report::write(&folder, self, outcomes, started)
    }
}

fn read_outcome(folder: &Path, case: &str) -> Option<Case> {
    serde_json::from_slice(&std::fs::read(folder.join("cases").join(case).join(OUTCOME)).ok()?).ok()
}

fn outcomes(plan: &Plan, folders: &[impl AsRef<Path>]) -> Result<Vec<Case>, RunError> {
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
