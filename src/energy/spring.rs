//! A stiffening spring: `E = k L² (ε²/2 + β ε⁴/4)` with `ε = (l − L)/L`.

use nalgebra::Matrix3;

use super::Node;
use super::element::{Configuration, Element, Local};
use crate::math::Vec3;

pub struct Spring {
    pub nodes: [Node; 2],
    pub stiffness: f64,
    pub stiffening: f64,
    pub length: f64,
}

impl Spring {
    /// The direction and the length in `x`.
    fn axis(&self, at: &Configuration<'_>, x: &[f64]) -> (Vec3, f64) {
        let span = at.between(x, self.nodes[0], self.nodes[1]);
        (span.normalize(), span.norm())
    }

    /// `F = k (l − L)(1 + β ε²)` and `dF/dl`.
    fn tension(&self, length: f64) -> (f64, f64) {
        let stiffened = self.stiffening * (length / self.length - 1.0).powi(2);
        (
            self.stiffness * (length - self.length) * (1.0 + stiffened),
            self.stiffness * (1.0 + 3.0 * stiffened),
        )
    }

    fn predicted_length(&self, at: &Configuration<'_>, from: &[f64], step: &[f64]) -> f64 {
        let (direction, length) = self.axis(at, from);
        length + direction.dot(&at.between(step, self.nodes[0], self.nodes[1]))
    }
}

impl Element for Spring {
    fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn energy(&self, at: &Configuration<'_>) -> f64 {
        let squared = (self.axis(at, at.x).1 / self.length - 1.0).powi(2);
        self.stiffness * self.length * self.length * squared * (0.5 + self.stiffening * squared / 4.0)
    }

    fn derive(&self, at: &Configuration<'_>, local: &mut Local) {
        let (direction, length) = self.axis(at, at.x);
        let (tension, slope) = self.tension(length);
        let lagged =
            at.lag.map_or(tension, |lag| self.tension(self.predicted_length(at, lag.from, lag.step)).0);
        let along = direction * direction.transpose();
        local.open(6);
        local.add_pull(0, 1, direction * tension);
        local.add_link(0, 1, &(along * slope + (Matrix3::identity() - along) * (lagged / length)));
    }

    fn overshoot(&self, at: &Configuration<'_>, step: &[f64], local: &mut Local) {
        let (direction, length) = self.axis(at, at.x);
        let reached = (direction * length + at.between(step, self.nodes[0], self.nodes[1])).norm();
        local.open_gradient(6);
        local.add_pull(
            0,
            1,
            direction * self.tension(length).1 * (reached - self.predicted_length(at, at.x, step)),
        );
    }
}
