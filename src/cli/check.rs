//! `selvedge check`.

use std::path::{Path, PathBuf};

use selvedge::Inspection;

use super::console::{Failure, print, warn};

/// How a DXF file that this command has written begins.
const OWN_DXF: &[u8] = b"999\nselvedge\n";

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene, a fabric card, an OBJ, PLY or STL mesh, or a JSON or DXF pattern.
    file: PathBuf,
    /// Replace a value of a scene, as for `run`.
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Draw the flat pattern into this file, with the names and lengths of its sides and seams.
    #[arg(long, value_name = "FILE.svg", value_parser = |text: &str| ending_in(text, ".svg"))]
    svg: Option<PathBuf>,
    /// Write the flat pattern into this file for a cutter, as AAMA DXF.
    #[arg(long, value_name = "FILE.dxf", value_parser = |text: &str| ending_in(text, ".dxf"))]
    dxf: Option<PathBuf>,
}

/// The ending keeps a slip of the hand from replacing an input.
fn ending_in(text: &str, ending: &str) -> Result<PathBuf, String> {
    text.to_lowercase()
        .ends_with(ending)
        .then(|| text.into())
        .ok_or(format!("give a name that ends in {ending}"))
}

fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    std::fs::write(path, contents)
        .map_err(|error| Failure::bad_input(format!("cannot write {}: {error}", path.display())))
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let overrides: Vec<_> = arguments.set.iter().map(String::as_str).collect();
    if let Some(path) = &arguments.svg {
        write(path, Inspection::pattern_svg(&arguments.file, &overrides).map_err(Failure::bad_input)?)?;
    }
    if let Some(path) = &arguments.dxf {
        // It could be the pattern that is read.
        if path.exists() && !std::fs::read(path).is_ok_and(|bytes| bytes.starts_with(OWN_DXF)) {
            return Err(Failure::bad_input(format!(
                "{} is there already, and is from another program; give a new name",
                path.display()
            )));
        }
        write(path, Inspection::pattern_dxf(&arguments.file, &overrides).map_err(Failure::bad_input)?)?;
    }
    let inspection = Inspection::of_file(&arguments.file, &overrides).map_err(Failure::bad_input)?;
    print(&inspection)?;
    warn(inspection.warnings());
    Ok(())
}
