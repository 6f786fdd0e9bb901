use std::sync::Arc;

use approx::assert_abs_diff_eq;
use nalgebra::{DMatrix, DVector};
use nalgebra_sparse::CscMatrix;
use sprs::TriMat;

use super::error::LinearError;
use super::graph::Graph;
use super::matrix::SymmetricMatrix;
use super::pattern::Pattern;
use super::solver::{LinearSolver, Solver};
use crate::numerics::math::Random;

const NODES: usize = 40;
const METHODS: [LinearSolver; 3] = [LinearSolver::Cholesky, LinearSolver::BlockJacobi, LinearSolver::Direct];

/// A positive definite matrix of mixed block widths, and its twin summed entry by entry in sprs.
fn twins(seed: u64) -> (SymmetricMatrix, sprs::CsMat<f64>) {
    let mut random = Random::new(seed);
    let pairs: Vec<_> = (0..3 * NODES)
        .map(|index| [index % NODES, (index + 1 + (random.fraction() * 9.0) as usize) % NODES])
        .collect();
    let mut graph = Graph::new(NODES);
    pairs.iter().for_each(|pair| graph.couple(pair));
    let order: Vec<_> = (0..NODES).collect();
    let pattern = Arc::new(Pattern::new(&graph, &order, |node| if node % 3 == 0 { 1 } else { 3 }));
    let mut matrix = SymmetricMatrix::zeros(pattern.clone());
    let mut twin = TriMat::new((pattern.size(), pattern.size()));

    for pair in pairs {
        let root = DMatrix::from_fn(6, 6, |_, _| random.signed());
        let local = &root * root.transpose();
        for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if pair[a] >= pair[b] {
                matrix.add_block(pair[a], pair[b], &local.as_slice()[3 * a + 18 * b..], 6);
            }
            for (i, row) in pattern.unknowns(pair[a]).enumerate() {
                for (j, column) in pattern.unknowns(pair[b]).enumerate() {
                    twin.add_triplet(row, column, local[(3 * a + i, 3 * b + j)]);
                }
            }
        }
    }
    (matrix, twin.to_csr())
}

fn twin_product(twin: &sprs::CsMat<f64>, vector: &[f64]) -> Vec<f64> {
    let mut product = vec![0.0; vector.len()];
    sprs::prod::mul_acc_mat_vec_csr(twin.view(), vector, &mut product);
    product
}

fn wavy(size: usize) -> Vec<f64> {
    (0..size).map(|index| (index as f64).cos()).collect()
}

#[test]
fn product_matches_sprs() {
    let (matrix, twin) = twins(1);
    let vector = wavy(twin.rows());
    assert_abs_diff_eq!(matrix.times(&vector)[..], twin_product(&twin, &vector)[..], epsilon = 1e-11);
}

#[test]
fn every_method_solves_the_free_rows_and_notices_indefiniteness() {
    let (matrix, twin) = twins(2);
    let size = twin.rows();
    let free: Vec<_> = (0..size).map(|index| index % 7 != 0).collect();
    let expected: Vec<_> =
        wavy(size).iter().zip(&free).map(|(value, &free)| value * f64::from(free)).collect();
    let rhs = twin_product(&twin, &expected);
    for method in METHODS {
        let mut solver =
            Solver::new(method, matrix.pattern().clone(), free.clone(), &CscMatrix::identity(size));
        solver.set_matrix(&matrix, 0.0, false);
        assert_abs_diff_eq!(solver.solve(&rhs, 1e-12).unwrap()[..], expected[..], epsilon = 1e-9);
        solver.set_matrix(&matrix, -8.0, false);
        assert_eq!(solver.solve(&rhs, 1e-12), Err(LinearError::Indefinite), "{method:?}");
    }
}

#[test]
fn a_factor_is_kept_while_it_works_and_renewed_when_it_does_not() {
    let (matrix, _) = twins(3);
    let size = matrix.pattern().size();
    let mut solver = Solver::new(
        LinearSolver::Cholesky,
        matrix.pattern().clone(),
        vec![true; size],
        &CscMatrix::identity(size),
    );
    let mut factorizations = |matrix: &SymmetricMatrix, shift| {
        solver.set_matrix(matrix, shift, true);
        let solution = solver.solve(&wavy(size), 1e-10).unwrap();
        assert_abs_diff_eq!(solver.matrix().times(&solution)[..], wavy(size)[..], epsilon = 1e-8);
        solver.take_work().factorizations
    };
    assert_eq!(factorizations(&matrix, 0.0), 1);
    assert_eq!(factorizations(&matrix, 1e-4), 0);
    assert_eq!(factorizations(&matrix, 1e3), 1);
    let mut coupled = SymmetricMatrix::zeros(Arc::new(matrix.pattern().with([(29, 5), (20, 3)].into_iter())));
    let owners = matrix.pattern().owners();
    for (row, column, value) in matrix.lower_entries() {
        let mut block = [0.0; 9];
        let [i, j] = [row, column].map(|unknown| unknown - matrix.pattern().unknowns(owners[unknown]).start);
        block[3 * j + i] = value;
        if owners[row] == owners[column] {
            block[3 * i + j] = value;
        }
        coupled.add_block(owners[row], owners[column], &block, 3);
    }
    coupled.add_block(29, 5, &[0.01; 9], 3);
    // A new pattern, as when contact pairs change, keeps the factor too, and is analysed when it must be.
    assert_eq!(factorizations(&coupled, 1e3), 0);
    assert_eq!(factorizations(&coupled, 0.0), 1);
}

#[test]
fn the_banded_order_unscrambles_a_chain() {
    let label = |place: usize| place * 17 % NODES;
    let mut graph = Graph::new(NODES);
    (1..NODES).for_each(|place| graph.couple(&[label(place - 1), label(place)]));
    let mut chain: Vec<_> = (0..NODES).map(label).collect();
    let order = graph.banded_order();
    if order[0] != chain[0] {
        chain.reverse();
    }
    assert_eq!(order, chain);
}

/// Points on a square grid, whose neighbours are tied stiffly. Those two apart share a soft hinge of stiffness about one.
fn grid(side: usize, inertia: f64) -> SymmetricMatrix {
    let ties = |apart: usize| {
        let along = (0..side * side)
            .filter(move |node| node % side + apart < side)
            .map(move |node| [node, node + apart]);
        along.chain((0..side * (side - apart)).map(move |node| [node, node + apart * side]))
    };
    let (mut graph, mut random) = (Graph::new(side * side), Random::new(4));
    [1, 2].into_iter().for_each(|apart| ties(apart).for_each(|pair| graph.couple(&pair)));
    let mut matrix =
        SymmetricMatrix::zeros(Arc::new(Pattern::new(&graph, &Vec::from_iter(0..side * side), |_| 3)));
    for (pair, stiffness) in ties(1).map(|pair| (pair, 1e3)).chain(ties(2).map(|pair| (pair, 1.0))) {
        let strain = DVector::from_fn(6, |_, _| random.signed());
        let local = &strain * strain.transpose() * stiffness;
        for (a, b) in [(0, 0), (1, 0), (1, 1)] {
            matrix.add_block(pair[a], pair[b], &local.as_slice()[3 * a + 18 * b..], 6);
        }
    }
    matrix.add_inertia(vec![inertia; 3 * side * side]);
    matrix
}

fn solver_of(method: LinearSolver, matrix: &SymmetricMatrix) -> Solver {
    let size = matrix.pattern().size();
    let mut solver =
        Solver::new(method, matrix.pattern().clone(), vec![true; size], &CscMatrix::identity(size));
    solver.set_matrix(matrix, 0.0, false);
    solver
}

#[test]
fn fronts_of_several_strips_give_the_same_bits_on_any_threads() {
    let matrix = grid(45, 1.0);
    let expected = wavy(matrix.pattern().size());
    let solutions = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            solver_of(LinearSolver::Direct, &matrix).solve(&matrix.times(&expected), 0.0).unwrap()
        })
    });
    assert_abs_diff_eq!(solutions[0][..], expected[..], epsilon = 1e-10);
    assert_eq!(solutions[0], solutions[1]);
}

#[test]
fn a_pattern_keeps_its_extra_blocks_only_when_asked() {
    let first = grid(6, 1.0).pattern().with([(35, 0)].into_iter());
    let has = |pattern: Pattern| [35, 34].map(|row| pattern.slot(row, 0).is_some());
    assert_eq!(has(first.with([(34, 0)].into_iter())), [false, true]);
    assert_eq!(has(first.with_more([(34, 0)].into_iter())), [true, true]);
}
