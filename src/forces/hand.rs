//! A person's [pull](crate::state::Pull) during a solve: `E = k |x − t|²/2`, in the mean over the vertices that are gripped.

use std::sync::Arc;

use nalgebra::Matrix3;

use super::model::ForceModel;
use crate::discretization::Discretization;
use crate::element::Node;
use crate::numerics::linear::{Pattern, SymmetricMatrix};
use crate::numerics::math::Vec3;
use crate::numerics::newton::{Failure, Interaction};
use crate::state::State;

pub struct Hand {
    model: Arc<Discretization>,
    /// Each node with its `t`, and its `x − t` at the last point.
    held: Vec<(Node, Vec3, Vec3)>,
    /// Each node's share of `k`.
    stiffness: f64,
}

impl Hand {
    pub fn of(state: &State) -> Option<Self> {
        let (pull, model) = (state.touch.pull?, state.model.0.clone());
        let hold = |&(vertex, offset): &(usize, Vec3)| {
            let (node, target) = (model.pieces[pull.spot.0].node(vertex), pull.target + offset);
            (node, target, model.potential.layout.point(&state.x, node) - target)
        };
        let held = Vec::from_iter([(pull.spot.1, Vec3::zeros())].iter().chain(&state.touch.grip).map(hold));
        Some(Self { stiffness: pull.stiffness / held.len() as f64, model, held })
    }
}

impl ForceModel for Hand {
    fn record(&self, _: &mut State) {}
}

impl Interaction for Hand {
    fn linearize(&mut self, x: &[f64], _: bool) -> Result<Option<Arc<Pattern>>, Failure> {
        for (node, target, stretch) in &mut self.held {
            *stretch = self.model.potential.layout.point(x, *node) - *target;
        }
        Ok(None)
    }

    fn add_to(&self, gradient: &mut [f64], hessian: &mut SymmetricMatrix, loads: &mut [f64]) {
        let (layout, stiffness) = (&self.model.potential.layout, self.stiffness);
        for (node, _, stretch) in &self.held {
            for (unknown, stretch) in layout.unknowns(*node).zip(stretch) {
                gradient[unknown] += stiffness * stretch;
                loads[unknown] += stiffness * stretch.abs();
            }
            layout.add_blocks(
                [(0, *node)].into_iter(),
                (Matrix3::identity() * stiffness).as_slice(),
                3,
                hessian,
            );
        }
    }

    fn change(&self, step: &[f64]) -> f64 {
        let moves = self
            .held
            .iter()
            .map(|(node, _, stretch)| (self.model.potential.layout.point(step, *node), stretch));
        self.stiffness * moves.map(|(moved, stretch)| (stretch + moved / 2.0).dot(&moved)).sum::<f64>()
    }

    fn value(&mut self, x: &[f64]) -> f64 {
        let spans =
            self.held.iter().map(|(node, target, _)| self.model.potential.layout.point(x, *node) - target);
        self.stiffness * spans.map(|span| span.norm_squared()).sum::<f64>() / 2.0
    }
}
