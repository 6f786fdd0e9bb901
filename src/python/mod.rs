//! The native half of the Python module. The typed half, which makes arrays and talks to executors, is in the folder `selvedge`.

mod arguments;
mod builder;
mod cloths;
mod errors;
mod labs;
mod scenes;
mod solving;
mod states;
mod studies;
mod work;

use pyo3::prelude::*;

/// The engine. Use it through the package `selvedge`.
#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::cloths::{
        PyCloth, PyElastic, PyFabric, PyForce, PyHandle, PyLattice, PyMember, PyMesh, PyPanel, PyPin,
        PyReinforcement, PySail, PySeam, PySelection, PyShape, PySpring, PyWind,
    };
    #[pymodule_export]
    use super::labs::{Card, PyCusick, PyFit, PyStrip, bench, fit_readings};
    #[pymodule_export]
    use super::scenes::{PyObstacle, PyOutput, PyProbe, PyScene, PySettings};
    #[pymodule_export]
    use super::solving::{Built, Solution, Stated, Stepper};
    #[pymodule_export]
    use super::states::State;
    #[pymodule_export]
    use super::studies::{Cases, alter, refine, solve_case, study_modes, study_sizes, study_solver};
    #[pymodule_export]
    use super::work::Watch;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and returns its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| crate::cli::main(arguments))
    }
}
