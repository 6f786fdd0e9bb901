//! A stiffening spring: `E = k L² (ε²/2 + β ε⁴/4)` with `ε = (l − L)/L`, and the damper along it.

use super::interface::{Configuration, Element, Nature, Pack, Stencil};
use super::layout::Node;
use super::local::Local;
use crate::numerics::lanes::{LANES, Lanes, Line, Real, Triple};

#[derive(Clone, Copy)]
pub struct Spring {
    pub nodes: [Node; 2],
    pub stiffness: f64,
    pub stiffening: f64,
    pub length: f64,
    /// A cable has no energy while `l < L`.
    pub is_cable: bool,
}

impl Spring {
    /// `ε`.
    pub fn strain(&self, at: &Configuration<'_>) -> f64 {
        at.between(self.nodes[0], self.nodes[1]).norm() / self.length - 1.0
    }

    /// `F` and `dF/dl`.
    pub fn tension(&self, length: f64) -> (f64, f64) {
        self.law().tension(length)
    }

    fn law(&self) -> SpringLaw<f64> {
        let Self { stiffness, stiffening, length, is_cable, .. } = *self;
        SpringLaw { stiffness, stiffening, length, slack: if is_cable { length } else { f64::NEG_INFINITY } }
    }
}

#[derive(Clone, Copy)]
pub struct SpringLaw<T> {
    stiffness: T,
    stiffening: T,
    length: T,
    /// The length below which it has no energy.
    slack: T,
}

impl<V: Real> SpringLaw<V> {
    /// `F = k (l − L)(1 + β ε²)` and `dF/dl`.
    #[inline(always)]
    fn tension(&self, length: V) -> (V, V) {
        let (stiffness, stretch, stiffened) = self.terms(length);
        (stiffness * stretch * (stiffened + 1.0), stiffness * (stiffened * 3.0 + 1.0))
    }

    /// `k`, or zero if it is slack; `l − L`; and `β ε²`.
    #[inline(always)]
    fn terms(&self, length: V) -> (V, V, V) {
        let (stretch, strain) = (length - self.length, length / self.length + -1.0);
        (
            length.if_below(self.slack, length.splat(0.0), self.stiffness),
            stretch,
            self.stiffening * strain * strain,
        )
    }
}

/// The direction and the length.
#[inline(always)]
fn axis<V: Lanes>(zero: V, x: &[Line]) -> (Triple<V>, V) {
    let span = Triple::between(zero, x, 0, 1);
    let length = span.dot(span).sqrt();
    (span * length.recip(), length)
}

#[inline(always)]
fn predicted_length<V: Lanes>(zero: V, from: &[Line], step: &[Line]) -> V {
    let (direction, length) = axis(zero, from);
    length + direction.dot(Triple::between(zero, step, 0, 1))
}

/// Eight things that act as springs.
pub trait Springs: Send + Sync + 'static {
    const ARE_DAMPERS: bool;

    /// With an energy to add to the law's.
    fn law<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> Option<(SpringLaw<V>, V)>;
}

impl<S: Springs> Pack for S {
    const NATURE: Nature = Nature::Stiff;
    const IS_DAMPER: bool = S::ARE_DAMPERS;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        let Some((law, offset)) = self.law(zero, stencil) else { return zero };
        let (stiffness, stretch, stiffened) = law.terms(axis(zero, stencil.x).1);
        stiffness * stretch * stretch * (stiffened * 0.25 + 0.5) + offset
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool {
        let Some((law, _)) = self.law(zero, stencil) else { return false };
        let (direction, length) = axis(zero, stencil.x);
        let (tension, slope) = law.tension(length);
        let across = match stencil.lag {
            Some([from, step]) => law.tension(predicted_length(zero, from, step)).0 / length,
            None => tension / length,
        };
        local.clear_strains::<V, 1>(zero);
        local.add_strain_gradient::<V, 1>(0, 0, -direction);
        local.add_strain_gradient::<V, 1>(0, 1, direction);
        local.set_material([tension], [[slope - across]]);
        if !local.hessian.is_empty() {
            local.add_tension(0, 1, across);
        }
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
        let Some((law, _)) = self.law(zero, stencil) else { return false };
        let (direction, length) = axis(zero, stencil.x);
        let reached = Triple::between(zero, step, 0, 1).plus_scaled(direction, length);
        let excess = reached.dot(reached).sqrt() - predicted_length(zero, stencil.x, step);
        local.add_pull(0, 1, direction * (law.tension(length).1 * excess));
        true
    }
}

impl Element for Spring {
    type Pack = SpringLaw<Line>;

    fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn pack(springs: [&Self; LANES]) -> SpringLaw<Line> {
        let laws = springs.map(Self::law);
        SpringLaw {
            stiffness: laws.map(|law| law.stiffness),
            stiffening: laws.map(|law| law.stiffening),
            length: laws.map(|law| law.length),
            slack: laws.map(|law| law.slack),
        }
    }
}

impl Springs for SpringLaw<Line> {
    const ARE_DAMPERS: bool = false;

    #[inline(always)]
    fn law<V: Lanes>(&self, zero: V, _: Stencil<'_>) -> Option<(SpringLaw<V>, V)> {
        let (stiffness, stiffening) = (zero.load(&self.stiffness), zero.load(&self.stiffening));
        Some((
            SpringLaw {
                stiffness,
                stiffening,
                length: zero.load(&self.length),
                slack: zero.load(&self.slack),
            },
            zero,
        ))
    }
}

/// A force `c l̇` along a spring. With `l̇ = α (l − l*)`, it is a linear spring of stiffness `c α` and length `l*`.
/// A cable's may take away its tension, but no more, and is idle while the cable is slack.
pub struct Dashpot {
    pub spring: Spring,
    /// `c`.
    pub damping: f64,
}

impl Element for Dashpot {
    type Pack = Dashpots;

    fn nodes(&self) -> &[Node] {
        &self.spring.nodes
    }

    fn describe(&self, shape: &mut Vec<usize>) {
        shape.push(usize::from(self.spring.is_cable));
    }

    fn pack(dashpots: [&Self; LANES]) -> Dashpots {
        Dashpots {
            damping: dashpots.map(|dashpot| dashpot.damping),
            cables: dashpots[0]
                .spring
                .is_cable
                .then(|| Spring::pack(dashpots.map(|dashpot| &dashpot.spring))),
        }
    }
}

pub struct Dashpots {
    damping: Line,
    cables: Option<SpringLaw<Line>>,
}

impl Springs for Dashpots {
    const ARE_DAMPERS: bool = true;

    /// The energy that is added makes the two forms of a cable's meet.
    #[inline(always)]
    fn law<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> Option<(SpringLaw<V>, V)> {
        let (past_steps, mut coasting) = (stencil.at.past_steps?, zero);
        for (x, weight) in past_steps.weigh(stencil.past) {
            coasting += axis(zero, x).1 * weight;
        }
        let stiffness = zero.load(&self.damping) * past_steps.rate;
        let damper =
            SpringLaw { stiffness, stiffening: zero, length: coasting, slack: zero.splat(f64::NEG_INFINITY) };
        let Some(cables) = &self.cables else { return Some((damper, zero)) };
        let cable = cables.law(zero, stencil)?.0;
        // The two together have no tension at `share` of the way from the cable's length to the damper's.
        let (stretch, share) =
            ((coasting - cable.length).max(zero), stiffness / (stiffness + cable.stiffness));
        let (taut_from, length) = (cable.length + share * stretch, axis(zero, stencil.x).1);
        let law = SpringLaw {
            stiffness: taut_from.if_below(length, stiffness, -cable.stiffness),
            length: taut_from.if_below(length, cable.length + stretch, cable.length),
            slack: cable.slack,
            ..damper
        };
        Some((law, taut_from.if_below(length, share * cable.stiffness * stretch * stretch * -0.5, zero)))
    }
}
