//! The names of cloths and obstacles. A cloth's becomes that of its files.

use crate::description::{ModelError, Part};

/// Some systems ignore case.
pub fn check_name<'a>(name: &str, mut taken: impl Iterator<Item = &'a String>) -> Result<(), ModelError> {
    let is_path = name.starts_with('.') || name.contains(['/', '\\', ':']);
    Part::Key("name").require(
        (1..=200).contains(&name.len()) && !is_path && !name.contains(char::is_control),
        format!("{name:?} cannot name a file"),
        "use 1 to 200 characters, with no slash, colon or leading dot",
    )?;
    let is_same = |other: &String| lower_case(other).eq(lower_case(name));
    Part::Key("name").require(
        !taken.any(is_same),
        format!("another cloth or obstacle is named {name:?}"),
        "give each its own name",
    )
}

fn lower_case(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase)
}

/// Refuses on Windows a name that it cannot give to a file, and warns of it elsewhere.
pub fn check_for_windows(name: &str, warnings: &mut Vec<String>) -> Result<(), ModelError> {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_device = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem)
        || port.is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number));
    if !is_device && !name.contains(['<', '>', '"', '|', '?', '*']) {
        return Ok(());
    }
    let problem = format!("{name:?} cannot name a file on Windows");
    warnings.push(format!("{problem}, so its results cannot be copied there"));
    Part::Key("name").require(
        !cfg!(windows),
        problem,
        "use none of < > \" | ? *, and no device's name such as CON or AUX",
    )
}
