//! The folder that reports a scene's modes.

use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use serde_json::json;

use super::findings::{Ending, Findings};
use crate::document::rounded;
use crate::io::animation::Animation;
use crate::io::output::{Folder, RunError};
use crate::io::report::page::{Page, Table};
use crate::results::{Check, Grade};
use crate::solve::{RunOptions, Scene};
use crate::study::{MODE_TOLERANCE, Mode, Modes};

/// Each kind's name in files and labels, its table's title, and the heading of its values.
const KINDS: [[&str; 3]; 2] = [
    ["vibration", "Natural frequencies", "frequency (Hz)"],
    ["buckling", "Buckling loads", "multiple of the loads"],
];
/// The view shows so many of each kind, each in so many phases, and moved by this share of the cloth's size.
const SHOWN: usize = 6;
const PHASES: usize = 12;
const AMPLITUDE: f64 = 0.08;

impl Scene {
    /// Writes the scene's [modes](Self::modes) into the [folder](Folder::new) `out`.
    pub fn study_modes(
        &self,
        out: impl AsRef<Path>,
        count: usize,
        options: &RunOptions,
        progress: impl Fn(&str),
    ) -> Result<Findings, RunError> {
        self.check_modes(count)?;
        let (started, folder) = (Instant::now(), Folder::take(out)?.sparing(self.origin.paths()));
        let modes = self.modes(count, options, progress)?;
        let (solution, state) = (modes.solution(), modes.solution().state());
        folder.reopen()?;
        let checks =
            solution.checks().into_iter().filter(|check| !["Converged", "Error"].contains(&check.name));
        let mut page = Page {
            title: format!("{}: modes", self.title()),
            subtitle: format!("About its static equilibrium, on a mesh of {} unknowns.", state.unknowns()),
            answers: tables(&modes),
            checks: checks.chain([error_check(&modes)]).collect(),
            warnings: [solution.warnings(), modes.warnings().into()].concat(),
            ..Page::default()
        };
        page.add_view(&folder, &animation(&modes), state)?;
        page.add_origin(&self.origin);
        folder.write_meshes(state, |name| format!("{name}.obj"))?;
        for (index, cloth) in state.cloths().enumerate() {
            folder.write(&format!("{}_modes.csv", cloth.name()), |out| write_shapes(out, &modes, index))?;
        }
        let [frequencies, factors] =
            modes.finest.each_ref().map(|kind| Vec::from_iter(kind.iter().map(Mode::value)));
        let errors = modes.finest.each_ref().map(|kind| Vec::from_iter(kind.iter().map(Mode::error)));
        let entries = json!({
            "study": "modes",
            "unknowns": state.unknowns(),
            "frequencies": frequencies,
            "frequency_errors": errors[0],
            "buckling_factors": factors,
            "buckling_factor_errors": errors[1],
        });
        let (health, failure) =
            (solution.simulation.statistics.health.clone(), solution.failure().map(ToString::to_string));
        Ending { started, iterations: modes.iterations, health, failure }.write(&folder, page, entries)
    }
}

fn tables(modes: &Modes) -> Vec<Table> {
    let table = |(kind, [_, title, heading]): (&Vec<Mode>, [&str; 3])| {
        let row = |(number, mode): (usize, &Mode)| {
            let error = mode.error().map_or(String::new(), |error| rounded(error, 2));
            vec![number.to_string(), rounded(mode.value(), 5), error]
        };
        (!kind.is_empty()).then(|| Table::new(title, &["mode", heading, "error"], (1..).zip(kind).map(row)))
    };
    modes.finest.iter().zip(KINDS).filter_map(table).collect()
}

fn error_check(modes: &Modes) -> Check {
    let has_mesh = modes.solution().state().model.0.pieces.iter().any(|piece| piece.is_sheet());
    match modes.change() {
        Some(change) => {
            let finding = format!(
                "The frequencies and the first buckling load changed by at most {} % from the mesh before, which had a quarter of the triangles.",
                rounded(100.0 * change, 2)
            );
            Check::doubtful_if(change > MODE_TOLERANCE, "Error", finding)
        }
        None if has_mesh => Check::new(
            Grade::Doubtful,
            "Error",
            "Not every value has an error, which needs it on two meshes. Raise solve.max_unknowns.",
        ),
        None => {
            Check::new(Grade::Note, "Error", "Springs are no mesh of anything finer, and leave no error.")
        }
    }
}

/// A period of each mode. The mesh before the last looks the same, in a quarter of the bytes.
fn animation(modes: &Modes) -> Animation {
    let mut shots = Vec::new();
    for ((kind, finest), [name, ..]) in
        modes.coarser.as_ref().unwrap_or(&modes.finest).iter().zip(&modes.finest).zip(KINDS)
    {
        for ((number, mode), last) in (1..=SHOWN).zip(kind).zip(finest) {
            let unit = if name == KINDS[0][0] { "Hz" } else { "times the loads" };
            let label = format!("{name} {number}: {} {unit}", rounded(last.value(), 4));
            shots.extend((1..=PHASES).map(|phase| {
                let swing = (std::f64::consts::TAU * phase as f64 / PHASES as f64).cos();
                (
                    label.clone(),
                    mode.equilibrium
                        .displaced(&mode.shape, swing * AMPLITUDE * mode.equilibrium.space.length),
                )
            }));
        }
    }
    shots.extend(shots.is_empty().then(|| ("the equilibrium".into(), modes.solution().state().clone())));
    Animation::of(shots.iter().map(|(label, state)| (label.clone(), state)))
}

/// A row for each vertex of a cloth's mesh: where it is, and how it moves in each mode.
fn write_shapes(out: &mut dyn Write, modes: &Modes, cloth: usize) -> io::Result<()> {
    let Some(still) = modes.solution().state().cloths().nth(cloth) else { return Ok(()) };
    let (mut headings, mut columns) =
        (["vertex", "x", "y", "z"].map(String::from).to_vec(), vec![still.positions()]);
    for (kind, [name, ..]) in modes.finest.iter().zip(KINDS) {
        for (number, mode) in (1..).zip(kind) {
            headings.extend(["x", "y", "z"].map(|axis| format!("{name}_{number}_{axis}")));
            columns.extend(mode.shape(still.name()));
        }
    }
    let mut table = csv::Writer::from_writer(out);
    table.write_record(headings)?;
    for vertex in 0..columns[0].len() {
        table.serialize((vertex, Vec::from_iter(columns.iter().flat_map(|column| column[vertex].iter()))))?;
    }
    table.flush()
}
