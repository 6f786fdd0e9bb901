//! Arguments and exit status.

mod example;
mod run;

use std::fmt::Display;
use std::process::ExitCode;

use clap::Parser;

/// An implicit cloth engine for accurate, converged drapes.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 done, 2 bad input, 3 the solve failed.")]
enum Command {
    /// Solve a scene, and write its meshes, tables and plots.
    Run(run::Arguments),
    /// List the bundled scenes, or print one.
    Example(example::Arguments),
}

struct Failure {
    status: u8,
    message: String,
}

impl Failure {
    fn bad_input(message: impl Display) -> Self {
        Self { status: 2, message: message.to_string() }
    }

    fn solve(message: impl Display) -> Self {
        Self { status: 3, message: message.to_string() }
    }
}

pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(arguments) => run::run(&arguments),
        Command::Example(arguments) => example::run(&arguments),
    };
    outcome.map_or_else(
        |failure| {
            eprintln!("error: {}", failure.message);
            ExitCode::from(failure.status)
        },
        |()| ExitCode::SUCCESS,
    )
}
