//! A scene's run into a folder, with its frames and checkpoints.

use std::path::Path;
use std::time::{Duration, Instant};

use super::ending::{Report, replaced_names};
use super::summary::seed_folder;
use crate::description::MAX_SEEDS;
use crate::document::{Record, number};
use crate::io::animation::Animation;
use crate::io::checkpoint;
use crate::io::checkpoint::Mark;
use crate::io::exports::frames;
use crate::io::output::error::RunError;
use crate::io::output::folder::Folder;
use crate::io::pictures::preview;
use crate::numerics::effort::Spacing;
use crate::results::Row;
use crate::solve::{Iteration, Recorder, RunOptions, Scene, Simulation, Solution};
use crate::state::State;

/// A stage that ends sooner after the last one that was shown is not worth showing.
const BRIEF: Duration = Duration::from_secs(1);

impl Scene {
    /// Solves the scene and writes the results into the [folder](Folder::new) `out`, showing `observe` each Newton
    /// iteration. Returns the finished simulation.
    pub fn run(
        &self,
        out: impl AsRef<Path>,
        mut observe: impl FnMut(&Iteration),
    ) -> Result<Simulation, RunError> {
        let Solution { simulation, failure, .. } =
            self.run_into(out.as_ref(), &self.options, &mut observe)?.0;
        failure.map_or_else(|| Ok(simulation), |error| Err(error.into()))
    }

    /// Runs the scene into the folder `out`. A solve that fails is no error: its solution has the failure.
    pub(crate) fn run_into(
        &self,
        out: &Path,
        options: &RunOptions,
        observe: &mut dyn FnMut(&Iteration),
    ) -> Result<(Solution, Animation), RunError> {
        let (started, mut scene) = (Instant::now(), self.stopped_by(options));
        let folder = Folder::take(out)?.sparing(self.origin.paths());
        if options.resume {
            scene = checkpoint::continued(&folder.path(checkpoint::NAME), scene, "")?;
        }
        let begin = |scene: &Scene, folder: Folder, start: &RunOptions| {
            if options.resume
                && let Some(run) = Run::resumed(scene, &folder, None)?
            {
                return Ok(run);
            }
            let mut scene = scene.clone();
            let simulation = scene.begin(start);
            Run::new(&scene, folder, simulation)
        };
        let stale = if options.resume { scene.settings.seed_offsets().end } else { 1 }..MAX_SEEDS;
        folder.clear_runs(&Vec::from_iter(stale.map(seed_folder)))?;
        let run = Run { started, ..begin(&scene, folder.clone(), options)? };
        let finished = run.finish_then(observe, |first, observe| {
            first.compared().with_other_seeds(&mut |offset, scene| {
                begin(scene, Folder::claim(folder.path(&seed_folder(offset)))?, &RunOptions::default())?
                    .finish(observe)
            })
        })?;
        drop(folder);
        match self.retried(options, &finished.0) {
            Some(scene) => scene.run_into(out, &options.afresh().resume(false), observe),
            None => Ok(finished),
        }
    }
}

/// A solve that has a folder.
pub struct Run {
    solution: Solution,
    writer: Writer,
    started: Instant,
}

impl Run {
    /// Removes what an earlier run left that would pass for this one's.
    pub fn new(scene: &Scene, folder: Folder, simulation: Simulation) -> Result<Self, RunError> {
        let posed = Vec::from_iter(simulation.state().posed_obstacles().map(|obstacle| obstacle.0));
        let cloths: Vec<_> = simulation
            .state()
            .cloths()
            .map(|cloth| cloth.name())
            .chain(posed.iter().map(String::as_str))
            .collect();
        let folder = folder.listing().sparing(scene.origin.paths());
        let fine = scene.model.0.setup.cloths.iter().filter(|cloth| scene.settings.curves(cloth));
        let meshes = (cloths.iter().map(|name| format!("{name}.obj")))
            .chain(fine.map(|cloth| format!("{}_fine.obj", cloth.name)));
        let frames = frames::frames_there(&folder, scene, &cloths);
        folder.guard(meshes.chain(replaced_names(scene)).chain(frames))?;
        folder.clear_runs(&[String::new()])?;
        folder.remove(checkpoint::NAME)?;
        folder.reopen()?;
        let (solution, writer) =
            (Solution::begin(scene, simulation), Writer::new(scene, folder, Animation::default()));
        Ok(Self { solution, writer, started: Instant::now() })
    }

    /// From the folder's checkpoint, if it has one. `start` is given if the solve has another model or other settings than the scene.
    pub fn resumed(
        scene: &Scene,
        folder: &Folder,
        start: Option<&Simulation>,
    ) -> Result<Option<Self>, RunError> {
        let solve =
            start.map_or((&scene.model, &scene.settings), |start| (&start.state().model, &start.settings));
        let path = folder.path(checkpoint::NAME);
        let Some((solution, animation)) = checkpoint::read(&path, scene, solve)? else { return Ok(None) };
        // A start that is still to be sewn has shown nothing yet.
        let is_dressed = solution.simulation.is_dressed();
        let animation = if is_dressed { animation } else { Animation::default() };
        let missing =
            || frames::missing_frame(folder, scene, solution.state(), solution.simulation.steps_done());
        if let Some(name) = is_dressed.then(missing).flatten() {
            return Err(checkpoint::refusal(
                &path,
                &format!("follows {name}, which is missing"),
                "put it back, or ",
            )
            .into());
        }
        folder.reopen()?;
        Ok(Some(Self {
            solution,
            writer: Writer::new(scene, folder.clone().listing().sparing(scene.origin.paths()), animation),
            started: Instant::now(),
        }))
    }

    /// Takes the steps that are left, and writes the results, also those of a solve that fails.
    pub fn finish(self, observe: &mut dyn FnMut(&Iteration)) -> Result<Solution, RunError> {
        Ok(self.finish_then(observe, |solution, _| Ok(solution))?.0)
    }

    /// Takes the steps that are left, and writes the results with what `more` adds to the solution.
    fn finish_then(
        mut self,
        observe: &mut dyn FnMut(&Iteration),
        more: impl FnOnce(Solution, &mut dyn FnMut(&Iteration)) -> Result<Solution, RunError>,
    ) -> Result<(Solution, Animation), RunError> {
        self.writer.unwritten = self.writer.mark(&self.solution);
        let solution = more(self.solution.finish(observe, &mut self.writer)?, observe)?;
        let Writer { folder, mut animation, .. } = self.writer;
        if let Some(error) = solution.failure() {
            animation.offer(error.step(), true, label(&solution), solution.state());
        }
        Report { solution: &solution, folder: &folder, animation: &animation }
            .write(&solution.scene, self.started)?;
        Ok((solution.lasting(self.started.elapsed()), animation))
    }
}

/// Writes frames as the steps end. The last moment that can be resumed from is written now and then, and at the end.
struct Writer {
    folder: Folder,
    heading: Record,
    animation: Animation,
    unwritten: Option<Mark>,
    checkpoints: Spacing,
    /// When the preview of a mesh was last written.
    last_preview: Instant,
    /// Steps are many, so only some get a preview.
    previews: Spacing,
}

impl Writer {
    fn new(scene: &Scene, folder: Folder, animation: Animation) -> Self {
        Self {
            folder,
            heading: checkpoint::heading(scene),
            animation,
            unwritten: None,
            checkpoints: Spacing::new(),
            last_preview: Instant::now(),
            previews: Spacing::new(),
        }
    }

    fn record_frame(&mut self, run: &Solution) -> Result<(), RunError> {
        let (step, output) = (run.simulation.steps_done(), &run.scene.output);
        self.animation.offer(step, step == run.simulation.settings.steps(), label(run), run.state());
        if !output.frames.is_empty() && step % output.every == 0 {
            frames::write_frame(&self.folder, &run.scene, run.state(), step / output.every)?;
        }
        Ok(())
    }

    /// The moment that the run has reached, once there is work to keep.
    fn mark(&self, run: &Solution) -> Option<Mark> {
        let mark =
            || Mark::new(&self.heading, run.simulation.save(), run.trace(), &run.rows, &self.animation);
        (run.simulation.is_dressed() || run.simulation.sewing().is_some()).then(mark)
    }
}

impl Recorder for Writer {
    type Error = RunError;

    fn inside_step(
        &mut self,
        save: &dyn Fn() -> Record,
        trace: &[Iteration],
        rows: &[Row],
    ) -> Result<(), RunError> {
        let mark = || Some(Mark::new(&self.heading, save(), trace, rows, &self.animation));
        self.checkpoints.if_due(|| write_checkpoint(&self.folder, mark(), trace, rows)).unwrap_or(Ok(()))
    }

    fn after_mesh(&mut self, state: &State) -> Result<(), RunError> {
        if self.last_preview.elapsed() > BRIEF {
            write_preview(&self.folder, state)?;
            self.last_preview = Instant::now();
        }
        Ok(())
    }

    fn after_step(&mut self, run: &Solution) -> Result<(), RunError> {
        self.record_frame(run)?;
        match run.simulation.steps_done() {
            0 => self.after_mesh(run.state())?,
            done if done == run.simulation.settings.steps() => {}
            _ => self.previews.if_due(|| write_preview(&self.folder, run.state())).unwrap_or(Ok(()))?,
        }
        self.unwritten = self.mark(run);
        self.checkpoints
            .if_due(|| write_checkpoint(&self.folder, self.unwritten.take(), run.trace(), &run.rows))
            .unwrap_or(Ok(()))
    }

    fn after_steps(&mut self, run: &Solution) -> Result<(), RunError> {
        let mark = if run.is_stopped() && run.simulation.is_inside_step() {
            self.mark(run)
        } else {
            self.unwritten.take()
        };
        write_checkpoint(&self.folder, mark, run.trace(), &run.rows)
    }
}

/// Shows a run that is yet to end.
fn write_preview(folder: &Folder, state: &State) -> Result<(), RunError> {
    folder.write_meshes(state, |name| format!("{name}.obj"))?;
    folder.write("preview.png", |out| preview::write(out, &Animation::of([(String::new(), state)]), state))
}

fn write_checkpoint(
    folder: &Folder,
    mark: Option<Mark>,
    trace: &[Iteration],
    rows: &[Row],
) -> Result<(), RunError> {
    mark.map_or(Ok(()), |mark| folder.write_file(checkpoint::NAME, true, |out| mark.write(out, trace, rows)))
}

impl Folder {
    pub(crate) fn drop_checkpoint(&self) -> Result<(), RunError> {
        self.remove(checkpoint::NAME).and_then(|()| self.tidy_list())
    }
}

pub fn label(run: &Solution) -> String {
    let time = run.state().time();
    if run.scene.settings.is_static() {
        let note = if run.simulation.statistics.is_unconverged { ", unconverged" } else { "" };
        format!("{} % of the load{note}", number(100.0 * time))
    } else {
        format!("t = {} s", number(time))
    }
}
