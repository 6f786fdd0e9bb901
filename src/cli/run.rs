//! `selvedge run`.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use selvedge::{Cause, Folder, InputError, Mesh, RunError, RunOptions, Scene};

use super::console::{Failure, say, warn};
use super::output::Output;
use super::stop::Resume;
use super::verdict::{say_verdict, warn_of_rest};

#[derive(clap::Args)]
pub struct SceneArguments {
    /// The scene's TOML file.
    pub scene: PathBuf,
    #[command(flatten)]
    pub output: Output,
    /// Replace a value of the scene, as in solve.dt=5ms or cloth.0.fabric.density=0.2.
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    pub resume: Resume,
}

impl SceneArguments {
    pub fn overrides(&self) -> Vec<&str> {
        self.set.iter().map(String::as_str).collect()
    }

    pub fn load(&self) -> Result<Scene, Failure> {
        let scene = Scene::load(&self.scene, &self.overrides());
        Ok(scene.map_err(|error| refuse(&error, &self.output.out))?.options(self.resume.options()))
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneArguments,
    /// Start from the equilibrium in this folder, which is of a slightly different cut, size, fabric or body, and keep its folds.
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
}

pub fn run(Arguments { scene, from }: &Arguments) -> Result<(), Failure> {
    scene.output.start(|| solve(scene, from.as_deref()))
}

fn solve(arguments: &SceneArguments, from: Option<&Path>) -> Result<(), Failure> {
    let options = from.into_iter().try_fold(arguments.resume.options(), RunOptions::start_from_folder);
    let scene = arguments.load()?.options(options.map_err(Failure::bad_input)?);
    warn(scene.warnings());

    let bar = progress_bar(scene.settings().steps());
    bar.set_message("preparing the start");
    bar.enable_steady_tick(std::time::Duration::from_millis(250));
    let outcome = scene.run(&arguments.output.out, |iteration| {
        bar.set_position(iteration.step as u64 - 1);
        bar.set_message(format!(
            "{} with {} unknowns, iteration {}, residual {:.1e}",
            iteration.stage, iteration.unknowns, iteration.iteration, iteration.relative_residual
        ));
    });
    bar.finish_and_clear();
    let out = arguments.output.out.display();
    if matches!(outcome, Err(RunError::Solve(_))) {
        say_verdict(&arguments.output.out);
    }
    let simulation = outcome.map_err(|error| match error {
        RunError::Solve(error) if error.cause() == Cause::Stopped => {
            Failure::stopped(&format!(" in step {}", error.step()), &arguments.output.out)
        }
        RunError::Solve(error) => {
            Failure::solve(format!("{error}\n  the last good state and the trace are in {out}"))
        }
        error => Failure::bad_input(error),
    })?;
    warn_of_rest(&arguments.output.out, scene.warnings());
    let stable = if simulation.state().is_stable() == Some(true) { " to a stable equilibrium" } else { "" };
    say(format!(
        "converged{stable} in {} Newton iterations and {:.2} s; the results are in {out}",
        simulation.trace().len(),
        bar.elapsed().as_secs_f64()
    ));
    say_verdict(&arguments.output.out);
    Ok(())
}

/// Bad input. If it is a start that intersects, the triangles are written out to be looked at.
fn refuse(error: &InputError, out: &Path) -> Failure {
    let corners = error.intersecting_triangles().as_flattened();
    let triangles = (0..corners.len()).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    let Ok(mesh) = Mesh::new(corners.to_vec(), triangles) else { return Failure::bad_input(error) };
    let path = out.join("intersections.obj");
    Failure::bad_input(
        match Folder::take(out).map_err(std::io::Error::other).and_then(|_held| mesh.save(&path)) {
            Ok(()) => format!("{error}\n  the triangles are in {}, in metres", path.display()),
            Err(cause) => {
                format!("{error}\n  the triangles could not be written to {}: {cause}", path.display())
            }
        },
    )
}

/// A single solve has no known length, so it gets a spinner.
fn progress_bar(steps: usize) -> ProgressBar {
    let template = if steps > 1 {
        "{elapsed_precise} [{bar:30}] step {pos}/{len}, {msg}"
    } else {
        "{elapsed_precise} {spinner} {msg}"
    };
    let style =
        ProgressStyle::with_template(template).expect("the templates are valid").progress_chars("=> ");
    ProgressBar::new(steps as u64).with_style(style)
}
