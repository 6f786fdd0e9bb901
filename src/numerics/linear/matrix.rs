//! Values on a pattern.

use std::ops::Range;
use std::sync::Arc;

use nalgebra_sparse::CscMatrix;

use super::low_rank::LowRank;
use super::pattern::{Block, Pattern};
use crate::numerics::math::add_scaled;
use crate::numerics::threads;

#[derive(Clone, Debug)]
pub struct SymmetricMatrix {
    pattern: Arc<Pattern>,
    values: Vec<f64>,
    /// Terms that count in its products, but are not stored on the pattern.
    pub(super) dense: Vec<LowRank>,
}

/// A symmetric matrix that lies within a pattern's fixed blocks.
pub struct Summand {
    /// For each value that the pattern stores, its index and its slot, in order of the slots.
    places: Vec<[u32; 2]>,
    pub values: Vec<f64>,
}

impl Summand {
    /// `matrix` is stored in full.
    pub fn new(pattern: &Pattern, matrix: &CscMatrix<f64>) -> Self {
        let owners = pattern.owners();
        let placed = |(index, (row, column, _)): (usize, (usize, usize, &f64))| {
            let [rows, columns] = [row, column].map(|unknown| pattern.unknowns(owners[unknown]));
            let first = pattern.slot(owners[row], owners[column]).expect("the pattern covers the entry");
            [index, first + (row - rows.start) * columns.len() + column - columns.start]
                .map(|place| place as u32)
        };
        let entries = matrix.triplet_iter().enumerate();
        let mut places =
            Vec::from_iter(entries.filter(|(_, entry)| owners[entry.0] >= owners[entry.1]).map(placed));
        places.sort_unstable_by_key(|place| place[1]);
        Self { places, values: matrix.values().into() }
    }
}

impl SymmetricMatrix {
    pub fn zeros(pattern: Arc<Pattern>) -> Self {
        Self { values: vec![0.0; pattern.values], pattern, dense: Vec::new() }
    }

    pub fn pattern(&self) -> &Arc<Pattern> {
        &self.pattern
    }

    pub(super) fn values(&self) -> &[f64] {
        &self.values
    }

    /// Takes a pattern that has the same fixed blocks. The values are then of no use.
    pub fn set_pattern(&mut self, pattern: Arc<Pattern>) {
        self.values.resize(pattern.values, 0.0);
        self.pattern = pattern;
    }

    /// Cuts the fixed values into runs of columns that threads can fill at once, and clears the other values.
    /// The runs must follow each other from the first block to the last.
    pub fn split_mut(&mut self, runs: &[Range<usize>]) -> Vec<Columns<'_>> {
        self.dense.clear();
        let mut rest = self.values.as_mut_slice();
        let cut = |run: &Range<usize>| {
            let slots = self.pattern.slots(run.clone());
            let (values, tail) = std::mem::take(&mut rest).split_at_mut(slots.len());
            rest = tail;
            Columns { first_slot: slots.start, values }
        };
        let columns = runs.iter().map(cut).collect();
        rest.fill(0.0);
        columns
    }

    /// Adds the block that starts `dense`, whose columns are `stride` apart. Needs `row ≥ column`.
    pub fn add_block(&mut self, row: usize, column: usize, dense: &[f64], stride: usize) {
        let slot = self.pattern.slot(row, column).expect("the pattern covers every stencil");
        let [height, width] = [row, column].map(|block| self.pattern.unknowns(block).len());
        for (i, values) in self.values[slot..].chunks_exact_mut(width).take(height).enumerate() {
            values.iter_mut().enumerate().for_each(|(j, value)| *value += dense[j * stride + i]);
        }
    }

    /// `(row, column, value)` for each entry on or below the diagonal.
    pub fn lower_entries(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let entries = self.pattern.blocks().flat_map(|block| self.pattern.entries(block));
        entries.map(|(row, column, slot)| (row, column, self.values[slot]))
    }

    /// Shows `work` the blocks on or below the diagonal that are between two points, a band on each thread. Each comes with its first row and
    /// column, and its values by rows.
    pub fn map_point_blocks<R: Send>(
        &self,
        work: impl Fn(&mut dyn Iterator<Item = ([usize; 2], &[f64])>) -> R + Sync,
    ) -> Vec<R> {
        let between_points = |block: Block| {
            let (rows, columns) = (self.pattern.unknowns(block.row), self.pattern.unknowns(block.column));
            (rows.len() * columns.len() == 9)
                .then(|| ([rows.start, columns.start], &self.values[block.slot..][..9]))
        };
        threads::map(0..=self.pattern.fixed.bands.len(), |band| {
            work(&mut self.pattern.blocks_in(band).filter_map(between_points))
        })
    }

    pub fn diagonal(&self) -> impl Iterator<Item = f64> {
        self.pattern.fixed.diagonal.iter().map(|&slot| self.values[slot as usize])
    }

    /// Adds to the diagonal, once for each assembly.
    pub fn add_inertia(&mut self, inertia: Vec<f64>) {
        for (&slot, value) in self.pattern.fixed.diagonal.iter().zip(inertia) {
            self.values[slot as usize] += value;
        }
    }

    /// Adds a positive semidefinite `term`, which no factor or preconditioner has.
    pub fn add_low_rank(&mut self, term: LowRank) {
        self.dense.push(term);
    }

    pub(super) fn scale_diagonal(&mut self, factor: f64) {
        self.pattern.fixed.diagonal.iter().for_each(|&slot| self.values[slot as usize] *= factor);
    }

    /// Sets this matrix to `base + factor × other`.
    pub(super) fn assign_sum(&mut self, base: &Self, factor: f64, other: &Summand) {
        const CHUNK: usize = 1 << 15;
        self.set_pattern(base.pattern.clone());
        self.dense.clone_from(&base.dense);
        threads::map(self.values.chunks_mut(CHUNK).zip((0..).step_by(CHUNK)), |(values, first)| {
            values.copy_from_slice(&base.values[first..][..values.len()]);
            if factor != 0.0 {
                let [from, to] = [first, first + CHUNK]
                    .map(|end| other.places.partition_point(|place| (place[1] as usize) < end));
                for &[index, slot] in &other.places[from..to] {
                    values[slot as usize - first] += factor * other.values[index as usize];
                }
            }
        });
    }

    /// The bands are those of the pattern, so the order of each sum does not depend on the threads.
    pub fn multiply(&self, vector: &[f64], product: &mut [f64]) {
        let pattern = &*self.pattern;
        if let [(all, _)] = &pattern.fixed.bands[..] {
            product.fill(0.0);
            self.add_band(all, vector, product);
            return self.add_extra(vector, product);
        }
        let of_band = |(band, reach): &(Range<usize>, usize)| {
            let first = pattern.span(band).start;
            let mut part = vec![0.0; reach - first];
            self.add_band(band, vector, &mut part);
            (first, part)
        };
        let of_extra = || {
            product.fill(0.0);
            self.add_extra(vector, product);
        };
        let parts = rayon::join(of_extra, || threads::map(&pattern.fixed.bands, of_band)).1;
        parts.iter().for_each(|(first, part)| add_scaled(&mut product[*first..], 1.0, part));
    }

    /// Adds the product with the low-rank terms, and with the blocks that come and go.
    fn add_extra(&self, vector: &[f64], product: &mut [f64]) {
        self.dense.iter().for_each(|term| term.add_times(vector, product));
        for block in &self.pattern.extra {
            let (rows, columns) = (self.pattern.unknowns(block.row), self.pattern.unknowns(block.column));
            for (row, values) in rows.zip(self.values[block.slot..].chunks(columns.len())) {
                for (column, value) in columns.clone().zip(values) {
                    product[row] += value * vector[column];
                    product[column] += value * vector[row];
                }
            }
        }
    }

    /// `product` starts at the band's first unknown.
    fn add_band(&self, band: &Range<usize>, vector: &[f64], product: &mut [f64]) {
        let first = self.pattern.span(band).start;
        for column in band.clone() {
            let (rows, values) =
                (self.pattern.fixed.rows(column), &self.values[self.pattern.slots(column..column + 1)]);
            if rows.len() == values.len() {
                add_columns::<1>(rows, values, vector, first, product);
            } else {
                add_columns::<3>(rows, values, vector, first, product);
            }
        }
    }

    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; vector.len()];
        self.multiply(vector, &mut product);
        product
    }
}

/// Adds the product with a block's `N` columns, and with their mirror image above the diagonal.
#[inline]
fn add_columns<const N: usize>(
    rows: &[u32],
    values: &[f64],
    vector: &[f64],
    first: usize,
    product: &mut [f64],
) {
    let (first_row, values) = (rows[0] as usize, values.as_chunks::<N>().0);
    let factors: [f64; N] = std::array::from_fn(|index| vector[first_row + index]);
    let across = |values: &[f64; N]| {
        (1..N).fold(values[0] * factors[0], |sum, index| sum + values[index] * factors[index])
    };
    let mut mirrored: [f64; N] = std::array::from_fn(|index| across(&values[index]));
    for (&row, values) in rows[N..].iter().zip(&values[N..]) {
        let factor = vector[row as usize];
        product[row as usize - first] += across(values);
        (0..N).for_each(|index| mirrored[index] += values[index] * factor);
    }
    add_scaled(&mut product[first_row - first..][..N], 1.0, &mirrored);
}

/// One thread's share of a matrix.
pub struct Columns<'a> {
    pub first_slot: usize,
    pub values: &'a mut [f64],
}

impl Columns<'_> {
    pub fn clear(&mut self) {
        self.values.fill(0.0);
    }
}
