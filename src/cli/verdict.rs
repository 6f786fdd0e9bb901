//! The verdict that a command ends with.

use std::path::Path;

use serde_json::Value;

use super::console::{say, warn};

fn summary_in(out: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(out.join("summary.json")).unwrap_or_default()).unwrap_or_default()
}

/// Repeats the warnings of the summary that has just been written into `out`, but for those that were `said` already.
pub fn warn_of_rest(out: &Path, said: &[String]) {
    let all: Vec<String> = serde_json::from_value(summary_in(out)["warnings"].take()).unwrap_or_default();
    warn(&Vec::from_iter(all.into_iter().filter(|warning| !said.contains(warning))));
}

/// Repeats the verdict of the summary that has just been written into `out`, with what it rests on.
pub fn say_verdict(out: &Path) {
    let summary = summary_in(out);
    let Some(verdict) = summary["verdict"].as_str() else { return };
    let concerns =
        Vec::from_iter(summary["concerns"].as_array().into_iter().flatten().filter_map(Value::as_str));
    match concerns.is_empty() {
        true => say(format!("verdict: {verdict}")),
        false => say(format!("verdict: {verdict}; see {} in the report", concerns.join(", "))),
    }
}
