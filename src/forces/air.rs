//! Wind and pressure during a solve. They are follower loads with no potential, so each Newton iteration uses their linear
//! model. The symmetric part of its Jacobian joins the Hessian, and the rest is applied to the step.

use std::sync::Arc;

use nalgebra::{Matrix3, SMatrix, SVector};
use rayon::prelude::*;

use super::coefficients::Coefficients;
use super::model::ForceModel;
use crate::discretization::Discretization;
use crate::element::{Air, Node};
use crate::numerics::linear::{Pattern, SymmetricMatrix};
use crate::numerics::math::{Vec3, add_scaled, difference};
use crate::numerics::newton::{Failure, Interaction};
use crate::state::State;

/// One triangle's linear model.
struct Face {
    nodes: [Node; 3],
    /// The wind's and the pressure's, on each corner.
    forces: [Vec3; 2],
    /// Of minus the forces.
    jacobian: SMatrix<f64, 9, 9>,
}

pub struct Airflow {
    model: Arc<Discretization>,
    /// Where the step began, and how its velocities follow from there.
    start: Vec<f64>,
    coefficients: Vec<Coefficients>,
    /// The time of a dynamic step, or the load factor of a static one.
    time: f64,
    is_static: bool,
    faces: Vec<Face>,
    at: Vec<f64>,
}

impl Airflow {
    pub fn new(model: &Arc<Discretization>) -> Self {
        Self {
            model: model.clone(),
            start: Vec::new(),
            coefficients: Vec::new(),
            time: 0.0,
            is_static: true,
            faces: Vec::new(),
            at: Vec::new(),
        }
    }

    /// The wind's and the pressure's force on each unknown at the last point.
    fn forces(&self) -> [Vec<f64>; 2] {
        [0, 1].map(|kind| {
            let mut forces = vec![0.0; self.at.len()];
            self.faces
                .iter()
                .for_each(|face| self.scatter(face, &on_corners(face.forces[kind]), &mut forces));
            forces
        })
    }

    fn update(&mut self, x: &[f64]) {
        let faces = self.model.airs.par_iter().flat_map(|air| {
            let (wind, this) = (air.wind((!self.is_static).then_some(self.time)), &*self);
            air.triangles.par_iter().map(move |&triangle| this.face(air, wind, triangle, x))
        });
        self.faces = faces.collect();
        self.at = x.to_vec();
    }

    fn face(&self, air: &Air, wind: Vec3, (nodes, pressure): ([Node; 3], f64), x: &[f64]) -> Face {
        let layout = &self.model.potential.layout;
        let each_axis = |node: Node, of: &dyn Fn(Coefficients, f64) -> f64| {
            Vec3::from_iterator(
                layout
                    .unknowns(node)
                    .map(|unknown| of(self.coefficients[unknown], x[unknown] - self.start[unknown])),
            )
        };
        let velocity =
            nodes.iter().map(|&node| each_axis(node, &|own, moved| own.velocity(moved))).sum::<Vec3>() / 3.0;
        let load = air.load(nodes.map(|node| layout.point(x, node)), pressure, wind - velocity);
        let share = if self.is_static { self.time } else { 1.0 } / 3.0;
        let blocks = [0, 1, 2].map(|corner| {
            let rates = Matrix3::from_diagonal(&each_axis(nodes[corner], &|own, _| own.rate));
            (load.by_corner[corner] + load.by_velocity * rates / 3.0) * -share
        });
        Face {
            nodes,
            forces: load.forces.map(|force| force * share),
            jacobian: SMatrix::from_fn(|row, column| blocks[column / 3][(row % 3, column % 3)]),
        }
    }

    fn gather(&self, face: &Face, values: &[f64]) -> SVector<f64, 9> {
        SVector::from_iterator(
            face.nodes.iter().flat_map(|&node| &values[self.model.potential.layout.unknowns(node)]).copied(),
        )
    }

    fn scatter(&self, face: &Face, values: &SVector<f64, 9>, sum: &mut [f64]) {
        for (&node, values) in face.nodes.iter().zip(values.as_slice().chunks(3)) {
            add_scaled(&mut sum[self.model.potential.layout.unknowns(node)], 1.0, values);
        }
    }
}

fn on_corners(force: Vec3) -> SVector<f64, 9> {
    Vec3::repeat(1.0).kronecker(&force)
}

impl ForceModel for Airflow {
    fn begin_solve(&mut self, from: &State, time: f64, coefficients: &[Coefficients]) {
        (self.start, self.coefficients) = (from.x.clone(), coefficients.to_vec());
        (self.time, self.is_static) = (time, from.is_static);
        self.update(&from.x);
    }

    fn record(&self, state: &mut State) {
        state.air = self.forces();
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

        for face in &self.faces {
            self.model.potential.layout.add_blocks(
                face.nodes.into_iter().enumerate(),
                face.jacobian.symmetric_part().as_slice(),
                9,
                hessian,
            );
        }
    }

    fn is_nonconservative(&self) -> bool {
        !self.faces.is_empty()
    }

    fn change(&self, step: &[f64]) -> f64 {
        let change = |face: &Face| {
            let step = self.gather(face, step);
            (face.jacobian * step / 2.0 - on_corners(face.forces[0] + face.forces[1])).dot(&step)
        };
        self.faces.iter().map(change).sum()
    }

    fn add_nonsymmetric(&self, step: &[f64], force: &mut [f64]) {
        for face in &self.faces {
            let step = self.gather(face, step);
            self.scatter(face, &((face.jacobian * step - face.jacobian.tr_mul(&step)) / 2.0), force);
        }
    }

    fn value(&mut self, x: &[f64]) -> f64 {
        self.change(&difference(x, &self.at))
    }
}
