//! One check of a result, and the checks of its health.

use serde::Serialize;

use super::health::Health;
use crate::document::rounded;

/// What a [`Check`] found, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Grade {
    /// It is only to be known.
    Note,
    /// Nothing is amiss.
    Good,
    /// The result may be far from the truth.
    Doubtful,
    /// The result is not to be used.
    Bad,
}

/// One reason to trust a result, or not to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// How it came out.
    pub grade: Grade,
    /// Such as `"Converged"`, `"Stable"` or `"Mesh"`.
    pub name: &'static str,
    /// In words, which may change.
    pub finding: String,
}

/// A law that is leant on outside its range.
pub struct Warning {
    pub name: &'static str,
    pub finding: String,
}

impl Check {
    pub(crate) fn new(grade: Grade, name: &'static str, finding: impl Into<String>) -> Self {
        Self { grade, name, finding: finding.into() }
    }

    pub(crate) fn doubtful_if(is_doubtful: bool, name: &'static str, finding: impl Into<String>) -> Self {
        Self::new(if is_doubtful { Grade::Doubtful } else { Grade::Good }, name, finding)
    }

    /// Whether a solve has converged, from its `error` if it had one.
    pub(crate) fn convergence(error: Option<&str>, iterations: usize) -> Self {
        match error {
            Some(error) => Self::new(Grade::Bad, "Converged", format!("No: {error}")),
            None => Self::new(
                Grade::Good,
                "Converged",
                format!(
                    "Every result met its tolerance. That took {iterations} Newton iterations, those of stages and tries on the way included."
                ),
            ),
        }
    }
}

pub fn of_health(health: &Health) -> [Check; 2] {
    let limit = health
        .limit_used
        .map(|used| format!(" That uses up to {} % of their limit.", rounded(100.0 * used, 3)))
        .unwrap_or_default();
    let strains = format!(
        "At their worst, in any step, the yarns stretch by {} % and shear by {:.1}°.{limit}",
        rounded(100.0 * health.yarn_strain, 3),
        health.shear_angle.to_degrees()
    );
    let turn = match health.sharpest_turn {
        0.0 => "No edge of a sheet is bent.".into(),
        turn => format!("The sharpest turn across an edge is {:.0}°.", turn.to_degrees()),
    };
    [
        Check::doubtful_if(
            health.is_jammed() || health.is_overstretched() || health.unmeasured.1.is_some(),
            "Limits",
            strains
                + if health.unmeasured.1.is_some() { " It leaves the range that was measured." } else { "" }
                + if health.is_jammed() { " Real cloth would have jammed." } else { "" }
                + if health.is_overstretched() {
                    " That is far outside the range of a linear law."
                } else {
                    ""
                },
        ),
        Check::doubtful_if(
            health.is_too_coarse(),
            "Mesh",
            turn + if health.is_too_coarse() { " It is too coarse for its folds." } else { "" },
        ),
    ]
}
