//! A journal's entries as files.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::formats::sealed;
use super::formats::whole::write_whole;
use super::output::Folder;
use crate::document::Record;
use crate::numerics::math::fingerprint;
use crate::solve::{RunOptions, Store};

const ENDING: &str = "solve";

impl RunOptions {
    /// Keeps the solves of a lab test or a fit in `folder` as they go, and takes up those that are there. So work that was
    /// stopped is resumed by asking for it again. They stay until they are [forgotten](Self::forget).
    #[must_use]
    pub fn keep_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { store: Some(Arc::new(Files(folder.into()))), ..self }
    }

    /// Keeps unfinished solves in a folder of results. Earlier solves are forgotten unless the work is resumed.
    #[doc(hidden)]
    #[must_use]
    pub fn keep_beside(self, results: &Folder) -> Self {
        let options = self.keep_in(results.path("unfinished"));
        if !options.resume {
            options.forget();
        }
        options
    }
}

#[derive(Debug)]
struct Files(PathBuf);

impl Files {
    /// Only this version's own entries are found.
    fn path(&self, key: &str) -> PathBuf {
        let key = fingerprint(format!("{} {key}", env!("CARGO_PKG_VERSION")).as_bytes());
        self.0.join(format!("{key:016x}.{ENDING}"))
    }
}

impl Store for Files {
    fn recall(&self, key: &str) -> Option<Record> {
        postcard::from_bytes(sealed::open(&fs::read(self.path(key)).ok()?)?).ok()
    }

    fn keep(&self, key: &str, entry: &Record) -> Result<(), String> {
        let (path, bytes) =
            (self.path(key), postcard::to_extend(entry, Vec::new()).map_err(|error| error.to_string())?);
        fs::create_dir_all(&self.0)
            .and_then(|()| write_whole(&path, false, |out| sealed::write(out, &bytes)))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))
    }

    fn clear(&self) {
        for path in fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if path.file_name().is_some_and(|name| name.to_string_lossy().split('.').nth(1) == Some(ENDING)) {
                let _ = fs::remove_file(path);
            }
        }
        let _ = fs::remove_dir(&self.0);
    }
}
