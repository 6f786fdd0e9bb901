//! Solves with the factor: up the tree with `L` and `D`, and down with `Lᵀ`. Each front has its own copy of its rows.

use rayon::prelude::*;

use super::Stored;
use super::front::{Front, share_out};
use crate::math::{add_scaled, vectorized};

pub struct Substitution<'a, T> {
    pub fronts: &'a [Front],
    pub values: &'a [T],
    pub pivots: &'a [f64],
}

impl<T: Stored> Substitution<'_, T> {
    pub fn solve(&self, rhs: &[f64], solution: &mut [f64], rows: &mut [f64]) {
        self.up(self.fronts.len() - 1, rhs, rows);
        self.down(self.fronts.len() - 1, &[], rows);
        solution.fill(0.0);
        for front in self.fronts {
            front
                .unknowns
                .iter()
                .zip(&rows[front.rows.clone()])
                .for_each(|(&unknown, &value)| solution[unknown] = value);
        }
    }

    /// `rows` are those of the subtree.
    fn up(&self, index: usize, rhs: &[f64], rows: &mut [f64]) {
        let (root, start) = (&self.fronts[index], self.fronts[self.fronts[index].first].rows.start);
        if root.forks {
            let shares = share_out(self.fronts, index, rows, |front| &front.rows).0;
            (&root.children, shares).into_par_iter().for_each(|(&child, rows)| self.up(child, rhs, rows));
        }
        for front in &self.fronts[if root.forks { index } else { root.first }..=index] {
            let (earlier, own) = rows[..front.rows.end - start].split_at_mut(front.rows.start - start);
            own[front.width()..].fill(0.0);
            own.iter_mut().zip(&front.unknowns).for_each(|(row, &unknown)| *row = rhs[unknown]);
            for child in front.children.iter().map(|&child| &self.fronts[child]) {
                let below = &earlier[child.rows.start - start + child.width()..];
                child
                    .runs
                    .iter()
                    .for_each(|run| add_scaled(&mut own[run.to..], 1.0, &below[run.from..][..run.length]));
            }
            self.forward(front, own);
        }
    }

    fn down(&self, index: usize, parent: &[f64], rows: &mut [f64]) {
        let (root, start) = (&self.fronts[index], self.fronts[self.fronts[index].first].rows.start);
        self.backward(root, parent, &mut rows[root.rows.start - start..]);
        if root.forks {
            let (shares, own) = share_out(self.fronts, index, rows, |front| &front.rows);
            return (&root.children, shares)
                .into_par_iter()
                .for_each(|(&child, rows)| self.down(child, own, rows));
        }
        for front in self.fronts[root.first..index].iter().rev() {
            let (own, later) = rows[front.rows.start - start..].split_at_mut(front.height);
            self.backward(
                front,
                &later[self.fronts[front.parent.unwrap_or(index)].rows.start - front.rows.end..],
                own,
            );
        }
    }

    fn forward(&self, front: &Front, rows: &mut [f64]) {
        let (mut values, width) = (&self.values[front.values.clone()], front.width());
        vectorized(
            #[inline(always)]
            || {
                for first in (0..width / 4 * 4).step_by(4) {
                    values = eliminate::<4, T>(values, &mut rows[first..front.height]);
                }
                for first in width / 4 * 4..width {
                    values = eliminate::<1, T>(values, &mut rows[first..front.height]);
                }
            },
        );
        rows[..width].iter_mut().zip(&self.pivots[front.rows.start..]).for_each(|(row, pivot)| *row *= pivot);
    }

    fn backward(&self, front: &Front, parent: &[f64], rows: &mut [f64]) {
        let (mut values, width) = (&self.values[front.values.clone()], front.width());
        for run in &front.runs {
            rows[width + run.from..][..run.length].copy_from_slice(&parent[run.to..][..run.length]);
        }
        vectorized(
            #[inline(always)]
            || {
                for first in (width / 4 * 4..width).rev() {
                    values = substitute::<1, T>(values, &mut rows[first..front.height]);
                }
                for four in (0..width / 4).rev() {
                    values = substitute::<4, T>(values, &mut rows[4 * four..front.height]);
                }
            },
        );
    }
}

/// The number of values in the first `count` columns of a front of this height.
#[inline(always)]
fn stored(count: usize, height: usize) -> usize {
    count * height - count * (count + 1) / 2
}

/// Eliminates the first `N` of the `rows` by the columns that start `values`, and returns the rest of those.
/// Several columns at once pass over the rows less often.
#[inline(always)]
fn eliminate<'a, const N: usize, T: Stored>(values: &'a [T], rows: &mut [f64]) -> &'a [T] {
    let (height, (own, below)) = (rows.len(), rows.split_at_mut(N));
    let (mut factors, mut tails) = ([0.0; N], [&values[..0]; N]);
    for column in 0..N {
        let (head, tail) = values[stored(column, height)..].split_at(N - 1 - column);
        (factors[column], tails[column]) = (own[column], &tail[..below.len()]);
        for row in column + 1..N {
            own[row] -= head[row - column - 1].into() * factors[column];
        }
    }
    let (fours, rest) = below.as_chunks_mut::<4>();
    for (index, four) in fours.iter_mut().enumerate() {
        let mut sum = *four;
        for column in 0..N {
            add_scaled(&mut sum, -factors[column], &tails[column].as_chunks::<4>().0[index]);
        }
        *four = sum;
    }
    for (row, index) in rest.iter_mut().zip(4 * fours.len()..) {
        for column in 0..N {
            *row -= factors[column] * tails[column][index].into();
        }
    }
    &values[stored(N, height)..]
}

/// Finds the first `N` of the `rows` from the others, by the columns that end `values`, and returns the rest of those.
#[inline(always)]
fn substitute<'a, const N: usize, T: Stored>(values: &'a [T], rows: &mut [f64]) -> &'a [T] {
    let (height, (own, below)) = (rows.len(), rows.split_at_mut(N));
    let (earlier, values) = values.split_at(values.len() - stored(N, height));
    let (mut lanes, mut tails) = ([[0.0; 4]; N], [&values[..0]; N]);
    for (column, tail) in tails.iter_mut().enumerate() {
        *tail = &values[stored(column + 1, height) - below.len()..][..below.len()];
    }
    let (fours, rest) = below.as_chunks::<4>();
    for (index, four) in fours.iter().enumerate() {
        for column in 0..N {
            let entries = tails[column].as_chunks::<4>().0[index];
            for lane in 0..4 {
                lanes[column][lane] += entries[lane].into() * four[lane];
            }
        }
    }
    // Hiding the sums' use keeps the compiler from packing the lanes across the columns.
    let lanes = std::hint::black_box(lanes);
    for column in (0..N).rev() {
        let mut sum = (lanes[column][0] + lanes[column][2]) + (lanes[column][1] + lanes[column][3]);
        for (entry, row) in tails[column][4 * fours.len()..].iter().zip(rest) {
            sum += (*entry).into() * row;
        }
        for row in column + 1..N {
            sum += values[stored(column, height) + row - column - 1].into() * own[row];
        }
        own[column] -= sum;
    }
    earlier
}
