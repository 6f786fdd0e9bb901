//! What a scene's file names and states, for its [`Origin`].

use std::fs::File;
use std::io;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::description::{BUDGETS, Origin, digest};
use crate::document::{InputError, Value};
use crate::numerics::math::{fingerprint, fingerprint_after};
use crate::schema::Context;

pub fn read(name: String, root: &Value, context: Context) -> Result<Origin, InputError> {
    let (files, cards) = (fingerprints(context.inputs)?, context.cards);
    let origin = Origin { name, text: root.to_toml(), cards, files, seeds: seeds(root), ..Origin::default() };
    let files = origin.files.iter().map(|file| file.1).collect();
    let whole =
        serde_json::Value::Array(vec![without_budget(root).to_json(), context.card_files.into(), files]);
    Ok(Origin { digest: Some(digest(&whole)), ..origin })
}

/// The key and the value of the seed of each imperfection and each wind's gusts.
fn seeds(root: &Value) -> Vec<(String, usize)> {
    fn gusts(owner: &Value) -> Option<&Value> {
        owner.get("wind")?.get("gusts")
    }
    let cloths = || (0..).map_while(|index| Some((index, root.get("cloth")?.item(index)?)));
    let tables = cloths()
        .map(|(index, cloth)| (format!("cloth.{index}.imperfection.seed"), cloth.get("imperfection")))
        .chain([("wind.gusts.seed".into(), gusts(root))])
        .chain(cloths().map(|(index, cloth)| (format!("cloth.{index}.wind.gusts.seed"), gusts(cloth))));
    let seed = |table: &Value| table.get("seed").and_then(|seed| seed.whole().ok()).unwrap_or(0);
    tables.filter_map(|(key, table)| Some((key, seed(table?)))).collect()
}

/// A scene's values without the keys that only limit the effort.
pub fn without_budget(root: &Value) -> Value {
    let mut root = root.clone();
    BUDGETS.iter().for_each(|key| root.remove_inside("solve", key));
    root
}

pub fn fingerprints(files: Vec<PathBuf>) -> Result<Vec<(PathBuf, u64)>, InputError> {
    let unreadable = |path: &Path, error| {
        InputError::new(
            path.display(),
            None,
            format!("cannot be read: {error}"),
            "check the file's permissions",
        )
    };
    files
        .into_iter()
        .map(|path| Ok((path.clone(), fingerprint_of(&path).map_err(|error| unreadable(&path, error))?)))
        .collect()
}

/// The file is read in parts, since a cache of poses may be larger than memory.
fn fingerprint_of(path: &Path) -> io::Result<u64> {
    let (mut file, mut hash) = (BufReader::new(File::open(path)?), fingerprint(&[]));
    while let bytes @ [_, ..] = file.fill_buf()? {
        let count = bytes.len();
        hash = fingerprint_after(hash, bytes);
        file.consume(count);
    }
    Ok(hash)
}
