//! The hinge law: `E = ½ k (θ − θ₀)²` with `k = D L²/(A₁ + A₂)`.

use super::element::{Configuration, Element, Local};
use super::{Elastic, Fold, Node};
use crate::math::Vec3;

pub struct Hinge {
    pub nodes: [Node; 4],
    pub fold: Fold,
    pub stiffness: f64,
}

impl Elastic for Hinge {
    fn strain(&self, at: &Configuration<'_>) -> Vec3 {
        Vec3::x() * self.fold.turn(at, self.fold.corners(at, &self.nodes))
    }

    fn energy_about(&self, at: &Configuration<'_>, rest: Vec3) -> f64 {
        self.stiffness * (self.strain(at) - rest).x.powi(2) / 2.0
    }

    fn derive_about(&self, at: &Configuration<'_>, rest: Vec3, local: &mut Local) {
        let moment = self.stiffness * (self.strain(at) - rest).x;
        local.open(12);
        local.open_strains::<1>();
        self.fold.derive(self.fold.corners(at, &self.nodes), 0, 1.0, moment, local);
        local.add_material([moment], [[self.stiffness]]);
    }
}

impl Element for Hinge {
    fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn energy(&self, at: &Configuration<'_>) -> f64 {
        self.energy_about(at, Vec3::zeros())
    }

    fn derive(&self, at: &Configuration<'_>, local: &mut Local) {
        self.derive_about(at, Vec3::zeros(), local);
    }
}
