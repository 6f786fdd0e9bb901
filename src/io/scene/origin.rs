//! What a scene's file names and states, for its [`Origin`].

use std::path::PathBuf;

use crate::description::{Origin, digest};
use crate::document::{InputError, Value, read_bytes};
use crate::numerics::math::fingerprint;

pub fn read(
    name: String,
    root: &Value,
    cards: Vec<String>,
    files: Vec<PathBuf>,
) -> Result<Origin, InputError> {
    let files = fingerprints(files)?;
    let cloths = (0..).map_while(|index| Some((index, root.get("cloth")?.item(index)?)));
    let imperfections =
        cloths.map(|(index, cloth)| (format!("cloth.{index}.imperfection.seed"), cloth.get("imperfection")));
    let seeded = imperfections
        .chain([("wind.gusts.seed".into(), root.get("wind").and_then(|wind| wind.get("gusts")))]);
    let own_winds = (0..).map_while(|index| Some((index, root.get("cloth")?.item(index)?.get("wind"))));
    let seeded = seeded.chain(own_winds.map(|(index, wind)| {
        (format!("cloth.{index}.wind.gusts.seed"), wind.and_then(|wind| wind.get("gusts")))
    }));
    let seeds = seeded.filter_map(|(key, table)| {
        Some((key, table?.get("seed").and_then(|seed| seed.whole().ok()).unwrap_or(0)))
    });
    let origin =
        Origin { name, text: root.to_toml(), cards, files, seeds: seeds.collect(), ..Origin::default() };
    let (cards, files) = (Vec::from_iter(origin.card_values()), origin.files.iter().map(|file| file.1));
    let whole = serde_json::Value::Array(vec![root.to_json(), cards.into(), files.collect()]);
    Ok(Origin { digest: Some(digest(&whole)), ..origin })
}

pub fn fingerprints(files: Vec<PathBuf>) -> Result<Vec<(PathBuf, u64)>, InputError> {
    files.into_iter().map(|path| read_bytes(&path).map(|bytes| (path, fingerprint(&bytes)))).collect()
}
