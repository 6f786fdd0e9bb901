//! The membrane: `E = A W(e)`, where `e = (p, q, s)` is Green's strain in yarn axes.
//!
//! The fabric's own law is the orthotropic `W = ½ eᵀ C e`.

use nalgebra::Matrix3;

use super::damper::Elastic;
use super::interface::{Configuration, Element, Nature, Pack, Stencil};
use super::layout::Node;
use super::local::Local;
use super::material::{MaterialPoint, MaterialPoints};
use super::strain_operator::StrainOperator;
use super::strain_operators::StrainOperators;
use crate::numerics::lanes::{LANES, Lanes, Line, Triple};
use crate::numerics::math::Vec3;

pub struct Membrane {
    pub operator: StrainOperator,
    pub material: MaterialPoint,
}

impl Membrane {
    /// With the linear law `stiffness`, which is `A C`.
    pub fn linear(operator: StrainOperator, stiffness: Matrix3<f64>) -> Self {
        Self { operator, material: MaterialPoint::new(stiffness, None) }
    }

    /// `E = ½ k u²`, where `u` is a sum of scalar unknowns with their weights.
    pub fn penalty(terms: impl IntoIterator<Item = (Node, f64)>, stiffness: f64) -> Self {
        let mut operator = StrainOperator::default();
        terms.into_iter().for_each(|(scalar, weight)| operator.enhance(scalar, Vec3::x() * weight));
        Self::linear(operator, Matrix3::identity() * stiffness)
    }

    /// `A (N₁, N₂, N₁₂)`.
    pub fn resultant(&self, at: &Configuration<'_>) -> Vec3 {
        self.material.stress(self.operator.strain(at), at)
    }

    /// Moves its part of the `history` on to a step's end, and returns the energy that its law has lost.
    pub fn update(&self, at: &Configuration<'_>, history: &mut [f64]) -> f64 {
        self.material.update(|| self.operator.strain(at), history)
    }
}

impl Element for Membrane {
    type Pack = Membranes;

    fn nodes(&self) -> &[Node] {
        self.operator.nodes()
    }

    fn describe(&self, shape: &mut Vec<usize>) {
        shape.push(self.material.kind());
        self.operator.describe(shape);
    }

    fn pack(elements: [&Self; LANES]) -> Membranes {
        Membranes {
            operators: StrainOperators::new(elements.map(|element| &element.operator)),
            material: MaterialPoints::new(elements.map(|element| &element.material)),
        }
    }
}

pub struct Membranes {
    operators: StrainOperators,
    material: MaterialPoints,
}

impl Membranes {
    /// The strain that the last step predicted to first order, if there was one. It leaves out the stretch that comes
    /// from the step's rotation, whose stress would stiffen the next step for nothing.
    #[inline(always)]
    fn lagged<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, strain: Triple<V>) -> Triple<V> {
        match stencil.lag {
            Some([from, step]) => self.operators.strain(zero, from) + self.operators.rate(zero, from, step),
            None => strain,
        }
    }
}

impl Elastic for Membranes {
    type Strains<V: Lanes> = Triple<V>;

    #[inline(always)]
    fn strain<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> Triple<V> {
        self.operators.strain(zero, stencil.x)
    }

    #[inline(always)]
    fn energy_about<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, rest: Triple<V>) -> V {
        self.material.linear.half_form(self.strain(zero, stencil) - rest)
    }

    #[inline(always)]
    fn derive_about<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, rest: Triple<V>, local: &mut Local<'_>) {
        let (strain, stiffness) = (self.strain(zero, stencil), self.material.linear.load(zero));
        let stresses =
            [(strain - rest).by(&stiffness), (self.lagged(zero, stencil, strain) - rest).by(&stiffness)];
        self.operators.derive(zero, stencil.x, stresses, stiffness, local);
    }
}

impl Pack for Membranes {
    const NATURE: Nature = Nature::Stiff;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        self.material.energy(self.strain(zero, stencil), stencil.at)
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool {
        let strain = self.strain(zero, stencil);
        let (stress, tangent) = self.material.respond(zero, strain, stencil.at);
        let lagged = self.lagged(zero, stencil, strain);
        let geometric = if self.material.is_linear() {
            lagged.by(&tangent)
        } else {
            self.material.lagged_stress([strain, lagged], (stress, &tangent), stencil.at)
        };
        self.operators.derive(zero, stencil.x, [stress, geometric], tangent, local);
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
        let tangent = match self.material.is_linear() {
            true => self.material.linear.load(zero),
            false => self.material.respond(zero, self.strain(zero, stencil), stencil.at).1,
        };
        self.operators.pull(zero, stencil.x, self.operators.excess(zero, step).by(&tangent), local);
        true
    }
}
