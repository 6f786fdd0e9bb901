//! The file from which a run is resumed: a line with its format, the data, and a fingerprint of both.

use serde::{Deserialize, Serialize};

use super::error::RunError;
use super::exports;
use super::film::Film;
use super::folder::Folder;
use super::history::Row;
use crate::document::InputError;
use crate::math::fingerprint;
use crate::scene::Scene;
use crate::solve::{Saved, Simulation, TraceRow};

pub const NAME: &str = "checkpoint.bin";
const TITLE: &str = "selvedge checkpoint ";
const FORMAT: &str = "1";

/// A moment of a run that it can be resumed from. The rows and the trace only grow, so their lengths will do.
pub struct Mark {
    saved: Saved,
    film: Film,
    lengths: [usize; 2],
}

#[derive(Serialize, Deserialize)]
struct Contents<S, F, R> {
    scene: u64,
    saved: S,
    film: F,
    rows: R,
    trace: Vec<TraceRow>,
}

impl Mark {
    pub fn new(simulation: &Simulation, rows: &[Row], film: &Film) -> Self {
        Self { saved: simulation.save(), film: film.clone(), lengths: [rows.len(), simulation.trace().len()] }
    }

    pub fn write(
        &self,
        folder: &Folder,
        scene: &Scene,
        simulation: &Simulation,
        rows: &[Row],
    ) -> Result<(), RunError> {
        let trace = simulation.trace()[..self.lengths[1]].iter().map(|iteration| iteration.row()).collect();
        let contents = Contents {
            scene: scene.origin.fingerprint(),
            saved: &self.saved,
            film: &self.film,
            rows: &rows[..self.lengths[0]],
            trace,
        };
        folder.write_file(NAME, true, |out| {
            let bytes = postcard::to_extend(&contents, format!("{TITLE}{FORMAT}\n").into_bytes())
                .map_err(std::io::Error::other)?;
            out.write_all(&bytes)?;
            out.write_all(&fingerprint(&bytes).to_le_bytes())
        })
    }
}

/// There is nothing if the folder has no checkpoint.
pub fn read(folder: &Folder, scene: &Scene) -> Result<Option<(Simulation, Vec<Row>, Film)>, InputError> {
    let path = folder.path(NAME);
    let refuse = |problem: &str, remedy: &str| {
        InputError::new(path.display(), None, problem, format!("{remedy}leave out --resume to start afresh"))
    };
    let damaged = || refuse("is damaged", "");
    let bytes = match std::fs::read(&path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        other => other.map_err(|error| refuse(&format!("cannot be read: {error}"), ""))?,
    };
    let (body, sum) = bytes.split_last_chunk().ok_or_else(damaged)?;
    let body = body
        .strip_prefix(TITLE.as_bytes())
        .filter(|_| fingerprint(body) == u64::from_le_bytes(*sum))
        .ok_or_else(damaged)?;
    let data = body
        .strip_prefix(format!("{FORMAT}\n").as_bytes())
        .ok_or_else(|| refuse("is of a later format", "upgrade selvedge, or "))?;
    let contents: Contents<Saved, Film, Vec<Row>> = postcard::from_bytes(data).map_err(|_| damaged())?;
    let changed =
        || refuse("is of another scene: it, a --set, a card or a mesh has changed", "undo the change, or ");
    let is_same = contents.scene == scene.origin.fingerprint() && !scene.origin.text.is_empty();
    let simulation = is_same
        .then(|| Simulation::restore(&scene.model, scene.settings.clone(), contents.saved, contents.trace))
        .flatten();
    let simulation = simulation.ok_or_else(changed)?;
    match exports::missing_frame(folder, scene, simulation.state(), simulation.steps_done()) {
        Some(name) => Err(refuse(&format!("follows {name}, which is missing"), "put it back, or ")),
        None => Ok(Some((simulation, contents.rows, contents.film))),
    }
}
