//! What the command prints, and the status that it ends with.

use std::fmt::Display;
use std::io;
use std::io::Write;

use selvedge::RunError;

/// Writes to standard output, whose reader may have gone.
pub fn print(text: impl Display) -> Result<(), Failure> {
    match write!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::bad_input(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error. If that is closed, there is nowhere left to say so.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| say(format!("warning: {warning}")));
}

pub struct Failure {
    pub status: u8,
    pub message: String,
}

impl Failure {
    pub fn bad_input(message: impl Display) -> Self {
        Self { status: 2, message: message.to_string() }
    }

    pub fn solve(message: impl Display) -> Self {
        Self { status: 3, message: message.to_string() }
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        if matches!(error, RunError::Solve(_)) { Self::solve(error) } else { Self::bad_input(error) }
    }
}
