//! A solve that has no folder, and is reported afterwards if at all.

use std::convert::Infallible;
use std::path::Path;
use std::time::Instant;

use super::ending::{Report, replaced_names};
use super::recording::label;
use crate::description::Output;
use crate::io::animation::Animation;
use crate::io::output::error::RunError;
use crate::io::output::folder::Folder;
use crate::solve::{Iteration, Recorder, RunOptions, Scene, Solution};

impl Recorder for Animation {
    type Error = Infallible;

    fn after_step(&mut self, run: &Solution) -> Result<(), Infallible> {
        let step = run.simulation.steps_done();
        self.offer(step, step == run.simulation.settings.steps(), label(run), run.state());
        Ok(())
    }
}

impl Scene {
    /// As [`Self::solve`], with the estimate and the states that its report would show.
    pub(crate) fn solve_animated(
        &self,
        options: &RunOptions,
        observe: &mut dyn FnMut(&Iteration),
    ) -> (Solution, Animation) {
        let mut animation = Animation::default();
        let solution = self.solve_before(options, observe, &mut animation).compared();
        if let Some(error) = solution.failure() {
            animation.offer(error.step(), true, label(&solution), solution.state());
        }
        (solution, animation)
    }
}

impl Solution {
    /// Writes all that a run ends with, but its frames.
    pub(crate) fn write(&self, out: &Path, animation: &Animation) -> Result<(), RunError> {
        let folder = Folder::take(out)?.listing().sparing(self.scene.origin.paths());
        let meshes = self.state().cloths().map(|cloth| format!("{}.obj", cloth.name()));
        folder.guard(meshes.chain(replaced_names(&self.scene)))?;
        folder.clear_runs(&[String::new()])?;
        folder.reopen()?;
        let scene = Scene {
            output: Output { frames: Vec::new(), ..self.scene.output.clone() },
            ..self.scene.clone()
        };
        let started = Instant::now().checked_sub(self.wall).unwrap_or_else(Instant::now);
        Report { solution: self, folder: &folder, animation }.write(&scene, started)
    }
}
