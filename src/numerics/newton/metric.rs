//! The norm of the trust region, which leans on where the last steps were long.
//!
//! A sheet's model fails where a step turns it most, and that is mostly a few small places that are about to buckle or to slide. With one
//! weight for the whole sheet, the shift that holds those places back would also stop its folds from moving. So each link of the space's metric
//! is weighted by `1 + ρ`, where `ρ` is a running mean of the steps' squared rotation there over that of the whole sheet. The region then bounds
//! the fourth power of the rotation, as the model's error does.

use nalgebra_sparse::CscMatrix;

use super::objective::{Space, symmetric_times};

/// The share of `ρ` that is kept from one step to the next. With much less, a place that was held back would be let go at once.
const KEPT: f64 = 0.7;
/// A node has at least this share of its neighbours' rotation, since a place that moves does not stay where it is.
const SPREAD: f64 = 0.7;

pub struct Metric {
    pub matrix: CscMatrix<f64>,
    /// For each unknown, its node.
    nodes: Vec<usize>,
    /// `ρ` at each node, or nothing before the first step.
    weights: Vec<f64>,
}

impl Metric {
    pub fn new(space: &Space) -> Self {
        Self { matrix: space.metric.clone(), nodes: space.pattern.owners(), weights: Vec::new() }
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
        for (unknown, (mut column, plain)) in
            self.matrix.col_iter_mut().zip(space.metric.col_iter()).enumerate()
        {
            let (values, own) = (column.values_mut(), self.weights[self.nodes[unknown]]);
            let (mut added, mut diagonal) = (0.0, 0);
            for (entry, (&row, &value)) in plain.row_indices().iter().zip(plain.values()).enumerate() {
                let more =
                    if row == unknown { 0.0 } else { value * (own + self.weights[self.nodes[row]]) / 2.0 };
                (values[entry], added) = (value + more, added + more);
                diagonal = if row == unknown { entry } else { diagonal };
            }
            values[diagonal] -= added;
        }
    }

    /// The mean square of a step's rotation round each node, over that of all.
    fn rotations(&self, space: &Space, step: &[f64]) -> Vec<f64> {
        let links = || {
            let entries = space.metric.triplet_iter().filter(|(row, column, _)| row > column);
            entries.map(|(row, column, &value)| ([row, column], -value))
        };
        // A link's entry is one over its length, but for a factor.
        let mut sums = vec![[0.0; 2]; space.pattern.size_in_blocks()];
        for ([from, to], entry) in links() {
            for node in [self.nodes[from], self.nodes[to]] {
                sums[node][0] += entry * (step[to] - step[from]).powi(2);
                sums[node][1] += entry.recip();
            }
        }
        let [squares, lengths] = [0, 1].map(|part| sums.iter().map(|sum| sum[part]).sum::<f64>());
        let share = |&[square, length]: &[f64; 2]| {
            if square > 0.0 { square / length * (lengths / squares) } else { 0.0 }
        };
        let own = Vec::from_iter(sums.iter().map(share));
        let mut spread = own.clone();
        for (ends, _) in links() {
            let [from, to] = ends.map(|unknown| self.nodes[unknown]);
            spread[from] = spread[from].max(SPREAD * own[to]);
            spread[to] = spread[to].max(SPREAD * own[from]);
        }
        spread
    }
}
