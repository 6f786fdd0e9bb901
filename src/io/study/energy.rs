//! The energies of several runs of one motion, side by side.

use crate::document::rounded;
use crate::io::formats::text::in_cell;
use crate::io::output::{Folder, RunError};
use crate::io::plot::{LINES, Panel, Scale, Series};
use crate::io::report::page::{Page, Table};
use crate::results::EnergyAccount;

/// More runs than this do not fit across a page.
const COLUMNS: usize = 6;

/// One of the runs that are compared.
pub struct Run<'a> {
    /// What the CSV files call it.
    pub name: String,
    /// What the page calls it.
    pub label: String,
    pub account: &'a EnergyAccount,
}

/// Adds `energy.svg`, `energy.csv`, `ledger.csv` and the tables, if there are any `runs`.
pub fn compare(page: &mut Page, folder: &Folder, runs: &[Run<'_>]) -> Result<(), RunError> {
    if runs.is_empty() {
        return ["energy.svg", "energy.csv", "ledger.csv"]
            .into_iter()
            .try_for_each(|name| folder.remove(name));
    }
    let shown = &runs[..runs.len().min(LINES)];
    let some = if shown.len() < runs.len() {
        format!(", in the first {LINES} of {} runs", runs.len())
    } else {
        String::new()
    };
    let panels = [
        (1, "Total energy", "change since the start (J)"),
        (2, "Kinetic energy", "energy (J)"),
        (3, "What the integrator itself took", "since the start (J)"),
    ];
    let panels = panels.map(|(column, title, label)| {
        let series = shown
            .iter()
            .map(|run| Series::new(&run.label, run.account.moments.iter().map(|at| (at[0], at[column]))));
        Panel::new(
            format!("{title}{some}"),
            Scale::Linear.axis("time (s)"),
            Scale::Linear.axis(label),
            series,
        )
    });
    page.add_figure(folder, "energy.svg", panels)?;
    folder.write("energy.csv", |out| {
        writeln!(out, "run,time,total_change,kinetic,numerical_loss")?;
        let (mut table, mut rows) = (
            csv::Writer::from_writer(out),
            runs.iter().flat_map(|run| run.account.moments.iter().map(|at| (in_cell(&run.name), at))),
        );
        rows.try_for_each(|row| table.serialize(row)).map_err(Into::into).and_then(|()| table.flush())
    })?;
    folder.write("ledger.csv", |out| {
        writeln!(out, "run,entry,joules")?;
        let (mut table, mut rows) = (
            csv::Writer::from_writer(out),
            runs.iter().flat_map(|run| run.account.entries.iter().map(|entry| (in_cell(&run.name), entry))),
        );
        rows.try_for_each(|row| table.serialize(row)).map_err(Into::into).and_then(|()| table.flush())
    })?;
    page.answers.extend(shown.chunks(COLUMNS).map(|runs| table(runs, &some)));
    Ok(())
}

/// What the supports and the loads put in is found again in the energies and the losses.
fn table(runs: &[Run<'_>], some: &str) -> Table {
    let kind = |name: &str| match name {
        "imbalance" => (3, "unexplained"),
        _ if name.ends_with("_loss") || name == "friction_work" => (2, "lost"),
        _ if name.ends_with("_work") => (0, "put in"),
        _ => (1, "gained"),
    };
    let mut rows = std::collections::BTreeMap::new();
    for (index, Run { account, .. }) in runs.iter().enumerate() {
        for (name, joules) in account.entries.iter().filter(|entry| entry.1 != 0.0 && entry.0 != "total") {
            rows.entry((kind(name), name)).or_insert(vec![0.0; runs.len()])[index] = *joules;
        }
    }
    let cells = rows.into_iter().map(|(((_, kind), name), joules)| {
        [kind.into(), name.replace('_', " ")]
            .into_iter()
            .chain(joules.into_iter().map(|energy| rounded(energy, 4)))
            .collect()
    });
    let headings = Vec::from_iter(["", "entry"].into_iter().chain(runs.iter().map(|run| run.label.as_str())));
    Table::new(&format!("Where the energy went (J){some}"), &headings, cells)
}
