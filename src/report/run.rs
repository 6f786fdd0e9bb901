//! A scene's run, with its frames and checkpoints.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::checkpoint::{self, Mark};
use super::film::Film;
use super::history::Row;
use super::page::number;
use super::{Folder, RunError, exports};
use crate::scene::Scene;
use crate::solve::{Iteration, Simulation, SolveError};

/// Checkpoints are at least this far apart, and this many times as far as one takes to write.
const CHECKPOINT_SPACING: (Duration, u32) = (Duration::from_secs(2), 30);

/// How a run starts, and how it is stopped.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    resume: bool,
    stop: Arc<AtomicBool>,
}

impl RunOptions {
    /// Goes on from the folder's checkpoint, if it has one. The scene must have been read from a file.
    #[must_use]
    pub fn resume(self, resume: bool) -> Self {
        Self { resume, ..self }
    }

    /// Ends the run with a checkpoint, and the results so far, as soon as `flag` is set.
    #[must_use]
    pub fn stop_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: flag, ..self }
    }
}

impl Scene {
    /// Solves the scene and writes the results into the [folder](Folder::new) `out`, showing `observe` each Newton
    /// iteration. Returns the finished simulation.
    pub fn run(
        &self,
        out: impl AsRef<Path>,
        observe: impl FnMut(&Iteration),
    ) -> Result<Simulation, RunError> {
        self.run_with(out, &RunOptions::default(), observe)
    }

    /// The same, with options.
    pub fn run_with(
        &self,
        out: impl AsRef<Path>,
        options: &RunOptions,
        mut observe: impl FnMut(&Iteration),
    ) -> Result<Simulation, RunError> {
        let (started, folder, mut scene) = (Instant::now(), Folder::new(out)?, self.clone());
        scene.settings.policy.halt.flag = options.stop.clone();
        let run = match options.resume.then(|| checkpoint::read(&folder, &scene)).transpose()?.flatten() {
            Some((simulation, rows, film)) => {
                folder.reopen()?;
                Run {
                    scene: &scene,
                    folder: folder.listing(),
                    simulation,
                    rows,
                    film,
                    started,
                    keeps_checkpoints: true,
                }
            }
            None => Run {
                started,
                keeps_checkpoints: !self.origin.text.is_empty(),
                ..Run::new(&scene, folder, scene.simulation())?
            },
        };
        let (simulation, failure) = run.finish(&mut observe)?;
        failure.map_or_else(|| Ok(simulation), |error| Err(error.into()))
    }
}

pub struct Run<'a> {
    pub(super) scene: &'a Scene,
    pub(super) folder: Folder,
    pub(super) simulation: Simulation,
    pub(super) rows: Vec<Row>,
    pub(super) film: Film,
    pub(super) started: Instant,
    keeps_checkpoints: bool,
}

impl<'a> Run<'a> {
    /// Removes what an earlier run left that would pass for this one's, and records the start.
    pub fn new(scene: &'a Scene, folder: Folder, simulation: Simulation) -> Result<Self, RunError> {
        let cloths: Vec<_> = simulation.state().cloths().map(|cloth| cloth.name()).collect();
        let (folder, inputs) = (folder.listing(), scene.origin.paths());
        let tables =
            ["energy.csv", "probes.csv", "contact.csv", "supports.csv", "newton.csv"].map(String::from);
        folder.guard(
            &inputs,
            cloths
                .iter()
                .map(|name| format!("{name}.obj"))
                .chain(tables)
                .chain(exports::frames_there(&folder, &cloths)),
        )?;
        folder.clear_runs(&[String::new()], &inputs)?;
        folder.remove(checkpoint::NAME)?;
        folder.reopen()?;
        let mut run = Self {
            scene,
            folder,
            simulation,
            rows: Vec::new(),
            film: Film::default(),
            started: Instant::now(),
            keeps_checkpoints: false,
        };
        run.record()?;
        Ok(run)
    }

    /// Takes the steps that are left, and writes the results. A solve that failed comes with its error.
    pub fn finish(
        mut self,
        observe: &mut dyn FnMut(&Iteration),
    ) -> Result<(Simulation, Option<SolveError>), RunError> {
        let (mut unwritten, mut due) = (None, Instant::now() + CHECKPOINT_SPACING.0);
        if self.keeps_checkpoints
            && self.simulation.steps_done() == 0
            && self.simulation.is_sewn()
            && !self.scene.settings.policy.halt.is_due()
        {
            unwritten = Some(Mark::new(&self.simulation, &self.rows, &self.film));
        }
        let failure = loop {
            match self.simulation.step(&mut *observe) {
                Ok(true) => self.record()?,
                Ok(false) => break None,
                Err(error) => break Some(error),
            }
            if self.keeps_checkpoints && self.simulation.is_resumable() {
                unwritten = Some(Mark::new(&self.simulation, &self.rows, &self.film));
            }
            let now = Instant::now();
            if let Some(mark) = unwritten.take_if(|_| now > due) {
                mark.write(&self.folder, self.scene, &self.simulation, &self.rows)?;
                due = Instant::now() + CHECKPOINT_SPACING.0.max(now.elapsed() * CHECKPOINT_SPACING.1);
            }
        };
        unwritten
            .map_or(Ok(()), |mark| mark.write(&self.folder, self.scene, &self.simulation, &self.rows))?;
        let (state, step) = (self.simulation.state(), self.simulation.steps_done() + 1);
        if failure.is_some() {
            self.rows.extend(
                self.rows
                    .last()
                    .filter(|row| row.time < state.time())
                    .map(|_| Row::new(self.scene, step, state)),
            );
            self.film.offer(step, true, self.label(), state);
        }
        self.write_results(failure.as_ref())?;
        Ok((self.simulation, failure))
    }

    fn label(&self) -> String {
        let time = self.simulation.state().time();
        if self.scene.settings.is_static {
            format!("{} % of the load", number(100.0 * time))
        } else {
            format!("t = {} s", number(time))
        }
    }

    fn record(&mut self) -> Result<(), RunError> {
        let (state, step, output) =
            (self.simulation.state(), self.simulation.steps_done(), &self.scene.output);
        self.rows.push(Row::new(self.scene, step, state));
        self.film.offer(step, step == self.simulation.settings.steps(), self.label(), state);
        if !output.frames.is_empty() && step % output.every == 0 {
            exports::write_frame(&self.folder, self.scene, state, step / output.every)?;
        }
        Ok(())
    }
}
