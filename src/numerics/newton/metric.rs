//! The norm of the trust region, which leans on where the last steps were long.
//!
//! A sheet's model fails where a step turns it most, and that is mostly a few small places that are about to buckle or to slide. With one
//! weight for the whole sheet, the shift that holds those places back would also stop its folds from moving. So each link of the space's metric
//! is weighted by `1 + ρ`, where `ρ` is a running mean of the steps' squared rotation there over that of the whole sheet. The region then bounds
//! the fourth power of the rotation, as the model's error does.

use nalgebra_sparse::CscMatrix;

use super::objective::{ROWS_PER_TASK, Space, symmetric_times};
use crate::numerics::threads;

/// The share of `ρ` that is kept from one step to the next. With much less, a place that was held back would be let go at once.
const KEPT: f64 = 0.7;
/// A node has at least this share of its neighbours' rotation, since a place that moves does not stay where it is.
const SPREAD: f64 = 0.7;

pub struct Metric {
    pub matrix: CscMatrix<f64>,
    /// For each unknown, its node.
    nodes: Vec<usize>,
    /// The nodes at the ends of each link, and its entry, which is one over its length but for a factor.
    links: Vec<([usize; 2], f64)>,
    /// `ρ` at each node, or nothing before the first step.
    weights: Vec<f64>,
}

impl Metric {
    pub fn new(space: &Space) -> Self {
        let nodes = space.pattern.owners();
        let entries = space
            .metric
            .triplet_iter()
            .filter(|&(row, column, _)| row > column && row == space.pattern.unknowns(nodes[row]).start);
        let links = entries.map(|(row, column, &value)| ([nodes[row], nodes[column]], -value)).collect();
        Self { matrix: space.metric.clone(), nodes, links, weights: Vec::new() }
    }

    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        symmetric_times(&self.matrix, vector)
    }

    /// Goes back to the space's own metric.
    pub fn forget(&mut self, space: &Space) {
        if !std::mem::take(&mut self.weights).is_empty() {
            self.matrix.values_mut().copy_from_slice(space.metric.values());
        }
    }

    pub fn learn(&mut self, space: &Space, step: &[f64]) {
        let rotations = self.rotations(space, step);
        self.weights.resize(rotations.len(), 0.0);
        for (weight, rotation) in self.weights.iter_mut().zip(rotations) {
            *weight = KEPT * *weight + (1.0 - KEPT) * rotation;
        }
        let ((starts, rows, plain), mut rest) = (space.metric.csc_data(), self.matrix.values_mut());
        let tasks = (0..self.nodes.len()).step_by(ROWS_PER_TASK).map(|first| {
            let columns = first..self.nodes.len().min(first + ROWS_PER_TASK);
            (rest.split_off_mut(..starts[columns.end] - starts[first]).unwrap_or_default(), columns)
        });
        threads::map(tasks, |(values, columns)| {
            let first = starts[columns.start];
            for column in columns {
                let (weight, mut added, mut diagonal) = (self.weights[self.nodes[column]], 0.0, first);
                for entry in starts[column]..starts[column + 1] {
                    let is_diagonal = rows[entry] == column;
                    let more = if is_diagonal {
                        0.0
                    } else {
                        plain[entry] * (weight + self.weights[self.nodes[rows[entry]]]) / 2.0
                    };
                    (values[entry - first], added) = (plain[entry] + more, added + more);
                    diagonal = if is_diagonal { entry } else { diagonal };
                }
                values[diagonal - first] -= added;
            }
        });
    }

    /// The mean square of a step's rotation round each node, over that of all.
    fn rotations(&self, space: &Space, step: &[f64]) -> Vec<f64> {
        let mut sums = vec![[0.0; 2]; space.pattern.size_in_blocks()];
        for &(ends, entry) in &self.links {
            let [from, to] = ends.map(|node| &step[space.pattern.unknowns(node)]);
            let square = entry * from.iter().zip(to).map(|(from, to)| (to - from) * (to - from)).sum::<f64>();
            let length = entry.recip();
            ends.into_iter().for_each(|node| sums[node] = [sums[node][0] + square, sums[node][1] + length]);
        }
        let [squares, lengths] = [0, 1].map(|part| sums.iter().map(|sum| sum[part]).sum::<f64>());
        let share = |&[square, length]: &[f64; 2]| {
            if square > 0.0 { square / length * (lengths / squares) } else { 0.0 }
        };
        let at_nodes = Vec::from_iter(sums.iter().map(share));
        let mut spread = at_nodes.clone();
        for &([from, to], _) in &self.links {
            spread[from] = spread[from].max(SPREAD * at_nodes[to]);
            spread[to] = spread[to].max(SPREAD * at_nodes[from]);
        }
        spread
    }
}
