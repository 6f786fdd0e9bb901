//! A finished solve with its scene, as bytes that another process of the same version can open with no other file.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::animation::Animation;
use super::checkpoint::{self, Mark};
use super::output::RunError;
use crate::description::{Description, Origin};
use crate::document::{InputError, Value};
use crate::solve::{Scene, Solution};

const NAME: &str = "the pickled result";

/// The scene of a pickle, which is one line of JSON before its checkpoint.
#[derive(Serialize, Deserialize)]
struct Head {
    described: Option<Arc<Description>>,
    stated: Option<(serde_json::Value, PathBuf)>,
    digest: Option<u64>,
    text: String,
    cards: Vec<String>,
    warnings: Vec<String>,
}

pub fn pack(solution: &Solution, animation: &Animation) -> io::Result<Vec<u8>> {
    let Origin { described, stated, digest, text, cards, .. } = solution.scene.origin.clone();
    let stated = stated.map(|source| (source.0.to_json(), source.1.clone()));
    let head = Head { described, stated, digest, text, cards, warnings: solution.scene.warnings.clone() };
    let (mut bytes, trace) = (serde_json::to_vec(&head)?, solution.trace());
    bytes.push(b'\n');
    let mark = Mark::new(
        &checkpoint::heading(&solution.scene),
        solution.simulation.save(),
        trace,
        &solution.rows,
        animation,
    );
    mark.write(&mut bytes, trace, &solution.rows).map(|()| bytes)
}

pub fn unpack(bytes: &[u8]) -> Result<(Solution, Animation), RunError> {
    let damaged =
        || InputError::new(NAME, None, "is damaged, or of another version", "solve its scene again");
    let (head, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)? + 1);
    let Head { described, stated, digest, text, cards, warnings } =
        serde_json::from_slice(head).map_err(|_| damaged())?;
    let built = Arc::unwrap_or_clone(described.ok_or_else(damaged)?).build()?;
    let stated = stated
        .map(|(root, folder)| Value::of_json(&root, NAME).map(|root| Arc::new((root, folder))))
        .transpose()?;
    let scene = Scene { origin: Origin { stated, digest, text, cards, ..built.origin }, warnings, ..built };
    Ok(checkpoint::decode_trusted(rest, Path::new(NAME), &scene).map_err(|_| damaged())?)
}
