//! Files in the output folder, each of which appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::RunError;
use crate::formats::obj;
use crate::model::State;

pub const SUMMARY: &str = "summary.json";
const FRAMES: &str = "frames";

pub struct Folder<'a>(&'a Path);

impl<'a> Folder<'a> {
    /// Makes the folder, and removes the frames that an earlier run of these cloths
    /// left, which would pass for this run's.
    pub fn prepare(path: &'a Path, state: &State, inputs: &[PathBuf]) -> Result<Self, RunError> {
        let frames =
            fs::read_dir(path.join(FRAMES)).into_iter().flatten().flatten().map(|entry| entry.path());
        let stale: Vec<_> =
            frames.filter(|frame| state.cloths().any(|cloth| is_frame_of(frame, cloth.name()))).collect();
        let results = state.cloths().map(|cloth| path.join(format!("{}.obj", cloth.name())));
        let replaced: Vec<_> =
            results.chain(stale.iter().cloned()).filter_map(|path| path.canonicalize().ok()).collect();
        if let Some(input) =
            inputs.iter().find(|input| input.canonicalize().is_ok_and(|input| replaced.contains(&input)))
        {
            return Err(RunError::WouldOverwrite(input.clone()));
        }
        let folder = Self::open(path)?;
        stale.iter().try_for_each(|file| fs::remove_file(file).map_err(failed(file)))?;
        Ok(folder)
    }

    /// Makes the folder, and removes an earlier summary.
    pub fn open(path: &'a Path) -> Result<Self, RunError> {
        fs::create_dir_all(path).map_err(failed(path))?;
        let summary = path.join(SUMMARY);
        if summary.exists() {
            fs::remove_file(&summary).map_err(failed(&summary))?;
        }
        Ok(Self(path))
    }

    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), RunError> {
        let (path, draft) = (self.0.join(name), self.0.join(format!("{name}.part")));
        let written = File::create(&draft).map(BufWriter::new).and_then(|mut out| {
            fill(&mut out)?;
            out.flush()
        });
        written.and_then(|()| fs::rename(&draft, &path)).map_err(|error| {
            // The first error is the one to report.
            let _ = fs::remove_file(&draft);
            failed(&path)(error)
        })
    }

    pub fn write_cloths(&self, state: &State) -> Result<(), RunError> {
        self.write_meshes(state, |name| format!("{name}.obj"))
    }

    pub fn write_frame(&self, state: &State, frame: usize) -> Result<(), RunError> {
        let frames = self.0.join(FRAMES);
        fs::create_dir_all(&frames).map_err(failed(&frames))?;
        self.write_meshes(state, |name| format!("{FRAMES}/{name}_{frame:05}.obj"))
    }

    pub fn write_meshes(&self, state: &State, file: impl Fn(&str) -> String) -> Result<(), RunError> {
        state.cloths().try_for_each(|cloth| {
            self.write(&file(cloth.name()), |out| obj::write(out, cloth.mesh(), &cloth.positions()))
        })
    }
}

fn is_frame_of(path: &Path, cloth: &str) -> bool {
    let number = path
        .file_name()
        .and_then(|name| name.to_str()?.strip_prefix(cloth)?.strip_prefix('_')?.strip_suffix(".obj"));
    number.is_some_and(|number| number.len() >= 5 && number.bytes().all(|byte| byte.is_ascii_digit()))
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> RunError {
    move |source| RunError::Write { path: path.into(), source }
}
