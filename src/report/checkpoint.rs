//! The file from which a run is resumed: a line with its format, the data, perhaps a [`Sequel`], and a fingerprint of all.

use serde::{Deserialize, Serialize};

use super::error::RunError;
use super::exports;
use super::film::Film;
use super::folder::Folder;
use super::history::Row;
use crate::document::InputError;
use crate::formats::sealed;
use crate::model::Model;
use crate::scene::Scene;
use crate::solve::{Iteration, Saved, Sequel, Settings, Simulation, Snapshot, TraceRow};

pub const NAME: &str = "checkpoint.bin";
const TITLE: &str = "selvedge checkpoint ";
const FORMAT: &str = "1";

/// A moment of a run that it can be resumed from. The rows and the trace only grow, so their lengths will do.
pub struct Mark {
    snapshot: Snapshot,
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
    pub fn new(snapshot: Snapshot, trace: &[Iteration], rows: &[Row], film: &Film) -> Self {
        Self { snapshot, film: film.clone(), lengths: [rows.len(), trace.len()] }
    }

    pub fn write(
        &self,
        folder: &Folder,
        scene: &Scene,
        trace: &[Iteration],
        rows: &[Row],
    ) -> Result<(), RunError> {
        let contents = Contents {
            scene: scene.origin.fingerprint(),
            saved: &self.snapshot.saved,
            film: &self.film,
            rows: &rows[..self.lengths[0]],
            trace: trace[..self.lengths[1]].iter().map(|iteration| iteration.row()).collect(),
        };
        folder.write_file(NAME, true, |out| {
            let title = format!("{TITLE}{FORMAT}\n").into_bytes();
            let bytes = postcard::to_extend(&(contents, &self.snapshot.sequel), title);
            sealed::write(out, &bytes.map_err(std::io::Error::other)?)
        })
    }
}

impl Folder {
    pub(crate) fn drop_checkpoint(&self) -> Result<(), RunError> {
        self.remove(NAME).and_then(|()| self.tidy_list())
    }
}

/// There is nothing if the folder has no checkpoint. The solve is of this `model`, with these `settings`.
pub fn read(
    folder: &Folder,
    scene: &Scene,
    (model, settings): (&Model, &Settings),
) -> Result<Option<(Simulation, Vec<Row>, Film)>, InputError> {
    let path = folder.path(NAME);
    let refuse = |problem: &str, remedy: &str| {
        InputError::new(path.display(), None, problem, format!("{remedy}leave out --resume to start afresh"))
    };
    let damaged = || refuse("is damaged", "");
    let bytes = match std::fs::read(&path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        other => other.map_err(|error| refuse(&format!("cannot be read: {error}"), ""))?,
    };
    let body =
        sealed::open(&bytes).and_then(|body| body.strip_prefix(TITLE.as_bytes())).ok_or_else(damaged)?;
    let data = body
        .strip_prefix(format!("{FORMAT}\n").as_bytes())
        .ok_or_else(|| refuse("is of a later format", "upgrade selvedge, or "))?;
    let (contents, rest): (Contents<Saved, Film, Vec<Row>>, _) =
        postcard::take_from_bytes(data).map_err(|_| damaged())?;
    let sequel: Option<Sequel> =
        if rest.is_empty() { None } else { postcard::from_bytes(rest).map_err(|_| damaged())? };
    let snapshot = Snapshot { saved: contents.saved, sequel };
    let changed =
        || refuse("is of another scene: it, a --set, a card or a mesh has changed", "undo the change, or ");
    let is_same = contents.scene == scene.origin.fingerprint() && !scene.origin.text.is_empty();
    let simulation =
        is_same.then(|| Simulation::restore(model, settings.clone(), snapshot, contents.trace)).flatten();
    let simulation = simulation.ok_or_else(changed)?;
    match exports::missing_frame(folder, scene, simulation.state(), simulation.steps_done()) {
        Some(name) => Err(refuse(&format!("follows {name}, which is missing"), "put it back, or ")),
        None => Ok(Some((simulation, contents.rows, contents.film))),
    }
}
