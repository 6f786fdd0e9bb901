//! Solves a sequence of related systems, renewing the preconditioner only when it must.

use std::sync::Arc;
use std::time::Instant;

use nalgebra_sparse::CscMatrix;

use super::cg;
use super::cg::Ending;
use super::cholesky::{Cholesky, Order};
use super::error::LinearError;
use super::jacobi::BlockJacobi;
use super::matrix::{Summand, SymmetricMatrix};
use super::pattern::Pattern;
use crate::numerics::effort::{Cancellation, Clock, Phase};

/// How Newton's linear systems are solved. All three reach the same tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinearSolver {
    /// Conjugate gradients, preconditioned by a sparse Cholesky factor that is kept while it works.
    #[default]
    Cholesky,
    /// Conjugate gradients, preconditioned by the diagonal blocks. It needs the least memory, and is
    /// slow on stiff sheets.
    BlockJacobi,
    /// A new factor for every system and no iteration, to check the others against.
    Direct,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    pub cg_iterations: usize,
    pub factorizations: usize,
}

/// With its own factor, CG only polishes away rounding.
const NEW_FACTOR_ITERATIONS: usize = 5;
/// Exact arithmetic would need one iteration for each unknown.
const JACOBI_ITERATIONS_PER_UNKNOWN: usize = 10;

/// The relative tolerance of a solve that only gives a direction. The trust region judges the result, so two digits
/// do.
const ROUGH: f64 = 1e-2;
/// Raising the diagonal by its own rounding error keeps that error from turning a zero eigenvalue,
/// such as a free translation's, negative.
const PIVOT_MARGIN: f64 = 16.0 * f64::EPSILON;

#[derive(Clone, Copy, PartialEq)]
enum Age {
    Unusable,
    Old,
    Current,
}

pub struct Solver {
    method: LinearSolver,
    free: Vec<bool>,
    matrix: SymmetricMatrix,
    metric: Summand,
    cholesky: Option<Cholesky>,
    /// The order to try in the first analysis.
    recalled: Option<Order>,
    jacobi: Option<BlockJacobi>,
    age: Age,
    work: Work,
    pub clock: Clock,
    pub cancellation: Cancellation,
}

impl Solver {
    /// Solutions are zero wherever `free` is false.
    pub fn new(
        method: LinearSolver,
        pattern: Arc<Pattern>,
        free: Vec<bool>,
        metric: &CscMatrix<f64>,
    ) -> Self {
        Self {
            metric: Summand::new(&pattern, metric),
            method,
            free,
            matrix: SymmetricMatrix::zeros(pattern),
            cholesky: None,
            recalled: None,
            jacobi: None,
            age: Age::Unusable,
            work: Work::default(),
            clock: Clock::default(),
            cancellation: Cancellation::default(),
        }
    }

    /// Gives the metric other values, for the matrices that follow.
    pub fn set_metric(&mut self, values: &[f64]) {
        self.metric.values.copy_from_slice(values);
    }

    /// Takes `base + shift × metric` as the matrix. With `reuse`, the last factor is tried first.
    pub fn set_matrix(&mut self, base: &SymmetricMatrix, shift: f64, reuse: bool) {
        self.clock.time(Phase::Assembly, || self.matrix.assign_sum(base, shift, &self.metric));
        self.matrix.scale_diagonal(1.0 + PIVOT_MARGIN);
        let reusable =
            self.method == LinearSolver::Cholesky && self.cholesky.is_some() && self.age != Age::Unusable;
        self.age = if reuse && reusable { Age::Old } else { Age::Unusable };
    }

    /// All that it carries over once its factor is forgotten.
    pub fn order(&self) -> Option<Order> {
        self.cholesky.as_ref().map(|cholesky| &cholesky.order).or(self.recalled.as_ref()).cloned()
    }

    /// Makes a new solver go on as the one with this `order` does after [`Self::forget_factor`].
    pub fn recall(&mut self, order: Option<Order>) {
        self.recalled = order;
    }

    pub fn forget_factor(&mut self) {
        self.age = Age::Unusable;
    }

    pub fn matrix(&self) -> &SymmetricMatrix {
        &self.matrix
    }

    /// Whether the last solve made do with an earlier matrix's factor.
    pub fn is_reusing(&self) -> bool {
        self.age == Age::Old
    }

    /// The work done since the last call.
    pub fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.work)
    }

    /// Aims at a residual of `tolerance × |rhs|`. Where rounding or the iteration cap prevents that,
    /// the last iterate is returned: it still lowers the quadratic model.
    pub fn solve(&mut self, rhs: &[f64], tolerance: f64) -> Result<Vec<f64>, LinearError> {
        let mut rhs = rhs.to_vec();
        clear_held(&mut rhs, &self.free);
        let mut solution = vec![0.0; rhs.len()];
        if rhs.iter().all(|&value| value == 0.0) {
            return Ok(solution);
        }
        let patience = self.cholesky.as_ref().map_or(0, Cholesky::worth_in_iterations);
        if self.age == Age::Old
            && self.iterate(&rhs, &mut solution, tolerance, patience)? == Ending::Converged
        {
            return Ok(solution);
        }
        if self.age != Age::Current {
            self.renew()?;
        }
        // What the factor leaves out takes at most an iteration for each of its columns.
        let rank: usize = self.matrix.dense.iter().map(|term| term.columns.len()).sum();
        let cap = match self.method {
            LinearSolver::Direct if rank == 0 => return self.solve_roughly(&rhs),
            LinearSolver::Direct | LinearSolver::Cholesky => NEW_FACTOR_ITERATIONS + rank,
            LinearSolver::BlockJacobi => JACOBI_ITERATIONS_PER_UNKNOWN * rhs.len(),
        };
        match self.iterate(&rhs, &mut solution, tolerance, cap)? {
            Ending::NegativeCurvature => Err(LinearError::Indefinite),
            Ending::Converged | Ending::OutOfIterations => Ok(solution),
        }
    }

    /// A solution that only has to point the right way. A new factor of the whole matrix needs no iteration for that.
    pub fn solve_roughly(&mut self, rhs: &[f64]) -> Result<Vec<f64>, LinearError> {
        if self.age != Age::Current
            || self.method == LinearSolver::BlockJacobi
            || !self.matrix.dense.is_empty()
        {
            return self.solve(rhs, ROUGH);
        }
        let (started, mut solution) = (Instant::now(), vec![0.0; rhs.len()]);
        self.precondition(rhs, &mut solution);
        self.clock.charge(Phase::Solves, started);
        self.unless_cancelled(solution)
    }

    /// Factorises the matrix, whatever the method: CG can miss a negative eigenvalue.
    pub fn prove_positive_definite(&mut self) -> Result<(), LinearError> {
        if !self.free.contains(&true) {
            return Ok(());
        }
        if self.method == LinearSolver::BlockJacobi { self.factorize() } else { self.renew() }
    }

    fn renew(&mut self) -> Result<(), LinearError> {
        self.age = Age::Unusable;
        if self.method == LinearSolver::BlockJacobi {
            self.jacobi = Some(BlockJacobi::new(&self.matrix, &self.free)?);
        } else {
            self.factorize()?;
        }
        self.age = Age::Current;
        Ok(())
    }

    /// The symbolic analysis is repeated only for a new pattern.
    fn factorize(&mut self) -> Result<(), LinearError> {
        let matrix = &self.matrix;
        let stale = self.cholesky.take_if(|cholesky| !Arc::ptr_eq(&cholesky.pattern, matrix.pattern()));
        let (mut earlier, exact) =
            (stale.map(Cholesky::into_leftovers).unwrap_or_default(), self.method == LinearSolver::Direct);
        earlier.order = earlier.order.or(self.recalled.take());
        let analyze = || Cholesky::analyze(matrix.pattern(), &self.free, earlier, exact);
        let cholesky = match &mut self.cholesky {
            Some(cholesky) => cholesky,
            none => none.insert(self.clock.time(Phase::Analysis, analyze)?),
        };
        self.work.factorizations += 1;
        self.clock.time(Phase::Factorization, || cholesky.factorize(matrix))?;
        self.clock.operations += cholesky.work;
        Ok(())
    }

    /// With the last factor, whatever its age.
    pub fn precondition(&self, rhs: &[f64], solution: &mut [f64]) {
        match (&self.jacobi, &self.cholesky) {
            (Some(jacobi), _) => jacobi.solve(rhs, solution),
            (None, Some(cholesky)) => cholesky.solve(rhs, solution),
            (None, None) => solution.copy_from_slice(rhs),
        }
    }

    fn iterate(
        &mut self,
        rhs: &[f64],
        solution: &mut [f64],
        tolerance: f64,
        cap: usize,
    ) -> Result<Ending, LinearError> {
        let started = Instant::now();
        let multiply = |vector: &[f64], product: &mut [f64]| {
            // CG has no other way out than a breakdown.
            if self.cancellation.is_due() {
                return product.fill(0.0);
            }
            self.matrix.multiply(vector, product);
            clear_held(product, &self.free);
        };
        let (iterations, ending) =
            cg::solve(&multiply, &|rhs, out| self.precondition(rhs, out), rhs, solution, tolerance, cap);
        self.work.cg_iterations += iterations;
        self.clock.charge(Phase::Solves, started);
        self.unless_cancelled(ending)
    }

    fn unless_cancelled<T>(&self, result: T) -> Result<T, LinearError> {
        if self.cancellation.is_due() { Err(LinearError::Cancelled) } else { Ok(result) }
    }
}

fn clear_held(vector: &mut [f64], free: &[bool]) {
    for (value, _) in vector.iter_mut().zip(free).filter(|(_, free)| !**free) {
        *value = 0.0;
    }
}
