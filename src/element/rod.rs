//! A batten's bending at one node: `E = k |t₂ − t₁|²/2`, with `k = EI/l`.
//!
//! The `t` are the edges on both sides over their lengths at rest, and `l` is the length that the node stands for. A batten hardly stretches, so
//! `t₂ − t₁` is `l` times its curvature, to second order.

use super::interface::{Configuration, Element, Nature, Pack, Stencil};
use super::layout::Node;
use super::local::Local;
use crate::numerics::lanes::{LANES, Lanes, Line, Triple, transposed};
use crate::numerics::math::Vec3;

#[derive(Clone)]
pub struct Bend {
    pub nodes: [Node; 3],
    /// One over the length of each edge. At a clamp the first is zero.
    pub inverses: [f64; 2],
    /// `t₁` at a clamp, and zero elsewhere.
    pub clamped: Vec3,
    pub stiffness: f64,
}

impl Bend {
    /// The bending moment's magnitude (N m).
    pub fn moment(&self, at: &Configuration<'_>) -> f64 {
        let [first, second] =
            [0, 1].map(|edge| at.between(self.nodes[edge], self.nodes[edge + 1]) * self.inverses[edge]);
        self.stiffness * (second - first - self.clamped).norm()
    }
}

impl Element for Bend {
    type Pack = Bends;

    fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn pack(bends: [&Self; LANES]) -> Bends {
        Bends {
            inverses: [0, 1].map(|edge| bends.map(|bend| bend.inverses[edge])),
            clamped: transposed(bends.map(|bend| bend.clamped)),
            stiffness: bends.map(|bend| bend.stiffness),
        }
    }
}

pub struct Bends {
    inverses: [Line; 2],
    clamped: [Line; 3],
    stiffness: Line,
}

impl Bends {
    #[inline(always)]
    fn turn<V: Lanes>(&self, zero: V, x: &[Line]) -> Triple<V> {
        Triple::between(zero, x, 1, 2) * zero.load(&self.inverses[1])
            - Triple::between(zero, x, 0, 1) * zero.load(&self.inverses[0])
            - Triple::load(zero, &self.clamped)
    }
}

impl Pack for Bends {
    const NATURE: Nature = Nature::Soft;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        let turn = self.turn(zero, stencil.x);
        zero.load(&self.stiffness) * turn.dot(turn) * 0.5
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool {
        let (first, second, stiffness) =
            (zero.load(&self.inverses[0]), zero.load(&self.inverses[1]), zero.load(&self.stiffness));
        local.clear_strains::<V, 3>(zero);
        for (point, weight) in [first, -first - second, second].into_iter().enumerate() {
            for axis in 0..3 {
                local.strains::<3>()[3 * point + axis][axis] = weight.line();
            }
        }
        local.set_material((self.turn(zero, stencil.x) * stiffness).0, [[stiffness]; 3]);
        true
    }
}
