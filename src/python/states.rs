//! A state's fields and its Hessian, as the bytes of arrays.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use super::errors::refused;
use super::work::quietly;
use crate::results::{ClothState, Field};
use crate::state;

const FIELDS: [(&str, Field); 19] = [
    ("position", Field::Position),
    ("displacement", Field::Displacement),
    ("velocity", Field::Velocity),
    ("reaction", Field::Reaction),
    ("stress", Field::Stress),
    ("force_per_width", Field::ForcePerWidth),
    ("principal_stress", Field::PrincipalStress),
    ("principal_directions", Field::PrincipalDirections),
    ("extension", Field::Extension),
    ("shear_angle", Field::ShearAngle),
    ("curvature", Field::Curvature),
    ("contact_pressure", Field::ContactPressure),
    ("body_pressure", Field::BodyPressure),
    ("body_distance", Field::BodyDistance),
    ("air_pressure", Field::AirPressure),
    ("wrinkling", Field::Wrinkling),
    ("plastic_curvature", Field::PlasticCurvature),
    ("membrane_history", Field::MembraneHistory),
    ("bending_history", Field::BendingHistory),
];

type Bytes<'py> = Bound<'py, PyByteArray>;

fn numbers<'py>(py: Python<'py>, values: &[f64]) -> Bytes<'py> {
    PyByteArray::new(py, bytemuck::cast_slice(values))
}

fn indices<'py>(py: Python<'py>, values: &[usize]) -> Bytes<'py> {
    PyByteArray::new(py, bytemuck::cast_slice(&Vec::from_iter(values.iter().map(|&value| value as i64))))
}

/// The cloths at one moment.
#[pyclass(frozen, module = "selvedge._native")]
pub struct State(pub state::State);

impl State {
    fn cloth(&self, name: &str, is_fine: bool) -> PyResult<ClothState<'_>> {
        let missing =
            || refused(format!("there is no cloth {name:?}\n  help: give one of {:?}", self.cloths()));
        self.0.cloth(name).map(|found| if is_fine { found.fine() } else { found }).ok_or_else(missing)
    }
}

#[pymethods]
impl State {
    #[staticmethod]
    fn field_names() -> Vec<&'static str> {
        FIELDS.iter().map(|field| field.0).collect()
    }

    fn time(&self) -> f64 {
        self.0.time()
    }

    fn cloths(&self) -> Vec<&str> {
        self.0.cloths().map(|cloth| cloth.name()).collect()
    }

    fn triangles<'py>(&self, py: Python<'py>, cloth: &str, is_fine: bool) -> PyResult<Bytes<'py>> {
        Ok(indices(py, self.cloth(cloth, is_fine)?.mesh().triangles().as_flattened()))
    }

    /// Its rows, and their width.
    fn field<'py>(
        &self,
        py: Python<'py>,
        cloth: &str,
        is_fine: bool,
        name: &str,
    ) -> PyResult<(Bytes<'py>, usize)> {
        let missing =
            || refused(format!("there is no field {name:?}\n  help: give one of {:?}", Self::field_names()));
        let (cloth, field) =
            (self.cloth(cloth, is_fine)?, FIELDS.iter().find(|known| known.0 == name).ok_or_else(missing)?);
        let field = quietly(py, || Ok(cloth.field(field.1)))?;
        Ok((numbers(py, &field.values), field.width))
    }

    fn energies(&self, py: Python<'_>) -> PyResult<Vec<(&'static str, f64)>> {
        quietly(py, || Ok(self.0.energies().columns().collect()))
    }

    /// Of the supports, and then of the obstacles.
    fn forces(&self) -> Vec<(&str, [f64; 3])> {
        let of_obstacles = self.0.obstacles().map(|obstacle| (obstacle.name(), obstacle.force().into()));
        self.0
            .supports()
            .map(|support| (support.name(), support.force().into()))
            .chain(of_obstacles)
            .collect()
    }

    /// The diagonal of the mass matrix.
    fn masses<'py>(&self, py: Python<'py>) -> Bytes<'py> {
        numbers(py, self.0.mass_matrix().values())
    }

    /// By columns: the values, their rows, and where each column starts.
    fn hessian<'py>(&self, py: Python<'py>) -> PyResult<(Bytes<'py>, Bytes<'py>, Bytes<'py>)> {
        let hessian = quietly(py, || Ok(self.0.hessian()))?;
        Ok((
            numbers(py, hessian.values()),
            indices(py, hessian.row_indices()),
            indices(py, hessian.col_offsets()),
        ))
    }
}
