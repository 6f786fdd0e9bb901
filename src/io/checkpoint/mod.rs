//! The file from which a run is resumed: a line with its format, a [`Record`] in postcard's encoding, and a hash of both.
//!
//! It belongs to the scene that its user stated. It also keeps what the engine derived from that, and a run that is resumed goes on with those
//! values, whatever the rules have become.

mod derived;
mod format_1;
mod released;
mod report;

use std::io;
use std::io::Write;
use std::path::Path;

use self::derived::Derived;
use self::released::Release;
use super::animation::Animation;
use super::formats::sealed;
use crate::description::Settings;
use crate::discretization::Model;
use crate::document::{InputError, Record};
use crate::results::Row;
use crate::solve::{Iteration, RunOptions, Scene, Simulation, Solution, with_trace};

pub const NAME: &str = "checkpoint.bin";
const UNVERIFIED: &str = "the checkpoint is of release 0.2.0, and has this scene's meshes; if the program has changed any value since, do not resume it";
const EULER: &str = "the motion goes on in the steps of backward Euler that its checkpoint has; leave out --resume to have the engine's own";
const TITLE: &str = "selvedge checkpoint ";

/// A moment of a run that it can be resumed from. The rows and the trace only grow, so their lengths will do.
pub struct Mark {
    solve: Record,
    animation: Animation,
    rows: usize,
    iterations: usize,
}

impl Mark {
    pub fn new(
        heading: &Record,
        mut solve: Record,
        trace: &[Iteration],
        rows: &[Row],
        animation: &Animation,
    ) -> Self {
        solve.merge(heading.clone());
        Self { solve, animation: animation.clone(), rows: rows.len(), iterations: trace.len() }
    }

    pub fn write(self, out: &mut dyn Write, trace: &[Iteration], rows: &[Row]) -> io::Result<()> {
        let mut record = with_trace(self.solve, &trace[..self.iterations]);
        record.nest("rows", report::rows_record(&rows[..self.rows]));
        record.nest("film", report::animation_record(&self.animation));
        let bytes = postcard::to_extend(&record, format!("{TITLE}2\n").into_bytes());
        sealed::write(out, &bytes.map_err(io::Error::other)?)
    }
}

/// `remedy` is empty, or ends with "or ".
pub fn refusal(path: &Path, problem: &str, remedy: &str) -> InputError {
    InputError::new(path.display(), None, problem, format!("{remedy}leave out --resume to start afresh"))
}

/// What a checkpoint says of its scene: which it is, and what was derived from it.
pub fn heading(scene: &Scene) -> Record {
    let mut record = Record::default();
    record.put_bytes("stated", scene.identity().to_le_bytes().into());
    record.put_integer("keeps_euler", scene.settings.keeps_euler.into());
    record.nest("derived", Derived::of(scene).record());
    record
}

/// A checkpoint's contents, before they are held against a scene.
enum Stored {
    Format1(Box<format_1::Contents>),
    Format2(Record),
}

impl Stored {
    fn open(bytes: &[u8], path: &Path) -> Result<Self, InputError> {
        let body = sealed::open(bytes).and_then(|body| body.strip_prefix(TITLE.as_bytes()));
        let stored = match body.ok_or_else(|| damaged(path))? {
            [b'1', b'\n', data @ ..] => postcard::from_bytes(data).map(Self::Format1),
            [b'2', b'\n', data @ ..] => postcard::from_bytes(data).map(Self::Format2),
            _ => return Err(refusal(path, "is of a later format", "upgrade selvedge, or ")),
        };
        stored.map_err(|_| damaged(path))
    }

    /// Release 0.2.0 wrote format 2 with no hash of what was stated.
    fn is_of_second_release(&self) -> bool {
        matches!(self, Self::Format2(record) if record.bytes("stated").is_none())
    }

    /// What was derived for it, as a record. There is none if it is of another `scene`.
    fn derived(&self, scene: &Scene) -> Option<Record> {
        let (release, hash) = match self {
            Self::Format1(contents) => (Release::First, contents.scene),
            Self::Format2(record) => match record.bytes("stated") {
                Some(stated) if stated != scene.identity().to_le_bytes() => return None,
                Some(_) => return Some(record.part("derived").unwrap_or_default()),
                None => (Release::Second, u64::from_le_bytes(record.bytes("scene")?.try_into().ok()?)),
            },
        };
        release.derived(scene, hash).map(|derived| derived.record())
    }
}

impl RunOptions {
    /// Starts [from](Self::start_from) the equilibrium that an earlier run has left in its `folder`, which may be that of the next.
    pub fn start_from_folder(self, folder: impl AsRef<Path>) -> Result<Self, InputError> {
        let path = folder.as_ref().join(NAME);
        let refused = |problem| {
            InputError::new(path.display(), None, problem, "name the folder of a static run that has ended")
        };
        let bytes = bytes_at(&path)?.ok_or_else(|| refused("is not there"))?;
        match Stored::open(&bytes, &path).map_err(|_| refused("is damaged, or of a later format"))? {
            Stored::Format2(record) => Ok(Self { earlier: Some(record.into()), ..self }),
            Stored::Format1(_) => Ok(Self { earlier: Some(Record::default().into()), ..self }),
        }
    }
}

fn damaged(path: &Path) -> InputError {
    refusal(path, "is damaged", "")
}

fn changed(path: &Path) -> InputError {
    refusal(path, "is of another scene: it, a --set, a card or a mesh has changed", "undo the change, or ")
}

fn bytes_at(path: &Path) -> Result<Option<Vec<u8>>, InputError> {
    match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(|error| refusal(path, &format!("cannot be read: {error}"), "")),
    }
}

/// The `scene` with the derived values of the checkpoint at `path`, if there is one. That is of the study's `level`, or of none.
pub fn continued(path: &Path, mut scene: Scene, level: &str) -> Result<Scene, InputError> {
    let Some(bytes) = bytes_at(path)? else { return Ok(scene) };
    let outer = std::mem::replace(&mut scene.origin.level, level.into());
    let opened = Stored::open(&bytes, path)?;
    let stored = opened.derived(&scene).ok_or_else(|| changed(path))?;
    if scene.origin.digest.is_none() && opened.is_of_second_release() {
        scene.warnings.push(UNVERIFIED.into());
    }
    scene.origin.level = outer;
    let is_of_old_default =
        !matches!(&opened, Stored::Format2(record) if record.integer("keeps_euler") == Some(0));
    if is_of_old_default && scene.settings.chooses_steps() {
        scene.settings.keeps_euler = true;
        scene.warnings.push(EULER.into());
    }
    if stored == Derived::of(&scene).record() {
        return Ok(scene);
    }
    Derived::from_record(&stored).and_then(|derived| derived.applied_to(&scene)).ok_or_else(|| changed(path))
}

/// The run and the animation in the checkpoint at `path`, if there is one. The `scene` must have been [`continued`], and the solve is of
/// this `model`, with these `settings`.
pub fn read(
    path: &Path,
    scene: &Scene,
    (model, settings): (&Model, &Settings),
) -> Result<Option<(Solution, Animation)>, InputError> {
    let Some(bytes) = bytes_at(path)? else { return Ok(None) };
    let stored = Stored::open(&bytes, path)?;
    if stored.derived(scene) != Some(Derived::of(scene).record()) {
        return Err(changed(path));
    }
    let is_of_second_release = stored.is_of_second_release();
    let record = match stored {
        Stored::Format1(contents) => format_1::migrate(*contents, model).ok_or_else(|| changed(path))?,
        Stored::Format2(record) if is_of_second_release => released::migrate(record, model),
        Stored::Format2(record) => record,
    };
    restore(&record, path, scene, (model, settings)).map(Some)
}

/// The run and the animation in the `bytes` of a checkpoint that is known to be of the `scene`, and of this release.
#[cfg(feature = "python")]
pub fn decode_trusted(bytes: &[u8], path: &Path, scene: &Scene) -> Result<(Solution, Animation), InputError> {
    let Stored::Format2(record) = Stored::open(bytes, path)? else { return Err(damaged(path)) };
    restore(&record, path, scene, (&scene.model, &scene.settings))
}

fn restore(
    record: &Record,
    path: &Path,
    scene: &Scene,
    (model, settings): (&Model, &Settings),
) -> Result<(Solution, Animation), InputError> {
    let mut simulation = Simulation::restore(model, settings.clone(), record).ok_or_else(|| changed(path))?;
    let mut rows = record.part("rows").as_ref().and_then(report::rows_of).ok_or_else(|| damaged(path))?;
    released::migrate_ledger(&mut rows, simulation.state());
    if record.integer("budget").is_some_and(|earlier| simulation.rebudget(earlier)) {
        rows.pop();
    }
    let animation =
        record.part("film").as_ref().and_then(report::animation_of).ok_or_else(|| damaged(path))?;
    Ok((Solution::with_rows(scene, simulation, rows), animation))
}
