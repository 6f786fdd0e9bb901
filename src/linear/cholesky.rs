//! faer's sparse Cholesky factor of the free rows and columns.

use std::sync::Arc;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::linalg::cholesky::{
    LltRef, SymbolicCholesky, SymmetricOrdering, factorize_symbolic_cholesky,
};
use faer::sparse::{SparseColMatRef, SymbolicSparseColMat};
use faer::{Conj, MatMut, Par, Side};

use super::{LinearError, Pattern, SymmetricMatrix};

#[derive(Debug)]
pub struct Cholesky {
    pub pattern: Arc<Pattern>,
    /// The unknown behind each row of the factor.
    unknowns: Vec<usize>,
    /// The slot in the full matrix behind each entry of `structure`.
    slots: Vec<usize>,
    structure: SymbolicSparseColMat<usize>,
    symbolic: SymbolicCholesky<usize>,
    factor: Vec<f64>,
}

impl Cholesky {
    /// Orders the free unknowns and finds the factor's pattern.
    pub fn analyze(matrix: &SymmetricMatrix, free: &[bool]) -> Result<Self, LinearError> {
        let unknowns: Vec<_> = (0..free.len()).filter(|&unknown| free[unknown]).collect();
        let mut row_of = vec![0; free.len()];
        for (row, &unknown) in unknowns.iter().enumerate() {
            row_of[unknown] = row;
        }
        let pattern = matrix.pattern();
        let (mut starts, mut rows, mut slots) = (vec![0], Vec::new(), Vec::new());
        for &column in &unknowns {
            for (&row, slot) in pattern.scalar().lane(column).iter().zip(pattern.slots(column..column + 1)) {
                if row >= column && free[row] {
                    rows.push(row_of[row]);
                    slots.push(slot);
                }
            }
            starts.push(rows.len());
        }
        let structure = SymbolicSparseColMat::new_checked(unknowns.len(), unknowns.len(), starts, None, rows);
        let symbolic = factorize_symbolic_cholesky(
            structure.as_ref(),
            Side::Lower,
            SymmetricOrdering::Amd,
            Default::default(),
        )
        .map_err(|_| LinearError::OutOfMemory)?;
        let mut factor = Vec::new();
        factor.try_reserve_exact(symbolic.len_val()).map_err(|_| LinearError::OutOfMemory)?;
        factor.resize(symbolic.len_val(), 0.0);
        Ok(Self { pattern: pattern.clone(), unknowns, slots, structure, symbolic, factor })
    }

    /// After an error the factor is unusable until the next success.
    pub fn factorize(&mut self, matrix: &SymmetricMatrix) -> Result<(), LinearError> {
        let values: Vec<_> = self.slots.iter().map(|&slot| matrix.values()[slot]).collect();
        let scratch = self.symbolic.factorize_numeric_llt_scratch::<f64>(Par::Seq, Default::default());
        let mut buffer = MemBuffer::try_new(scratch).map_err(|_| LinearError::OutOfMemory)?;
        self.symbolic
            .factorize_numeric_llt(
                &mut self.factor,
                SparseColMatRef::new(self.structure.as_ref(), &values),
                Side::Lower,
                Default::default(),
                Par::Seq,
                MemStack::new(&mut buffer),
                Default::default(),
            )
            .map(|_| ())
            .map_err(|_| LinearError::Indefinite)
    }

    pub fn solve(&self, rhs: &[f64], solution: &mut [f64]) {
        let mut reduced: Vec<_> = self.unknowns.iter().map(|&unknown| rhs[unknown]).collect();
        let mut buffer = MemBuffer::new(self.symbolic.solve_in_place_scratch::<f64>(1, Par::Seq));
        LltRef::new(&self.symbolic, &self.factor).solve_in_place_with_conj(
            Conj::No,
            MatMut::from_column_major_slice_mut(&mut reduced, self.unknowns.len(), 1),
            Par::Seq,
            MemStack::new(&mut buffer),
        );
        solution.fill(0.0);
        for (&unknown, value) in self.unknowns.iter().zip(reduced) {
            solution[unknown] = value;
        }
    }
}
