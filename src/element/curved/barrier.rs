//! A [bound](crate::element::barrier) on a cubic triangle's mean strain. One at each material point would be about as many
//! conditions as it has unknowns, and would lock it.

use std::sync::Arc;

use super::rest::RestShape;
use super::stabilization::Stabilization;
use super::stretch::Stretches;
use super::tensors::{Tangents, Tensors};
use crate::element::barrier::{Bound, Bounds};
use crate::element::interface::{Element, Nature, Pack, Stencil};
use crate::element::layout::Node;
use crate::element::local::Local;
use crate::numerics::lanes::{LANES, Lanes, Line, Triple};

pub struct CurvedBarrier<B> {
    pub nodes: [Node; 10],
    pub rest: Arc<RestShape>,
    pub bound: B,
}

impl<B: Bound> Element for CurvedBarrier<B> {
    type Pack = CurvedBarriers<B::Pack>;

    fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn pack(elements: [&Self; LANES]) -> Self::Pack {
        CurvedBarriers {
            stretches: Stretches::new(elements.map(|element| &*element.rest), [Stabilization::MEAN; LANES]),
            bounds: B::pack(elements.map(|element| &element.bound)),
        }
    }
}

pub struct CurvedBarriers<B> {
    stretches: Stretches,
    bounds: B,
}

impl<B: Bounds> CurvedBarriers<B> {
    /// The energy, the stresses and the tangents, unless the bound is out of range. Every point has the mean strain, so the first bears it all.
    #[inline(never)]
    fn respond<V: Lanes>(
        &self,
        zero: V,
        Stencil { x, at, .. }: Stencil<'_>,
    ) -> Option<(V, Tensors<V>, Tangents<V>)> {
        zero.enter(
            #[inline(always)]
            || {
                let response = self.bounds.respond(zero, self.stretches.strain(zero, x)[0], at)?;
                let none = Triple([zero; 3]);
                let (mut stresses, mut tangents) = ([none; 6], [[none; 3]; 6]);
                (stresses[0], tangents[0]) = (response.stress, response.stiffness);
                Some((response.energy, stresses, tangents))
            },
        )
    }
}

impl<B: Bounds> Pack for CurvedBarriers<B> {
    const NATURE: Nature = Nature::Barrier;
    const STRAINS: usize = 18;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        let Some((energy, ..)) = self.respond(zero, stencil) else { return zero };
        energy
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool {
        let Some((_, stresses, tangents)) = self.respond(zero, stencil) else { return false };
        self.stretches.derive(stencil.x, [stresses; 2], &tangents, local);
        true
    }

    #[inline(always)]
    fn overshoot<V: Lanes>(
        &self,
        zero: V,
        stencil: Stencil<'_>,
        step: &[Line],
        local: &mut Local<'_>,
    ) -> bool {
        let Some((.., tangents)) = self.respond(zero, stencil) else { return false };
        let mut excess = self.stretches.excess(zero, step);
        for (excess, tangent) in excess.iter_mut().zip(&tangents) {
            *excess = excess.by(tangent);
        }
        self.stretches.pull(stencil.x, excess, local);
        true
    }

    #[inline(always)]
    fn safe_fraction<V: Lanes>(&self, zero: V, Stencil { x, at, .. }: Stencil<'_>, step: &[Line]) -> V {
        let stretches = &self.stretches;
        let path =
            [stretches.strain(zero, x)[0], stretches.rate(zero, x, step)[0], stretches.excess(zero, step)[0]];
        self.bounds.reached_at(zero, path, at)
    }
}
