//! The `[solve]` and `[output]` tables.

use crate::description::{Export, Frames, Integrator, Output, Settings};
use crate::document::{InputError, Value};
use crate::numerics::linear::LinearSolver;
use crate::units::{LENGTH, RATIO, TIME};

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
        "step_error",
        "shape_error",
        "max_unknowns",
        "seeds",
        "load_steps",
        "stride",
        "path_tolerance",
        "tolerance",
        "max_iterations",
        "linear_solver",
    ])?;
    let is_timed = ["dt", "duration"].iter().any(|key| solve.get(key).is_some());
    let dynamic = solve
        .optional("mode", |mode| mode.choice(&[("static", false), ("dynamic", true)]))?
        .unwrap_or(is_timed);

    let load_steps = solve.optional("load_steps", Value::count)?;
    let (mut settings, unused) = if dynamic {
        (
            Settings::dynamic(
                solve.require("dt")?.positive(TIME)?,
                solve.require("duration")?.positive(TIME)?,
            ),
            &["load_steps", "shape_error", "seeds", "stride", "path_tolerance"][..],
        )
    } else {
        (Settings::load_steps(load_steps.unwrap_or(1)), &["dt", "duration", "step_error", "integrator"][..])
    };
    for key in unused.iter().filter(|key| solve.get(key).is_some()) {
        warnings.push(format!(
            "solve.{key} is ignored, because solve.mode is {:?}",
            if dynamic { "dynamic" } else { "static" }
        ));
    }
    settings =
        solve.apply("integrator", |value| value.choice(INTEGRATORS), settings, Settings::integrator)?;
    settings = solve.apply("step_error", |value| value.positive(LENGTH), settings, Settings::step_error)?;
    settings = solve.apply("shape_error", |value| value.positive(LENGTH), settings, Settings::shape_error)?;
    settings = solve.apply("max_unknowns", Value::count, settings, Settings::max_unknowns)?;
    settings = solve.apply("seeds", Value::count, settings, Settings::seeds)?;
    settings = solve.apply("stride", |value| value.positive(RATIO), settings, Settings::stride)?;
    settings =
        solve.apply("path_tolerance", |value| value.positive(RATIO), settings, Settings::path_tolerance)?;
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

pub fn read_output(value: &Value) -> Result<Output, InputError> {
    let output = value.table(&["frames", "every", "exports", "sections"])?;
    let frames = output.each("frames", |format| {
        format.choice(&[("obj", Frames::Obj), ("vtu", Frames::Vtu), ("pc2", Frames::Pc2)])
    })?;
    let exports = output.each("exports", |format| {
        format.choice(&[("vtu", Export::Vtu), ("glb", Export::Glb), ("hessian", Export::Hessian)])
    })?;
    let every = output.optional("every", Value::count)?.unwrap_or(1);
    let sections = output.optional("sections", |sections| {
        let sections = sections.table(&["heights", "mast"])?;
        let heights = sections.require("heights")?.list(|value| {
            let height = value.positive(RATIO)?;
            if height < 1.0 {
                Ok(height)
            } else {
                Err(value.error("is not below the head", "give a share of the height, such as \"50 %\""))
            }
        })?;
        Ok((heights, sections.optional("mast", |mast| mast.vector(LENGTH))?.unwrap_or_default()))
    })?;
    Ok(Output { frames, every, exports, sections, ..Output::default() })
}
