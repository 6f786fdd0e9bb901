//! A sweep's table, plots and page.

use std::collections::HashSet;
use std::time::Instant;

use serde_json::json;

use super::plan::Plan;
use crate::document::number;
use crate::io::formats::text::in_cell;
use crate::io::output::{Folder, RunError};
use crate::io::plot::{Axis, LINES, Panel, Scale, Series};
use crate::io::report::page::{Page, Table};
use crate::io::study::energy;
use crate::io::study::findings::{Ending, Findings};
use crate::numerics::math::range_of;
use crate::numerics::sorting::Sorting;
use crate::results::{Check, Grade, Health, Reading, of_health};
use crate::study::Case;

/// More failures or warnings than this are left to the table.
const SHOWN: usize = 12;
/// So many fit along a plot.
const AXIS_LETTERS: usize = 70;

impl Case {
    fn status(&self) -> &'static str {
        if self.error.is_some() { "failed" } else { "converged" }
    }
}

fn write_table(
    folder: &Folder,
    plan: &Plan,
    outcomes: &[Case],
    columns: &[&Reading],
) -> Result<(), RunError> {
    folder.write("sweep.csv", |out| {
        let mut table = csv::Writer::from_writer(out);
        let names = plan
            .keys()
            .chain(["status"])
            .chain(columns.iter().map(|column| column.name.as_str()))
            .chain(["newton_iterations", "stable", "folder", "error", "verdict"]);
        table.write_record(names.map(|name| in_cell(name).into_owned()))?;
        for (index, outcome) in outcomes.iter().enumerate() {
            let (values, readings) = (
                Vec::from_iter(plan.values(index).into_iter().map(in_cell)),
                Vec::from_iter(columns.iter().map(|column| outcome.probe(&column.name))),
            );
            let error = outcome.error.as_deref().and_then(|error| error.lines().next()).map(in_cell);
            table.serialize((
                values,
                outcome.status(),
                readings,
                outcome.newton_iterations,
                outcome.stable,
                format!("cases/{}", plan.cases[index]),
                error,
                outcome.verdict(),
            ))?;
        }
        table.flush()
    })
}

pub fn write(
    folder: &Folder,
    plan: &Plan,
    outcomes: &[Case],
    started: Instant,
) -> Result<Findings, RunError> {
    let mut columns: Vec<&Reading> = Vec::new();
    for reading in outcomes.iter().flat_map(|outcome| &outcome.readings) {
        columns.extend(columns.iter().all(|known| known.name != reading.name).then_some(reading));
    }
    write_table(folder, plan, outcomes, &columns)?;
    let titles = Vec::from_iter(columns.iter().map(|column| format!("{} ({})", column.name, column.unit)));
    let row = |(index, outcome): (usize, &Case)| {
        let readings = columns.iter().map(|column| outcome.probe(&column.name).map_or("–".into(), number));
        let concerns = if outcome.concerns.is_empty() {
            String::new()
        } else {
            format!(" ({})", outcome.concerns.join(", "))
        };
        let verdict = format!("{}{concerns}", outcome.verdict());
        plan.values(index)
            .into_iter()
            .chain([outcome.status()])
            .map(String::from)
            .chain([verdict])
            .chain(readings)
            .collect()
    };
    let failures = Vec::from_iter(outcomes.iter().enumerate().filter_map(|(index, outcome)| {
        Some(format!("case {}: {}", plan.values(index).join(", "), outcome.error.as_ref()?))
    }));
    let health = outcomes.iter().map(|outcome| outcome.health.clone()).fold(Health::default(), Health::worst);
    let saddles = outcomes.iter().filter(|outcome| outcome.stable == Some(false)).count();
    let stability = outcomes.iter().any(|outcome| outcome.stable.is_some()).then(|| {
        Check::new(
            if saddles > 0 { Grade::Bad } else { Grade::Good },
            "Stable",
            format!("{saddles} cases end on a saddle."),
        )
    });
    let mut page = Page {
        title: format!("{}: sweep", plan.name),
        subtitle: format!(
            "{} cases. Each has its own report in the folder that sweep.csv names, inside the one that it was solved into.",
            outcomes.len()
        ),
        answers: vec![Table::new(
            "Cases",
            &Vec::from_iter(
                plan.keys().chain(["status", "verdict"]).chain(titles.iter().map(String::as_str)),
            ),
            outcomes.iter().enumerate().map(row),
        )],
        checks: [Check::of_parts("Cases", outcomes.iter().map(Case::verdict))]
            .into_iter()
            .chain(stability)
            .chain(of_health(&health))
            .collect(),
        warnings: failures.iter().take(SHOWN).cloned().chain(warnings(plan, outcomes)).collect(),
        inputs: vec![("The scene of the first case".into(), plan.scene.clone())],
        ..Page::default()
    };
    page.warnings
        .extend((failures.len() > SHOWN).then(|| format!("{} more cases failed", failures.len() - SHOWN)));
    let runs = outcomes.iter().enumerate().filter_map(|(index, outcome)| {
        let ending = if outcome.error.is_some() { " (failed)" } else { "" };
        Some(energy::Run {
            name: plan.values(index).join(", ") + ending,
            label: in_words(plan, index, 0) + ending,
            account: outcome.energy.as_ref()?,
        })
    });
    energy::compare(&mut page, folder, &Vec::from_iter(runs))?;
    page.add_figure(folder, "sweep.svg", columns.iter().map(|column| panel(plan, outcomes, column)))?;
    let failure =
        (!failures.is_empty()).then(|| format!("{} of {} cases failed", failures.len(), outcomes.len()));
    let ending = Ending {
        started,
        iterations: outcomes.iter().map(|outcome| outcome.newton_iterations).sum(),
        health,
        failure,
    };
    ending.write(folder, page, json!({ "study": "sweep", "cases": outcomes.len(), "failed": failures.len(), "verdicts": Vec::from_iter(outcomes.iter().map(Case::verdict)) }))
}

/// Each different warning once, with the first case that has it. Those past the first few are counted.
fn warnings(plan: &Plan, outcomes: &[Case]) -> Vec<String> {
    let (mut seen, mut all) = (HashSet::new(), Vec::new());
    for (index, outcome) in outcomes.iter().enumerate() {
        let new = outcome
            .warnings
            .iter()
            .cloned()
            .chain(outcome.health.warnings())
            .filter(|warning| seen.insert(warning.clone()));
        all.extend(new.map(|warning| format!("case {}: {warning}", plan.values(index).join(", "))));
    }
    let more = all.len().saturating_sub(SHOWN);
    all.truncate(SHOWN);
    all.extend(
        (more > 0).then(|| format!("the cases have {more} more warnings, which their own reports show")),
    );
    all
}

/// A case's values, each after the last word of its key, without the first `skipped` keys.
fn in_words(plan: &Plan, case: usize, skipped: usize) -> String {
    let named = |((key, _), value): (&(String, _), &str)| {
        format!("{} {value}", key.rsplit('.').next().unwrap_or_default().replace('_', " "))
    };
    Vec::from_iter(plan.varied.iter().zip(plan.values(case)).skip(skipped).map(named)).join(", ")
}

/// Against the first key, with a line for each combination of the others.
fn panel(plan: &Plan, outcomes: &[Case], column: &Reading) -> Panel {
    let ((key, values), lines) = (&plan.varied[0], outcomes.len() / plan.varied[0].1.len());
    let split = |value: &'_ String| {
        let (number, unit) = value.split_at(
            value
                .find(|letter: char| !letter.is_ascii_digit() && !"+-.eE".contains(letter))
                .unwrap_or(value.len()),
        );
        Some((number.parse::<f64>().ok()?, unit.trim().to_owned()))
    };
    let mut names = Vec::new();
    let (places, label): (Vec<_>, _) = match values
        .iter()
        .map(split)
        .collect::<Option<Vec<_>>>()
        .filter(|all| all.iter().all(|value| value.1 == all[0].1))
    {
        Some(all) => (
            all.iter().map(|value| value.0).collect(),
            if all[0].1.is_empty() { key.clone() } else { format!("{key} ({})", all[0].1) },
        ),
        None if values.iter().all(|value| value.chars().count() * values.len() <= AXIS_LETTERS) => {
            names.clone_from(values);
            ((1..=values.len()).map(|place| place as f64).collect(), key.clone())
        }
        None => (
            (1..=values.len()).map(|place| place as f64).collect(),
            format!("{key}: the place of its value in the list"),
        ),
    };
    let [low, high] = range_of(places.iter().copied());
    let line = |line: usize| {
        let mut points: Vec<_> = places
            .iter()
            .enumerate()
            .filter_map(|(place, &x)| Some((x, outcomes[place * lines + line].probe(&column.name)?)))
            .collect();
        points.order_by(|a, b| a.0.total_cmp(&b.0));
        Series::new(if lines > 1 { in_words(plan, line, 1) } else { column.name.clone() }, points)
    };
    let scale = if low > 0.0 && high > 30.0 * low { Scale::Log } else { Scale::Linear };
    Panel::new(
        if lines > LINES {
            format!("{}: the first {LINES} of {lines} lines", column.name)
        } else {
            column.name.clone()
        },
        Axis { names, ..scale.axis(label) },
        Scale::Linear.axis(format!("value ({})", column.unit)),
        (0..lines.min(LINES)).map(line),
    )
}
