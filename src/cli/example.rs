//! `selvedge example`.

use super::console::{Failure, print};

/// Each scene needs no other file, and its first line says what it is.
const SCENES: &[(&str, &str)] = &[
    ("tablecloth", include_str!("../../examples/tablecloth.toml")),
    ("hammock", include_str!("../../examples/hammock.toml")),
    ("cantilever", include_str!("../../examples/cantilever.toml")),
    ("moon-flag", include_str!("../../examples/moon-flag.toml")),
    ("flag", include_str!("../../examples/flag.toml")),
    ("sphere", include_str!("../../examples/sphere.toml")),
    ("round-table", include_str!("../../examples/round-table.toml")),
    ("square-table", include_str!("../../examples/square-table.toml")),
    ("ribbon", include_str!("../../examples/ribbon.toml")),
    ("layers", include_str!("../../examples/layers.toml")),
    ("skirt", include_str!("../../examples/skirt.toml")),
    ("long-skirt", include_str!("../../examples/long-skirt.toml")),
    ("curtain", include_str!("../../examples/curtain.toml")),
    ("sewn-skirt", include_str!("../../examples/sewn-skirt.toml")),
    ("shirt", include_str!("../../examples/shirt.toml")),
    ("raised-arms", include_str!("../../examples/raised-arms.toml")),
    ("pocket", include_str!("../../examples/pocket.toml")),
    ("sail", include_str!("../../examples/sail.toml")),
    ("sloop", include_str!("../../examples/sloop.toml")),
    ("rubber-sheet", include_str!("../../examples/rubber-sheet.toml")),
    ("spring-cloth", include_str!("../../examples/spring-cloth.toml")),
    ("torn-flag", include_str!("../../examples/torn-flag.toml")),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene to print, as in `selvedge example tablecloth > tablecloth.toml`.
    name: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Some(name) = &arguments.name else { return print(list()) };
    let Some((_, text)) = SCENES.iter().find(|scene| scene.0 == name) else {
        let problem = format!("no bundled scene is named {name:?}; there are:\n{}", list().trim_end());
        return Err(Failure::bad_input(problem));
    };
    print(text)
}

fn list() -> String {
    let line = |(name, text): &(&str, &str)| {
        format!("{name:<13}{}\n", text.lines().next().unwrap_or_default().trim_start_matches('#'))
    };
    SCENES.iter().map(line).collect()
}
