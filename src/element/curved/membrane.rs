//! The cubic triangle's membrane: the law at six material points, on the [interpolated](super::stretch) strain.

use std::array::from_fn;
use std::sync::Arc;

use super::rest::RestShape;
use super::stabilization::Stabilization;
use super::stretch::Stretches;
use super::tensors::{Tangents, Tensors};
use crate::element::damper::Elastic;
use crate::element::interface::{Configuration, Element, Nature, Pack, Stencil};
use crate::element::layout::Node;
use crate::element::local::Local;
use crate::element::material::{MaterialPoint, MaterialPoints};
use crate::numerics::lanes::{LANES, Lanes, Line, Triple};
use crate::numerics::math::Vec3;

pub struct CurvedMembrane {
    pub nodes: [Node; 10],
    pub rest: Arc<RestShape>,
    pub material: [MaterialPoint; 6],
    pub stabilization: Stabilization,
}

impl CurvedMembrane {
    /// The `(p, q, s)` that the law is given at each material point.
    pub fn strains(&self, at: &Configuration<'_>) -> [Vec3; 6] {
        self.stabilization.apply(self.rest.strains(&self.nodes.map(|node| at.point(node))))
    }

    /// The strains without what wrinkles take up.
    pub fn elastic_strains(&self, at: &Configuration<'_>) -> [Vec3; 6] {
        let strains = self.strains(at);
        from_fn(|point| self.material[point].elastic(strains[point], at))
    }

    /// The `(N₁, N₂, N₁₂)` at each material point that are in balance with the nodes' forces.
    pub fn stresses(&self, at: &Configuration<'_>) -> [Vec3; 6] {
        let strains = self.strains(at);
        self.stabilization
            .apply(from_fn(|point| self.material[point].stress(strains[point], at) / self.rest.areas[point]))
    }

    /// Moves its part of the `history` on to a step's end, and returns the energy that its law has lost.
    pub fn update(&self, at: &Configuration<'_>, history: &mut [f64]) -> f64 {
        self.material
            .iter()
            .zip(self.strains(at))
            .map(|(point, strain)| point.update(|| strain, history))
            .sum()
    }
}

impl Element for CurvedMembrane {
    type Pack = CurvedMembranes;

    fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn describe(&self, shape: &mut Vec<usize>) {
        shape.push(self.material[0].kind());
    }

    fn pack(elements: [&Self; LANES]) -> CurvedMembranes {
        CurvedMembranes {
            stretches: Stretches::new(
                elements.map(|element| &*element.rest),
                elements.map(|element| element.stabilization),
            ),
            material: Materials::new(elements.map(|element| &element.material)),
        }
    }
}

/// The material points of eight triangles.
pub struct Materials([MaterialPoints; 6]);

impl Materials {
    pub fn new(points: [&[MaterialPoint; 6]; LANES]) -> Self {
        Self(from_fn(|point| MaterialPoints::new(points.map(|points| &points[point]))))
    }

    #[inline(always)]
    pub fn energy<V: Lanes>(&self, zero: V, strains: &Tensors<V>, at: &Configuration<'_>) -> V {
        let mut energy = zero;
        for (point, &strain) in self.0.iter().zip(strains) {
            energy += point.energy(strain, at);
        }
        energy
    }

    #[inline(always)]
    pub fn respond<V: Lanes>(
        &self,
        zero: V,
        strains: &Tensors<V>,
        at: &Configuration<'_>,
    ) -> (Tensors<V>, Tangents<V>) {
        let (mut stresses, mut tangents) = (*strains, [[strains[0]; 3]; 6]);
        for (index, point) in self.0.iter().enumerate() {
            (stresses[index], tangents[index]) = point.respond(zero, strains[index], at);
        }
        (stresses, tangents)
    }

    /// The linear law's energy, if the strains `rest` stored none.
    #[inline(always)]
    pub fn energy_about<V: Lanes>(&self, zero: V, strains: &Tensors<V>, rest: &Tensors<V>) -> V {
        let mut energy = zero;
        for (index, point) in self.0.iter().enumerate() {
            energy += point.linear.half_form(strains[index] - rest[index]);
        }
        energy
    }

    /// The linear law's stresses and tangents, if the strains `rest` stored no energy.
    #[inline(always)]
    pub fn respond_about<V: Lanes>(
        &self,
        zero: V,
        strains: &Tensors<V>,
        rest: &Tensors<V>,
    ) -> (Tensors<V>, Tangents<V>) {
        let (mut stresses, mut tangents) = (*strains, [[strains[0]; 3]; 6]);
        for (index, point) in self.0.iter().enumerate() {
            tangents[index] = point.linear.load(zero);
            stresses[index] = (strains[index] - rest[index]).by(&tangents[index]);
        }
        (stresses, tangents)
    }
}

pub struct CurvedMembranes {
    stretches: Stretches,
    material: Materials,
}

impl CurvedMembranes {
    /// The geometric stiffness has the stress that the last step predicted to first order, as a flat triangle's has.
    #[inline(always)]
    fn derive_from<V: Lanes>(
        &self,
        stencil: Stencil<'_>,
        strains: &Tensors<V>,
        (stresses, tangents): (Tensors<V>, Tangents<V>),
        is_damper: bool,
        local: &mut Local<'_>,
    ) {
        let (zero, mut geometric) = (strains[0].0[0].splat(0.0), stresses);
        if let Some([from, step]) = stencil.lag {
            let (before, rates) = (self.stretches.strain(zero, from), self.stretches.rate(zero, from, step));
            for (point, stress) in geometric.iter_mut().enumerate() {
                let (of_point, lagged) = (&self.material.0[point], before[point] + rates[point]);
                *stress = match is_damper {
                    true => *stress + (lagged - strains[point]).by(&tangents[point]),
                    false => of_point.lagged_stress(
                        [strains[point], lagged],
                        (*stress, &tangents[point]),
                        stencil.at,
                    ),
                };
            }
        }
        self.stretches.derive(stencil.x, [stresses, geometric], &tangents, local);
    }
}

impl Elastic for CurvedMembranes {
    type Strains<V: Lanes> = Tensors<V>;

    #[inline(always)]
    fn strain<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> Tensors<V> {
        self.stretches.strain(zero, stencil.x)
    }

    #[inline(always)]
    fn energy_about<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, rest: Tensors<V>) -> V {
        self.material.energy_about(zero, &self.strain(zero, stencil), &rest)
    }

    #[inline(always)]
    fn derive_about<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, rest: Tensors<V>, local: &mut Local<'_>) {
        let strains = self.strain(zero, stencil);
        self.derive_from(stencil, &strains, self.material.respond_about(zero, &strains, &rest), true, local);
    }
}

impl Pack for CurvedMembranes {
    const NATURE: Nature = Nature::Stiff;
    const STRAINS: usize = 18;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        self.material.energy(zero, &self.strain(zero, stencil), stencil.at)
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool {
        let strains = self.strain(zero, stencil);
        self.derive_from(stencil, &strains, self.material.respond(zero, &strains, stencil.at), false, local);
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
        let is_linear = self.material.0[0].is_linear();
        let strains = if is_linear { [Triple([zero; 3]); 6] } else { self.strain(zero, stencil) };
        let (tangents, mut excess) =
            (self.material.respond(zero, &strains, stencil.at).1, self.stretches.excess(zero, step));
        for (excess, tangent) in excess.iter_mut().zip(&tangents) {
            *excess = excess.by(tangent);
        }
        self.stretches.pull(stencil.x, excess, local);
        true
    }
}
