//! The minimiser on functions of two unknowns, whose minima are known.

use std::ops::ControlFlow;
use std::sync::Arc;

use approx::assert_abs_diff_eq;
use nalgebra_sparse::{CooMatrix, CscMatrix};

use super::failure::Failure;
use super::metric::Metric;
use super::minimizer::{Goal, Minimizer, Outcome};
use super::objective::{Lag, Objective, Space, Value};
use super::policy::Policy;
use crate::numerics::linear::{Graph, Pattern, SymmetricMatrix};
use crate::numerics::math::dot;

/// The value, the gradient, and the Hessian's `[xx, xy, yy]`.
type Jet = (f64, [f64; 2], [f64; 3]);

struct Plane(fn(f64, f64) -> Jet);

impl Objective for Plane {
    fn value(&self, x: &[f64]) -> Value {
        Value::sum([self.0(x[0], x[1]).0])
    }

    fn linearize(
        &self,
        x: &[f64],
        _: Option<Lag<'_>>,
        gradient: &mut [f64],
        hessian: &mut SymmetricMatrix,
    ) -> Vec<f64> {
        let (_, slopes, [xx, xy, yy]) = self.0(x[0], x[1]);
        gradient.copy_from_slice(&slopes);
        *hessian = SymmetricMatrix::zeros(hessian.pattern().clone());
        [(0, 0, xx), (1, 0, xy), (1, 1, yy)]
            .into_iter()
            .for_each(|(row, column, value)| hessian.add_block(row, column, &[value], 1));
        vec![0.5; 2]
    }

    fn overshoot(&self, _: &[f64], _: &[f64], gradient: &mut [f64]) {
        gradient.fill(0.0);
    }

    fn safe_fraction(&self, _: &[f64], _: &[f64]) -> f64 {
        f64::INFINITY
    }
}

fn space() -> Space {
    let mut graph = Graph::new(2);
    graph.couple(&[0, 1]);
    Space {
        pattern: Arc::new(Pattern::new(&graph, &[0, 1], |_| 1)),
        free: vec![true; 2],
        body: vec![0; 2],
        mass: vec![1.0; 2],
        metric: CscMatrix::identity(2),
        length: 1.0,
    }
}

const GOAL: Goal = Goal { tolerance: 1e-10, max_iterations: 60, stable: true };

fn minimize(objective: &Plane, start: [f64; 2]) -> (Result<Outcome, Failure>, Vec<f64>, Vec<f64>) {
    let (mut x, mut values) = (start.to_vec(), Vec::new());
    let outcome = Minimizer::new(&Arc::new(space()), &Policy::default()).minimize(
        objective,
        &mut (),
        &mut x,
        None,
        GOAL,
        &mut |progress, _| {
            values.push(progress.value);
            ControlFlow::Continue(())
        },
    );
    (outcome, x, values)
}

#[test]
fn descends_rosenbrocks_valley_from_an_indefinite_start() {
    let valley = Plane(|x, y| {
        let side = y - x * x;
        (
            (1.0 - x).powi(2) + 100.0 * side * side,
            [2.0 * (x - 1.0) - 400.0 * x * side, 200.0 * side],
            [2.0 - 400.0 * side + 800.0 * x * x, -400.0 * x, 200.0],
        )
    });
    let (outcome, x, values) = minimize(&valley, [-1.2, 2.0]);
    assert_eq!(outcome, Ok(Outcome { stable: Some(true), saddles_left: 0 }));
    assert_abs_diff_eq!(x[..], [1.0, 1.0][..], epsilon = 1e-8);
    assert!(values.is_sorted_by(|a, b| a >= b));
}

#[test]
fn gives_up_at_a_jump_in_the_value() {
    let cliff =
        Plane(|x, y| (x * x + y * y + if x < 0.5 { 10.0 } else { 0.0 }, [2.0 * x, 2.0 * y], [2.0, 0.0, 2.0]));
    let (outcome, x, _) = minimize(&cliff, [1.0, 0.0]);
    assert_eq!(outcome, Err(Failure::NoDescent));
    assert_abs_diff_eq!(x[0], 0.5, epsilon = 1e-9);
}

#[test]
fn leaves_a_saddle_that_the_gradient_cannot_see() {
    let wells = Plane(|x, y| {
        (x * x + (y * y - 1.0).powi(2), [2.0 * x, 4.0 * y * (y * y - 1.0)], [2.0, 0.0, 12.0 * y * y - 4.0])
    });
    let (outcome, x, _) = minimize(&wells, [1.0, 0.0]);
    assert_eq!(outcome, Ok(Outcome { stable: Some(true), saddles_left: 1 }));
    assert_abs_diff_eq!([x[0], x[1].abs()][..], [0.0, 1.0][..], epsilon = 1e-9);
}

#[test]
fn a_neutral_mode_is_not_a_saddle() {
    let trough = Plane(|x, y| ((x + y).powi(2), [2.0 * (x + y); 2], [2.0; 3]));
    assert_eq!(minimize(&trough, [0.3, 0.1]).0, Ok(Outcome { stable: Some(true), saddles_left: 0 }));
}

#[test]
fn a_slope_with_no_minimum_is_a_failure() {
    assert_eq!(
        minimize(&Plane(|x, y| (x + y * y, [1.0, 2.0 * y], [0.0, 0.0, 2.0])), [0.0, 1.0]).0,
        Err(Failure::OutOfIterations)
    );
}

#[test]
fn an_overflow_is_a_failure() {
    assert_eq!(
        minimize(&Plane(|x, _| (x.exp(), [x.exp(), 0.0], [x.exp(), 0.0, 1.0])), [1e3, 0.0]).0,
        Err(Failure::NotFinite)
    );
}

/// A chain of a hundred equal links, of which one turns.
#[test]
fn the_metric_grows_where_a_step_turned_and_nowhere_else() {
    let (count, mut links) = (101, CooMatrix::new(101, 101));
    for to in 1..count {
        for (row, column, value) in
            [(to, to, 1.0), (to - 1, to - 1, 1.0), (to, to - 1, -1.0), (to - 1, to, -1.0)]
        {
            links.push(row, column, value);
        }
    }
    let mut graph = Graph::new(count);
    (1..count).for_each(|to| graph.couple(&[to - 1, to]));
    let pattern = Arc::new(Pattern::new(&graph, &Vec::from_iter(0..count), |_| 1));
    let space = Space { pattern, metric: CscMatrix::from(&links), ..space() };
    let turning = |link: usize| Vec::from_iter((0..count).map(|node| f64::from(node > link)));
    let mut metric = Metric::new(&space);
    let square = |metric: &Metric, step: Vec<f64>| dot(&step, &metric.times(&step));
    (0..60).for_each(|_| metric.learn(&space, &turning(20)));
    // Each end of the link has half of all the rotation, on a hundredth of the length.
    assert_abs_diff_eq!(square(&metric, turning(20)), 51.0, epsilon = 1e-6);
    assert_abs_diff_eq!(square(&metric, turning(60)), 1.0, epsilon = 1e-9);
    assert_abs_diff_eq!(square(&metric, vec![1.0; count]), 0.0, epsilon = 1e-9);
    metric.forget(&space);
    assert_abs_diff_eq!(square(&metric, turning(20)), 1.0, epsilon = 1e-9);
}
