//! Eight strain operators of one shape, and the derivatives of any energy of their strains.

use super::local::Local;
use super::strain_operator::StrainOperator;
use crate::numerics::lanes::{LANES, Lanes, Line, Triple, transposed};

#[repr(align(64))]
struct EdgeTerms {
    rest_squared: Line,
    weight: [Line; 3],
    from: usize,
    to: usize,
}

#[repr(align(64))]
struct EnhancedModes([Line; 3]);

pub struct StrainOperators {
    edges: Box<[EdgeTerms]>,
    enhanced_modes: Box<[EnhancedModes]>,
}

impl StrainOperators {
    pub fn new(operators: [&StrainOperator; LANES]) -> Self {
        let edges = |index: usize| {
            let edges = operators.map(|operator| &operator.edges[index]);
            EdgeTerms {
                rest_squared: edges.map(|edge| edge.rest_squared),
                weight: transposed(edges.map(|edge| edge.weight)),
                from: edges[0].from,
                to: edges[0].to,
            }
        };
        let enhanced_modes = |index: usize| {
            EnhancedModes(transposed(operators.map(|operator| operator.enhanced_modes[index])))
        };
        Self {
            edges: (0..operators[0].edges.len()).map(edges).collect(),
            enhanced_modes: (0..operators[0].enhanced_modes.len()).map(enhanced_modes).collect(),
        }
    }

    #[inline(always)]
    fn enhanced<V: Lanes>(&self, zero: V, values: &[Line]) -> Triple<V> {
        let mut sum = Triple([zero; 3]);
        for (enhanced, scalar) in
            self.enhanced_modes.iter().zip(&values[values.len() - self.enhanced_modes.len()..])
        {
            sum = sum.plus_scaled(Triple::load(zero, &enhanced.0), zero.load(scalar));
        }
        sum
    }

    /// Along `x + t step` the strain is exactly `strain + t rate + t² excess`.
    #[inline(never)]
    pub fn strain<V: Lanes>(&self, zero: V, x: &[Line]) -> Triple<V> {
        zero.enter(
            #[inline(always)]
            || {
                let mut sum = Triple([zero; 3]);
                for edge in &self.edges {
                    let span = Triple::between(zero, x, edge.from, edge.to);
                    sum = sum.plus_scaled(
                        Triple::load(zero, &edge.weight),
                        (span.dot(span) - zero.load(&edge.rest_squared)) * 0.5,
                    );
                }
                sum + self.enhanced(zero, x)
            },
        )
    }

    #[inline(always)]
    pub fn rate<V: Lanes>(&self, zero: V, x: &[Line], step: &[Line]) -> Triple<V> {
        let mut sum = self.enhanced(zero, step);
        for edge in &self.edges {
            let (span, change) = (
                Triple::between(zero, x, edge.from, edge.to),
                Triple::between(zero, step, edge.from, edge.to),
            );
            sum = sum.plus_scaled(Triple::load(zero, &edge.weight), span.dot(change));
        }
        sum
    }

    #[inline(always)]
    pub fn excess<V: Lanes>(&self, zero: V, step: &[Line]) -> Triple<V> {
        let mut sum = Triple([zero; 3]);
        for edge in &self.edges {
            let change = Triple::between(zero, step, edge.from, edge.to);
            sum = sum.plus_scaled(Triple::load(zero, &edge.weight), change.dot(change) * 0.5);
        }
        sum
    }

    /// Fills `local` with the gradient `∇eᵀ stress`.
    #[inline(never)]
    pub fn pull<V: Lanes>(&self, zero: V, x: &[Line], stress: Triple<V>, local: &mut Local<'_>) {
        zero.enter(
            #[inline(always)]
            || {
                for edge in &self.edges {
                    let tension = Triple::load(zero, &edge.weight).dot(stress);
                    local.add_pull(
                        edge.from,
                        edge.to,
                        Triple::between(zero, x, edge.from, edge.to) * tension,
                    );
                }
                for (gradient, enhanced) in
                    local.gradient[3 * local.points..].iter_mut().zip(&self.enhanced_modes)
                {
                    *gradient = Triple::load(zero, &enhanced.0).dot(stress).line();
                }
            },
        )
    }

    /// Fills `local` with the derivatives of an energy `W(e)`, given `stress = W′` and
    /// `stiffness = W″`. The Hessian is `∇eᵀ W″ ∇e + geometric · ∇²e`, exact if `geometric = W′`.
    #[inline(never)]
    pub fn derive<V: Lanes>(
        &self,
        zero: V,
        x: &[Line],
        [stress, geometric]: [Triple<V>; 2],
        stiffness: [Triple<V>; 3],
        local: &mut Local<'_>,
    ) {
        zero.enter(
            #[inline(always)]
            || {
                if local.hessian.is_empty() {
                    return self.pull(zero, x, stress, local);
                }
                local.clear_strains::<V, 3>(zero);
                for (place, enhanced) in (3 * local.points..).zip(&self.enhanced_modes) {
                    local.strains()[place] = enhanced.0;
                }
                for edge in &self.edges {
                    let span = Triple::between(zero, x, edge.from, edge.to);
                    for strain in 0..3 {
                        let gradient = span * zero.load(&edge.weight[strain]);
                        local.add_strain_gradient::<V, 3>(strain, edge.to, gradient);
                        local.add_strain_gradient::<V, 3>(strain, edge.from, -gradient);
                    }
                }
                local.set_material(stress.0, [stiffness[0].0, stiffness[1].0, stiffness[2].0]);
                for edge in &self.edges {
                    local.add_tension(edge.from, edge.to, Triple::load(zero, &edge.weight).dot(geometric));
                }
            },
        )
    }
}
