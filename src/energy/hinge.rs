//! The hinge law: `E = ½ k (θ − θ₀)²` with `k = D L²/(A₁ + A₂)`.

use super::element::{Configuration, Element, Local};
use super::{Fold, Node};

pub struct Hinge {
    pub nodes: [Node; 4],
    pub fold: Fold,
    pub stiffness: f64,
}

impl Element for Hinge {
    fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn energy(&self, at: &Configuration<'_>) -> f64 {
        self.stiffness * self.fold.turn(at, self.fold.corners(at, &self.nodes)).powi(2) / 2.0
    }

    fn derive(&self, at: &Configuration<'_>, local: &mut Local) {
        let corners = self.fold.corners(at, &self.nodes);
        let moment = self.stiffness * self.fold.turn(at, corners);
        local.open(12);
        local.open_strains::<1>();
        self.fold.derive(corners, 0, 1.0, moment, local);
        local.add_material([moment], [[self.stiffness]]);
    }
}
