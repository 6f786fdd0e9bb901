//! The orthotropic Green-strain membrane: `E = ½ A eᵀ C e`, with `e = (p, q, s)`.

use nalgebra::Matrix3;

use super::damper::Elastic;
use super::element::{Configuration, Element, Nature, Pack, Stencil};
use super::gauges::Gauges;
use super::local::Local;
use super::{Gauge, Node};
use crate::lanes::{LANES, Lanes, Line, Symmetric, Triple};
use crate::math::Vec3;

pub struct Membrane {
    pub gauge: Gauge,
    /// `A C`.
    pub stiffness: Matrix3<f64>,
}

impl Membrane {
    /// The price of a scalar `u` that relieves strain: `E = ½ k u²`.
    pub fn penalty(scalar: Node, stiffness: f64) -> Self {
        let mut gauge = Gauge::default();
        gauge.relieve(scalar, Vec3::x());
        Self { gauge, stiffness: Matrix3::identity() * stiffness }
    }

    /// `A (N₁, N₂, N₁₂)`.
    pub fn resultant(&self, at: &Configuration<'_>) -> Vec3 {
        self.stiffness * self.gauge.strain(at)
    }
}

impl Element for Membrane {
    type Pack = Membranes;

    fn nodes(&self) -> &[Node] {
        self.gauge.nodes()
    }

    fn describe(&self, shape: &mut Vec<usize>) {
        self.gauge.describe(shape);
    }

    fn pack(elements: [&Self; LANES]) -> Membranes {
        Membranes {
            gauges: Gauges::new(elements.map(|element| &element.gauge)),
            stiffness: Symmetric::new(elements.map(|element| &element.stiffness)),
        }
    }
}

pub struct Membranes {
    gauges: Gauges,
    stiffness: Symmetric,
}

impl Elastic for Membranes {
    #[inline(always)]
    fn strain<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> Triple<V> {
        self.gauges.strain(zero, stencil.x)
    }

    #[inline(always)]
    fn energy_about<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, rest: Triple<V>) -> V {
        self.stiffness.half_form(self.strain(zero, stencil) - rest)
    }

    #[inline(always)]
    fn derive_about<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, rest: Triple<V>, local: &mut Local<'_>) {
        let (strain, stiffness) = (self.strain(zero, stencil), self.stiffness.load(zero));
        // The stretch left over from the last step's rotation would stiffen the next step for nothing.
        let lagged = match stencil.lag {
            Some([from, step]) => self.gauges.strain(zero, from) + self.gauges.rate(zero, from, step),
            None => strain,
        };
        let stresses = [(strain - rest).by(&stiffness), (lagged - rest).by(&stiffness)];
        self.gauges.derive(zero, stencil.x, stresses, stiffness, local);
    }
}

impl Pack for Membranes {
    const NATURE: Nature = Nature::Stiff;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        self.energy_about(zero, stencil, Triple([zero; 3]))
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool {
        self.derive_about(zero, stencil, Triple([zero; 3]), local);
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
        self.gauges.pull(
            zero,
            stencil.x,
            self.gauges.excess(zero, step).by(&self.stiffness.load(zero)),
            local,
        );
        true
    }
}
