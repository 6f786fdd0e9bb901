//! A scene's text with another cut for one of its cloths.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::description::{Cloth, ModelError, PatternSource, Placing};
use crate::schema::Keys;
use crate::solve::Scene;

/// The keys whose text may name a file, besides the curves. A curve's file may also stand under the name of its yarn.
const OF_FILES: [&str; 8] = ["mesh", "pattern", "fabric", "card", "pressure", "file", "warp", "weft"];

impl Scene {
    /// The scene as it was stated, or else as it was described. Its paths are whole, so that it can stand in any folder.
    pub(crate) fn stated_anywhere(&self) -> Json {
        let Some((root, folder)) = self.origin.stated.as_deref() else { return json!(self.origin.described) };
        let mut root = root.to_json();
        make_absolute(&mut root, "", folder);
        root["title"] = self.title().into();
        root
    }

    /// The scene's text, with the shapes or the sail of this `cloth` in the place of those at `index`.
    pub(crate) fn text_with_cut(&self, index: usize, cloth: &Cloth) -> Result<String, ModelError> {
        let (mut root, written) = (self.stated_anywhere(), json!(cloth));
        let stated = &mut root["cloth"][index];
        let of_file = if stated["pattern"].is_null() {
            Vec::new()
        } else {
            [PatternSource::names(), Placing::names()].concat()
        };
        if let Some(table) = stated.as_object_mut() {
            // An earlier start is of another mesh.
            table.retain(|key, _| key != "start" && !of_file.contains(&key.as_str()));
            if cloth.reshapes.is_empty() {
                table.remove("reshape");
            }
        }
        let keys: &[&str] = match (&cloth.sail, &cloth.source) {
            (Some(_), _) => &["sail"],
            (_, Some(_)) => &["mesh"],
            _ => &["name", "warp", "panel", "seam"],
        };
        keys.iter().filter(|key| !written[key].is_null()).for_each(|key| stated[key] = written[key].clone());
        toml::to_string(&root).map_err(|error| {
            ModelError::new(format!("the altered scene cannot be written: {error}"), "state it in a file")
        })
    }
}

/// `key` is that of the `value`, or of the list that it is in.
fn make_absolute(value: &mut Json, key: &str, folder: &Path) {
    match value {
        Json::Object(table) => table.iter_mut().for_each(|(key, value)| make_absolute(value, key, folder)),
        Json::Array(items) => items.iter_mut().for_each(|item| make_absolute(item, key, folder)),
        Json::String(text) => {
            let (path, may_be_file) =
                (folder.join(&text), OF_FILES.contains(&key) || key.ends_with("_curve"));
            if ["start", "poses"].contains(&key) || (may_be_file && path.is_file()) {
                *text = path.canonicalize().unwrap_or(path).to_string_lossy().into();
            }
        }
        _ => {}
    }
}
