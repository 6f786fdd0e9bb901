//! Arguments and exit status.

mod check;
mod example;
mod fit;
mod lab;
mod run;
mod stop;
mod study;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use selvedge::{Folder, RunError};

/// An implicit cloth engine for accurate, converged drapes.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 done, 2 bad input, 3 the solve failed, 130 stopped.")]
enum Command {
    /// Solve a scene, and write its meshes, tables and plots.
    Run(run::SceneArguments),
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
    /// Solve a scene many times: for error bars, to compare solvers, or to vary its values.
    #[command(subcommand)]
    Study(study::Study),
    /// Print a script with which a shell completes commands and flags.
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
struct Output {
    /// The folder for the results.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Worker threads; one for each core by default. The results do not depend on it.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write into a folder that holds other files, and replace those of the same names. It is one of results from then on.
    #[arg(long)]
    force: bool,
}

impl Output {
    /// Takes the folder if that is forced, and does the work on the threads that were asked for.
    fn start<T: Send>(&self, work: impl FnOnce() -> Result<T, Failure> + Send) -> Result<T, Failure> {
        let claim =
            (self.force && Folder::new(&self.out).is_err()).then(|| Folder::claim(&self.out)).transpose()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let outcome = pool
            .map_err(|error| Failure::bad_input(format!("cannot start the threads: {error}")))
            .and_then(|pool| pool.install(work));
        claim.into_iter().filter(|_| outcome.is_err()).for_each(Folder::release);
        outcome
    }
}

/// Writes to standard output, whose reader may have gone.
fn print(text: impl Display) -> Result<(), Failure> {
    match write!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::bad_input(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error. If that is closed, there is nowhere left to say so.
fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| say(format!("warning: {warning}")));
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

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        if matches!(error, RunError::Solve(_)) { Self::solve(error) } else { Self::bad_input(error) }
    }
}

pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(arguments) => run::run(&arguments),
        Command::Example(arguments) => example::run(&arguments),
        Command::Fabric(card) => lab::fabric(&card),
        Command::Lab(test) => lab::run(&test),
        Command::Fit(arguments) => fit::run(&arguments),
        Command::Study(study) => study::run(&study),
        Command::Check(arguments) => check::run(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "selvedge", &mut script);
            print(String::from_utf8_lossy(&script))
        }
    };
    outcome.map_or_else(
        |failure| {
            say(format!("error: {}", failure.message));
            ExitCode::from(failure.status)
        },
        |()| ExitCode::SUCCESS,
    )
}
