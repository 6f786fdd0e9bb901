//! A person's [pull](Pull) during a solve: `E = k |x − t|²/2`.

use std::sync::Arc;

use nalgebra::Matrix3;

use super::model::ForceModel;
use crate::discretization::Discretization;
use crate::element::Node;
use crate::numerics::linear::{Pattern, SymmetricMatrix};
use crate::numerics::math::Vec3;
use crate::numerics::newton::{Failure, Interaction};
use crate::state::{Pull, State};

pub struct Hand {
    model: Arc<Discretization>,
    node: Node,
    pull: Pull,
    /// `x − t` at the last point.
    stretch: Vec3,
}

impl Hand {
    pub fn of(state: &State) -> Option<Self> {
        let pull = state.touch.pull?;
        let node = state.model.0.pieces[pull.spot.0].node(pull.spot.1);
        let stretch = state.model.0.potential.layout.point(&state.x, node) - pull.target;
        Some(Self { model: state.model.0.clone(), node, pull, stretch })
    }

    fn at_spot(&self, values: &[f64]) -> Vec3 {
        self.model.potential.layout.point(values, self.node)
    }
}

impl ForceModel for Hand {
    fn record(&self, _: &mut State) {}
}

impl Interaction for Hand {
    fn linearize(&mut self, x: &[f64], _: bool) -> Result<Option<Arc<Pattern>>, Failure> {
        self.stretch = self.at_spot(x) - self.pull.target;
        Ok(None)
    }

    fn add_to(&self, gradient: &mut [f64], hessian: &mut SymmetricMatrix, loads: &mut [f64]) {
        let (layout, stiffness) = (&self.model.potential.layout, self.pull.stiffness);
        for (unknown, stretch) in layout.unknowns(self.node).zip(&self.stretch) {
            gradient[unknown] += stiffness * stretch;
            loads[unknown] += stiffness * stretch.abs();
        }
        layout.add_blocks(
            [(0, self.node)].into_iter(),
            (Matrix3::identity() * stiffness).as_slice(),
            3,
            hessian,
        );
    }

    fn change(&self, step: &[f64]) -> f64 {
        self.pull.stiffness * (self.stretch + self.at_spot(step) / 2.0).dot(&self.at_spot(step))
    }

    fn value(&mut self, x: &[f64]) -> f64 {
        self.pull.stiffness * (self.at_spot(x) - self.pull.target).norm_squared() / 2.0
    }
}
