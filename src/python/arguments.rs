//! Python's values as the arguments of the library's builders.

use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::type_hint_identifier;

use super::errors::refused;
use crate::document::Value;
use crate::numerics::math::Vec3;
use crate::schema::{Choices, Context, Stated, Unit};

/// A type that a builder takes, and what Python gives for it.
pub trait Argument {
    type Given;

    fn of(given: Self::Given) -> Self;
}

pub type Given<T> = <T as Argument>::Given;

macro_rules! arguments {
    ($($kind:ty, $given:ty, $convert:expr;)*) => {$(
        impl Argument for $kind {
            type Given = $given;

            fn of(given: $given) -> Self {
                $convert(given)
            }
        }
    )*};
}

arguments! {
    f64, f64, Self::from;
    bool, bool, Self::from;
    usize, usize, Self::from;
    u64, u64, Self::from;
    i64, i64, Self::from;
    String, String, Self::from;
    [bool; 3], Word<Self>, Word::value;
    [f64; 2], Array<Self>, Array::value;
    [f64; 3], Array<Self>, Array::value;
    [usize; 2], Array<Self>, Array::value;
    Vec<f64>, Array<Self>, Array::value;
    Vec<[f64; 2]>, Array<Self>, Array::value;
    Vec3, Array<[f64; 3]>, |array: Array<[f64; 3]>| array.0.into();
    [Vec3; 2], Array<[[f64; 3]; 2]>, |array: Array<[[f64; 3]; 2]>| array.0.map(Vec3::from);
    Vec<Vec3>, Array<Vec<[f64; 3]>>, |array: Array<Vec<[f64; 3]>>| array.0.into_iter().map(Vec3::from).collect();
}

impl<T: Choices> Argument for T {
    type Given = Word<T>;

    fn of(given: Word<T>) -> T {
        given.0
    }
}

/// Nested sequences, or a NumPy array.
pub struct Array<T>(pub T);

impl<T> Array<T> {
    fn value(self) -> T {
        self.0
    }
}

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for Array<T> {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = type_hint_identifier!("numpy.typing", "ArrayLike");

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let lists =
            object.py().import("numpy")?.call_method1("asarray", (object,))?.call_method0("tolist")?;
        lists.extract().map(Self).map_err(Into::into)
    }
}

pub type Vector = Given<Vec3>;

/// A curve's points.
pub type Points = Array<Vec<[f64; 2]>>;

impl Points {
    pub fn pairs(self) -> Vec<(f64, f64)> {
        self.0.into_iter().map(Into::into).collect()
    }
}

/// Text that is read as it is in a scene: one of an enum's words, or some axes.
pub struct Word<T>(pub T);

impl<T> Word<T> {
    fn value(self) -> T {
        self.0
    }
}

impl<T: Stated> FromPyObject<'_, '_> for Word<T> {
    type Error = PyErr;

    const INPUT_TYPE: PyStaticExpr = type_hint_identifier!("builtins", "str");

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Value::of_json(&object.extract::<String>()?.into(), "the argument")
            .and_then(|word| T::read(&word, Unit::NONE, &mut Context::default()))
            .map(Self)
            .map_err(refused)
    }
}
