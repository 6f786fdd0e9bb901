//! The hinge law: `E = ½ k (θ − θ₀)²` with `k = D L²/(A₁ + A₂)`.

use super::damper::Elastic;
use super::dihedral::{Fold, Folds};
use super::interface::{Element, Nature, Pack, Stencil};
use super::layout::Node;
use super::local::Local;
use crate::numerics::lanes::{LANES, Lanes, Line, Triple};

pub struct Hinge {
    pub nodes: [Node; 4],
    pub fold: Fold,
    pub stiffness: f64,
}

impl Element for Hinge {
    type Pack = Hinges;

    fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn describe(&self, shape: &mut Vec<usize>) {
        self.fold.describe(shape);
    }

    fn pack(hinges: [&Self; LANES]) -> Hinges {
        Hinges {
            folds: Folds::new(hinges.map(|hinge| &hinge.fold)),
            stiffness: hinges.map(|hinge| hinge.stiffness),
        }
    }
}

pub struct Hinges {
    folds: Folds,
    stiffness: Line,
}

impl Elastic for Hinges {
    type Strains<V: Lanes> = Triple<V>;

    #[inline(always)]
    fn strain<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> Triple<V> {
        Triple([self.folds.turn(zero, stencil), zero, zero])
    }

    #[inline(always)]
    fn energy_about<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, rest: Triple<V>) -> V {
        let turn = self.folds.turn(zero, stencil) - rest.0[0];
        zero.load(&self.stiffness) * turn * turn * 0.5
    }

    #[inline(always)]
    fn derive_about<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, rest: Triple<V>, local: &mut Local<'_>) {
        let (stiffness, wings) = (zero.load(&self.stiffness), self.folds.wings(zero, stencil.x));
        let moment = stiffness * (self.folds.turn(zero, stencil) - rest.0[0]);
        local.clear_strains::<V, 1>(zero);
        wings.add_gradient::<1>(0, zero.splat(1.0), local);
        local.set_material([moment], [[stiffness]]);
        wings.add_curvature(moment, local);
    }
}

impl Pack for Hinges {
    const NATURE: Nature = Nature::Soft;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        self.energy_about(zero, stencil, Triple([zero; 3]))
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool {
        self.derive_about(zero, stencil, Triple([zero; 3]), local);
        true
    }
}
