//! Forces of fixed direction, whose potential is `−f·x`.

use std::sync::Arc;

use super::interface::{Element, Nature, Pack, Stencil};
use super::layout::Node;
use super::local::Local;
use crate::numerics::lanes::{LANES, Lanes, Line, Triple, transposed};
use crate::numerics::math::Vec3;

/// A time within this share of a key's is that key's. Sums of steps are rounded by less.
const AT_KEY: f64 = 1e-12;

/// A vector that is linear between its keys, and steady before the first and after the last.
/// Two keys at one time make a jump, and the earlier of them holds at that instant.
#[derive(Clone, Debug)]
pub struct Keyframes(pub Vec<(f64, Vec3)>);

impl Keyframes {
    pub fn at(&self, time: f64) -> Vec3 {
        // A step that ends on a key must not miss it by rounding.
        let next = self.0.partition_point(|key| key.0 < time * (1.0 - AT_KEY));
        match (next.checked_sub(1).map(|previous| self.0[previous]), self.0.get(next)) {
            (Some((start, from)), Some((end, to))) => from.lerp(to, (time - start) / (end - start)),
            (Some((_, only)), None) | (None, Some(&(_, only))) => only,
            (None, None) => Vec3::zeros(),
        }
    }

    /// Between two times: the length of the way, and how much longer that is than the straight one.
    pub fn way(&self, start: f64, end: f64) -> [f64; 2] {
        let inner = self.0.iter().filter(|key| key.0 > start && key.0 < end).map(|key| key.1);
        let (length, _) = inner
            .chain([self.at(end)])
            .fold((0.0, self.at(start)), |(length, from), to| (length + (to - from).norm(), to));
        [length, length - (self.at(end) - self.at(start)).norm()]
    }

    pub fn last_time(&self) -> f64 {
        self.0.last().map_or(0.0, |key| key.0)
    }
}

/// Gravity on a node. Its potential is zero at the origin.
pub struct Weight {
    pub node: [Node; 1],
    pub force: Vec3,
}

impl Element for Weight {
    type Pack = Weights;

    fn nodes(&self) -> &[Node] {
        &self.node
    }

    fn pack(loads: [&Self; LANES]) -> Weights {
        Weights(transposed(loads.map(|load| load.force)))
    }
}

pub struct Weights([Line; 3]);

impl Pack for Weights {
    const NATURE: Nature = Nature::Linear;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        self.gradient(zero, stencil).dot(Triple::at(zero, stencil.x, 0))
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool {
        local.add_force(0, self.gradient(zero, stencil));
        true
    }
}

impl Weights {
    #[inline(always)]
    fn gradient<V: Lanes>(&self, zero: V, Stencil { at, .. }: Stencil<'_>) -> Triple<V> {
        Triple::load(zero, &self.0) * zero.splat(-at.load_factor)
    }
}

/// A force on a node. Its potential is zero where the node rests.
pub struct PointForce {
    pub node: [Node; 1],
    pub rest: Vec3,
    pub force: Arc<Keyframes>,
    /// What the keyframes are multiplied by: one, or the length that a line load acts on.
    pub share: f64,
}

impl Element for PointForce {
    type Pack = PointForces;

    fn nodes(&self) -> &[Node] {
        &self.node
    }

    fn pack(loads: [&Self; LANES]) -> PointForces {
        PointForces {
            rest: transposed(loads.map(|load| load.rest)),
            forces: loads.map(|load| (load.force.clone(), load.share)),
        }
    }
}

pub struct PointForces {
    rest: [Line; 3],
    forces: [(Arc<Keyframes>, f64); LANES],
}

impl Pack for PointForces {
    const NATURE: Nature = Nature::Linear;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        self.gradient(zero, stencil).dot(Triple::at(zero, stencil.x, 0) - Triple::load(zero, &self.rest))
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool {
        local.add_force(0, self.gradient(zero, stencil));
        true
    }
}

impl PointForces {
    #[inline(always)]
    fn gradient<V: Lanes>(&self, zero: V, Stencil { at, .. }: Stencil<'_>) -> Triple<V> {
        let forces = self.forces.each_ref().map(|(keys, share)| keys.at(at.time) * *share);
        Triple::load(zero, &transposed(forces)) * zero.splat(-at.load_factor)
    }
}
