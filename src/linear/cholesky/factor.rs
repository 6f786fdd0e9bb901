//! The multifrontal factorisation: each front sums its entries and its children's updates, is factorised, and passes
//! an update to its parent (Duff and Reid, 1983).

use std::sync::Mutex;

use rayon::prelude::*;

use super::front::{Front, share_out};
use super::{Stored, dense};
use crate::linear::LinearError;
use crate::math::{add_scaled, vectorized};

/// A longer buffer is freed: the work in it outweighs the cost of fresh memory.
const KEPT: usize = 1 << 21;

/// Dense buffers that are kept for the next front, since fresh memory is slow to touch.
#[derive(Debug, Default)]
pub struct Buffers(Mutex<Vec<Vec<f64>>>);

impl Buffers {
    /// One with at least `length` values, which may be anything.
    fn take(&self, length: usize) -> Result<Vec<f64>, LinearError> {
        let spare = self.0.lock().ok().and_then(|mut spare| {
            let fitting =
                (0..spare.len()).filter(|&index| (length..=4 * length + 4096).contains(&spare[index].len()));
            fitting.min_by_key(|&index| spare[index].len()).map(|index| spare.swap_remove(index))
        });
        spare.map_or_else(|| zeros(length.next_power_of_two().min(length + length / 4 + 4096)), Ok)
    }

    fn give(&self, buffer: Vec<f64>) {
        if buffer.len() <= KEPT
            && let Ok(mut spare) = self.0.lock()
        {
            spare.push(buffer);
        }
    }
}

pub fn zeros<T: Clone + Default>(length: usize) -> Result<Vec<T>, LinearError> {
    let mut values = Vec::new();
    values.try_reserve_exact(length).map_err(|_| LinearError::OutOfMemory)?;
    values.resize(length, T::default());
    Ok(values)
}

pub struct Factorization<'a> {
    pub fronts: &'a [Front],
    pub matrix: &'a [f64],
    pub buffers: &'a Buffers,
}

impl Factorization<'_> {
    /// Fills a subtree's `values` and `pivots`, and returns the update from its root.
    pub fn subtree<T: Stored>(
        &self,
        index: usize,
        values: &mut [T],
        pivots: &mut [f64],
    ) -> Result<Vec<f64>, LinearError> {
        let root = &self.fronts[index];
        if root.forks {
            let (values, own_values) = share_out(self.fronts, index, values, |front| &front.values);
            let (pivots, own_pivots) = share_out(self.fronts, index, pivots, |front| &front.rows);
            let tasks = (&root.children, values, pivots).into_par_iter();
            let updates: Result<_, _> =
                tasks.map(|(&child, values, pivots)| self.subtree(child, values, pivots)).collect();
            return self.front(root, updates?, own_values, own_pivots);
        }
        let (first, mut updates) = (&self.fronts[root.first], Vec::new());
        for front in &self.fronts[root.first..=index] {
            let children = updates.split_off(updates.len() - front.children.len());
            let (values, pivots) = (
                &mut values[front.values.start - first.values.start..],
                &mut pivots[front.rows.start - first.rows.start..],
            );
            updates.push(self.front(front, children, values, pivots)?);
        }
        Ok(updates.pop().unwrap_or_default())
    }

    fn front<T: Stored>(
        &self,
        front: &Front,
        updates: Vec<Vec<f64>>,
        values: &mut [T],
        pivots: &mut [f64],
    ) -> Result<Vec<f64>, LinearError> {
        let (width, height) = (front.width(), front.height);
        if width == 0 {
            return Ok(Vec::new());
        }
        let (mut buffer, below) = (self.buffers.take(width * height)?, height - width);
        let (columns, children) = (&mut buffer[..width * height], || {
            front.children.iter().map(|&child| &self.fronts[child]).zip(&updates)
        });
        columns.fill(0.0);
        front.entries.iter().for_each(|&[slot, place]| columns[place as usize] = self.matrix[slot as usize]);
        children().for_each(|(child, update)| add_update(child, update, columns, 0, height));
        dense::factorize(columns, height, 0)?;
        let mut update = Vec::new();
        if below > 0 {
            update = self.buffers.take(below * below)?;
            dense::set_update(&mut update[..below * below], columns, height);
            children().for_each(|(child, other)| {
                add_update(child, other, &mut update[..below * below], width, below)
            });
        }
        store(columns, height, values, pivots);
        updates.into_iter().chain([buffer]).for_each(|buffer| self.buffers.give(buffer));
        Ok(update)
    }
}

/// Adds what a child's `update` has in `target`, which is some of its parent's columns from the row and column `first` on.
fn add_update(child: &Front, update: &[f64], target: &mut [f64], first: usize, height: usize) {
    let (size, end) = (child.height - child.width(), first + target.len() / height);
    vectorized(
        #[inline(always)]
        || {
            for (index, run) in child.runs.iter().enumerate() {
                for column in run.to.max(first)..(run.to + run.length).min(end) {
                    let diagonal = run.from + column - run.to;
                    let (source, target) = (
                        &update[diagonal * size..][..size],
                        &mut target[(column - first) * height..][..height],
                    );
                    add_scaled(&mut target[column - first..], 1.0, &source[diagonal..run.from + run.length]);
                    for later in &child.runs[index + 1..] {
                        add_scaled(
                            &mut target[later.to - first..],
                            1.0,
                            &source[later.from..][..later.length],
                        );
                    }
                }
            }
        },
    );
}

/// Keeps the factor as `L D Lᵀ`: what is below the unit diagonal of `L`, and the inverse of `D`.
fn store<T: Stored>(columns: &[f64], height: usize, mut values: &mut [T], pivots: &mut [f64]) {
    vectorized(
        #[inline(always)]
        || {
            for (index, column) in columns.chunks_exact(height).enumerate() {
                let (scale, own);
                (scale, (own, values)) =
                    (1.0 / column[index], std::mem::take(&mut values).split_at_mut(height - index - 1));
                pivots[index] = scale * scale;
                for (stored, value) in own.iter_mut().zip(&column[index + 1..]) {
                    *stored = T::round(value * scale);
                }
            }
        },
    );
}
