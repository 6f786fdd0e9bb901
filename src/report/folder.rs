//! Files in the output folder, each of which appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::error::{RunError, failed};
use crate::formats::obj;
use crate::model::State;

pub const SUMMARY: &str = "summary.json";
pub const REPORT: &str = "report.html";
/// Marks a folder as one of results.
const MARK: &str = ".selvedge";
const DRAFT: &str = ".part";

/// A folder for results.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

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
        fs::create_dir_all(path).and_then(|()| File::create(path.join(MARK))).map_err(failed(path))?;
        Ok(Self(path.into()))
    }

    /// Refuses `inputs` that a lab test or a fit would replace, and removes an earlier summary and report.
    pub fn prepare_for_lab(&self, inputs: &[&Path]) -> Result<(), RunError> {
        self.guard(inputs, ["resolved_card.toml", "fitted.toml", "residuals.csv"].map(String::from))?;
        self.reopen()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Refuses `inputs` that are among the `results`.
    pub(crate) fn guard(
        &self,
        inputs: &[&Path],
        results: impl IntoIterator<Item = String>,
    ) -> Result<(), RunError> {
        let results: Vec<_> =
            results.into_iter().filter_map(|name| self.path(&name).canonicalize().ok()).collect();
        let lost =
            inputs.iter().find(|input| input.canonicalize().is_ok_and(|input| results.contains(&input)));
        lost.map_or(Ok(()), |input| Err(RunError::WouldOverwrite(input.into())))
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
        let (path, draft) = (self.path(name), self.path(&format!("{name}.{}{DRAFT}", std::process::id())));
        let created = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(&draft));
        let written = created.map(BufWriter::new).and_then(|mut out| {
            fill(&mut out)?;
            out.flush()?;
            if durable { out.get_ref().sync_all() } else { Ok(()) }
        });
        written.and_then(|()| fs::rename(&draft, &path)).map_err(|error| {
            // The first error is the one to report.
            let _ = fs::remove_file(&draft);
            failed(&path)(error)
        })
    }

    pub(crate) fn write_json(&self, name: &str, value: &Value) -> Result<(), RunError> {
        self.write(name, |out| writeln!(out, "{value:#}"))
    }

    pub(crate) fn write_meshes(&self, state: &State, file: impl Fn(&str) -> String) -> Result<(), RunError> {
        state.cloths().try_for_each(|cloth| {
            self.write(&file(cloth.name()), |out| obj::write(out, cloth.mesh(), &cloth.positions()))
        })
    }
}
