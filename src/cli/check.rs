//! `selvedge check`.

use std::path::PathBuf;

use selvedge::Inspection;

use super::{Failure, print, warn};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene, a fabric card, or an OBJ, PLY or STL mesh.
    file: PathBuf,
    /// Replace a value of a scene, as for `run`.
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let overrides: Vec<_> = arguments.set.iter().map(String::as_str).collect();
    let inspection = Inspection::of_file(&arguments.file, &overrides).map_err(Failure::bad_input)?;
    print(&inspection)?;
    warn(inspection.warnings());
    Ok(())
}
