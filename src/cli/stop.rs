//! Stopping on a signal, and going on afterwards.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use selvedge::RunOptions;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::console::Failure;

/// The exit status after Ctrl-C, as shells give it.
const STOPPED: u8 = 130;
/// Signals this close are one request: `timeout` sends one to the process, and one to its group.
const AT_ONCE: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Resume {
    /// Go on from where the work in the folder was stopped, if it was.
    #[arg(long)]
    resume: bool,
}

impl Resume {
    /// From now on, Ctrl-C or a batch system's request to end stops the work cleanly.
    pub fn options(&self) -> RunOptions {
        RunOptions::default().resume(self.resume).stop_on(stop_flag().unwrap_or_default())
    }
}

/// A flag that Ctrl-C or SIGTERM raises. A second Ctrl-C ends the process.
pub fn stop_flag() -> std::io::Result<Arc<AtomicBool>> {
    let [stop, is_armed]: [Arc<AtomicBool>; 2] = Default::default();
    flag::register_conditional_shutdown(SIGINT, STOPPED.into(), is_armed.clone())?;
    [SIGINT, SIGTERM].into_iter().try_for_each(|signal| flag::register(signal, stop.clone()).map(drop))?;
    let watched = stop.clone();
    // The thread is never joined: it waits for a signal that may not come.
    let _ = std::thread::Builder::new().spawn(move || {
        while !watched.load(Ordering::Relaxed) {
            std::thread::sleep(AT_ONCE / 5);
        }
        std::thread::sleep(AT_ONCE);
        is_armed.store(true, Ordering::Relaxed);
    });
    Ok(stop)
}

impl Failure {
    /// `when` is empty or starts with a space.
    pub fn stopped(when: &str, out: &Path) -> Self {
        let message = format!(
            "stopped{when}; the results so far are in {}\n  help: add --resume to go on",
            out.display()
        );
        Self { status: STOPPED, message }
    }
}
