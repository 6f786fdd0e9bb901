//! Python's values as the arguments of the library's builders.

use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::type_hint_identifier;
use serde::de::DeserializeOwned;

use super::errors::refused;
use crate::numerics::math::Vec3;

pub trait Argument {
    type Value;

    fn value(self) -> Self::Value;
}

macro_rules! as_they_are {
    ($($kind:ty),*) => {$(
        impl Argument for $kind {
            type Value = Self;

            fn value(self) -> Self {
                self
            }
        }
    )*};
}

as_they_are!(f64, bool, usize, u64, i64, String);

/// Nested sequences, or a NumPy array.
pub struct Array<T>(pub T);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for Array<T> {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = type_hint_identifier!("numpy.typing", "ArrayLike");

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let lists =
            object.py().import("numpy")?.call_method1("asarray", (object,))?.call_method0("tolist")?;
        lists.extract().map(Self).map_err(Into::into)
    }
}

impl<T> Argument for Array<T> {
    type Value = T;

    fn value(self) -> T {
        self.0
    }
}

pub type Pair = Array<[f64; 2]>;
pub type Triple = Array<[f64; 3]>;

#[derive(FromPyObject)]
pub struct Vector(Triple);

impl Argument for Vector {
    type Value = Vec3;

    fn value(self) -> Vec3 {
        self.0.0.into()
    }
}

#[derive(FromPyObject)]
pub struct Vectors(Array<Vec<[f64; 3]>>);

impl Argument for Vectors {
    type Value = Vec<Vec3>;

    fn value(self) -> Vec<Vec3> {
        self.0.0.into_iter().map(Vec3::from).collect()
    }
}

/// A curve's points.
pub type Curve = Array<Vec<[f64; 2]>>;

impl Curve {
    pub fn points(self) -> Vec<(f64, f64)> {
        self.0.into_iter().map(Into::into).collect()
    }
}

/// One of an enum's names, as a scene spells it.
pub struct Choice<T>(T);

impl<T: DeserializeOwned> FromPyObject<'_, '_> for Choice<T> {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = type_hint_identifier!("builtins", "str");

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        serde_json::from_value(object.extract::<String>()?.replace('_', "-").into())
            .map(Self)
            .map_err(refused)
    }
}

impl<T> Argument for Choice<T> {
    type Value = T;

    fn value(self) -> T {
        self.0
    }
}

/// Some of the letters x, y and z.
pub struct Axes([bool; 3]);

impl FromPyObject<'_, '_> for Axes {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = type_hint_identifier!("builtins", "str");

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let letters = object.extract::<String>()?;
        match letters.chars().all(|letter| "xyz".contains(letter)) {
            true => Ok(Self(['x', 'y', 'z'].map(|axis| letters.contains(axis)))),
            false => Err(refused("axes are some of the letters x, y and z, such as \"xz\"")),
        }
    }
}

impl Argument for Axes {
    type Value = [bool; 3];

    fn value(self) -> [bool; 3] {
        self.0
    }
}
