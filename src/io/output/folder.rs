//! Files in the output folder, each of which appears whole or not at all.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use serde_json::Value;

use super::error::{RunError, failed};
use super::lock::{Access, LOCK, Lock};
use crate::io::formats::obj;
use crate::io::formats::whole::{DRAFT, write_whole};
use crate::results::ClothState;
use crate::state::State;

pub const SUMMARY: &str = "summary.json";
pub const REPORT: &str = "report.html";
/// Marks a folder as one of results, and lists the files that the last run wrote there.
const MARK: &str = ".selvedge";

/// A folder for results.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    /// Whether what is written is listed.
    lists: bool,
    /// It is held until the last clone is dropped.
    lock: Option<Arc<Lock>>,
    /// Files that are never replaced or removed: each as it was named, and its canonical path.
    inputs: Vec<[PathBuf; 2]>,
}

impl Folder {
    /// Makes the folder, or takes one that is empty or holds earlier results.
    pub fn new(path: impl AsRef<Path>) -> Result<Self, RunError> {
        let path = path.as_ref();
        let mut names = fs::read_dir(path)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name().to_string_lossy().into_owned());
        // A shell may have opened a log there already.
        let is_occupied = names.any(|name| !name.starts_with('.') && !name.ends_with(".log"));
        let has_summary = || {
            fs::read(path.join(SUMMARY))
                .ok()
                .and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok())
                .is_some_and(|summary| summary["newton_iterations"].is_u64())
        };
        if is_occupied && !path.join(MARK).exists() && !has_summary() {
            Err(RunError::Occupied(path.into()))
        } else {
            Self::claim(path)
        }
    }

    /// Takes the folder whatever it holds, for now and for later. Results replace the files of the same names.
    pub fn claim(path: impl AsRef<Path>) -> Result<Self, RunError> {
        let path = path.as_ref();
        fs::create_dir_all(path).and_then(|()| open_mark(path)).map_err(failed(path))?;
        Ok(Self { path: path.into(), lists: false, lock: None, inputs: Vec::new() })
    }

    /// Opens a folder as [`Self::new`] does, and nobody else can write results there while it is held.
    #[doc(hidden)]
    pub fn take(path: impl AsRef<Path>) -> Result<Self, RunError> {
        Self::new(path)?.locked(Access::Alone)
    }

    pub(crate) fn locked(mut self, access: Access) -> Result<Self, RunError> {
        self.lock = Some(Arc::new(Lock::new(&self.path, access)?));
        Ok(self)
    }

    /// This folder, for work that has read these `inputs`. It refuses to replace or to remove them.
    #[doc(hidden)]
    #[must_use]
    pub fn sparing(mut self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let named = |input: &Path| Some([input.into(), input.canonicalize().ok()?]);
        self.inputs.extend(inputs.into_iter().filter_map(|input| named(input.as_ref())));
        self
    }

    /// Undoes a claim after which nothing was written.
    #[doc(hidden)]
    pub fn release(self) {
        if self.listed().is_empty() && !self.path(SUMMARY).exists() && !self.path("cases").exists() {
            let _ = self.remove(MARK).and_then(|()| self.remove(LOCK));
        }
    }

    /// This folder, for a run, whose files are listed so that the next can remove them and no others.
    pub(crate) fn listing(self) -> Self {
        Self { lists: true, ..self }
    }

    pub(crate) fn listed(&self) -> BTreeSet<String> {
        let is_inside =
            |name: &&str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        fs::read_to_string(self.path(MARK))
            .unwrap_or_default()
            .lines()
            .filter(|name| !name.is_empty())
            .filter(is_inside)
            .map(String::from)
            .collect()
    }

    /// Adds a file to the list of those that the run wrote.
    pub(crate) fn note(&self, name: &str) -> Result<(), RunError> {
        open_mark(&self.path)
            .and_then(|mut mark| mark.write_all(format!("{name}\n").as_bytes()))
            .map_err(failed(&self.path(MARK)))
    }

    /// Lists each file that is there once, in order, however often a run that was resumed wrote it.
    pub(crate) fn tidy_list(&self) -> Result<(), RunError> {
        let names = self.listed().into_iter().filter(|name| self.path(name).exists());
        self.relist(&String::from_iter(names.map(|name| name + "\n")))
    }

    fn relist(&self, names: &str) -> Result<(), RunError> {
        write_whole(&self.path(MARK), false, |out| out.write_all(names.as_bytes()))
            .map_err(failed(&self.path(MARK)))
    }

    /// Removes what the last run wrote in each of these `places` inside the folder, unless an input is among that.
    pub(crate) fn clear_runs(&self, places: &[String]) -> Result<(), RunError> {
        let folders = Vec::from_iter(
            places
                .iter()
                .map(|place| Self { path: self.path(place), lists: false, lock: None, ..self.clone() })
                .filter(|folder| folder.path(MARK).exists()),
        );
        folders.iter().try_for_each(|folder| folder.guard(folder.listed()))?;
        for folder in folders {
            folder.listed().iter().try_for_each(|name| folder.remove(name))?;
            let _ = fs::remove_dir(folder.path("frames"));
            folder.relist("")?;
            if folder.path != self.path("") && folder.list("").iter().all(|name| name == MARK || name == LOCK)
            {
                folder.remove(MARK).and_then(|()| folder.remove(LOCK))?;
                let _ = fs::remove_dir(&folder.path);
            }
        }
        Ok(())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// Refuses an input that is among the `results`. Each write does so too, but only when the work has been done.
    pub(crate) fn guard(&self, results: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), RunError> {
        let mut paths = results.into_iter().filter_map(|name| self.path(name.as_ref()).canonicalize().ok());
        let lost = paths.find_map(|path| self.inputs.iter().find(|[_, canonical]| *canonical == path));
        lost.map_or(Ok(()), |[named, _]| Err(RunError::WouldOverwrite(named.clone())))
    }

    /// Removes what would pass for the outcome of work that is yet to end, and the drafts of work that was killed.
    pub(crate) fn reopen(&self) -> Result<(), RunError> {
        let drafts = ["", "frames/"]
            .into_iter()
            .flat_map(|place| self.list(place))
            .filter(|name| name.ends_with(DRAFT));
        drafts.chain([SUMMARY, REPORT].map(String::from)).try_for_each(|name| self.remove(&name))
    }

    /// The files in `place`, which is empty or ends with a slash.
    pub(crate) fn list(&self, place: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(place)).into_iter().flatten().flatten();
        entries.filter_map(|entry| Some(format!("{place}{}", entry.file_name().to_str()?))).collect()
    }

    pub(crate) fn remove(&self, name: &str) -> Result<(), RunError> {
        self.guard([name])?;
        match fs::remove_file(self.path(name)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(failed(&self.path(name))(error)),
            _ => Ok(()),
        }
    }

    pub(crate) fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), RunError> {
        self.write_file(name, false, fill)
    }

    /// A `durable` file is on the disk before it replaces the last.
    pub(crate) fn write_file(
        &self,
        name: &str,
        durable: bool,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), RunError> {
        self.guard([name])?;
        let path = self.path(name);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| write_whole(&path, durable, fill))
            .map_err(failed(&path))?;
        if self.lists { self.note(name) } else { Ok(()) }
    }

    pub(crate) fn write_json(&self, name: &str, value: &Value) -> Result<(), RunError> {
        self.write(name, |out| writeln!(out, "{value:#}"))
    }

    /// The surfaces that were solved, where they are not the cloths' meshes.
    pub(crate) fn write_fine_meshes(
        &self,
        state: &State,
        file: impl Fn(&str) -> String,
    ) -> Result<(), RunError> {
        let finer = state.cloths().filter(|cloth| cloth.fine().mesh().triangles != cloth.mesh().triangles);
        finer.map(|cloth| cloth.fine()).try_for_each(|cloth| self.write_cloth(&file(cloth.name()), cloth))
    }

    /// Writes the meshes of the cloths, and of the obstacles that deform.
    pub(crate) fn write_meshes(&self, state: &State, file: impl Fn(&str) -> String) -> Result<(), RunError> {
        for (name, mesh, positions) in state.posed_obstacles() {
            self.write(&file(&name), |out| obj::write(out, mesh, &positions))?;
        }
        state.cloths().try_for_each(|cloth| self.write_cloth(&file(cloth.name()), cloth))
    }

    fn write_cloth(&self, name: &str, cloth: ClothState<'_>) -> Result<(), RunError> {
        self.write(name, |out| obj::write(out, cloth.mesh(), &cloth.positions()))
    }
}

fn open_mark(folder: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(folder.join(MARK))
}
