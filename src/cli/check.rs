//! `selvedge check`.

use std::path::{Path, PathBuf};

use selvedge::Inspection;

use super::console::{Failure, print, warn};

/// Text that marks a DXF or an SVG file as one that selvedge wrote.
const DXF_MARK: &str = "999\nselvedge\n";
const SVG_MARK: &str = "</style>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n";

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene, a fabric card, an OBJ, PLY, STL or glTF mesh, or a JSON, DXF or SVG pattern.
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

/// A file without the `mark` could be the pattern that is read, and is not replaced.
fn write(path: &Path, mark: &str, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    if std::fs::read(path)
        .is_ok_and(|bytes| !bytes.is_empty() && !String::from_utf8_lossy(&bytes).contains(mark))
    {
        return Err(Failure::bad_input(format!(
            "{} is there already, and is from another program; give a new name",
            path.display()
        )));
    }
    std::fs::write(path, contents)
        .map_err(|error| Failure::bad_input(format!("cannot write {}: {error}", path.display())))
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let overrides: Vec<_> = arguments.set.iter().map(String::as_str).collect();
    if let Some(path) = &arguments.svg {
        let svg = Inspection::pattern_svg(&arguments.file, &overrides).map_err(Failure::bad_input)?;
        write(path, SVG_MARK, svg)?;
    }
    if let Some(path) = &arguments.dxf {
        let dxf = Inspection::pattern_dxf(&arguments.file, &overrides).map_err(Failure::bad_input)?;
        write(path, DXF_MARK, dxf)?;
    }
    let inspection = Inspection::of_file(&arguments.file, &overrides).map_err(Failure::bad_input)?;
    print(&inspection)?;
    warn(inspection.warnings());
    Ok(())
}
