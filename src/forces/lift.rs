//! A vortex lattice during a solve. Its Jacobian is dense, so none of it joins the Hessian, and all of it is applied to the step.

use std::sync::Arc;

use super::coefficients::Coefficients;
use super::model::ForceModel;
use super::motion::Motion;
use crate::discretization::{Discretization, Lifting};
use crate::element::{Flow, Transpose};
use crate::numerics::linear::{Pattern, SymmetricMatrix};
use crate::numerics::math::{add_scaled, difference, dot};
use crate::numerics::newton::{Failure, Interaction};
use crate::state::State;

pub struct Lift {
    model: Arc<Discretization>,
    lifting: Arc<Lifting>,
    motion: Motion,
    /// The last point, the flow there, and its force on each unknown.
    at: Vec<f64>,
    flow: Option<Flow>,
    forces: Vec<f64>,
    /// The transpose of that flow, if an adjoint has asked for it.
    transpose: Option<Transpose>,
}

impl Lift {
    pub fn new(model: &Arc<Discretization>) -> Option<Self> {
        let (lifting, motion) = (model.lifting.clone()?, Motion::default());
        Some(Self {
            model: model.clone(),
            lifting,
            motion,
            at: Vec::new(),
            flow: None,
            forces: Vec::new(),
            transpose: None,
        })
    }

    fn factor(&self) -> f64 {
        self.lifting.stream.density * self.motion.load_factor
    }

    fn update(&mut self, x: &[f64]) {
        let (layout, mut forces) = (&self.model.potential.layout, vec![0.0; x.len()]);
        let flow = self.lifting.flow(layout, x, &self.motion.velocities(x), self.motion.time);
        self.lifting.scatter(layout, flow.forces(&self.lifting.grid), self.factor(), &mut forces);
        (self.at, self.flow, self.forces, self.transpose) = (x.to_vec(), Some(flow), forces, None);
    }

    /// Adds `sign` times the gradient of the sum of its forces, each times its weight.
    fn add_slope(&self, weights: &[f64], sign: f64, sums: &mut [f64]) {
        let (layout, lifting) = (&self.model.potential.layout, &self.lifting);
        let Some((flow, transpose)) = self.flow.as_ref().zip(self.transpose.as_ref()) else { return };
        let slopes = transpose.times(flow, &lifting.grid, &lifting.gather(layout, weights));
        lifting.scatter(layout, slopes, sign * self.factor(), sums);
    }
}

impl ForceModel for Lift {
    fn begin_solve(&mut self, from: &State, time: f64, coefficients: &[Coefficients]) {
        self.motion = Motion::new(from, time, coefficients);
        self.update(&from.x);
    }

    /// Every lifting surface also has skin friction, which is recorded first.
    fn record(&self, state: &mut State) {
        add_scaled(&mut state.air[0], 1.0, &self.forces);
    }

    fn transpose(&mut self) {
        self.transpose =
            self.flow.as_ref().map(|flow| Transpose::new(flow, &self.lifting.grid, &self.lifting.stream));
    }

    fn add_transposed(&self, weights: &[f64], sums: &mut [f64]) {
        self.add_slope(weights, -1.0, sums);
    }

    fn add_wind_slope(&self, weights: &[f64], sums: &mut [f64]) {
        self.add_slope(weights, 1.0, sums);
    }
}

impl Interaction for Lift {
    fn linearize(&mut self, x: &[f64], _: bool) -> Result<Option<Arc<Pattern>>, Failure> {
        if self.at != x {
            self.update(x);
        }
        Ok(None)
    }

    fn add_to(&self, gradient: &mut [f64], _: &mut SymmetricMatrix, loads: &mut [f64]) {
        add_scaled(gradient, -1.0, &self.forces);
        loads.iter_mut().zip(&self.forces).for_each(|(load, force)| *load += force.abs());
    }

    fn is_nonconservative(&self) -> bool {
        self.flow.is_some()
    }

    fn has_unfactored_stiffness(&self) -> bool {
        self.flow.is_some()
    }

    fn change(&self, step: &[f64]) -> f64 {
        -dot(&self.forces, step)
    }

    fn add_nonsymmetric(&self, step: &[f64], force: &mut [f64]) {
        let (layout, Some(flow)) = (&self.model.potential.layout, &self.flow) else { return };
        let [moves, speeds] =
            [step, &self.motion.velocity_change(step)].map(|values| self.lifting.gather(layout, values));
        self.lifting.scatter(
            layout,
            flow.response(&self.lifting.grid, &moves, &speeds),
            -self.factor(),
            force,
        );
    }

    fn value(&mut self, x: &[f64]) -> f64 {
        self.change(&difference(x, &self.at))
    }
}
