//! All that the minimiser knows of a problem.

use std::sync::Arc;

use nalgebra_sparse::CscMatrix;

use crate::numerics::linear::{Pattern, SymmetricMatrix};
use crate::numerics::math::dot;
use crate::numerics::threads;

/// Fewer rows take less time than handing them to another thread.
pub const ROWS_PER_TASK: usize = 2048;

#[derive(Clone, Copy, Debug, Default)]
pub struct Value {
    /// Infinite outside the objective's domain.
    pub total: f64,
    /// The sum of the parts' absolute values, which sets the rounding error of the total.
    pub magnitude: f64,
}

impl Value {
    pub fn sum(parts: impl IntoIterator<Item = f64>) -> Self {
        parts.into_iter().fold(Self::default(), |sum, part| Self {
            total: sum.total + part,
            magnitude: sum.magnitude + part.abs(),
        })
    }
}

/// The last point and the straight step from it, whose linear prediction stiff terms may use in
/// their Hessians. The prediction and the truth agree at convergence.
#[derive(Clone, Copy)]
pub struct Lag<'a> {
    pub from: &'a [f64],
    pub step: &'a [f64],
}

pub trait Objective {
    fn value(&self, x: &[f64]) -> Value;

    /// Sets the gradient and the Hessian, which is exact when there is no `lag`.
    /// Returns the magnitude of the load on each unknown, against which the residual is judged.
    fn linearize(
        &self,
        x: &[f64],
        lag: Option<Lag<'_>>,
        gradient: &mut [f64],
        hessian: &mut SymmetricMatrix,
    ) -> Vec<f64>;

    /// Sets the gradient that `step` raises in stiff terms beyond what the Hessian at `x` predicts.
    fn overshoot(&self, x: &[f64], step: &[f64], gradient: &mut [f64]);

    /// Whether inertia or drag ties every point to where it was.
    fn is_tethered(&self) -> bool {
        false
    }

    /// Whether its stiffness jumps, as where slack cloth comes taut.
    fn has_kinks(&self) -> bool {
        false
    }

    /// The share of the straight `step` at which the domain ends; above one if it does not.
    fn safe_fraction(&self, x: &[f64], step: &[f64]) -> f64;
}

/// The unknowns: how they couple, which may move, and how a step is measured.
#[derive(Clone, Debug)]
pub struct Space {
    pub pattern: Arc<Pattern>,
    pub free: Vec<bool>,
    /// For each unknown, the connected body that it belongs to, counted from zero.
    pub body: Vec<usize>,
    /// At each unknown.
    pub mass: Vec<f64>,
    /// Positive definite and within the pattern, scaled so that a step of norm one is far outside
    /// the reach of a quadratic model.
    pub metric: CscMatrix<f64>,
    /// The size of the problem, in the unknowns' unit: a force times this is an energy that matters.
    pub length: f64,
}

impl Space {
    pub fn metric_times(&self, vector: &[f64]) -> Vec<f64> {
        symmetric_times(&self.metric, vector)
    }

    /// A `force` without its part on the held unknowns.
    pub(super) fn on_free(&self, mut force: Vec<f64>) -> Vec<f64> {
        force.iter_mut().zip(&self.free).for_each(|(force, &free)| *force *= f64::from(free));
        force
    }

    pub fn norm(&self, step: &[f64]) -> f64 {
        dot(step, &self.metric_times(step)).max(0.0).sqrt()
    }
}

pub fn symmetric_times(matrix: &CscMatrix<f64>, vector: &[f64]) -> Vec<f64> {
    let (offsets, rows, values) = matrix.csc_data();
    let mut product = vec![0.0; vector.len()];
    threads::map(product.chunks_mut(ROWS_PER_TASK).zip((0..).step_by(ROWS_PER_TASK)), |(sums, first)| {
        for (sum, ends) in sums.iter_mut().zip(offsets[first..].windows(2)) {
            let entries = rows[ends[0]..ends[1]].iter().zip(&values[ends[0]..ends[1]]);
            *sum = entries.map(|(&row, value)| value * vector[row]).sum();
        }
    });
    product
}
