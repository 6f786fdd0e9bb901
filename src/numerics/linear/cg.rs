//! faer's preconditioned conjugate gradients on plain slices.

use std::fmt;

use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::matrix_free::conjugate_gradient::{
    CgError, CgParams, conjugate_gradient, conjugate_gradient_scratch,
};
use faer::matrix_free::{InitialGuessStatus, LinOp, Precond};
use faer::{MatMut, MatRef, Par};

/// Writes the image of its first argument into its second.
pub type Map<'a> = &'a (dyn Fn(&[f64], &mut [f64]) + Sync);

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Converged,
    OutOfIterations,
    NegativeCurvature,
}

/// Iterates from zero until the residual is below `tolerance × |rhs|`. Returns the iteration count
/// and why it stopped; `solution` holds the last iterate in every case.
pub fn solve(
    matrix: Map<'_>,
    preconditioner: Map<'_>,
    rhs: &[f64],
    solution: &mut [f64],
    tolerance: f64,
    max_iterations: usize,
) -> (usize, Ending) {
    let size = rhs.len();
    let (matrix, preconditioner) = (Operator { size, map: matrix }, Operator { size, map: preconditioner });
    let mut buffer = MemBuffer::new(conjugate_gradient_scratch(preconditioner, matrix, 1, Par::Seq));
    // faer 0.24 leaves its residual unset when told that the guess is zero, so it is not told.
    let params = CgParams {
        initial_guess: InitialGuessStatus::MaybeNonZero,
        rel_tolerance: tolerance,
        max_iters: max_iterations,
        ..Default::default()
    };
    solution.fill(0.0);
    let mut iterations = 0;
    let result = conjugate_gradient(
        MatMut::from_column_major_slice_mut(solution, size, 1),
        preconditioner,
        matrix,
        MatRef::from_column_major_slice(rhs, size, 1),
        params,
        |_| iterations += 1,
        Par::Seq,
        MemStack::new(&mut buffer),
    );
    let ending = match result {
        Ok(_) => Ending::Converged,
        Err(CgError::NoConvergence { .. }) => Ending::OutOfIterations,
        Err(_) => Ending::NegativeCurvature,
    };
    (iterations, ending)
}

#[derive(Clone, Copy)]
struct Operator<'a> {
    size: usize,
    map: Map<'a>,
}

impl fmt::Debug for Operator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Operator({})", self.size)
    }
}

impl LinOp<f64> for Operator<'_> {
    fn apply_scratch(&self, _: usize, _: Par) -> StackReq {
        StackReq::EMPTY
    }

    fn nrows(&self) -> usize {
        self.size
    }

    fn ncols(&self) -> usize {
        self.size
    }

    fn apply(&self, out: MatMut<'_, f64>, rhs: MatRef<'_, f64>, _: Par, _: &mut MemStack) {
        let rhs = rhs.col(0).try_as_col_major().expect("CG's vectors are contiguous").as_slice();
        let out = out.col_mut(0).try_as_col_major_mut().expect("CG's vectors are contiguous").as_slice_mut();
        if rhs.iter().all(|&value| value == 0.0) {
            out.fill(0.0);
        } else {
            (self.map)(rhs, out);
        }
    }

    fn conj_apply(&self, out: MatMut<'_, f64>, rhs: MatRef<'_, f64>, par: Par, stack: &mut MemStack) {
        self.apply(out, rhs, par, stack);
    }
}

impl Precond<f64> for Operator<'_> {}
