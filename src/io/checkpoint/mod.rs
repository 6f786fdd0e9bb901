//! The file from which a run is resumed: a line with its format, a [`Record`] in postcard's encoding, and a hash of both.

mod format_1;
mod report;

use std::io;
use std::io::Write;
use std::path::Path;

use super::film::Film;
use super::formats::sealed;
use crate::description::Settings;
use crate::discretization::Model;
use crate::document::{InputError, Record};
use crate::results::Row;
use crate::solve::{Iteration, Scene, Simulation, Solution, with_trace};

pub const NAME: &str = "checkpoint.bin";
const TITLE: &str = "selvedge checkpoint ";

/// A moment of a run that it can be resumed from. The rows and the trace only grow, so their lengths will do.
pub struct Mark {
    solve: Record,
    film: Film,
    lengths: [usize; 2],
}

impl Mark {
    pub fn new(fingerprint: u64, mut solve: Record, trace: &[Iteration], rows: &[Row], film: &Film) -> Self {
        solve.put_bytes("scene", fingerprint.to_le_bytes().into());
        Self { solve, film: film.clone(), lengths: [rows.len(), trace.len()] }
    }

    pub fn write(self, out: &mut dyn Write, trace: &[Iteration], rows: &[Row]) -> io::Result<()> {
        let mut record = with_trace(self.solve, &trace[..self.lengths[1]]);
        record.nest("rows", report::rows_record(&rows[..self.lengths[0]]));
        record.nest("film", report::film_record(&self.film));
        let bytes = postcard::to_extend(&record, format!("{TITLE}2\n").into_bytes());
        sealed::write(out, &bytes.map_err(io::Error::other)?)
    }
}

/// `remedy` is empty, or ends with "or ".
pub fn refusal(path: &Path, problem: &str, remedy: &str) -> InputError {
    InputError::new(path.display(), None, problem, format!("{remedy}leave out --resume to start afresh"))
}

/// There is nothing if there is no such file. The solve is of this `model`, with these `settings`.
pub fn read(
    path: &Path,
    scene: &Scene,
    solve: (&Model, &Settings),
) -> Result<Option<(Solution, Film)>, InputError> {
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other.map_err(|error| refusal(path, &format!("cannot be read: {error}"), ""))?,
    };
    decode(&bytes, path, scene, solve).map(Some)
}

/// The same from the file's `bytes`.
pub fn decode(
    bytes: &[u8],
    path: &Path,
    scene: &Scene,
    (model, settings): (&Model, &Settings),
) -> Result<(Solution, Film), InputError> {
    let damaged = || refusal(path, "is damaged", "");
    let changed = || {
        refusal(
            path,
            "is of another scene: it, a --set, a card or a mesh has changed",
            "undo the change, or ",
        )
    };
    let record: Record =
        match sealed::open(bytes).and_then(|body| body.strip_prefix(TITLE.as_bytes())).ok_or_else(damaged)? {
            [b'1', b'\n', data @ ..] => {
                let contents = postcard::from_bytes(data).map_err(|_| damaged())?;
                format_1::migrate(contents, scene, model).ok_or_else(changed)?
            }
            [b'2', b'\n', data @ ..] => postcard::from_bytes(data).map_err(|_| damaged())?,
            _ => return Err(refusal(path, "is of a later format", "upgrade selvedge, or ")),
        };
    let is_same = record.bytes("scene") == Some(&scene.fingerprint().to_le_bytes());
    let simulation = is_same
        .then(|| Simulation::restore(model, settings.clone(), &record))
        .flatten()
        .ok_or_else(changed)?;
    let mut rows = record.part("rows").as_ref().and_then(report::rows_of).ok_or_else(damaged)?;
    // The first release followed only eight springs.
    let springs = simulation.state().springs().count();
    rows.iter_mut().for_each(|row| row.springs.resize(springs, [f64::NAN; 2]));
    let film = record.part("film").as_ref().and_then(report::film_of).ok_or_else(damaged)?;
    Ok((Solution::with_rows(scene, simulation, rows), film))
}
