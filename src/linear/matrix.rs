//! Values on a pattern.

use std::ops::Range;
use std::sync::Arc;

use nalgebra_sparse::CscMatrix;

use super::Pattern;

#[derive(Clone, Debug)]
pub struct SymmetricMatrix {
    pattern: Arc<Pattern>,
    values: Vec<f64>,
}

impl SymmetricMatrix {
    pub fn zeros(pattern: Arc<Pattern>) -> Self {
        Self { values: vec![0.0; pattern.scalar().nnz()], pattern }
    }

    pub fn pattern(&self) -> &Arc<Pattern> {
        &self.pattern
    }

    pub(super) fn values(&self) -> &[f64] {
        &self.values
    }

    /// Cuts the matrix into runs of columns that threads can fill at once.
    /// The runs must follow each other from the first block.
    pub fn split_mut(&mut self, runs: &[Range<usize>]) -> Vec<Columns<'_>> {
        let pattern = &*self.pattern;
        let mut rest = self.values.as_mut_slice();
        let cut = |run| {
            let slots = pattern.slots(pattern.span(run));
            let (values, tail) = std::mem::take(&mut rest).split_at_mut(slots.len());
            rest = tail;
            Columns { pattern, first_slot: slots.start, values }
        };
        runs.iter().map(cut).collect()
    }

    pub fn all_columns(&mut self) -> Columns<'_> {
        Columns { pattern: &self.pattern, first_slot: 0, values: &mut self.values }
    }

    /// The rows and values of one column, from the diagonal down.
    fn column(&self, column: usize) -> (&[usize], &[f64]) {
        let slots = self.pattern.slots(column..column + 1);
        let rows = &self.pattern.scalar().minor_indices()[slots.clone()];
        let diagonal = column - rows[0];
        (&rows[diagonal..], &self.values[slots][diagonal..])
    }

    /// `(row, column, value)` for each entry on or below the diagonal.
    pub fn lower_entries(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        (0..self.pattern.size()).flat_map(|column| {
            let (rows, values) = self.column(column);
            rows.iter().zip(values).map(move |(&row, &value)| (row, column, value))
        })
    }

    pub fn diagonal(&self) -> impl Iterator<Item = f64> {
        (0..self.pattern.size()).map(|column| self.column(column).1[0])
    }

    /// The place of an entry on or below the diagonal.
    pub(super) fn slot(&self, row: usize, column: usize) -> usize {
        let depth =
            self.pattern.scalar().lane(column).binary_search(&row).expect("the pattern covers the entry");
        self.pattern.slots(column..column + 1).start + depth
    }

    pub fn add_to_diagonal(&mut self, index: usize, value: f64) {
        let slot = self.slot(index, index);
        self.values[slot] += value;
    }

    pub(super) fn scale_diagonal(&mut self, factor: f64) {
        for index in 0..self.pattern.size() {
            let slot = self.slot(index, index);
            self.values[slot] *= factor;
        }
    }

    /// Sets this matrix to `base + factor × other`, where `other` is symmetric and stored in full.
    pub fn assign_sum(&mut self, base: &Self, factor: f64, other: &CscMatrix<f64>) {
        self.pattern.clone_from(&base.pattern);
        self.values.clone_from(&base.values);
        for (row, column, value) in other.triplet_iter().filter(|(row, column, _)| row >= column) {
            let slot = self.slot(row, column);
            self.values[slot] += factor * value;
        }
    }

    pub fn multiply(&self, vector: &[f64], product: &mut [f64]) {
        product.fill(0.0);
        for (column, &factor) in vector.iter().enumerate() {
            let (rows, values) = self.column(column);
            let mut mirrored = values[0] * factor;
            for (&row, &value) in rows[1..].iter().zip(&values[1..]) {
                product[row] += value * factor;
                mirrored += value * vector[row];
            }
            product[column] += mirrored;
        }
    }

    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; vector.len()];
        self.multiply(vector, &mut product);
        product
    }
}

/// One thread's share of a matrix.
pub struct Columns<'a> {
    pattern: &'a Pattern,
    first_slot: usize,
    values: &'a mut [f64],
}

impl Columns<'_> {
    pub fn clear(&mut self) {
        self.values.fill(0.0);
    }

    /// Adds the block that starts `dense`, whose columns are `stride` apart. Needs `row ≥ column`.
    #[inline]
    pub fn add_block(&mut self, row: usize, column: usize, dense: &[f64], stride: usize) {
        let height = self.pattern.unknowns(row).len();
        let depth = self.pattern.depth(row, column);
        for (index, unknown) in self.pattern.unknowns(column).enumerate() {
            let slot = self.pattern.slots(unknown..unknown + 1).start + depth - self.first_slot;
            let source = &dense[index * stride..][..height];
            for (value, source) in self.values[slot..slot + height].iter_mut().zip(source) {
                *value += source;
            }
        }
    }
}
