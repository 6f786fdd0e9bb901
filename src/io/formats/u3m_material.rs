//! From a U3M material, or its archive, to the physics file that it names.

use std::io::{Cursor, Read};
use std::path::Path;

use serde_json::Value;
use zip::ZipArchive;

use crate::document::{InputError, MAX_SIZE, decode, ending, read_bytes, read_text};

/// The physics of a `.u3m` or `.u3ma` file, or of a physics file itself, and the name of the file that has it.
pub fn physics(path: &Path) -> Result<(Value, String), InputError> {
    let name = path.display().to_string();
    if ending(path) == "u3ma" {
        return archived(&read_bytes(path)?, &name);
    }
    let root = parse(&read_text(path)?, &name)?;
    if root["material"].is_null() {
        return Ok((root, name));
    }
    let path = path.with_file_name(reference(&root, &name)?);
    if !path.is_file() {
        let problem = format!("its physics are in {}, which is missing", path.display());
        return Err(InputError::new(
            name,
            None,
            problem,
            "keep that file beside it, or export a .u3ma archive",
        ));
    }
    let name = path.display().to_string();
    Ok((parse(&read_text(&path)?, &name)?, name))
}

fn archived(bytes: &[u8], name: &str) -> Result<(Value, String), InputError> {
    let refuse = |problem: String| InputError::new(name, None, problem, "export the material again");
    let mut archive =
        ZipArchive::new(Cursor::new(bytes)).map_err(|error| refuse(format!("is no U3M archive: {error}")))?;
    // The entry whose name has this ending, in any case and with either kind of slash.
    let mut read = |ending: &str| {
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(|error| refuse(format!("is damaged: {error}")))?;
            let inner = entry.enclosed_name().unwrap_or_default().to_string_lossy().replace('\\', "/");
            if format!("/{inner}").to_lowercase().ends_with(&ending.to_lowercase())
                && !inner.starts_with("__MACOSX")
            {
                let (mut bytes, inner) = (Vec::new(), format!("{name}/{inner}"));
                entry
                    .take(MAX_SIZE)
                    .read_to_end(&mut bytes)
                    .map_err(|error| refuse(format!("is damaged: {error}")))?;
                return Ok((parse(&decode(&bytes), &inner)?, inner));
            }
        }
        Err(refuse(format!("has no {} file in it", ending.trim_start_matches('/'))))
    };
    let (material, inner) = read(".u3m")?;
    read(&format!("/{}", reference(&material, &inner)?.trim_start_matches("./")))
}

/// The path of a material's physics file, from its own folder.
fn reference(material: &Value, name: &str) -> Result<String, InputError> {
    let stated = material["material"]["physics"]["devices"]["fab"].as_str().filter(|path| !path.is_empty());
    stated.map(|path| path.replace('\\', "/")).ok_or_else(|| {
        let remedy = "export the material with its Fabric Analyzer readings, or write a card of its values";
        InputError::new(
            name,
            None,
            "has no measured physics: `material.physics.devices.fab` names no file",
            remedy,
        )
    })
}

fn parse(text: &str, name: &str) -> Result<Value, InputError> {
    serde_json::from_str(text).map_err(|error| {
        InputError::new(name, Some(error.line()), format!("not valid JSON: {error}"), "export the file again")
    })
}
