//! The inverse of each diagonal block.

use std::ops::Range;

use nalgebra::Matrix3;

use super::error::LinearError;
use super::matrix::SymmetricMatrix;

#[derive(Debug)]
pub struct BlockJacobi(Vec<(Range<usize>, Matrix3<f64>)>);

impl BlockJacobi {
    pub fn new(matrix: &SymmetricMatrix, free: &[bool]) -> Result<Self, LinearError> {
        let invert = |block| {
            let (unknowns, values) = (
                matrix.pattern().unknowns(block),
                &matrix.values()[matrix.pattern().slots(block..block + 1)],
            );
            let is_free = |index: usize| index < unknowns.len() && free[unknowns.start + index];
            // Held unknowns, and the padding of a narrow block, get rows of the identity.
            let dense = Matrix3::from_fn(|i, j| match is_free(i) && is_free(j) {
                true => values[i * unknowns.len() + j],
                false => f64::from(i == j),
            });
            Ok((unknowns, dense.cholesky().ok_or(LinearError::Indefinite)?.inverse()))
        };
        (0..matrix.pattern().size_in_blocks()).map(invert).collect::<Result<_, _>>().map(Self)
    }

    pub fn solve(&self, rhs: &[f64], solution: &mut [f64]) {
        for (unknowns, inverse) in &self.0 {
            for (value, row) in solution[unknowns.clone()].iter_mut().zip(inverse.row_iter()) {
                *value = row.iter().zip(&rhs[unknowns.clone()]).map(|(a, b)| a * b).sum();
            }
        }
    }
}
