//! A stiffening spring: `E = k L² (ε²/2 + β ε⁴/4)` with `ε = (l − L)/L`, and the damper along it.

use nalgebra::Matrix3;

use super::Node;
use super::element::{Configuration, Element, Local};
use crate::math::Vec3;

#[derive(Clone, Copy)]
pub struct Spring {
    pub nodes: [Node; 2],
    pub stiffness: f64,
    pub stiffening: f64,
    pub length: f64,
    /// A cable has no energy while `l < L`.
    pub is_cable: bool,
}

impl Spring {
    /// The direction and the length in `x`.
    fn axis(&self, at: &Configuration<'_>, x: &[f64]) -> (Vec3, f64) {
        let span = at.between(x, self.nodes[0], self.nodes[1]);
        (span.normalize(), span.norm())
    }

    /// `ε`.
    pub fn strain(&self, at: &Configuration<'_>) -> f64 {
        self.axis(at, at.x).1 / self.length - 1.0
    }

    /// `F = k (l − L)(1 + β ε²)` and `dF/dl`.
    pub fn tension(&self, length: f64) -> (f64, f64) {
        if self.is_cable && length < self.length {
            return (0.0, 0.0);
        }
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
        let strain = self.strain(at);
        let squared = if self.is_cable { strain.max(0.0) } else { strain }.powi(2);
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

/// A force `c l̇` along a spring. With `l̇ = α (l − l*)`, it is a linear spring of stiffness `c α` and length `l*`.
/// A cable's may take away its tension, but no more, and is idle while the cable is slack.
pub struct Dashpot {
    pub spring: Spring,
    /// `c`.
    pub damping: f64,
}

impl Dashpot {
    /// With the energy to add to that spring's, which makes the two forms of a cable's meet.
    fn as_spring(&self, at: &Configuration<'_>) -> Option<(Spring, f64)> {
        let (history, spring) = (at.history?, Spring { stiffening: 0.0, ..self.spring });
        let coasting = history.coasting(|x| Vec3::x() * spring.axis(at, x).1).x;
        let damper =
            Spring { stiffness: self.damping * history.rate, length: coasting, is_cable: false, ..spring };
        if !spring.is_cable {
            return Some((damper, 0.0));
        }
        let (damper, share) = (
            Spring { length: coasting.max(spring.length), ..damper },
            damper.stiffness / (damper.stiffness + spring.stiffness),
        );
        // The two together have no tension at `share` of the way from the cable's length to the damper's.
        let stretch = damper.length - spring.length;
        Some(match spring.axis(at, at.x).1 > spring.length + share * stretch {
            true => (damper, -share * spring.stiffness * stretch * stretch / 2.0),
            false => (Spring { stiffness: -spring.stiffness, ..spring }, 0.0),
        })
    }
}

impl Element for Dashpot {
    fn nodes(&self) -> &[Node] {
        &self.spring.nodes
    }

    fn energy(&self, at: &Configuration<'_>) -> f64 {
        self.as_spring(at).map_or(0.0, |(spring, offset)| spring.energy(at) + offset)
    }

    fn derive(&self, at: &Configuration<'_>, local: &mut Local) {
        self.as_spring(at).inspect(|(spring, _)| spring.derive(at, local));
    }

    fn overshoot(&self, at: &Configuration<'_>, step: &[f64], local: &mut Local) {
        self.as_spring(at).inspect(|(spring, _)| spring.overshoot(at, step, local));
    }
}
