//! What a scene was made from: enough to make it again, and to tell that it has changed.

use std::path::{Path, PathBuf};

use crate::document::{InputError, Value, read_bytes};
use crate::math::fingerprint;

#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The stem of the scene's file.
    pub name: String,
    /// The scene as TOML, with its overrides. It is empty if a program made the scene.
    pub text: String,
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
    pub fn new(
        name: String,
        root: &Value,
        cards: Vec<String>,
        files: Vec<PathBuf>,
    ) -> Result<Self, InputError> {
        let files = files
            .into_iter()
            .map(|path| read_bytes(&path).map(|bytes| (path, fingerprint(&bytes))))
            .collect::<Result<_, _>>()?;
        let cloths = (0..).map_while(|index| Some((index, root.get("cloth")?.item(index)?)));
        let imperfections = cloths
            .map(|(index, cloth)| (format!("cloth.{index}.imperfection.seed"), cloth.get("imperfection")));
        let seeded = imperfections
            .chain([("wind.gusts.seed".into(), root.get("wind").and_then(|wind| wind.get("gusts")))]);
        let seeds = seeded.filter_map(|(key, table)| {
            Some((key, table?.get("seed").and_then(|seed| seed.whole().ok()).unwrap_or(0)))
        });
        Ok(Self { name, level: String::new(), text: root.to_toml(), cards, files, seeds: seeds.collect() })
    }

    pub fn paths(&self) -> Vec<&Path> {
        self.files.iter().map(|file| file.0.as_path()).collect()
    }

    /// It does not depend on comments, on the layout of the text, or on where the files are.
    pub fn fingerprint(&self) -> u64 {
        let values = self
            .cards
            .iter()
            .flat_map(|card| card.lines())
            .filter_map(|line| line.split('#').next())
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let files = self.files.iter().map(|file| format!("{:x}", file.1));
        fingerprint(
            self.text
                .lines()
                .chain(values)
                .chain(self.level.lines())
                .map(String::from)
                .chain(files)
                .collect::<Vec<_>>()
                .join("\n")
                .as_bytes(),
        )
    }
}
