//! A scene's run, and its output folder.

mod figures;
mod folder;
mod history;
mod lab;
mod summary;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use folder::Folder;
use history::History;

use crate::plot;
use crate::scene::Scene;
use crate::solve::{Iteration, Simulation, SolveError};

/// Why a run did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The solve failed. The folder holds its last good state and its trace.
    #[error(transparent)]
    Solve(#[from] SolveError),
    /// A file could not be written.
    #[error("cannot write {}: {source}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A result would take the place of this input. Nothing was written.
    #[error("the results would overwrite the input {}\n  help: choose another output folder, or rename the cloth or the file", .0.display())]
    WouldOverwrite(PathBuf),
}

impl Scene {
    /// Solves the scene and writes the results into the folder `out`, showing `observe` each Newton
    /// iteration. Returns the finished simulation.
    pub fn run(
        &self,
        out: impl AsRef<Path>,
        mut observe: impl FnMut(&Iteration),
    ) -> Result<Simulation, RunError> {
        let started = Instant::now();
        let mut simulation = self.simulation();
        let folder = Folder::prepare(out.as_ref(), simulation.state(), &self.inputs)?;
        let mut history = History::default();
        let failure = loop {
            let (state, step) = (simulation.state(), simulation.steps_done());
            history.record(step, state);
            if let Some(every) = self.output.frame_interval.filter(|every| step % every == 0) {
                folder.write_frame(state, step / every)?;
            }
            match simulation.step(&mut observe) {
                Ok(true) => {}
                Ok(false) => break None,
                Err(error) => break Some(error),
            }
        };

        let (state, trace) = (simulation.state(), simulation.trace());
        if failure.is_some() && history.rows.last().is_some_and(|row| row.time < state.time()) {
            history.record(simulation.steps_done() + 1, state);
        }
        folder.write_cloths(state)?;
        for cloth in state.cloths() {
            folder.write(&format!("{}_vertices.csv", cloth.name()), |out| {
                history::write_vertices(out, cloth)
            })?;
        }
        folder.write("energy.csv", |out| history.write_energies(out))?;
        folder.write("contact.csv", |out| history.write_forces(out, state))?;
        folder.write("supports.csv", |out| history.write_supports(out, state))?;
        folder.write("newton.csv", |out| history::write_trace(out, trace))?;
        folder.write("convergence.svg", |out| {
            out.write_all(plot::svg(&figures::convergence(trace, self.settings()))?.as_bytes())
        })?;
        folder.write("energy.svg", |out| {
            out.write_all(plot::svg(&figures::energy(&history, trace, self.settings()))?.as_bytes())
        })?;
        // Written last, so that a folder with a summary is complete.
        let summary = summary::summary(self, &simulation, &history, failure.as_ref(), started.elapsed());
        folder.write(folder::SUMMARY, |out| writeln!(out, "{summary:#}"))?;
        failure.map_or_else(|| Ok(simulation), |error| Err(error.into()))
    }
}
