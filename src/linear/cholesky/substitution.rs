//! Solves with the factor: up the tree with `L` and `D`, and down with `Lᵀ`. Each front has its own copy of its rows.

use rayon::prelude::*;

use super::Stored;
use super::front::{Front, share_out};
use crate::math::{add_scaled, dot, vectorized};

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
        let (mut values, pivots) =
            (&self.values[front.values.clone()], &self.pivots[front.rows.start..][..front.width()]);
        vectorized(
            #[inline(always)]
            || {
                for (index, pivot) in pivots.iter().enumerate() {
                    let (column, factor);
                    ((column, values), factor) = (values.split_at(front.height - index - 1), rows[index]);
                    add_scaled(&mut rows[index + 1..], -factor, column);
                    rows[index] = factor * pivot;
                }
            },
        );
    }

    fn backward(&self, front: &Front, parent: &[f64], rows: &mut [f64]) {
        for run in &front.runs {
            rows[front.width() + run.from..][..run.length].copy_from_slice(&parent[run.to..][..run.length]);
        }
        let mut values = &self.values[front.values.clone()];
        vectorized(
            #[inline(always)]
            || {
                for index in (0..front.width()).rev() {
                    let column;
                    (values, column) = values.split_at(values.len() - (front.height - index - 1));
                    rows[index] -= dot(column, &rows[index + 1..]);
                }
            },
        );
    }
}
