//! What is recorded of each Newton iteration.

use crate::numerics::newton::Progress;

/// One Newton iteration, and one row of `newton.csv`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Iteration {
    /// The time or load step, from one.
    pub step: usize,
    /// The time, or share of the loads, that is being solved for.
    pub time: f64,
    /// Counted from one in each solve. A step that is tried in parts has several solves.
    pub iteration: usize,
    /// The sum of the magnitudes of the unbalanced forces afterwards (N).
    pub residual: f64,
    /// The residual over the sum of the loads and reactions.
    pub relative_residual: f64,
    /// The residual over the loads and reactions, before the iteration.
    pub relative_residual_before: f64,
    /// The minimised energy (J): the potential, plus inertia and drag in a time step.
    pub energy: f64,
    /// The root mean square of the step's rotation and stretch.
    pub step_norm: f64,
    /// The multiple of the step norm's matrix that was added to the Hessian (J); zero for Newton's own step.
    pub shift: f64,
    /// Trial steps that were refused.
    pub refused: usize,
    /// Conjugate-gradient iterations, in all the linear solves.
    pub cg_iterations: usize,
    /// Cholesky factorisations, those that failed included.
    pub factorizations: usize,
    /// The name that its stage has in the summary. A checkpoint does not keep it.
    pub stage: &'static str,
    /// The unknowns of that stage's mesh. A checkpoint does not keep them.
    pub unknowns: usize,
}

/// An iteration's values, in the order of `newton.csv`.
pub type TraceRow = ((usize, f64, usize), [f64; 6], [usize; 3]);

impl Iteration {
    pub(crate) fn row(&self) -> TraceRow {
        (
            (self.step, self.time, self.iteration),
            [
                self.residual,
                self.relative_residual,
                self.relative_residual_before,
                self.energy,
                self.step_norm,
                self.shift,
            ],
            [self.refused, self.cg_iterations, self.factorizations],
        )
    }

    pub(crate) fn from_row(row: TraceRow) -> Self {
        let (
            (step, time, iteration),
            [residual, relative_residual, relative_residual_before, energy, step_norm, shift],
            [refused, cg_iterations, factorizations],
        ) = row;
        Self {
            step,
            time,
            iteration,
            residual,
            relative_residual,
            relative_residual_before,
            energy,
            step_norm,
            shift,
            refused,
            cg_iterations,
            factorizations,
            stage: "",
            unknowns: 0,
        }
    }

    pub(crate) fn new(
        step: usize,
        time: f64,
        iteration: usize,
        (stage, unknowns): (&'static str, usize),
        progress: Progress,
    ) -> Self {
        Self {
            step,
            time,
            iteration,
            residual: progress.residual,
            relative_residual: progress.relative_residual,
            relative_residual_before: progress.relative_residual_before,
            energy: progress.value,
            step_norm: progress.step_norm,
            shift: progress.shift,
            refused: progress.refused,
            cg_iterations: progress.work.cg_iterations,
            factorizations: progress.work.factorizations,
            stage,
            unknowns,
        }
    }
}
