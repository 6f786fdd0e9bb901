//! A solve that has no folder, and is reported afterwards if at all.

use std::convert::Infallible;
use std::path::Path;
use std::time::Instant;

use super::error::RunError;
use super::folder::Folder;
use super::results::Report;
use super::run::label;
use crate::description::Output;
use crate::io::film::Film;
use crate::solve::{Iteration, Recorder, RunOptions, Scene, Solution};

impl Recorder for Film {
    type Error = Infallible;

    fn after_step(&mut self, run: &Solution) -> Result<(), Infallible> {
        let step = run.simulation.steps_done();
        self.offer(step, step == run.simulation.settings.steps(), label(run), run.state());
        Ok(())
    }
}

impl Scene {
    /// As [`Self::solve`], with the states that its report would show.
    pub(crate) fn solve_filmed(
        &self,
        options: &RunOptions,
        observe: &mut dyn FnMut(&Iteration),
    ) -> (Solution, Film) {
        let (started, scene, mut film) = (Instant::now(), options.applied_to(self), Film::default());
        let begin = |scene: &Scene| Solution::begin(scene, scene.simulation());
        let first = begin(&scene);
        let Ok(first) = film.after_step(&first).and_then(|()| first.finish(observe, &mut film));
        let Ok(solution) = first.with_other_seeds(&mut |_, scene| begin(scene).finish(observe, &mut ()));
        if let Some(error) = solution.failure() {
            film.offer(error.step(), true, label(&solution), solution.state());
        }
        (solution.lasting(started.elapsed()), film)
    }
}

impl Solution {
    /// Writes all that a run ends with, but its frames.
    pub(crate) fn write(&self, out: &Path, film: &Film) -> Result<(), RunError> {
        let (folder, inputs) = (Folder::take(out)?.listing(), self.scene.origin.paths());
        folder.guard(&inputs, self.state().cloths().map(|cloth| format!("{}.obj", cloth.name())))?;
        folder.clear_runs(&[String::new()], &inputs)?;
        folder.reopen()?;
        let scene = Scene {
            output: Output { frames: Vec::new(), ..self.scene.output.clone() },
            ..self.scene.clone()
        };
        let started = Instant::now().checked_sub(self.wall).unwrap_or_else(Instant::now);
        Report { solution: self, folder: &folder, film }.write(&scene, started)
    }
}
