//! The convergence and energy plots.

use super::history::History;
use crate::measure::Energies;
use crate::plot::{Axis, Panel, Scale, Series};
use crate::solve::{Iteration, Settings};

/// How many solves are drawn, besides the longest.
const SOLVES_SHOWN: usize = 5;

fn time_axis(settings: &Settings) -> Axis {
    Scale::Linear.axis(if settings.is_static { "load factor (share of the full load)" } else { "time (s)" })
}

fn solves(trace: &[Iteration]) -> Vec<&[Iteration]> {
    trace.chunk_by(|_, next| next.iteration > 1).collect()
}

pub fn convergence(trace: &[Iteration], settings: &Settings) -> [Panel; 2] {
    let solves = solves(trace);
    let longest = (0..solves.len()).max_by_key(|&index| solves[index].len());
    let stride = solves.len().div_ceil(SOLVES_SHOWN).max(1);
    let shown = (0..solves.len()).filter(|&index| index % stride == 0 || Some(index) == longest);
    let residuals = |index: usize| {
        let (solve, first) = (solves[index], &solves[index][0]);
        let name = format!(
            "step {}{}",
            first.step,
            if solves.len() > 1 && Some(index) == longest { " (longest)" } else { "" }
        );
        let after = solve.iter().map(|row| (row.iteration as f64, row.relative_residual));
        Series::new(name, [(0.0, first.relative_residual_before)].into_iter().chain(after))
    };
    let ends = [0.0, longest.map_or(1, |index| solves[index].len()) as f64];
    let tolerance =
        Series::new("tolerance", ends.map(|iteration| (iteration, settings.goal.tolerance))).reference();
    let residual = Panel {
        title: "Force residual".into(),
        x: Scale::Count.axis("Newton iteration (count)"),
        y: Scale::Log.axis("residual / loads and reactions (N/N)"),
        series: shown.map(residuals).chain([tolerance]).collect(),
    };
    [residual, work(&solves, settings)]
}

/// The work of each solve or, if there is only one, of each iteration.
fn work(solves: &[&[Iteration]], settings: &Settings) -> Panel {
    let (title, x, groups): (_, _, Vec<_>) = match solves {
        [only] => (
            "Work in each iteration",
            Scale::Count.axis("Newton iteration (count)"),
            only.chunks(1).map(|rows| (rows[0].iteration as f64, rows)).collect(),
        ),
        _ => (
            "Work in each solve",
            time_axis(settings),
            solves.iter().map(|&rows| (rows[0].time, rows)).collect(),
        ),
    };
    let total = |name, count: fn(&Iteration) -> usize| {
        Series::new(name, groups.iter().map(|(x, rows)| (*x, rows.iter().map(count).sum::<usize>() as f64)))
    };
    let mut series = vec![
        total("CG iterations", |row| row.cg_iterations),
        total("factorisations", |row| row.factorizations),
    ];
    if solves.len() > 1 {
        series.push(total("Newton iterations", |_| 1));
    }
    Panel { title: title.into(), x, y: Scale::Count.axis("work (count)"), series }
}

pub fn energy(history: &History, trace: &[Iteration], settings: &Settings) -> Vec<Panel> {
    let line = |name: &str, of: &dyn Fn(&Energies) -> f64| {
        Series::new(name, history.rows.iter().map(|row| (row.time, of(&row.energies))))
    };
    let term = |name: &str| line(name, &|energies| energies.term(name).unwrap_or_default());
    let is_used = |series: &Series| series.points.iter().any(|point| point.1 != 0.0);
    let stored = history
        .term_names()
        .filter(|name| !["gravity", "force"].contains(name))
        .map(term)
        .filter(is_used)
        .collect();
    let stored = Panel {
        title: "Stored energy".into(),
        x: time_axis(settings),
        y: Scale::Linear.axis("energy (J)"),
        series: stored,
    };
    let overview = if settings.is_static {
        let last = solves(trace).pop().unwrap_or_default();
        let descent = Series::new("total", last.iter().map(|row| (row.iteration as f64, row.energy)));
        Panel {
            title: "Potential energy in the last solve".into(),
            x: Scale::Count.axis("Newton iteration (count)"),
            y: Scale::Linear.axis("energy (J)"),
            series: vec![descent],
        }
    } else {
        let all = [line("total", &Energies::total), line("kinetic", &Energies::kinetic)]
            .into_iter()
            .chain(history.term_names().map(term));
        let change = |series: Series| {
            Series::new(
                series.name,
                series.points.iter().map(|&(time, energy)| (time, energy - series.points[0].1)),
            )
        };
        let series = all.map(change).filter(is_used).collect();
        Panel {
            title: "Energy".into(),
            x: time_axis(settings),
            y: Scale::Linear.axis("change since the start (J)"),
            series,
        }
    };
    let entry = |name: &str| line(name, &|energies| energies.entry(name).unwrap_or_default());
    let ledger = Panel {
        title: "Work and losses".into(),
        x: time_axis(settings),
        y: Scale::Linear.axis("since the start (J)"),
        series: history.ledger_names().map(entry).filter(is_used).collect(),
    };
    [overview, stored].into_iter().chain(Some(ledger).filter(|panel| !panel.series.is_empty())).collect()
}
