//! Many runs of one scene: refinement with error bars, a comparison of solvers, and sweeps.

mod refinement;
mod richardson;
mod solvers;
mod sweep;

pub use refinement::Refinement;
pub use richardson::Quantity;
pub use solvers::{compare_solvers, compare_solvers_with};
pub use sweep::Sweep;

use std::fmt;
use std::time::Instant;

use serde_json::Value;

use crate::measure::Health;
use crate::model::State;
use crate::report::page::{Check, Page};
use crate::report::{Folder, RunError, STOPPED, SUMMARY, with_head};

/// What a study found. It displays as a table.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    text: String,
    quantities: Vec<Quantity>,
    warnings: Vec<String>,
    failure: Option<String>,
}

impl Findings {
    /// What a [`Refinement`] followed.
    pub fn quantities(&self) -> &[Quantity] {
        &self.quantities
    }

    /// What a user should know.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether the study was [stopped](crate::RunOptions::stop_on). It can then be resumed.
    pub fn is_stopped(&self) -> bool {
        self.failure() == Some(STOPPED)
    }

    /// What failed or fell short, if anything did. The folder holds the rest.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// What every study ends with.
struct Ending {
    started: Instant,
    iterations: usize,
    health: Health,
    failure: Option<String>,
}

impl Ending {
    /// Writes the report, and then the summary, which has the entries of `own`.
    fn write(self, folder: &Folder, mut page: Page, own: Value) -> Result<Findings, RunError> {
        page.checks.insert(0, Check::convergence(self.failure.as_deref(), self.iterations));
        page.write(folder)?;
        folder.write_json(
            SUMMARY,
            &with_head(
                self.failure.clone(),
                self.iterations,
                self.started.elapsed(),
                &self.health,
                &page.warnings,
                own,
            ),
        )?;
        Ok(Findings {
            text: page.answers.iter().map(ToString::to_string).collect(),
            quantities: Vec::new(),
            warnings: page.warnings,
            failure: self.failure,
        })
    }
}

/// Shapes that differ by less than this share of their size are one.
const SAME_SHAPE: f64 = 1e-3;

/// The root mean square of the distance between two shapes, over the vertices that both have, and over their size.
fn distance(coarse: &State, fine: &State) -> f64 {
    let pairs = coarse
        .cloths()
        .zip(fine.cloths())
        .flat_map(|(coarse, fine)| coarse.positions().into_iter().zip(fine.positions()));
    let squares: Vec<_> = pairs.map(|(coarse, fine)| (fine - coarse).norm_squared()).collect();
    (squares.iter().sum::<f64>() / squares.len() as f64).sqrt() / coarse.space.length
}
