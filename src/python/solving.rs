//! Scenes as they are read, built and solved.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use pyo3::prelude::*;

use super::arguments::{Array, Vector};
use super::errors::refused;
use super::scenes::PyScene;
use super::states::State;
use super::work::{Watch, quietly};
use crate::description::Description;
use crate::document::{self, Value};
use crate::io::animation::Animation;
use crate::io::exports::TRACE_COLUMNS;
use crate::io::pickling;
use crate::io::run::summary;
use crate::io::scene;
use crate::solve::{self, Iteration, RunOptions, Simulation};

/// A scene's values, from a file or a dict, before what they name is read.
#[pyclass(frozen, module = "selvedge._native")]
pub struct Stated {
    pub root: Value,
    pub path: PathBuf,
}

#[pymethods]
impl Stated {
    /// `json` stands for the file's contents, if it is given.
    #[new]
    fn new(path: PathBuf, json: Option<&str>, overrides: Vec<String>) -> PyResult<Self> {
        let root = match json {
            Some(json) => Value::of_json(&serde_json::from_str(json).map_err(refused)?, "the dict")?,
            None => document::load(&path)?,
        };
        Ok(Self { root: scene::amended(root, &Vec::from_iter(overrides.iter().map(String::as_str)))?, path })
    }

    fn build(&self, py: Python<'_>, watch: &Watch) -> PyResult<Built> {
        watch.run(py, |_, _| Ok(Built(solve::Scene::of_values(&self.root, &self.path)?)))
    }

    fn describe(&self, py: Python<'_>) -> PyResult<PyScene> {
        quietly(py, || Ok(PyScene(Description::of_values(&self.root, &self.path)?)))
    }
}

/// A scene that is checked and built.
#[pyclass(frozen, module = "selvedge._native")]
pub struct Built(pub solve::Scene);

#[pymethods]
impl Built {
    #[new]
    fn new(py: Python<'_>, scene: PyScene, watch: &Watch) -> PyResult<Self> {
        watch.run(py, |_, _| Ok(Self(scene.0.build()?)))
    }

    fn steps(&self) -> usize {
        self.0.settings().steps()
    }

    fn solve(
        &self,
        py: Python<'_>,
        out: Option<PathBuf>,
        resume: bool,
        earlier: Option<&Solution>,
        folder: Option<PathBuf>,
        watch: &Watch,
    ) -> PyResult<Solution> {
        watch.run(py, |options, progress| {
            let options =
                earlier.iter().fold(options.clone(), |options, earlier| options.start_from(&earlier.0));
            let options = &folder.into_iter().try_fold(options, RunOptions::start_from_folder)?;
            let observe = &mut |at: &Iteration| {
                progress.at(
                    at.step - 1,
                    format!("iteration {}, residual {:.1e}", at.iteration, at.relative_residual),
                );
            };
            let (solution, animation) = match out {
                Some(out) => self.0.run_into(&out, &options.clone().resume(resume), observe)?,
                None => self.0.solve_animated(options, observe),
            };
            Ok(Solution(solution, animation))
        })
    }

    fn start(&self, py: Python<'_>, watch: &Watch) -> PyResult<Stepper> {
        let stop = Arc::<AtomicBool>::default();
        let settings = self.0.settings().clone().stop_on(stop.clone());
        let simulation = watch.run_until(py, &stop, |_| Ok(Simulation::new(self.0.model(), settings)?))?;
        Ok(Stepper { simulation: simulation.into(), stop })
    }
}

type Columns = Vec<(String, Vec<f64>)>;

fn trace_of(trace: &[Iteration]) -> Columns {
    let value = |at: &Iteration, column: usize| {
        let ((step, time, iteration), values, counts) = at.row();
        [step as f64, time, iteration as f64]
            .into_iter()
            .chain(values)
            .chain(counts.map(|count| count as f64))
            .nth(column)
    };
    let column = |(index, name): (usize, &str)| {
        (name.into(), trace.iter().filter_map(|at| value(at, index)).collect())
    };
    TRACE_COLUMNS.split(',').enumerate().map(column).collect()
}

/// A solve, as far as it came.
#[pyclass(frozen, module = "selvedge._native")]
pub struct Solution(solve::Solution, Animation);

#[pymethods]
impl Solution {
    /// Raises its failure, if it has one.
    fn check(&self) -> PyResult<()> {
        self.0.failure().map_or(Ok(()), |error| Err(error.clone().into()))
    }

    fn summary(&self, py: Python<'_>) -> PyResult<String> {
        quietly(py, || Ok(summary(&self.0, &self.0.fit_sheets()).0.to_string()))
    }

    fn state(&self) -> State {
        State(self.0.state().clone())
    }

    fn times(&self) -> Vec<f64> {
        self.0.times()
    }

    fn energy(&self, py: Python<'_>) -> PyResult<Columns> {
        let names =
            quietly(py, || Ok(Vec::from_iter(self.0.state().energies().columns().map(|energy| energy.0))))?;
        let column = |(index, name): (usize, &str)| {
            (name.into(), self.0.rows.iter().map(|row| row.energies[index]).collect())
        };
        Ok(names.into_iter().enumerate().map(column).collect())
    }

    fn probes(&self, py: Python<'_>) -> PyResult<Columns> {
        let readings = quietly(py, || Ok(self.0.scene.quantities(self.0.state())))?;
        let column = |(index, (name, _))| (name, self.0.rows.iter().map(|row| row.probes[index]).collect());
        Ok(readings.into_iter().enumerate().map(column).collect::<Vec<(String, Vec<f64>)>>())
    }

    fn force(&self, name: &str) -> Option<Vec<[f64; 3]>> {
        self.0.force(name)
    }

    fn trace(&self) -> Columns {
        trace_of(self.0.trace())
    }

    /// As JSON: those of the probes, or else of a function of a cloth's shape with this gradient.
    fn sensitivities(
        &self,
        py: Python<'_>,
        shape: Option<(String, Array<Vec<[f64; 3]>>)>,
    ) -> PyResult<String> {
        quietly(py, || {
            let found = match shape {
                Some((cloth, gradient)) => self.0.shape_sensitivities(&cloth, &gradient.0)?,
                None => self.0.sensitivities()?,
            };
            let mut summary = found.summary();
            summary["warnings"] = found.warnings().into();
            Ok(summary.to_string())
        })
    }

    fn write(&self, py: Python<'_>, out: PathBuf) -> PyResult<()> {
        quietly(py, || Ok(self.0.write(Path::new(&out), &self.1)?))
    }

    fn pack(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.check()?;
        quietly(py, || pickling::pack(&self.0, &self.1).map_err(refused))
    }

    #[staticmethod]
    fn unpack(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        quietly(py, || Ok(pickling::unpack(bytes).map(|(solution, animation)| Self(solution, animation))?))
    }
}

/// A solve whose steps the caller takes.
#[pyclass(frozen, module = "selvedge._native")]
pub struct Stepper {
    simulation: Mutex<Simulation>,
    stop: Arc<AtomicBool>,
}

impl Stepper {
    fn locked(&self) -> PyResult<MutexGuard<'_, Simulation>> {
        self.simulation.try_lock().map_err(|_| refused("another thread is stepping this simulation"))
    }
}

#[pymethods]
impl Stepper {
    fn step(&self, py: Python<'_>, watch: &Watch) -> PyResult<bool> {
        self.stop.store(false, Ordering::Relaxed);
        watch.run_until(py, &self.stop, |_| Ok(self.locked()?.step(|_| ())?))
    }

    fn move_handle(&self, name: &str, displacement: Vector) -> PyResult<()> {
        Ok(self.locked()?.move_handle(name, displacement.0)?)
    }

    fn release_handle(&self, name: &str) -> PyResult<()> {
        Ok(self.locked()?.release_handle(name)?)
    }

    fn state(&self) -> PyResult<State> {
        Ok(State(self.locked()?.state().clone()))
    }

    fn trace(&self) -> PyResult<Columns> {
        Ok(trace_of(self.locked()?.trace()))
    }

    fn warnings(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        quietly(py, || Ok(self.locked()?.warnings()))
    }
}
