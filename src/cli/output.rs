//! The output folder and the threads, which every solving command is given.

use std::path::PathBuf;

use selvedge::Folder;

use super::console::Failure;

#[derive(clap::Args)]
pub struct Output {
    /// The folder for the results.
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Worker threads; one for each core by default. The results do not depend on it.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write into a folder that holds other files, and replace those of the same names. It is one of results from then on.
    #[arg(long)]
    force: bool,
}

impl Output {
    /// Takes the folder if that is forced, and does the work on the threads that were asked for.
    pub fn start<T: Send>(&self, work: impl FnOnce() -> Result<T, Failure> + Send) -> Result<T, Failure> {
        let claim =
            (self.force && Folder::new(&self.out).is_err()).then(|| Folder::claim(&self.out)).transpose()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let outcome = pool
            .map_err(|error| Failure::bad_input(format!("cannot start the threads: {error}")))
            .and_then(|pool| pool.install(work));
        if let (Some(claim), Err(_)) = (claim, &outcome) {
            claim.release();
        }
        outcome
    }
}
