//! A cloth's shape, for which the engine is to choose a mesh.

use nalgebra::Affine3;
use serde::{Deserialize, Serialize};

use crate::geometry::mesh::Shape;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BlankForm {
    Flat(Box<Shape>),
    /// A line of `[radius, y]` points, swept round y.
    Revolved(Vec<[f64; 2]>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blank {
    pub form: BlankForm,
    pub placement: Affine3<f64>,
    /// The length in metres of the unit that its meshes are written in.
    pub unit: f64,
}

impl Blank {
    pub fn new(form: BlankForm) -> Self {
        Self { form, placement: Affine3::identity(), unit: 1.0 }
    }
}
