//! `selvedge play`.

use std::path::PathBuf;

use selvedge::Play;

use super::console::{Failure, print, say, warn};
use super::stop::stop_flag;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene's TOML file, or a preset: moon-flag, rubber-sheet, spring-cloth or torn-flag.
    #[arg(default_value = "moon-flag")]
    scene: PathBuf,
    /// The port on 127.0.0.1; any free one by default.
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Replace a value of the scene, as in solve.dt=20ms.
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

pub fn run(Arguments { scene, port, set }: &Arguments) -> Result<(), Failure> {
    let play = Play::load(scene, &Vec::from_iter(set.iter().map(String::as_str))).map_err(|error| {
        let hint = "\n  help: the presets are moon-flag, rubber-sheet, spring-cloth and torn-flag";
        Failure::bad_input(format!("{error}{}", if scene.exists() || !set.is_empty() { "" } else { hint }))
    })?;
    warn(play.warnings());
    let ready = |address: &str| {
        // The page is served though nobody reads its address.
        let _ = print(format!("{address}\n"));
        say("open that address in a browser; Ctrl-C ends it");
    };
    let port = port.unwrap_or(0);
    play.serve(port, &stop_flag().unwrap_or_default(), ready).map_err(|error| {
        Failure::bad_input(format!(
            "cannot serve on port {port}: {error}\n  help: give another --port, or none"
        ))
    })
}
