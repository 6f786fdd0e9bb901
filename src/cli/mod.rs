//! Arguments and exit status.

mod check;
mod console;
mod example;
mod fit;
mod lab;
mod output;
mod play;
mod run;
mod stop;
mod study;
mod verdict;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use self::console::{print, say};

/// An implicit cloth engine for accurate, converged drapes.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 done, 2 bad input, 3 the solve failed, 130 stopped.")]
enum Command {
    /// Solve a scene, and write its meshes, tables and plots.
    Run(run::Arguments),
    /// Change a scene's pattern until its [alter] is met, and write the new pattern.
    Alter(run::SceneArguments),
    /// Serve a live page on which the cloth can be pulled.
    Play(play::Arguments),
    /// Report on a scene, a mesh, a pattern or a card, without solving.
    Check(check::Arguments),
    /// List the bundled scenes, or print one.
    Example(example::Arguments),
    /// Show a fabric card in SI units, with each conversion.
    Fabric(lab::CardArgument),
    /// Put a fabric through a simulated lab test.
    #[command(subcommand)]
    Lab(lab::Test),
    /// Adjust values of a card to match measurements.
    Fit(fit::Arguments),
    /// Study a scene: its error bars, its derivatives, the solvers, or a sweep of its values.
    #[command(subcommand)]
    Study(study::Study),
    /// Print the JSON Schema of a scene, with which an editor checks and completes one.
    Schema,
    /// Print a script with which a shell completes commands and flags.
    Completions { shell: clap_complete::Shell },
}

/// Returns the exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let outcome = match Command::parse_from(arguments) {
        Command::Run(arguments) => run::run(&arguments),
        Command::Alter(arguments) => study::alter(&arguments),
        Command::Play(arguments) => play::run(&arguments),
        Command::Example(arguments) => example::run(&arguments),
        Command::Fabric(card) => lab::fabric(&card),
        Command::Lab(test) => lab::run(&test),
        Command::Fit(arguments) => fit::run(&arguments),
        Command::Study(study) => study::run(&study),
        Command::Check(arguments) => check::run(&arguments),
        Command::Schema => print(selvedge::Description::json_schema()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "selvedge", &mut script);
            print(String::from_utf8_lossy(&script))
        }
    };
    outcome.map_or_else(
        |failure| {
            say(format!("error: {}", failure.message));
            failure.status
        },
        |()| 0,
    )
}
