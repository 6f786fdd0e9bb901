//! Pressure and the drag law during a solve. They are follower loads with no potential, so each Newton iteration uses their linear
//! model. The symmetric part of its Jacobian joins the Hessian, and the rest is applied to the step.

use std::sync::Arc;

use nalgebra::{DMatrix, Matrix3};
use rayon::prelude::*;

use super::coefficients::Coefficients;
use super::model::ForceModel;
use super::motion::Motion;
use crate::discretization::Discretization;
use crate::element::{Air, Node, PointLoad};
use crate::numerics::linear::{Pattern, SymmetricMatrix};
use crate::numerics::math::{Vec3, add_scaled, difference};
use crate::numerics::newton::{Failure, Interaction};
use crate::state::State;

/// One cloth's linear model, point by point.
struct Sheet {
    /// The wind's force and the pressure's.
    forces: Vec<[Vec3; 2]>,
    /// The derivative of minus the forces' sum, by each node of the point's triangle.
    slopes: Vec<Matrix3<f64>>,
}

/// One point of quadrature of a [`Sheet`].
struct Point<'a> {
    nodes: &'a [Node],
    weights: &'a [[f64; 3]],
    forces: [Vec3; 2],
    slopes: &'a [Matrix3<f64>],
}

pub struct Airflow {
    model: Arc<Discretization>,
    motion: Motion,
    sheets: Vec<Sheet>,
    at: Vec<f64>,
}

impl Airflow {
    pub fn new(model: &Arc<Discretization>) -> Self {
        Self { model: model.clone(), motion: Motion::default(), sheets: Vec::new(), at: Vec::new() }
    }

    fn update(&mut self, x: &[f64]) {
        let velocities = self.motion.velocities(x);
        self.sheets = self.model.airs.iter().map(|air| self.sheet(air, x, &velocities, 1.0)).collect();
        self.at = x.to_vec();
    }

    /// With this share of the stated `pressure`.
    fn sheet(&self, air: &Air, x: &[f64], velocities: &[f64], pressure: f64) -> Sheet {
        let (layout, rule, gust) =
            (&self.model.potential.layout, air.rule(), air.wind.gust(self.motion.time));
        let (width, count, share) =
            (rule[0].len(), air.pressures.len() * rule.len(), self.motion.load_factor);
        let mut slopes = vec![Matrix3::zeros(); count * width];
        let forces = slopes.par_chunks_mut(width).enumerate().map(|(point, slopes)| {
            let (triangle, weights) = (point / rule.len(), &rule[point % rule.len()]);
            let nodes = || air.nodes[triangle * width..].iter().zip(weights);
            let sum = |values: &[f64], part: usize| -> Vec3 {
                nodes().map(|(&node, weights)| layout.point(values, node) * weights[part]).sum()
            };
            let [wind, shear] = air.wind.with_shear(sum(x, 0));
            let relative = wind + gust - sum(velocities, 0);
            let load = PointLoad::new(
                [sum(x, 1), sum(x, 2)],
                pressure * air.pressures[triangle],
                air.resistance,
                relative,
            );
            for (slope, (&node, &[value, first, second])) in slopes.iter_mut().zip(nodes()) {
                let felt = shear * air.wind.up.transpose()
                    - Matrix3::from_diagonal(&self.motion.rates(layout, node));
                *slope =
                    (load.by_tangent[0] * first + load.by_tangent[1] * second + load.by_wind * felt * value)
                        * -share;
            }
            load.forces.map(|force| force * share)
        });
        Sheet { forces: forces.collect(), slopes }
    }

    /// Each triangle's points.
    fn triangles(&self) -> impl Iterator<Item = impl Iterator<Item = Point<'_>> + Clone> {
        self.model.airs.iter().zip(&self.sheets).flat_map(|(air, sheet)| {
            let (rule, width) = (air.rule(), air.rule()[0].len());
            air.nodes.chunks(width).enumerate().map(move |(triangle, nodes)| {
                rule.iter().zip(triangle * rule.len()..).map(move |(weights, point)| Point {
                    nodes,
                    weights,
                    forces: sheet.forces[point],
                    slopes: &sheet.slopes[point * width..][..width],
                })
            })
        })
    }

    /// The wind's and the pressure's force on each unknown at the last point.
    fn forces(&self) -> [Vec<f64>; 2] {
        let (layout, mut forces) = (&self.model.potential.layout, [(); 2].map(|()| vec![0.0; self.at.len()]));
        for point in self.triangles().flatten() {
            for (&node, weights) in point.nodes.iter().zip(point.weights) {
                for (sums, force) in forces.iter_mut().zip(point.forces) {
                    add_scaled(&mut sums[layout.unknowns(node)], weights[0], force.as_slice());
                }
            }
        }
        forces
    }

    /// How far a step moves a point, and what that adds to minus its force.
    fn response(&self, point: &Point<'_>, step: &[f64]) -> [Vec3; 2] {
        let nodes = point.nodes.iter().zip(point.weights).zip(point.slopes);
        nodes.fold([Vec3::zeros(); 2], |[moved, change], ((&node, weights), slope)| {
            let of_node = self.model.potential.layout.point(step, node);
            [moved + of_node * weights[0], change + slope * of_node]
        })
    }
}

impl ForceModel for Airflow {
    fn begin_solve(&mut self, from: &State, time: f64, coefficients: &[Coefficients]) {
        self.motion = Motion::new(from, time, coefficients);
        self.update(&from.x);
    }

    fn record(&self, state: &mut State) {
        state.air = self.forces();
    }

    /// The nonsymmetric part is skew, so its transpose is its negative.
    fn add_transposed(&self, weights: &[f64], sums: &mut [f64]) {
        self.add_nonsymmetric(&Vec::from_iter(weights.iter().map(|weight| -weight)), sums);
    }

    fn add_wind_slope(&self, weights: &[f64], sums: &mut [f64]) {
        let still = vec![0.0; self.at.len()];
        let sheets = self.model.airs.iter().map(|air| self.sheet(air, &self.at, &still, 0.0)).collect();
        let wind = Self { sheets, ..Self::new(&self.model) };
        for point in wind.triangles().flatten() {
            let weight = self.response(&point, weights)[0];
            for (&node, slope) in point.nodes.iter().zip(point.slopes) {
                add_scaled(
                    &mut sums[self.model.potential.layout.unknowns(node)],
                    -1.0,
                    slope.tr_mul(&weight).as_slice(),
                );
            }
        }
    }
}

impl Interaction for Airflow {
    fn linearize(&mut self, x: &[f64], _: bool) -> Result<Option<Arc<Pattern>>, Failure> {
        self.update(x);
        Ok(None)
    }

    fn add_to(&self, gradient: &mut [f64], hessian: &mut SymmetricMatrix, loads: &mut [f64]) {
        for forces in self.forces() {
            add_scaled(gradient, -1.0, &forces);
            loads.iter_mut().zip(forces).for_each(|(load, force)| *load += force.abs());
        }
        let mut dense = DMatrix::zeros(0, 0);
        for points in self.triangles() {
            let nodes = points.clone().next().map_or(&[][..], |point| point.nodes);
            if dense.nrows() != 3 * nodes.len() {
                dense = DMatrix::zeros(3 * nodes.len(), 3 * nodes.len());
            }
            for (row, column) in (0..nodes.len()).flat_map(|row| (0..=row).map(move |column| (row, column))) {
                let halves = points.clone().map(|Point { weights, slopes, .. }| {
                    slopes[column] * weights[row][0] + slopes[row].transpose() * weights[column][0]
                });
                let block = halves.sum::<Matrix3<f64>>() / 2.0;
                dense.fixed_view_mut::<3, 3>(3 * row, 3 * column).copy_from(&block);
                dense.fixed_view_mut::<3, 3>(3 * column, 3 * row).copy_from(&block.transpose());
            }
            let layout = &self.model.potential.layout;
            layout.add_blocks(nodes.iter().copied().enumerate(), dense.as_slice(), dense.nrows(), hessian);
        }
    }

    fn is_nonconservative(&self) -> bool {
        !self.sheets.is_empty()
    }

    fn change(&self, step: &[f64]) -> f64 {
        let change = |point: Point<'_>| {
            let [moved, change] = self.response(&point, step);
            moved.dot(&(change / 2.0 - point.forces[0] - point.forces[1]))
        };
        self.triangles().flatten().map(change).sum()
    }

    fn add_nonsymmetric(&self, step: &[f64], force: &mut [f64]) {
        for point in self.triangles().flatten() {
            let [moved, change] = self.response(&point, step);
            for ((&node, weights), slope) in point.nodes.iter().zip(point.weights).zip(point.slopes) {
                let skew = change * weights[0] - slope.tr_mul(&moved);
                add_scaled(&mut force[self.model.potential.layout.unknowns(node)], 0.5, skew.as_slice());
            }
        }
    }

    fn value(&mut self, x: &[f64]) -> f64 {
        self.change(&difference(x, &self.at))
    }
}
