//! Internal damping: a stress `τ C ė` beside each elastic one, `C e` (Kelvin and Voigt).
//!
//! The rate is a backward difference of the strain itself, `ė = α (e − e*)`, so that a rigid motion has none
//! however long the step. The stress is then the gradient of `½ τ α (e − e*)ᵀ C (e − e*)`: the element's own energy
//! about the strain `e*`, times `τ α`.

use std::sync::Arc;

use super::interface::{Element, Nature, Pack, Stencil};
use super::layout::Node;
use super::local::Local;
use crate::numerics::lanes::{LANES, Lanes, Line, Triple};

/// A pack whose energy is quadratic in three strains at each of its material points.
pub trait Elastic: Pack {
    type Strains<V: Lanes>: Copy + AsMut<[Triple<V>]>;

    fn strain<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> Self::Strains<V>;

    /// The energy if the strain `rest` stored none.
    fn energy_about<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, rest: Self::Strains<V>) -> V;

    fn derive_about<V: Lanes>(
        &self,
        zero: V,
        stencil: Stencil<'_>,
        rest: Self::Strains<V>,
        local: &mut Local<'_>,
    );
}

pub struct Damper<E> {
    elements: Arc<[E]>,
    index: usize,
    /// `τ`.
    time: f64,
}

impl<E> Damper<E> {
    /// One for each element, or none if `time` is zero.
    pub fn beside(elements: &Arc<[E]>, time: f64) -> Vec<Self> {
        let count = if time > 0.0 { elements.len() } else { 0 };
        (0..count).map(|index| Self { elements: elements.clone(), index, time }).collect()
    }

    fn element(&self) -> &E {
        &self.elements[self.index]
    }
}

impl<E: Element<Pack: Elastic>> Element for Damper<E> {
    type Pack = Dampers<E::Pack>;

    fn nodes(&self) -> &[Node] {
        self.element().nodes()
    }

    fn describe(&self, shape: &mut Vec<usize>) {
        self.element().describe(shape);
    }

    fn pack(dampers: [&Self; LANES]) -> Self::Pack {
        Dampers { elastic: E::pack(dampers.map(Self::element)), time: dampers.map(|damper| damper.time) }
    }
}

pub struct Dampers<P> {
    elastic: P,
    time: Line,
}

impl<P: Elastic> Dampers<P> {
    /// `τ α` and `e*`.
    #[inline(always)]
    fn terms<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> Option<(V, P::Strains<V>)> {
        let (past_steps, mut coasting) = (stencil.at.past_steps?, None::<P::Strains<V>>);
        for (x, weight) in past_steps.weigh(stencil.past) {
            let mut strains = self.elastic.strain(zero, Stencil { x, ..stencil });
            for (point, strain) in strains.as_mut().iter_mut().enumerate() {
                let known =
                    if let Some(known) = &mut coasting { known.as_mut()[point] } else { Triple([zero; 3]) };
                *strain = known.plus_scaled(*strain, zero.splat(weight));
            }
            coasting = Some(strains);
        }
        Some((zero.load(&self.time) * past_steps.rate, coasting?))
    }
}

impl<P: Elastic> Pack for Dampers<P> {
    const NATURE: Nature = P::NATURE;
    const IS_DAMPER: bool = true;
    const STRAINS: usize = P::STRAINS;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        let Some((factor, rest)) = self.terms(zero, stencil) else { return zero };
        factor * self.elastic.energy_about(zero, stencil, rest)
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool {
        let Some((factor, rest)) = self.terms(zero, stencil) else { return false };
        self.elastic.derive_about(zero, stencil, rest, local);
        local.scale(factor);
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
        let Some(past_steps) = stencil.at.past_steps else { return false };
        let acts = self.elastic.overshoot(zero, stencil, step, local);
        local.scale(zero.load(&self.time) * past_steps.rate);
        acts
    }
}
