//! What every study's folder ends with.

use std::fmt;
use std::time::Instant;

use serde_json::Value;

use crate::io::output::{Folder, RunError, SUMMARY};
use crate::io::report::page::Page;
use crate::io::run::with_head;
use crate::results::{Check, Health, Verdict};
use crate::solve::STOPPED;
use crate::study::Quantity;

/// What a study found. It displays as a table.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub(super) text: String,
    pub(super) quantities: Vec<Quantity>,
    pub(super) verdict: Verdict,
    pub(super) warnings: Vec<String>,
    pub(super) failure: Option<String>,
}

impl Findings {
    /// What a [`Refinement`](crate::Refinement) followed.
    pub fn quantities(&self) -> &[Quantity] {
        &self.quantities
    }

    /// Whether to trust it. It is never better than that of its worst case or level.
    pub fn verdict(&self) -> Verdict {
        self.verdict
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
pub struct Ending {
    pub(super) started: Instant,
    pub(super) iterations: usize,
    pub(super) health: Health,
    pub(super) failure: Option<String>,
}

impl Ending {
    /// Writes the report, and then the summary, which has the entries of `own`.
    pub(super) fn write(self, folder: &Folder, mut page: Page, entries: Value) -> Result<Findings, RunError> {
        page.checks.insert(0, Check::convergence(self.failure.as_deref(), self.iterations));
        page.write(folder)?;
        folder.write_json(
            SUMMARY,
            &with_head(
                self.failure.clone(),
                self.iterations,
                self.started.elapsed(),
                &self.health,
                (&page.checks, &page.warnings),
                entries,
            ),
        )?;
        Ok(Findings {
            text: page.answers.iter().map(ToString::to_string).collect(),
            quantities: Vec::new(),
            verdict: Verdict::of(&page.checks, &page.warnings),
            warnings: page.warnings,
            failure: self.failure,
        })
    }
}
