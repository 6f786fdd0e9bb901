//! The inertia of the air that cloth carries, during a time step: `f = −Mₐ (a − u̇)`, with the gusts' acceleration `u̇` (Morison and others, 1950).
//!
//! The added mass `Mₐ` is that of the shape which the cloth would coast to, so the force is linear in the step.

use std::sync::Arc;

use super::coefficients::Coefficients;
use super::model::ForceModel;
use crate::discretization::Discretization;
use crate::numerics::linear::{LowRank, Pattern, SymmetricMatrix};
use crate::numerics::math::{add_scaled, difference, dot};
use crate::numerics::newton::{Failure, Interaction};
use crate::state::State;

pub struct CarriedAir {
    model: Arc<Discretization>,
    /// `α² Mₐ`, for each cloth. There are none unless time passes.
    stiffness: Vec<LowRank>,
    /// For each unknown, its `α²` over the largest. That of a held one differs.
    shares: Vec<f64>,
    /// The last point, and minus the force there.
    at: Vec<f64>,
    gradient: Vec<f64>,
}

impl CarriedAir {
    pub fn new(model: &Arc<Discretization>) -> Option<Self> {
        let is_carried = model.setup.cloths.iter().any(|cloth| cloth.carried_air().is_some());
        is_carried.then(|| Self {
            model: model.clone(),
            stiffness: Vec::new(),
            shares: Vec::new(),
            at: Vec::new(),
            gradient: Vec::new(),
        })
    }

    /// What a `step` adds to the gradient.
    fn gradient_change(&self, step: &[f64]) -> Vec<f64> {
        let mut scaled = step.to_vec();
        scaled.iter_mut().zip(&self.shares).for_each(|(moved, share)| *moved *= share);
        LowRank::product(&self.stiffness, &scaled)
    }
}

impl ForceModel for CarriedAir {
    fn begin_solve(&mut self, from: &State, time: f64, coefficients: &[Coefficients]) {
        (self.at, self.gradient, self.stiffness) = (from.x.clone(), vec![0.0; from.x.len()], Vec::new());
        let (rate, mut coasted) =
            (coefficients.iter().map(|rule| rule.rate).fold(0.0, f64::max), from.x.clone());
        if rate == 0.0 {
            return;
        }
        self.shares = coefficients.iter().map(|rule| (rule.rate / rate).powi(2)).collect();
        add_scaled(&mut coasted, time - from.time, &from.velocity);
        let mut accelerations = Vec::from_iter(coefficients.iter().map(|rule| rule.acceleration(0.0)));
        for (cloth, mass) in self.model.added_masses(&coasted) {
            let winds = self.model.airs.iter().filter(|air| air.cloth == cloth).map(|air| &air.wind);
            for gusting in
                winds.map(|wind| (wind.gust(Some(time)) - wind.gust(Some(from.time))) / (time - from.time))
            {
                for node in self.model.pieces[cloth].nodes.clone() {
                    add_scaled(
                        &mut accelerations[self.model.potential.layout.unknowns(node)],
                        -1.0,
                        gusting.as_slice(),
                    );
                }
            }
            mass.add_times(&accelerations, &mut self.gradient);
            self.stiffness.push(LowRank { core: mass.core * rate * rate, ..mass });
        }
    }

    /// The drag law's forces are recorded first.
    fn record(&self, state: &mut State) {
        add_scaled(&mut state.air[0], -1.0, &self.gradient);
    }
}

impl Interaction for CarriedAir {
    fn linearize(&mut self, x: &[f64], _: bool) -> Result<Option<Arc<Pattern>>, Failure> {
        let step = difference(x, &std::mem::replace(&mut self.at, x.to_vec()));
        let gradient_change = self.gradient_change(&step);
        add_scaled(&mut self.gradient, 1.0, &gradient_change);
        Ok(None)
    }

    fn add_to(&self, gradient: &mut [f64], hessian: &mut SymmetricMatrix, loads: &mut [f64]) {
        add_scaled(gradient, 1.0, &self.gradient);
        loads.iter_mut().zip(&self.gradient).for_each(|(load, force)| *load += force.abs());
        self.stiffness.iter().for_each(|term| hessian.add_low_rank(term.clone()));
    }

    fn change(&self, step: &[f64]) -> f64 {
        dot(&self.gradient, step) + dot(&self.gradient_change(step), step) / 2.0
    }

    fn value(&mut self, x: &[f64]) -> f64 {
        self.change(&difference(x, &self.at))
    }
}
