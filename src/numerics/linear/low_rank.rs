//! A dense symmetric matrix of low rank, `U C Uᵀ`, which is applied and never factorised.

use nalgebra::{DMatrix, DVector};

use crate::numerics::math::{Vec3, add_scaled};

#[derive(Clone, Debug)]
pub struct LowRank {
    /// The columns of `U`. Each entry has a point's first unknown, and the values at its three.
    pub columns: Vec<Vec<(usize, Vec3)>>,
    /// `C`.
    pub core: DMatrix<f64>,
}

impl LowRank {
    /// Adds its product with a `vector`.
    pub fn add_times(&self, vector: &[f64], product: &mut [f64]) {
        let along = |column: &Vec<(usize, Vec3)>| -> f64 {
            column
                .iter()
                .map(|(first, entry)| entry.dot(&Vec3::from_column_slice(&vector[*first..][..3])))
                .sum()
        };
        let amounts = &self.core * DVector::from_iterator(self.columns.len(), self.columns.iter().map(along));
        for (column, &amount) in self.columns.iter().zip(&amounts) {
            column
                .iter()
                .for_each(|(first, entry)| add_scaled(&mut product[*first..][..3], amount, entry.as_slice()));
        }
    }

    /// The product of the sum of some `terms` with a `vector`.
    pub fn product(terms: &[Self], vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; vector.len()];
        terms.iter().for_each(|term| term.add_times(vector, &mut product));
        product
    }
}
