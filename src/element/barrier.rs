//! Elements that are idle until a triangle's strain nears a bound.

use super::interface::{Configuration, Element, Nature, Pack, Stencil};
use super::layout::Node;
use super::local::Local;
use super::strain_operator::StrainOperator;
use super::strain_operators::StrainOperators;
use crate::numerics::lanes::{LANES, Lanes, Line, Real, Triple};

/// `b(y) = (1 − y)³/y` for a gap `y` in (0, 1), with `b′` and `b″`.
///
/// All three vanish from `y = 1` on. The force grows as `1/y²`, so a heavy load leaves a wider gap
/// than under a logarithmic barrier, and Newton's method has more room.
#[inline(always)]
pub fn barrier<V: Real>(gap: V) -> [V; 3] {
    let gap = gap.splat(0.0).if_below(gap, gap.min(gap.splat(1.0)), gap.splat(0.0));
    let (depth, inverse) = (-gap + 1.0, gap.recip());
    [
        depth * depth * depth * inverse,
        -depth * depth * (gap * 2.0 + 1.0) * inverse * inverse,
        (inverse * inverse * inverse + -1.0) * 2.0,
    ]
}

/// The [`barrier`], but below a `floor` it is the parabola that meets it there, which is finite everywhere.
#[inline(always)]
pub fn relaxed_barrier<V: Real>(gap: V, floor: f64) -> [V; 3] {
    let kept = gap.max(gap.splat(floor));
    let ([value, slope, curvature], below) = (barrier(kept), gap - kept);
    [value + (slope + curvature * below * 0.5) * below, slope + curvature * below, curvature]
}

/// An energy, and its first and second derivatives by `(p, q, s)`.
pub struct BarrierEnergy<V> {
    pub energy: V,
    pub stress: Triple<V>,
    pub stiffness: [Triple<V>; 3],
}

pub trait Bound: Send + Sync {
    type Pack: Bounds;

    fn pack(bounds: [&Self; LANES]) -> Self::Pack;
}

pub trait Bounds: Send + Sync + 'static {
    /// Nothing while every bound is out of range.
    fn respond<V: Lanes>(
        &self,
        zero: V,
        strain: Triple<V>,
        at: &Configuration<'_>,
    ) -> Option<BarrierEnergy<V>>;

    /// The least `t > 0` at which `strain + t rate + t² excess` reaches the bound; any value above one if that is.
    fn reached_at<V: Lanes>(&self, zero: V, path: [Triple<V>; 3], at: &Configuration<'_>) -> V;
}

pub struct Barrier<B> {
    pub operator: StrainOperator,
    pub bound: B,
}

impl<B: Bound> Element for Barrier<B> {
    type Pack = Barriers<B::Pack>;

    fn nodes(&self) -> &[Node] {
        self.operator.nodes()
    }

    fn describe(&self, shape: &mut Vec<usize>) {
        self.operator.describe(shape);
    }

    fn pack(elements: [&Self; LANES]) -> Self::Pack {
        Barriers {
            operators: StrainOperators::new(elements.map(|element| &element.operator)),
            bounds: B::pack(elements.map(|element| &element.bound)),
        }
    }
}

pub struct Barriers<B> {
    operators: StrainOperators,
    bounds: B,
}

impl<B: Bounds> Barriers<B> {
    #[inline(always)]
    fn respond<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> Option<BarrierEnergy<V>> {
        self.bounds.respond(zero, self.operators.strain(zero, stencil.x), stencil.at)
    }
}

impl<B: Bounds> Pack for Barriers<B> {
    const NATURE: Nature = Nature::Barrier;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        let Some(response) = self.respond(zero, stencil) else { return zero };
        response.energy
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool {
        let Some(response) = self.respond(zero, stencil) else { return false };
        self.operators.derive(zero, stencil.x, [response.stress; 2], response.stiffness, local);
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
        let Some(response) = self.respond(zero, stencil) else { return false };
        self.operators.pull(
            zero,
            stencil.x,
            self.operators.excess(zero, step).by(&response.stiffness),
            local,
        );
        true
    }

    #[inline(always)]
    fn safe_fraction<V: Lanes>(&self, zero: V, Stencil { x, at, .. }: Stencil<'_>, step: &[Line]) -> V {
        let operators = &self.operators;
        self.bounds.reached_at(
            zero,
            [operators.strain(zero, x), operators.rate(zero, x, step), operators.excess(zero, step)],
            at,
        )
    }
}
