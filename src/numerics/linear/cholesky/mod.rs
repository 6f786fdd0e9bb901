//! A sparse Cholesky factor of the free rows and columns. Subtrees are worked on in
//! parallel, and no sum's order depends on the threads.

mod buffers;
mod dense;
mod elimination;
mod factor;
mod front;
mod ordering;
mod precision;
mod substitution;
mod yardstick;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use self::buffers::{Buffers, resized, zeros};
use self::elimination::Elimination;
use self::factor::Factorization;
use self::front::Front;
use self::ordering::AdjacencyGraph;
use self::substitution::Substitution;
use self::yardstick::Yardstick;
use super::error::LinearError;
use super::matrix::SymmetricMatrix;
use super::pattern::Pattern;
use crate::numerics::lanes::{LANES, Lines};
use crate::numerics::parts::Part;

/// Nested dissection is tried if a factorisation takes more operations than this for each link of the graph.
const WORTH_DISSECTING: f64 = 4000.0;
/// With more links than this, nested dissection is tried at once, beside minimum degree.
const SURELY_DISSECTED: usize = 300_000;
/// An order is kept for a new pattern until the work has grown by this factor. A new one costs several
/// factorisations.
const STALE_ORDER: f64 = 1.6;
/// A factor with more entries than this is stored in single precision, since solves with it wait on memory.
/// It is still computed in double, so its error grows only with the root of the matrix's condition number.
const LARGE: usize = 200_000;
/// A factorisation does about this many operations in the time that one iteration of CG spends on each entry of the
/// factor.
const OPERATIONS_PER_ENTRY: f64 = 80.0;
/// Gathering the matrix makes a new factor worth at least so many iterations.
const LEAST_WORTH: f64 = 2.0;
/// An old factor that needs more than so many iterations is too stale to go on with.
const MOST_WORTH: f64 = 25.0;

enum Values {
    Single(Lines<f32>),
    Double(Lines),
    Yardstick(Box<Yardstick>),
}

/// An order of elimination, and the work that it took on the pattern that it was found for.
#[derive(Clone)]
pub struct Order {
    pub nodes: Arc<[usize]>,
    pub work: f64,
}

impl Order {
    fn find(graph: &AdjacencyGraph) -> Result<Self, LinearError> {
        let with_work =
            |nodes: Vec<usize>| Self { work: Elimination::new(graph, &nodes).work(), nodes: nodes.into() };
        let (quick, dissected) =
            (|| graph.minimum_degree().map(with_work), || graph.nested_dissection().map(with_work));
        let (quick, dissected) = if graph.links() > SURELY_DISSECTED {
            rayon::join(quick, dissected)
        } else {
            let quick = quick()?;
            let dissected = (quick.work > WORTH_DISSECTING * graph.links() as f64).then(dissected);
            (Ok(quick), dissected.flatten())
        };
        quick.map(|quick| dissected.filter(|order| order.work < quick.work).unwrap_or(quick))
    }
}

pub struct Cholesky {
    pub pattern: Arc<Pattern>,
    pub order: Order,
    /// The floating-point operations of a factorisation.
    pub work: f64,
    fronts: Vec<Front>,
    values: Values,
    pivots: Lines,
    buffers: Buffers,
    bands: Mutex<Lines>,
}

/// What the factor of one pattern leaves to that of the next. Fresh memory is slow to touch.
#[derive(Default)]
pub struct Leftovers {
    pub order: Option<Order>,
    values: Lines<f32>,
    buffers: Option<Buffers>,
}

impl Cholesky {
    pub fn into_leftovers(self) -> Leftovers {
        let values = if let Values::Single(values) = self.values { values } else { Lines::default() };
        Leftovers { order: Some(self.order), values, buffers: Some(self.buffers) }
    }

    /// Finds the factor's pattern, in an `earlier` order of the same free unknowns if that will still do.
    /// An `exact` factor is never rounded.
    pub fn analyze(
        pattern: &Arc<Pattern>,
        free: &[bool],
        earlier: Leftovers,
        exact: bool,
    ) -> Result<Self, LinearError> {
        let graph = AdjacencyGraph::new(pattern, free);
        let eliminated = |order: Order| (Elimination::new(&graph, &order.nodes), order);
        let (elimination, order) =
            match earlier.order.filter(|order| order.nodes.len() == graph.blocks.len()).map(eliminated) {
                Some((elimination, order)) if elimination.work() <= STALE_ORDER * order.work => {
                    (elimination, order)
                }
                _ => eliminated(Order::find(&graph)?),
            };
        let fronts = front::fronts(pattern, free, &graph, &elimination.supernodes());
        let (values, bands) = fronts.last().map_or((0, 0), |root| (root.values.end, root.bands.end));
        Ok(Self {
            pattern: pattern.clone(),
            order,
            work: elimination.work(),
            values: if Part::Factor.is_off() {
                let unknowns = fronts.iter().flat_map(|front| &front.unknowns).copied().collect();
                Values::Yardstick(Box::new(Yardstick::analyze(pattern, unknowns)?))
            } else if exact || elimination.entries() <= LARGE {
                Values::Double(zeros(values)?)
            } else {
                Values::Single(resized(earlier.values, values)?)
            },
            fronts,
            pivots: zeros(bands)?,
            buffers: earlier.buffers.unwrap_or_else(Buffers::new),
            bands: Mutex::new(zeros(bands)?),
        })
    }

    /// About how many iterations of CG cost as much as a new factor. Dense products run several times as fast as solves.
    pub fn worth_in_iterations(&self) -> usize {
        let entries = self.fronts.last().map_or(0, |root| LANES * root.values.end).max(1);
        (LEAST_WORTH + self.work / entries as f64 / OPERATIONS_PER_ENTRY).min(MOST_WORTH) as usize
    }

    /// After an error the factor is unusable until the next success.
    pub fn factorize(&mut self, matrix: &SymmetricMatrix) -> Result<(), LinearError> {
        let root = self.fronts.len() - 1;
        let job = Factorization {
            fronts: &self.fronts,
            matrix: matrix.values(),
            buffers: &self.buffers,
            failure: OnceLock::new(),
        };
        match &mut self.values {
            Values::Single(values) => job.subtree(root, values, &mut self.pivots).map(drop),
            Values::Double(values) => job.subtree(root, values, &mut self.pivots).map(drop),
            Values::Yardstick(factor) => factor.factorize(matrix),
        }
    }

    pub fn solve(&self, rhs: &[f64], solution: &mut [f64]) {
        let (fronts, pivots, bands) =
            (&self.fronts, &self.pivots, &mut *self.bands.lock().unwrap_or_else(PoisonError::into_inner));
        match &self.values {
            Values::Single(values) => Substitution { fronts, values, pivots }.solve(rhs, solution, bands),
            Values::Double(values) => Substitution { fronts, values, pivots }.solve(rhs, solution, bands),
            Values::Yardstick(factor) => factor.solve(rhs, solution),
        }
    }
}
