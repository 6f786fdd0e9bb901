//! The output folders of the lab's tests and fits, and their results in words.

mod bench;
mod drape;
mod fit;

use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::page::{Page, Table};
use crate::io::output::error::RunError;
use crate::io::output::folder::{Folder, SUMMARY};
use crate::io::run::summary;
use crate::lab::Log;
use crate::material::Card;
use crate::results::{Check, Health, of_health};
use crate::solve::STOPPED;

impl Folder {
    /// Refuses inputs that a lab test or a fit would replace, and removes an earlier summary and report.
    #[doc(hidden)]
    pub fn prepare_for_lab(&self) -> Result<(), RunError> {
        self.guard(["resolved_card.toml", "fitted.toml", "residuals.csv"])?;
        self.reopen()
    }

    /// The summary of a lab test or a fit that was stopped before it had any result.
    #[doc(hidden)]
    pub fn write_stop(&self, wall: Duration) -> Result<(), RunError> {
        self.write_json(
            SUMMARY,
            &summary::with_head(
                Some(STOPPED.into()),
                0,
                wall,
                &Health::default(),
                (&[Check::convergence(Some(STOPPED), 0)], &[]),
                Value::Null,
            ),
        )
    }
}

fn warnings(card: &Card, log: &Log) -> Vec<String> {
    card.warnings.iter().chain(&log.warnings).cloned().chain(log.health.warnings()).collect()
}

pub fn open(path: &Path, card: &Card) -> Result<Folder, RunError> {
    let folder = Folder::take(path)?.sparing(&card.files);
    folder.reopen().map(|()| folder)
}

pub fn page(test: &str, card: &Card, subtitle: String, answer: Table) -> Page {
    let title = card.name.as_ref().map_or(test.into(), |name| format!("{test}: {name}"));
    Page {
        title,
        subtitle,
        answers: vec![answer],
        inputs: vec![("The fabric, in SI units".into(), card.to_string())],
        ..Page::default()
    }
}

/// Writes the card, the report and then the summary, which is `own` after what every summary has. Returns its warnings.
pub fn finish(
    folder: &Folder,
    card: &Card,
    log: &Log,
    error: Option<String>,
    entries: Value,
    mut page: Page,
) -> Result<Vec<String>, RunError> {
    let (warnings, error) = (warnings(card, log), log.is_stopped.then(|| STOPPED.into()).or(error));
    folder.write("resolved_card.toml", |out| write!(out, "{card}"))?;
    page.checks.splice(
        ..0,
        [Check::convergence(error.as_deref(), log.iterations)]
            .into_iter()
            .chain(of_health(&log.health))
            .chain(log.solves()),
    );
    page.warnings.clone_from(&warnings);
    page.write(folder)?;
    let summary =
        summary::with_head(error, log.iterations, log.wall, &log.health, (&page.checks, &warnings), entries);
    folder.write_json(SUMMARY, &summary)?;
    Ok(warnings)
}
