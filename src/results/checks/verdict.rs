//! The one word on whether to trust a run, a lab test, a fit or a study.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::check::{Check, Grade};

/// Whether to trust a result, from the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// Every check came out well, and there is no warning.
    #[default]
    Passed,
    /// A check is doubtful, or there is a warning.
    Caution,
    /// A check came out badly, so the result is not to be used.
    Unreliable,
}

impl Verdict {
    pub(crate) fn of(checks: &[Check], warnings: &[String]) -> Self {
        match checks.iter().map(|check| check.grade).max() {
            Some(Grade::Bad) => Self::Unreliable,
            Some(Grade::Doubtful) => Self::Caution,
            _ if warnings.is_empty() => Self::Passed,
            _ => Self::Caution,
        }
    }

    /// The grade of a check that sums up a part with this verdict.
    pub(crate) fn grade(self) -> Grade {
        match self {
            Self::Passed => Grade::Good,
            Self::Caution => Grade::Doubtful,
            Self::Unreliable => Grade::Bad,
        }
    }

    /// The names of the checks that keep a result from passing, and then `warnings` if it has any.
    pub(crate) fn concerns(checks: &[Check], warnings: &[String]) -> Vec<&'static str> {
        let mut names = Vec::new();
        for check in checks.iter().filter(|check| check.grade > Grade::Good) {
            names.extend((!names.contains(&check.name)).then_some(check.name));
        }
        names.extend((!warnings.is_empty()).then_some("warnings"));
        names
    }
}

/// As in `summary.json`.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Passed => "passed",
            Self::Caution => "caution",
            Self::Unreliable => "unreliable",
        })
    }
}

impl Check {
    /// Sums up the `verdicts` of a study's parts, such as its `"Cases"`, so that its own is no better than the worst.
    pub(crate) fn of_parts(name: &'static str, verdicts: impl Iterator<Item = Verdict> + Clone) -> Self {
        let count = |wanted| verdicts.clone().filter(|&verdict| verdict == wanted).count();
        let [passed, caution, unreliable] =
            [Verdict::Passed, Verdict::Caution, Verdict::Unreliable].map(count);
        let finding =
            format!("Their own verdicts: {passed} passed, {caution} caution and {unreliable} unreliable.");
        Self::new(verdicts.max().unwrap_or_default().grade(), name, finding)
    }
}
