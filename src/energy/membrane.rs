//! The orthotropic Green-strain membrane: `E = ½ A eᵀ C e`, with `e = (p, q, s)`.

use nalgebra::Matrix3;

use super::element::{Configuration, Element, Local};
use super::{Gauge, Node};

pub struct Membrane {
    pub gauge: Gauge,
    /// `A C`.
    pub stiffness: Matrix3<f64>,
}

impl Element for Membrane {
    fn nodes(&self) -> &[Node] {
        self.gauge.nodes()
    }

    fn energy(&self, at: &Configuration<'_>) -> f64 {
        let strain = self.gauge.strain(at, at.x);
        strain.dot(&(self.stiffness * strain)) / 2.0
    }

    fn derive(&self, at: &Configuration<'_>, local: &mut Local) {
        let strain = self.gauge.strain(at, at.x);
        // The stretch left over from the last step's rotation would stiffen the next step for nothing.
        let lagged = at.lag.map_or(strain, |lag| self.gauge.path(at, lag.from, lag.step)[..2].iter().sum());
        self.gauge.derive(at, self.stiffness * strain, &self.stiffness, self.stiffness * lagged, local);
    }

    fn overshoot(&self, at: &Configuration<'_>, step: &[f64], local: &mut Local) {
        self.gauge.pull(at, self.stiffness * self.gauge.excess(at, step), local);
    }
}
