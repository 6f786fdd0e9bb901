//! Internal damping: a stress `τ C ė` beside each elastic one, `C e` (Kelvin and Voigt).
//!
//! The rate is a backward difference of the strain itself, `ė = α (e − e*)`, so that a rigid motion has none
//! however long the step. The stress is then the gradient of `½ τ α (e − e*)ᵀ C (e − e*)`: the element's own energy
//! about the strain `e*`, times `τ α`.

use std::sync::Arc;

use super::Node;
use super::element::{Configuration, Element, Local};
use crate::math::Vec3;

/// What the rates of strain in a time step follow from.
#[derive(Clone, Copy)]
pub struct History<'a> {
    /// `α`.
    pub rate: f64,
    /// The unknowns at the start of this step, and of the one before.
    pub past: [&'a [f64]; 2],
    /// `γ`, in `e* = eₙ + γ (eₙ − eₙ₋₁)`.
    pub share: f64,
}

impl History<'_> {
    /// `e*`.
    pub(super) fn coasting(&self, strain: impl Fn(&[f64]) -> Vec3) -> Vec3 {
        let last = strain(self.past[0]);
        if self.share == 0.0 { last } else { last + (last - strain(self.past[1])) * self.share }
    }
}

/// An element whose energy is quadratic in up to three strains.
pub trait Elastic: Element {
    fn strain(&self, at: &Configuration<'_>) -> Vec3;

    /// The energy if the strain `rest` stored none.
    fn energy_about(&self, at: &Configuration<'_>, rest: Vec3) -> f64;

    fn derive_about(&self, at: &Configuration<'_>, rest: Vec3, local: &mut Local);
}

pub struct Damper<E> {
    elements: Arc<[E]>,
    index: usize,
    /// `τ`.
    time: f64,
}

impl<E: Elastic> Damper<E> {
    /// One for each element, or none if `time` is zero.
    pub fn beside(elements: &Arc<[E]>, time: f64) -> Vec<Self> {
        let count = if time > 0.0 { elements.len() } else { 0 };
        (0..count).map(|index| Self { elements: elements.clone(), index, time }).collect()
    }

    fn element(&self) -> &E {
        &self.elements[self.index]
    }

    /// `τ α` and `e*`.
    fn terms(&self, at: &Configuration<'_>) -> Option<(f64, Vec3)> {
        let history = at.history?;
        Some((
            self.time * history.rate,
            history.coasting(|x| self.element().strain(&Configuration { x, ..*at })),
        ))
    }
}

impl<E: Elastic> Element for Damper<E> {
    fn nodes(&self) -> &[Node] {
        self.element().nodes()
    }

    fn energy(&self, at: &Configuration<'_>) -> f64 {
        self.terms(at).map_or(0.0, |(factor, rest)| factor * self.element().energy_about(at, rest))
    }

    fn derive(&self, at: &Configuration<'_>, local: &mut Local) {
        if let Some((factor, rest)) = self.terms(at) {
            self.element().derive_about(at, rest, local);
            local.scale(factor);
        }
    }

    fn overshoot(&self, at: &Configuration<'_>, step: &[f64], local: &mut Local) {
        if let Some(history) = at.history {
            self.element().overshoot(at, step, local);
            local.scale(self.time * history.rate);
        }
    }
}
