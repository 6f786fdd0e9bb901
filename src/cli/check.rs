//! `selvedge check`.

use std::path::PathBuf;

use selvedge::Inspection;

use super::console::{Failure, print, warn};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene, a fabric card, an OBJ, PLY or STL mesh, or a JSON or DXF pattern.
    file: PathBuf,
    /// Replace a value of a scene, as for `run`.
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Draw the flat pattern into this file, with the names and lengths of its sides and seams.
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    svg: Option<PathBuf>,
}

/// The ending keeps a slip of the hand from replacing an input.
fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    text.to_lowercase().ends_with(".svg").then(|| text.into()).ok_or("give a name that ends in .svg")
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let overrides: Vec<_> = arguments.set.iter().map(String::as_str).collect();
    if let Some(path) = &arguments.svg {
        let svg = Inspection::pattern_svg(&arguments.file, &overrides).map_err(Failure::bad_input)?;
        std::fs::write(path, svg)
            .map_err(|error| Failure::bad_input(format!("cannot write {}: {error}", path.display())))?;
    }
    let inspection = Inspection::of_file(&arguments.file, &overrides).map_err(Failure::bad_input)?;
    print(&inspection)?;
    warn(inspection.warnings());
    Ok(())
}
