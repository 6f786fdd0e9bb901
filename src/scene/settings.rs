//! The `[solve]` and `[output]` tables.

use crate::document::{InputError, Value};
use crate::linear::LinearSolver;
use crate::solve::{Integrator, Settings};
use crate::units::{RATIO, TIME};

const INTEGRATORS: &[(&str, Integrator)] = &[
    ("backward-euler", Integrator::BackwardEuler),
    ("bdf2", Integrator::Bdf2),
    ("newmark", Integrator::Newmark),
];
const LINEAR_SOLVERS: &[(&str, LinearSolver)] = &[
    ("cholesky", LinearSolver::Cholesky),
    ("block-jacobi", LinearSolver::BlockJacobi),
    ("direct", LinearSolver::Direct),
];

pub fn read_solve(value: &Value, warnings: &mut Vec<String>) -> Result<Settings, InputError> {
    let solve = value.table(&[
        "mode",
        "integrator",
        "dt",
        "duration",
        "load_steps",
        "tolerance",
        "max_iterations",
        "linear_solver",
    ])?;
    let dynamic =
        solve.optional("mode", |mode| mode.choice(&[("static", false), ("dynamic", true)]))?.unwrap_or(false);

    let load_steps = solve.optional("load_steps", Value::count)?;
    let (mut settings, unused) = if dynamic {
        (
            Settings::dynamic(
                solve.require("dt")?.positive(TIME)?,
                solve.require("duration")?.positive(TIME)?,
            ),
            &["load_steps"][..],
        )
    } else {
        (Settings::load_steps(load_steps.unwrap_or(1)), &["dt", "duration"][..])
    };
    for key in unused.iter().filter(|key| solve.get(key).is_some()) {
        warnings.push(format!(
            "solve.{key} is ignored, because solve.mode is {:?}",
            if dynamic { "dynamic" } else { "static" }
        ));
    }
    settings =
        solve.apply("integrator", |value| value.choice(INTEGRATORS), settings, Settings::integrator)?;
    settings = solve.apply("tolerance", |value| value.quantity(RATIO), settings, Settings::tolerance)?;
    settings = solve.apply("max_iterations", Value::count, settings, Settings::max_iterations)?;
    settings = solve.apply(
        "linear_solver",
        |value| value.choice(LINEAR_SOLVERS),
        settings,
        Settings::linear_solver,
    )?;
    settings.check().map_err(|error| value.error(error.problem, error.remedy))?;
    Ok(settings)
}

/// The steps between frames, if frames are wanted.
pub fn read_output(value: &Value) -> Result<Option<usize>, InputError> {
    let output = value.table(&["frames", "every"])?;
    let formats = output.each("frames", |format| format.choice(&[("obj", ())]))?;
    let every = output.optional("every", Value::count)?.unwrap_or(1);
    Ok((!formats.is_empty()).then_some(every))
}
