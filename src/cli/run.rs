//! `selvedge run`.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use selvedge::{InputError, Mesh, RunError, Scene};

use super::{Failure, Output, warn};

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene's TOML file.
    scene: PathBuf,
    #[command(flatten)]
    output: Output,
    /// Replace a value of the scene, as in solve.dt=5ms or cloth.0.fabric.density=0.2.
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    arguments.output.with_threads(|| solve(arguments))
}

fn solve(arguments: &Arguments) -> Result<(), Failure> {
    let overrides: Vec<_> = arguments.set.iter().map(String::as_str).collect();
    let scene =
        Scene::load(&arguments.scene, &overrides).map_err(|error| refuse(&error, &arguments.output.out))?;
    warn(scene.warnings());

    let bar = progress_bar(scene.settings().steps());
    let outcome = scene.run(&arguments.output.out, |iteration| {
        bar.set_position(iteration.step as u64 - 1);
        bar.set_message(format!(
            "iteration {}, residual {:.1e}",
            iteration.iteration, iteration.relative_residual
        ));
    });
    bar.finish_and_clear();
    let out = arguments.output.out.display();
    let simulation = outcome.map_err(|error| match error {
        RunError::Solve(error) => {
            Failure::solve(format!("{error}\n  the last good state and the trace are in {out}"))
        }
        error => Failure::bad_input(error),
    })?;
    warn(&simulation.warnings());
    let stable = if simulation.state().is_stable() == Some(true) { " to a stable equilibrium" } else { "" };
    eprintln!(
        "converged{stable} in {} Newton iterations and {:.2} s; the results are in {out}",
        simulation.trace().len(),
        bar.elapsed().as_secs_f64()
    );
    Ok(())
}

/// Bad input. If it is a start that intersects, the triangles are written out to be looked at.
fn refuse(error: &InputError, out: &Path) -> Failure {
    let corners = error.intersecting_triangles().as_flattened();
    let triangles = (0..corners.len()).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    let Ok(mesh) = Mesh::new(corners.to_vec(), triangles) else { return Failure::bad_input(error) };
    let path = out.join("intersections.obj");
    Failure::bad_input(match std::fs::create_dir_all(out).and_then(|()| mesh.save(&path)) {
        Ok(()) => format!("{error}\n  the triangles are in {}, in metres", path.display()),
        Err(cause) => format!("{error}\n  the triangles could not be written to {}: {cause}", path.display()),
    })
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
