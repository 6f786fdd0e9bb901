//! A run's plots.

use crate::description::Settings;
use crate::io::plot::{Axis, LINES, Panel, Scale, Series};
use crate::numerics::math::Vec3;
use crate::numerics::sorting::Sorting;
use crate::results::{Reading, Row};
use crate::solve::Iteration;
use crate::state::State;

/// How many solves are drawn, besides the longest.
const SOLVES_SHOWN: usize = 5;
/// So many have a colour each.
const MEMBERS: usize = 6;

fn time_axis(settings: &Settings) -> Axis {
    Scale::Linear.axis(if settings.is_static() { "load factor (share of the full load)" } else { "time (s)" })
}

/// The solves of the steps, without those that prepared the start.
fn solves(trace: &[Iteration]) -> Vec<&[Iteration]> {
    trace.chunk_by(|_, next| next.iteration > 1).filter(|solve| solve[0].time > 0.0).collect()
}

pub fn convergence(trace: &[Iteration], settings: &Settings) -> [Panel; 2] {
    let solves = solves(trace);
    let longest = (0..solves.len()).max_by_key(|&index| solves[index].len());
    let stride = solves.len().div_ceil(SOLVES_SHOWN).max(1);
    let shown = (0..solves.len()).filter(|&index| index % stride == 0 || Some(index) == longest);
    let residuals = |index: usize| {
        let (solve, first) = (solves[index], &solves[index][0]);
        let (kind, number) = if settings.is_static() { ("solve", index + 1) } else { ("step", first.step) };
        let name = format!(
            "{kind} {number}{}",
            if solves.len() > 1 && Some(index) == longest { " (longest)" } else { "" }
        );
        let after = solve.iter().map(|row| (row.iteration as f64, row.relative_residual));
        Series::new(name, [(0.0, first.relative_residual_before)].into_iter().chain(after))
    };
    let ends = [0.0, longest.map_or(1, |index| solves[index].len()) as f64];
    let tolerance =
        Series::new("tolerance", ends.map(|iteration| (iteration, settings.tolerance))).reference();
    let title = match shown.clone().count() {
        count if count < solves.len() => format!("Force residual in {count} of the {} solves", solves.len()),
        _ => "Force residual".into(),
    };
    let residual = Panel::new(
        title,
        Scale::Count.axis("Newton iteration (count)"),
        Scale::Log.axis("residual / loads and reactions (N/N)"),
        shown.map(residuals).chain([tolerance]),
    );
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
        // Each mesh and each stage has a solve, at the same load.
        _ if settings.is_static() => (
            "Work in each solve",
            Scale::Count.axis("solve (count)"),
            (1..).map(f64::from).zip(solves.iter().copied()).collect(),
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
    Panel::new(title, x, Scale::Count.axis("work (count)"), series)
}

fn over_time(name: &str, rows: &[Row], of: impl Fn(&Row) -> f64) -> Series {
    Series::new(name, rows.iter().map(|row| (row.time, of(row))))
}

pub fn energy(rows: &[Row], state: &State, trace: &[Iteration], settings: &Settings) -> [Panel; 4] {
    let (energies, joules) = (state.energies(), |label| Scale::Linear.axis(label));
    let (names, ledger) =
        (Vec::from_iter(energies.columns().map(|column| column.0)), 2 + energies.terms().count());
    let lines = |wanted: &dyn Fn(usize) -> bool, since_start: bool| {
        let line = |column: usize| {
            over_time(&names[column].replace('_', " "), rows, |row| {
                row.energies[column] - if since_start { rows[0].energies[column] } else { 0.0 }
            })
        };
        (0..names.len())
            .filter(|&column| wanted(column))
            .map(line)
            .filter(|series| series.points.iter().any(|point| point.1 != 0.0))
            .collect::<Vec<_>>()
    };
    let overview = if settings.is_static() {
        let last = solves(trace).pop().unwrap_or_default();
        let descent = Series::new("total", last.iter().map(|row| (row.iteration as f64, row.energy)));
        Panel::new(
            "Potential energy in the last solve",
            Scale::Count.axis("Newton iteration (count)"),
            joules("energy (J)"),
            [descent],
        )
    } else {
        Panel::new(
            "Energy",
            time_axis(settings),
            joules("change since the start (J)"),
            lines(&|column| column < ledger, true),
        )
    };
    let is_stored =
        |column: usize| (2..ledger).contains(&column) && !["gravity", "force"].contains(&names[column]);
    [
        overview,
        Panel::new("Stored energy", time_axis(settings), joules("energy (J)"), lines(&is_stored, false)),
        Panel::new(
            "Work and losses",
            time_axis(settings),
            joules("since the start (J)"),
            lines(&|column| column >= ledger && names[column] != "imbalance", false),
        ),
        Panel::new(
            "The ledger's balance",
            time_axis(settings),
            joules("unexplained (J)"),
            lines(&|column| names[column] == "imbalance", false),
        ),
    ]
}

/// The share of the vertices that is below each strain, at the end.
pub fn strain(state: &State) -> [Panel; 2] {
    let strains: Vec<_> = state
        .fine_cloths()
        .filter(|cloth| !cloth.mesh().triangles().is_empty())
        .flat_map(|cloth| cloth.yarn_strains())
        .collect();
    let spread = |name, of: fn(&[f64; 3]) -> f64| {
        let mut values: Vec<_> = strains.iter().map(of).collect();
        values.order_by(f64::total_cmp);
        Series::new(
            name,
            (1..).zip(values).map(|(rank, value)| (value, 100.0 * f64::from(rank) / strains.len() as f64)),
        )
    };
    let below = || Scale::Linear.axis("vertices below it (%)");
    [
        Panel::new(
            "Distribution of yarn strain",
            Scale::Linear.axis("extension (%)"),
            below(),
            [spread("warp", |strain| 100.0 * strain[0]), spread("weft", |strain| 100.0 * strain[1])],
        ),
        Panel::new(
            "Distribution of shear",
            Scale::Linear.axis("shear angle (degrees)"),
            below(),
            [spread("shear", |strain| strain[2].abs().to_degrees())],
        ),
    ]
}

/// A panel for each unit, if there was more than one step.
pub fn probes(rows: &[Row], readings: &[Reading], settings: &Settings) -> Vec<Panel> {
    let mut units: Vec<_> =
        readings.iter().map(|reading| reading.unit.as_str()).filter(|_| rows.len() > 2).collect();
    units.order_by(Ord::cmp);
    units.dedup();
    let panel = |unit: &str| {
        let columns = readings.iter().enumerate().filter(|reading| reading.1.unit == unit);
        let series =
            columns.map(|(column, reading)| over_time(&reading.name, rows, |row| row.probes[column]));
        Panel::new("Probes", time_axis(settings), Scale::Linear.axis(format!("value ({unit})")), series)
    };
    units.into_iter().flat_map(|unit| panel(unit).split()).collect()
}

/// A static solve's, if it had more than one step.
pub fn load_path(path: &[[f64; 2]]) -> Vec<Panel> {
    let points = [[0.0; 2]].iter().chain(path).map(|&[factor, moved]| (1e3 * moved, factor));
    let (x, y) =
        (Scale::Linear.axis("displacement (mm)"), Scale::Linear.axis("load factor (share of the full load)"));
    Vec::from_iter(
        (path.len() > 1)
            .then(|| Panel::new("Load against displacement", x, y, [Series::new("equilibria", points)])),
    )
}

/// The lines that reach farthest in y, and a title that says so if there are others.
fn strongest(title: &str, series: impl Iterator<Item = Series>) -> (String, Vec<Series>) {
    let (mut series, peak) = (Vec::from_iter(series), |curve: &Series| {
        curve.points.iter().map(|at| at.1.abs()).fold(0.0, f64::max)
    });
    if series.len() <= LINES {
        return (title.into(), series);
    }
    series.order_by(|a, b| peak(b).total_cmp(&peak(a)));
    (format!("{title}: the {LINES} of {} that bear most", series.len()), series.drain(..LINES).collect())
}

pub fn forces(rows: &[Row], state: &State) -> [Panel; 2] {
    let pull = |(index, name): (usize, &str)| {
        let supports = || rows.iter().map(move |row| row.supports[index].map(Vec3::from));
        let direction = supports()
            .map(|[_, moved]| moved)
            .max_by(|a, b| a.norm().total_cmp(&b.norm()))?
            .try_normalize(0.0)?;
        Some(Series::new(
            name,
            supports().map(|[force, moved]| (moved.dot(&direction), force.dot(&direction))),
        ))
    };
    let pulls = state.supports().map(|support| support.name()).enumerate().filter_map(pull);
    let springs = state.springs().enumerate().map(|(index, (name, count, _))| {
        let name = if count > 1 { format!("{name}, the most loaded of {count}") } else { name.into() };
        Series::new(name, rows.iter().map(|row| row.springs[index].into()))
    });
    [
        (strongest("Handles and moving pins", pulls), "move along its farthest (m)", "force along it (N)"),
        (strongest("Springs", springs), "extension (m)", "elastic tension (N)"),
    ]
    .map(|((title, series), x, y)| Panel::new(title, Scale::Linear.axis(x), Scale::Linear.axis(y), series))
}

/// All of them, a few to a panel: along each at the end and, if there was more than one step, each one's greatest.
pub fn members(rows: &[Row], state: &State, settings: &Settings) -> Vec<Panel> {
    let (members, mut panels) = (Vec::from_iter(state.members().enumerate()), Vec::new());
    for group in members.chunks(MEMBERS) {
        let along = group.iter().map(|(_, member)| {
            let (tensions, length) = (member.tensions(), member.length());
            let inner = tensions.iter().map(|[distance, tension]| (100.0 * distance / length, *tension));
            Series::new(
                member.name(),
                [(0.0, tensions[0][1])]
                    .into_iter()
                    .chain(inner)
                    .chain([(100.0, tensions[tensions.len() - 1][1])]),
            )
        });
        let newtons = || Scale::Linear.axis("tension (N)");
        panels.push(Panel::new(
            "Along each member",
            Scale::Linear.axis("share of its length (%)"),
            newtons(),
            along,
        ));
        let greatest =
            group.iter().map(|(index, member)| over_time(member.name(), rows, |row| row.members[*index][0]));
        panels.extend(
            (rows.len() > 2).then(|| {
                Panel::new("Each member's greatest force", time_axis(settings), newtons(), greatest)
            }),
        );
    }
    panels
}
