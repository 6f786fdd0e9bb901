//! The library's errors as the package's exceptions, with the same messages.

use pyo3::PyErr;

use crate::description::ModelError;
use crate::document::InputError;
use crate::geometry::mesh::MeshError;
use crate::io::output::RunError;
use crate::lab::LabError;
use crate::solve::SolveError;

mod raised {
    pyo3::import_exception!(selvedge.errors, InputError);
    pyo3::import_exception!(selvedge.errors, ModelError);
    pyo3::import_exception!(selvedge.errors, OutputError);
    pyo3::import_exception!(selvedge.errors, SolveError);
}

pub fn refused(message: impl ToString) -> PyErr {
    raised::ModelError::new_err(message.to_string())
}

impl From<InputError> for PyErr {
    fn from(error: InputError) -> Self {
        raised::InputError::new_err((error.to_string(), error.file().to_owned(), error.line()))
    }
}

impl From<ModelError> for PyErr {
    fn from(error: ModelError) -> Self {
        refused(error)
    }
}

impl From<MeshError> for PyErr {
    fn from(error: MeshError) -> Self {
        refused(error)
    }
}

impl From<SolveError> for PyErr {
    fn from(error: SolveError) -> Self {
        raised::SolveError::new_err((error.to_string(), format!("{:?}", error.cause()), error.step()))
    }
}

impl From<LabError> for PyErr {
    fn from(error: LabError) -> Self {
        match error {
            LabError::Setup(error) => error.into(),
            LabError::Solve(error) => error.into(),
            other => raised::SolveError::new_err(other.to_string()),
        }
    }
}

impl From<RunError> for PyErr {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Solve(error) => error.into(),
            RunError::Input(error) => error.into(),
            RunError::Setup(error) => error.into(),
            other => raised::OutputError::new_err(other.to_string()),
        }
    }
}
