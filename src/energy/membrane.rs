//! The orthotropic Green-strain membrane: `E = ½ A eᵀ C e`, with `e = (p, q, s)`.

use nalgebra::Matrix3;

use super::element::{Configuration, Element, Local};
use super::{Elastic, Gauge, Node};
use crate::math::Vec3;

pub struct Membrane {
    pub gauge: Gauge,
    /// `A C`.
    pub stiffness: Matrix3<f64>,
}

impl Membrane {
    /// `A (N₁, N₂, N₁₂)`.
    pub fn resultant(&self, at: &Configuration<'_>) -> Vec3 {
        self.stiffness * self.gauge.strain(at, at.x)
    }
}

impl Elastic for Membrane {
    fn strain(&self, at: &Configuration<'_>) -> Vec3 {
        self.gauge.strain(at, at.x)
    }

    fn energy_about(&self, at: &Configuration<'_>, rest: Vec3) -> f64 {
        let strain = self.strain(at) - rest;
        strain.dot(&(self.stiffness * strain)) / 2.0
    }

    fn derive_about(&self, at: &Configuration<'_>, rest: Vec3, local: &mut Local) {
        let strain = self.strain(at);
        // The stretch left over from the last step's rotation would stiffen the next step for nothing.
        let lagged = at.lag.map_or(strain, |lag| self.gauge.path(at, lag.from, lag.step)[..2].iter().sum());
        let [stress, lagged] = [strain, lagged].map(|strain| self.stiffness * (strain - rest));
        self.gauge.derive(at, stress, &self.stiffness, lagged, local);
    }
}

impl Element for Membrane {
    fn nodes(&self) -> &[Node] {
        self.gauge.nodes()
    }

    fn energy(&self, at: &Configuration<'_>) -> f64 {
        self.energy_about(at, Vec3::zeros())
    }

    fn derive(&self, at: &Configuration<'_>, local: &mut Local) {
        self.derive_about(at, Vec3::zeros(), local);
    }

    fn overshoot(&self, at: &Configuration<'_>, step: &[f64], local: &mut Local) {
        self.gauge.pull(at, self.stiffness * self.gauge.excess(at, step), local);
    }
}

/// The price of a scalar `u` that relieves strain: `E = ½ k u²`.
pub struct Penalty {
    pub node: [Node; 1],
    pub stiffness: f64,
}

impl Elastic for Penalty {
    fn strain(&self, at: &Configuration<'_>) -> Vec3 {
        Vec3::x() * at.layout.scalar(at.x, self.node[0])
    }

    fn energy_about(&self, at: &Configuration<'_>, rest: Vec3) -> f64 {
        self.stiffness * (self.strain(at) - rest).x.powi(2) / 2.0
    }

    fn derive_about(&self, at: &Configuration<'_>, rest: Vec3, local: &mut Local) {
        local.open(1);
        local.gradient[0] = self.stiffness * (self.strain(at) - rest).x;
        local.hessian.fill(self.stiffness);
    }
}

impl Element for Penalty {
    fn nodes(&self) -> &[Node] {
        &self.node
    }

    fn energy(&self, at: &Configuration<'_>) -> f64 {
        self.energy_about(at, Vec3::zeros())
    }

    fn derive(&self, at: &Configuration<'_>, local: &mut Local) {
        self.derive_about(at, Vec3::zeros(), local);
    }
}
