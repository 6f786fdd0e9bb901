//! A linear problem of least squares, gathered row by row.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};

use crate::description::ModelError;

/// Some freedoms, each with its factor. One may stand more than once.
pub type Row = Vec<(usize, f64)>;

#[derive(Clone)]
pub struct LeastSquares {
    normal: DMatrix<f64>,
    right: DVector<f64>,
}

impl LeastSquares {
    pub fn new(count: usize) -> Self {
        Self { normal: DMatrix::zeros(count, count), right: DVector::zeros(count) }
    }

    /// Adds the cost `(weight (row · q − value))²`.
    pub fn add(&mut self, row: &[(usize, f64)], value: f64, weight: f64) {
        let mut sums = BTreeMap::new();
        row.iter().for_each(|&(freedom, factor)| *sums.entry(freedom).or_insert(0.0) += factor);
        let row = Row::from_iter(sums);
        for &(first, factor) in &row {
            self.right[first] += weight * weight * factor * value;
            row.iter().for_each(|&(second, other)| {
                self.normal[(first, second)] += weight * weight * factor * other
            });
        }
    }

    /// Asks that a row be `more` than it is `now`.
    pub fn toward(&mut self, row: &[(usize, f64)], now: &[f64], more: f64, weight: f64) {
        self.add(row, row.iter().map(|&(freedom, factor)| factor * now[freedom]).sum::<f64>() + more, weight);
    }

    pub fn solve(self) -> Result<Vec<f64>, ModelError> {
        let solved = self.normal.cholesky().map(|factor| factor.solve(&self.right));
        let solved = solved.filter(|solved| solved.iter().all(|value| value.is_finite()));
        solved.map(|solved| solved.data.into()).ok_or_else(|| {
            ModelError::new(
                "no change of the cut can be found",
                "check the panels for edges that have no length",
            )
        })
    }
}
