//! A [bound](crate::element::barrier) on the strain at each material point of a cubic triangle.

use std::sync::Arc;

use super::rest::RestShape;
use super::softening::Softening;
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
    pub bounds: [B; 6],
    pub softening: Softening,
}

impl<B: Bound> Element for CurvedBarrier<B> {
    type Pack = CurvedBarriers<B::Pack>;

    fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn pack(elements: [&Self; LANES]) -> Self::Pack {
        CurvedBarriers {
            stretches: Stretches::new(
                elements.map(|element| &*element.rest),
                elements.map(|element| element.softening),
            ),
            bounds: std::array::from_fn(|point| B::pack(elements.map(|element| &element.bounds[point]))),
        }
    }
}

pub struct CurvedBarriers<B> {
    stretches: Stretches,
    bounds: [B; 6],
}

impl<B: Bounds> CurvedBarriers<B> {
    /// The energy, the stresses and the tangents, unless every bound is out of range.
    #[inline(never)]
    fn respond<V: Lanes>(
        &self,
        zero: V,
        Stencil { x, at, .. }: Stencil<'_>,
    ) -> Option<(V, Tensors<V>, Tangents<V>)> {
        zero.enter(
            #[inline(always)]
            || {
                let (none, mut all) = (Triple([zero; 3]), None);
                for (point, strain) in self.stretches.at(at).strain(zero, x).into_iter().enumerate() {
                    let Some(response) = self.bounds[point].respond_at(zero, strain, at) else { continue };
                    let (energy, stresses, tangents) = all.get_or_insert((zero, [none; 6], [[none; 3]; 6]));
                    *energy += response.energy;
                    (stresses[point], tangents[point]) = (response.stress, response.stiffness);
                }
                all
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
        self.stretches.at(stencil.at).derive(stencil.x, [stresses; 2], &tangents, local);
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
        let stretching = self.stretches.at(stencil.at);
        let mut excess = stretching.excess(zero, step);
        for (excess, tangent) in excess.iter_mut().zip(&tangents) {
            *excess = excess.by(tangent);
        }
        stretching.pull(stencil.x, excess, local);
        true
    }

    #[inline(always)]
    fn safe_fraction<V: Lanes>(&self, zero: V, Stencil { x, at, .. }: Stencil<'_>, step: &[Line]) -> V {
        let (stretches, mut least) = (self.stretches.at(at), zero.splat(f64::INFINITY));
        let (strains, rates, excess) =
            (stretches.strain(zero, x), stretches.rate(zero, x, step), stretches.excess(zero, step));
        for (point, bounds) in self.bounds.iter().enumerate() {
            least = least.min(bounds.safe_fraction(zero, [strains[point], rates[point], excess[point]], at));
        }
        least
    }
}
