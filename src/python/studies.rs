//! Studies, and the cases of a sweep as text that any worker can solve.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::errors::refused;
use super::solving::{Built, Stated};
use super::work::{Watch, quietly};
use crate::description::Description;
use crate::io::study::{Plan, compare_solvers, sizes_of};
use crate::study::{Case, Refinement, Sweep};

/// Refines the mesh or the time step.
#[pyfunction]
pub fn refine(
    py: Python<'_>,
    scene: &Built,
    is_of_time: bool,
    levels: Option<usize>,
    tolerance: Option<f64>,
    out: PathBuf,
    watch: &Watch,
) -> PyResult<()> {
    let study = levels
        .into_iter()
        .fold(if is_of_time { Refinement::time() } else { Refinement::mesh() }, Refinement::levels);
    let study = tolerance.into_iter().fold(study, Refinement::tolerance);
    watch.run(py, |options, progress| {
        Ok(study.run(&scene.0.clone().options(options.clone()), out, |at| progress.say(at)).map(drop)?)
    })
}

/// Compares the solvers.
#[pyfunction]
pub fn study_solver(py: Python<'_>, scene: &Built, out: PathBuf, watch: &Watch) -> PyResult<()> {
    watch.run(py, |options, progress| {
        Ok(compare_solvers(&scene.0.clone().options(options.clone()), out, |at| progress.say(at))
            .map(drop)?)
    })
}

/// Finds frequencies and buckling loads.
#[pyfunction]
pub fn study_modes(py: Python<'_>, scene: &Built, count: usize, out: PathBuf, watch: &Watch) -> PyResult<()> {
    watch.run(py, |options, progress| {
        Ok(scene.0.study_modes(out, count, options, |at| progress.say(at)).map(drop)?)
    })
}

/// Tries each size of a graded pattern.
#[pyfunction]
pub fn study_sizes(py: Python<'_>, scene: &Stated, out: PathBuf, watch: &Watch) -> PyResult<()> {
    watch.run(py, |options, progress| {
        Ok(sizes_of(&scene.root, &scene.path, &out, options, &|at| progress.say(at)).map(drop)?)
    })
}

/// Alters a cut.
#[pyfunction]
pub fn alter(py: Python<'_>, scene: &Built, out: PathBuf, watch: &Watch) -> PyResult<()> {
    watch.run(py, |options, progress| Ok(scene.0.alter(out, options, |at| progress.say(at)).map(drop)?))
}

/// A sweep.
#[pyclass(frozen, module = "selvedge._native")]
pub struct Cases(Sweep, Plan);

#[pymethods]
impl Cases {
    #[new]
    fn new(
        py: Python<'_>,
        scene: &Stated,
        varied: Vec<(String, Vec<String>)>,
        seeds: Option<usize>,
    ) -> PyResult<Self> {
        let sweep = Sweep { stated: Some(scene.root.clone()), varied, seeds, ..Sweep::new(&scene.path, &[]) };
        quietly(py, || Ok(Self(sweep.clone(), Plan::new(&sweep)?)))
    }

    fn __len__(&self) -> usize {
        self.1.cases.len()
    }

    /// Solves them all here.
    fn run(&self, py: Python<'_>, out: PathBuf, watch: &Watch) -> PyResult<()> {
        watch.run(py, |options, progress| {
            Ok(self.0.clone().options(options.clone()).run(out, |at| progress.say(at)).map(drop)?)
        })
    }

    /// One, with all that its files hold.
    fn description(&self, py: Python<'_>, index: usize) -> PyResult<String> {
        quietly(py, || {
            serde_json::to_string(&self.1.scene(&self.0, index)?.origin.described).map_err(refused)
        })
    }

    /// Each outcome says whether its text is from `solve_case`, or is why there is none.
    fn report(&self, py: Python<'_>, outcomes: Vec<(bool, String)>, out: PathBuf) -> PyResult<()> {
        let case = |(is_solved, text): &(bool, String)| match is_solved {
            true => serde_json::from_str(text).unwrap_or_else(Case::failed),
            false => Case::failed(text),
        };
        quietly(py, || Ok(self.1.report(&Vec::from_iter(outcomes.iter().map(case)), &out).map(drop)?))
    }
}

/// The outcome of a case's description.
#[pyfunction]
pub fn solve_case(py: Python<'_>, description: &str, watch: &Watch) -> PyResult<String> {
    watch.run(py, |options, _| {
        let scene = serde_json::from_str::<Description>(description).map_err(refused)?.build()?;
        serde_json::to_string(&Case::of(&scene.solve(options, |_| ()))).map_err(refused)
    })
}
