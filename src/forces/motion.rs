//! When a step's loads act, and how fast the cloth then moves.

use super::coefficients::Coefficients;
use crate::element::{Layout, Node};
use crate::numerics::math::Vec3;
use crate::state::State;

#[derive(Default)]
pub struct Motion {
    /// Where the step began, and how its velocities follow from there.
    start: Vec<f64>,
    coefficients: Vec<Coefficients>,
    /// The time of a dynamic step.
    pub time: Option<f64>,
    /// The share of the loads that acts.
    pub load_factor: f64,
}

impl Motion {
    pub fn new(from: &State, time: f64, coefficients: &[Coefficients]) -> Self {
        Self {
            start: from.x.clone(),
            coefficients: coefficients.to_vec(),
            time: (!from.is_static).then_some(time),
            load_factor: if from.is_static { time } else { 1.0 },
        }
    }

    /// The velocity of each unknown, if the step ends at `x`.
    pub fn velocities(&self, x: &[f64]) -> Vec<f64> {
        self.coefficients
            .iter()
            .zip(x)
            .zip(&self.start)
            .map(|((rule, to), from)| rule.velocity(to - from))
            .collect()
    }

    /// What a further `step` adds to the velocities.
    pub fn velocity_change(&self, step: &[f64]) -> Vec<f64> {
        self.coefficients.iter().zip(step).map(|(rule, step)| rule.rate * step).collect()
    }

    /// The derivative of a point's velocity by its position, along each axis.
    pub fn rates(&self, layout: &Layout, node: Node) -> Vec3 {
        Vec3::from_iterator(self.coefficients[layout.unknowns(node)].iter().map(|rule| rule.rate))
    }
}
