//! What a scene was made from: enough to make it again, and to tell that it has changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::scene::Description;
use crate::document;
use crate::numerics::math::fingerprint;
use crate::numerics::sorting::Sorting;

#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The scene's title or the stem of its file, or the description's name.
    pub name: String,
    /// The scene as TOML, with its overrides. It is empty if a program made the scene.
    pub text: String,
    /// If it was read from a file: the [`digest`] of what the user stated, which is the scene's values but for its budget, the cards' files
    /// and the other files.
    pub digest: Option<u64>,
    /// The scene's values, and the folder that their paths are relative to, if it was read.
    pub stated: Option<Arc<(document::Value, PathBuf)>>,
    /// The scene's own file, if it was read.
    pub path: Option<PathBuf>,
    /// What it was built from, unless that was a model.
    pub described: Option<Arc<Description>>,
    /// Which level of which study it is, or nothing.
    pub level: String,
    /// Each distinct card, in SI.
    pub cards: Vec<String>,
    /// The files that were read, which a run must not write over, each with its fingerprint.
    pub files: Vec<(PathBuf, u64)>,
    /// The keys of the seeds of imperfections and gusts, with their values.
    pub seeds: Vec<(String, usize)>,
}

impl Origin {
    pub fn paths(&self) -> Vec<&Path> {
        self.files.iter().map(|file| file.0.as_path()).chain(self.path.as_deref()).collect()
    }
}

/// The keys of `[solve]` that only limit the effort. A run may be resumed with others.
pub const BUDGETS: [&str; 2] = ["max_unknowns", "max_iterations"];

/// A hash of a tree of values, which is part of the checkpoint's format. It is made from the values themselves, so neither
/// the order of keys nor the way that a number is printed changes it. Keys with no value are left out, so that a later
/// release can add optional ones.
pub fn digest(value: &Value) -> u64 {
    let hashes = |hashes: &mut dyn Iterator<Item = u64>| Vec::from_iter(hashes.flat_map(u64::to_le_bytes));
    let (kind, bytes) = match value {
        Value::Null => (b'0', Vec::new()),
        Value::Bool(flag) => (b'?', vec![u8::from(*flag)]),
        Value::Number(number) => {
            // Large integers, such as seeds, differ in bits that a float would round away.
            let rest = number.as_u64().map_or(0, |whole| whole.wrapping_sub(whole as f64 as u64));
            (b'#', hashes(&mut [number.as_f64().unwrap_or_default().to_bits(), rest].into_iter()))
        }
        Value::String(text) => (b'"', text.as_bytes().into()),
        Value::Array(items) => (b'[', hashes(&mut items.iter().map(digest))),
        Value::Object(entries) => {
            let is_given =
                |value: &Value| !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty());
            let given = entries.iter().filter(|entry| is_given(entry.1));
            let mut entries =
                Vec::from_iter(given.map(|(key, value)| [fingerprint(key.as_bytes()), digest(value)]));
            entries.order_by(Ord::cmp);
            (b'{', hashes(&mut entries.into_iter().flatten()))
        }
    };
    fingerprint(&[&[kind], &bytes[..]].concat())
}
