//! A scene's run, with its frames and checkpoints.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::checkpoint::{self, Mark};
use super::film::Film;
use super::history::Row;
use super::page::number;
use super::{Folder, RunError, exports};
use crate::effort::{Halt, Spacing};
use crate::journal::Journal;
use crate::scene::Scene;
use crate::solve::{Cause, Iteration, Simulation, Snapshot, SolveError};

/// The folder of a [`Journal`], inside that of the results.
const UNFINISHED: &str = "unfinished";

/// How a run or a study starts, and how it is stopped.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    pub(crate) resume: bool,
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

    pub(crate) fn halt(&self) -> Halt {
        Halt { flag: self.stop.clone(), deadline: None }
    }

    /// It is empty unless the work is resumed.
    pub(crate) fn journal(&self, folder: &Folder) -> Journal {
        let journal = Journal { folder: Some(folder.path(UNFINISHED)), halt: self.halt() };
        if !self.resume {
            journal.clear();
        }
        journal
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
        let (started, folder, mut scene) = (Instant::now(), Folder::take(out)?, self.clone());
        scene.settings.policy.halt = options.halt();
        let run = match options.resume.then(|| Run::resumed(&scene, &folder, None)).transpose()?.flatten() {
            Some(run) => run,
            None => Run::new(&scene, folder, scene.simulation())?,
        };
        let (simulation, failure) = Run { started, ..run }.finish(&mut observe)?;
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
        };
        run.record()?;
        Ok(run)
    }

    /// From the folder's checkpoint, if it has one. `start` is given if the solve has another model or other settings than the scene.
    pub fn resumed(
        scene: &'a Scene,
        folder: &Folder,
        start: Option<&Simulation>,
    ) -> Result<Option<Self>, RunError> {
        let solve =
            start.map_or((&scene.model, &scene.settings), |start| (&start.state().model, &start.settings));
        let Some((simulation, rows, film)) = checkpoint::read(folder, scene, solve)? else { return Ok(None) };
        folder.reopen()?;
        Ok(Some(Self {
            scene,
            folder: folder.clone().listing(),
            simulation,
            rows,
            film,
            started: Instant::now(),
        }))
    }

    /// Takes the steps that are left, and writes the results. A solve that failed comes with its error.
    pub fn finish(
        mut self,
        observe: &mut dyn FnMut(&Iteration),
    ) -> Result<(Simulation, Option<SolveError>), RunError> {
        let failure = self.take_steps(observe)?;
        if failure.as_ref().is_some_and(|error| error.cause() == Cause::Stopped) {
            self.simulation.show_iterate();
        }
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

    /// The last moment that can be resumed from is written now and then, and at the end.
    fn take_steps(&mut self, observe: &mut dyn FnMut(&Iteration)) -> Result<Option<SolveError>, RunError> {
        // Only a scene from a file can be told from another.
        let is_kept = !self.scene.origin.text.is_empty() && self.simulation.is_ready();
        let mark = |run: &Self| {
            is_kept.then(|| Mark::new(run.simulation.save(), run.simulation.trace(), &run.rows, &run.film))
        };
        let write = |run: &Self, mark: Option<Mark>| {
            mark.map_or(Ok(()), |mark| mark.write(&run.folder, run.scene, run.simulation.trace(), &run.rows))
        };
        let (mut unwritten, mut spacing) = (mark(self), Spacing::new());
        let failure = loop {
            // A disk that refuses this is named when the step's end is written.
            let mut keep = |snapshot: &dyn Fn() -> Snapshot, trace: &[Iteration]| {
                let inner = || Mark::new(snapshot(), trace, &self.rows, &self.film);
                spacing
                    .if_due(|| is_kept.then(|| inner().write(&self.folder, self.scene, trace, &self.rows)));
            };
            match self.simulation.step_keeping(observe, &mut keep) {
                Ok(true) => self.record()?,
                end => break end.err(),
            }
            unwritten = mark(self);
            spacing.if_due(|| write(self, unwritten.take())).transpose()?;
        };
        let is_stopped = failure.as_ref().is_some_and(|error| error.cause() == Cause::Stopped);
        write(self, if is_stopped && self.simulation.is_midway() { mark(self) } else { unwritten })?;
        Ok(failure)
    }

    fn label(&self) -> String {
        let time = self.simulation.state().time();
        if self.scene.settings.is_static {
            let note = if self.simulation.tally.is_unconverged { ", unconverged" } else { "" };
            format!("{} % of the load{note}", number(100.0 * time))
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
