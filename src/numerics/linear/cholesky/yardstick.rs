//! faer's supernodal factor in the same order, which only the benchmark of the [parts](crate::numerics::parts) uses.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::perm::PermRef;
use faer::sparse::linalg::SupernodalThreshold;
use faer::sparse::linalg::cholesky::{
    CholeskySymbolicParams, LltRef, SymbolicCholesky, SymmetricOrdering, factorize_symbolic_cholesky,
};
use faer::sparse::{SparseColMatRef, SymbolicSparseColMat};
use faer::{Conj, MatMut, Par, Side};

use crate::numerics::linear::error::LinearError;
use crate::numerics::linear::matrix::SymmetricMatrix;
use crate::numerics::linear::pattern::Pattern;
use crate::numerics::math::running_total;

pub struct Yardstick {
    /// In the order of elimination.
    unknowns: Vec<usize>,
    /// The lower triangle in that order, and the slot of each entry.
    structure: SymbolicSparseColMat<usize>,
    slots: Vec<usize>,
    symbolic: SymbolicCholesky<usize>,
    values: Vec<f64>,
}

impl Yardstick {
    pub fn analyze(pattern: &Pattern, unknowns: Vec<usize>) -> Result<Self, LinearError> {
        let (mut ranks, mut columns) = (vec![None; pattern.size()], vec![Vec::new(); unknowns.len()]);
        unknowns.iter().enumerate().for_each(|(rank, &unknown)| ranks[unknown] = Some(rank));
        for (row, column, slot) in pattern.blocks().flat_map(|block| pattern.entries(block)) {
            if let Some((a, b)) = ranks[row].zip(ranks[column]) {
                columns[a.min(b)].push((a.max(b), slot));
            }
        }
        let (size, starts) = (unknowns.len(), running_total(columns.iter().map(Vec::len)));
        let (rows, slots) = columns.into_iter().flatten().unzip();
        let structure = SymbolicSparseColMat::new_unsorted_checked(size, size, starts, None, rows);
        let same = Vec::from_iter(0..size);
        let symbolic = factorize_symbolic_cholesky(
            structure.as_ref(),
            Side::Lower,
            SymmetricOrdering::Custom(PermRef::new_checked(&same, &same, size)),
            CholeskySymbolicParams {
                supernodal_flop_ratio_threshold: SupernodalThreshold::FORCE_SUPERNODAL,
                ..Default::default()
            },
        )
        .map_err(|_| LinearError::OutOfMemory)?;
        Ok(Self { unknowns, structure, slots, values: vec![0.0; symbolic.len_val()], symbolic })
    }

    pub fn factorize(&mut self, matrix: &SymmetricMatrix) -> Result<(), LinearError> {
        let entries = Vec::from_iter(self.slots.iter().map(|&slot| matrix.values()[slot]));
        let mut room =
            MemBuffer::new(self.symbolic.factorize_numeric_llt_scratch::<f64>(Par::Seq, Default::default()));
        let (lower, stack) =
            (SparseColMatRef::new(self.structure.as_ref(), &entries), MemStack::new(&mut room));
        let factor = self.symbolic.factorize_numeric_llt(
            &mut self.values,
            lower,
            Side::Lower,
            Default::default(),
            Par::Seq,
            stack,
            Default::default(),
        );
        factor.map(drop).map_err(|_| LinearError::Indefinite)
    }

    pub fn solve(&self, rhs: &[f64], solution: &mut [f64]) {
        let mut ordered = Vec::from_iter(self.unknowns.iter().map(|&unknown| rhs[unknown]));
        let mut room = MemBuffer::new(self.symbolic.solve_in_place_scratch::<f64>(1, Par::Seq));
        let column = MatMut::from_column_major_slice_mut(&mut ordered, self.unknowns.len(), 1);
        LltRef::new(&self.symbolic, &self.values).solve_in_place_with_conj(
            Conj::No,
            column,
            Par::Seq,
            MemStack::new(&mut room),
        );
        solution.fill(0.0);
        self.unknowns.iter().zip(ordered).for_each(|(&unknown, value)| solution[unknown] = value);
    }
}
