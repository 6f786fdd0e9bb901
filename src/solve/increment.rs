//! What one step minimises.
//!
//! A backward-Euler step of length `h` from `(xₙ, vₙ)` is the minimum of
//!
//! ```text
//! Φ(x) = V(x) + Σ m |x − xₙ − h vₙ|²/2h² + Σ c |x − xₙ|²/2h
//! ```
//!
//! whose gradient is `m (v − vₙ)/h + c v + ∇V`. A static step has `1/h = 0`.

use crate::energy::Configuration;
use crate::linear::SymmetricMatrix;
use crate::model::{Assembled, State};
use crate::newton::{Lag, Objective, Value};

pub struct Increment<'a> {
    from: &'a State,
    model: &'a Assembled,
    time: f64,
    /// `1/h`.
    rate: f64,
    /// The gradient of the loads' potential, which does not depend on the unknowns.
    load_gradient: Vec<f64>,
    imperfect: bool,
}

impl<'a> Increment<'a> {
    pub fn new(from: &'a State, time: f64) -> Self {
        let model = &*from.model.0;
        let load_gradient = model.potential.load_gradient(&from.configuration(&from.x, time));
        Self {
            from,
            model,
            time,
            rate: if from.is_static { 0.0 } else { 1.0 / (time - from.time) },
            load_gradient,
            imperfect: false,
        }
    }

    /// The same step for the cloth with its imperfection.
    pub fn imperfect(&self) -> Self {
        Self { imperfect: true, load_gradient: self.load_gradient.clone(), ..*self }
    }

    /// How far an unknown would move in a time step if no elastic force acted on it.
    pub fn flight(&self, unknown: usize) -> f64 {
        let (mass, drag) = (self.model.mass[unknown], self.model.drag[unknown]);
        let push = mass * self.from.velocity[unknown] * self.rate - self.load_gradient[unknown];
        if mass > 0.0 { push / ((mass * self.rate + drag) * self.rate) } else { 0.0 }
    }

    pub fn velocity(&self, x: &[f64], unknown: usize) -> f64 {
        (x[unknown] - self.from.x[unknown]) * self.rate
    }

    fn at<'x>(&'x self, x: &'x [f64]) -> Configuration<'x> {
        Configuration { imperfect: self.imperfect, ..self.from.configuration(x, self.time) }
    }

    /// `(unknown, m, c, v, v − vₙ)` for each unknown that moves in time.
    fn motion(&self, x: &[f64]) -> impl Iterator<Item = (usize, f64, f64, f64, f64)> {
        (0..if self.from.is_static { 0 } else { x.len() }).map(move |unknown| {
            let velocity = self.velocity(x, unknown);
            (
                unknown,
                self.model.mass[unknown],
                self.model.drag[unknown],
                velocity,
                velocity - self.from.velocity[unknown],
            )
        })
    }
}

impl Objective for Increment<'_> {
    fn value(&self, x: &[f64]) -> Value {
        let motion = self.motion(x).map(|(_, mass, drag, velocity, change)| {
            mass * change * change + drag * velocity * velocity / self.rate
        });
        Value::sum(
            self.model
                .potential
                .energies(&self.at(x))
                .into_iter()
                .map(|term| term.1)
                .chain([motion.sum::<f64>() / 2.0]),
        )
    }

    fn linearize(
        &self,
        x: &[f64],
        lag: Option<Lag<'_>>,
        gradient: &mut [f64],
        hessian: &mut SymmetricMatrix,
    ) -> Vec<f64> {
        self.model.potential.linearize(&Configuration { lag, ..self.at(x) }, gradient, hessian);
        let mut loads: Vec<_> = self.load_gradient.iter().map(|force| force.abs()).collect();
        for (unknown, mass, drag, velocity, change) in self.motion(x) {
            let force = mass * change * self.rate + drag * velocity;
            gradient[unknown] += force;
            hessian.add_to_diagonal(unknown, (mass * self.rate + drag) * self.rate);
            loads[unknown] += force.abs();
        }
        loads
    }

    fn overshoot(&self, x: &[f64], step: &[f64], gradient: &mut [f64]) {
        self.model.potential.overshoot(&self.at(x), step, gradient);
    }

    fn safe_fraction(&self, x: &[f64], step: &[f64]) -> f64 {
        self.model.potential.safe_fraction(&self.at(x), step)
    }
}
