//! Cards, lab tests and fits. Each writes the command's folder, which the package reads.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;

use super::arguments::{Argument, Given, Points, Word};
use super::builder::builder;
use super::cloths::PyFabric;
use super::errors::refused;
use super::work::{Progress, Watch};
use crate::document::Value;
use crate::lab::{Bench, Cusick, Fit, RawReadings, Strip};
use crate::material;

/// A fabric, with where its constants came from. As text it is a card in SI units.
#[pyclass(frozen, module = "selvedge")]
pub struct Card(material::Card);

#[pymethods]
impl Card {
    #[new]
    fn new(fabric: PyFabric) -> Self {
        Self(material::Card::of(None, fabric.0, Vec::new()))
    }

    /// Reads a card's file, or the bundled card of that name.
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        Ok(Self(material::Card::load(path)?))
    }

    #[staticmethod]
    fn _from_json(text: &str) -> PyResult<Self> {
        let card = Value::of_json(&serde_json::from_str(text).map_err(refused)?, "the dict")?;
        Ok(Self(material::read_fabric(&card, Path::new(""))?))
    }

    /// Its fabric.
    #[getter]
    fn fabric(&self) -> PyFabric {
        PyFabric(self.0.fabric().clone())
    }

    /// Readings that look like a slipped decimal point or a wrong unit.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings().into()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    /// Only the fabric is kept.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyAny>, (PyFabric,)) {
        (py.get_type::<Self>().into_any(), (self.fabric(),))
    }
}

builder! {
    /// Cusick's drape test. By default it has four specimens of 30 cm, on meshes that adapt.
    PyCusick "Cusick" (Cusick);
    constructors {}
    methods {
        /// Sets the specimens' diameter (m).
        fn diameter(diameter: f64);
        /// Chooses flat triangles with this edge (m).
        fn edge(edge: f64);
        /// Sets the first specimen's seed.
        fn seed(seed: u64);
        /// Sets the number of specimens.
        fn specimens(count: usize);
        /// Starts each from so many folds.
        fn folds(count: usize);
    }

    #[new]
    fn new() -> Self {
        Self(Cusick::default())
    }

    fn _run(&self, py: Python<'_>, card: &Card, out: PathBuf, watch: &Watch) -> PyResult<()> {
        watch.run(py, |options, progress| {
            let drape = self.0.clone().options(options.clone()).run(card.0.fabric(), || progress.say("a specimen has ended"))?;
            Ok(drape.write(out, &card.0).map(drop)?)
        })
    }
}

builder! {
    /// A tensile test in jaws, out to a load and back. By default it is KES's.
    PyStrip "Strip" (Strip);
    constructors {}
    methods {
        /// Sets the length between the jaws, and the width (m).
        fn size(length: f64, width: f64);
        /// Sets the greatest force per width (N/m).
        fn load(load: f64);
        /// Sets the number of cycles.
        fn cycles(count: usize);
    }

    #[new]
    fn new() -> Self {
        Self(Strip::default())
    }

    fn _run(&self, py: Python<'_>, card: &Card, angles: Vec<f64>, out: PathBuf, watch: &Watch) -> PyResult<()> {
        watch.run(py, |options, _| Ok(self.0.clone().options(options.clone()).run(card.0.fabric(), &angles)?.write(out, &card.0).map(drop)?))
    }
}

/// One of the tests that have no options.
#[pyfunction]
pub fn bench(
    py: Python<'_>,
    test: Word<Bench>,
    card: &Card,
    angles: Vec<f64>,
    out: PathBuf,
    watch: &Watch,
) -> PyResult<()> {
    watch.run(py, |options, _| {
        Ok(test.0.options(options.clone()).run(card.0.fabric(), &angles)?.write(out, &card.0).map(drop)?)
    })
}

fn show_misfit(progress: &Progress) -> impl Fn(f64) + Sync {
    |misfit| progress.say(&format!("misfit {misfit:.2}"))
}

builder! {
    /// Measurements, and the values of a card that may change to match them. Angles are to the warp (rad).
    PyFit "Fit" (Fit);
    constructors {}
    methods {
        /// Frees a value by its key in a card, such as "bending" or "stretch.weft".
        fn vary(key: String);
        /// Adds a drape coefficient, and how its test is run.
        fn drape(coefficient: f64, test: Cusick);
        /// Adds a bending length (m).
        fn bending_length(angle: f64, length: f64);
    }

    #[new]
    fn new() -> Self {
        Self(Fit::default())
    }

    /// Adds rows of extension and force per width (N/m).
    fn tensile(&self, angle: f64, curve: Points) -> Self {
        Self(self.0.clone().tensile(angle, &curve.pairs()))
    }

    fn _run(&self, py: Python<'_>, card: &Card, out: PathBuf, watch: &Watch) -> PyResult<Card> {
        watch.run(py, |options, progress| {
            let fitted = self.0.clone().options(options.clone()).run(&card.0, show_misfit(progress))?;
            Ok(fitted.write(out).map(|_| Card(fitted.card().clone()))?)
        })
    }
}

/// Fits a card to a U3M file's raw readings.
#[pyfunction]
pub fn fit_readings(py: Python<'_>, path: PathBuf, out: PathBuf, watch: &Watch) -> PyResult<Card> {
    watch.run(py, |options, progress| {
        let fitted = RawReadings::load(path)?.options(options.clone()).fit(show_misfit(progress))?;
        Ok(fitted.write(out).map(|_| Card(fitted.card().clone()))?)
    })
}
