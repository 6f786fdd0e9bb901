//! Bending across a [joint](crate::discretization::surface::joints).
//!
//! One wing owns the edge, and the others measure their angles from it. Wings that are parts of one cloth share the edge's slope, so
//! their moments balance. A flap on a hinge has a slope `ψ` of its own, and the hinge stores `½ k (ψ − φ)²` per length.

use std::f64::consts::{PI, TAU};

use super::parts::Parts;
use crate::discretization::surface::joints::Joint;
use crate::element::{Fold, Membrane, Node};
use crate::geometry::mesh::{Edge, Surface, Wing};

pub struct Junction {
    leaves: Vec<Leaf>,
    length: f64,
    /// Whether all its wings rest as they lie in the mesh.
    is_as_mesh: bool,
}

#[derive(Clone, Copy)]
struct Leaf {
    triangle: usize,
    /// One if it runs along the edge as the base does, and else minus one.
    sense: f64,
    /// At rest: its angle round the edge from the base, toward that one's normal.
    bearing: f64,
    hinge: Option<f64>,
}

/// What one wing's bending needs.
#[derive(Clone, Copy)]
pub struct Role<const N: usize> {
    pub triangle: usize,
    /// The triangle that its angle is measured from, which may be itself.
    pub owner: usize,
    /// There are none where a pinned region holds the edge.
    pub slopes: Option<[Node; N]>,
}

impl Junction {
    /// So many triangles of the surface, `per_element`, make one that bends. `whole` is the rest angle of the cloth that goes on, unless that rests as
    /// it lies in the mesh.
    pub fn new(
        surface: &Surface,
        (edge, length): (&Edge, f64),
        joint: &Joint,
        whole: Option<f64>,
        per_element: usize,
    ) -> Self {
        let base = edge.wings().find(|wing| surface.faces[wing.triangle] == joint.base).unwrap_or(edge.first);
        let leaf = |wing: Wing| {
            let is_flap = joint.flaps.contains(&surface.faces[wing.triangle]);
            let [from, to] = surface.ends(base);
            let as_mesh = || {
                Fold::angle(
                    [from, to, surface.tip(base), surface.tip(wing)].map(|vertex| surface.positions[vertex]),
                )
            };
            let angle = if is_flap { joint.angle } else { whole }.unwrap_or_else(as_mesh);
            Leaf {
                triangle: wing.triangle / per_element,
                sense: surface.sign(wing) * surface.sign(base),
                bearing: if wing.triangle == base.triangle { 0.0 } else { PI - angle },
                hinge: joint.stiffness.filter(|_| is_flap),
            }
        };
        Self { leaves: edge.wings().map(leaf).collect(), length, is_as_mesh: whole.or(joint.angle).is_none() }
    }

    fn leaf(&self, triangle: usize) -> Leaf {
        *self.leaves.iter().find(|leaf| leaf.triangle == triangle).unwrap_or(&self.leaves[0])
    }

    /// The fold between a wing and its owner, as that wing sees it. There is none if it is the mesh's own.
    pub fn rest_angle(&self, triangle: usize, owner: usize) -> Option<f64> {
        let [this_leaf, other] = [triangle, owner].map(|triangle| self.leaf(triangle));
        (!self.is_as_mesh)
            .then(|| PI - (this_leaf.sense * (other.bearing - this_leaf.bearing)).rem_euclid(TAU))
    }

    /// The compliance of the hinges between two wings, for the whole edge.
    pub fn compliance(&self, triangles: [usize; 2]) -> f64 {
        triangles
            .into_iter()
            .filter_map(|triangle| self.leaf(triangle).hinge)
            .map(|hinge| 1.0 / (hinge * self.length))
            .sum()
    }

    /// Each wing's owner. That is a pinned one, if there is one. A wing that takes no moment from the others owns itself.
    pub fn owners(
        &self,
        has_rigidity: impl Fn(usize) -> bool,
        is_pinned: impl Fn(usize) -> bool,
    ) -> Vec<[usize; 2]> {
        let is_joined = |leaf: &Leaf| has_rigidity(leaf.triangle) && leaf.hinge != Some(0.0);
        let joined = self.leaves.iter().filter(|leaf| is_joined(leaf));
        let owner = joined.min_by_key(|leaf| (!is_pinned(leaf.triangle), leaf.hinge.is_some()));
        self.leaves
            .iter()
            .map(|leaf| [leaf.triangle, owner.filter(|_| is_joined(leaf)).unwrap_or(leaf).triangle])
            .collect()
    }

    /// Adds the slopes, which are angles times the edge's length, and the hinges between them. Each of the `weights` is a slope's share of the edge.
    pub fn roles<const N: usize>(
        &self,
        (has_rigidity, is_pinned): (impl Fn(usize) -> bool, impl Fn(usize) -> bool),
        weights: [f64; N],
        damping: f64,
        parts: &mut Parts,
    ) -> Vec<Role<N>> {
        let mut slopes_of = |leaves: &[&Leaf]| {
            let is_free = !leaves.is_empty() && leaves.iter().all(|leaf| !is_pinned(leaf.triangle));
            is_free.then(|| weights.map(|_| parts.nodes.scalar()))
        };
        let whole = Vec::from_iter(
            self.leaves.iter().filter(|leaf| leaf.hinge.is_none() && has_rigidity(leaf.triangle)),
        );
        let (shared, mut roles, mut hinges) = (slopes_of(&whole), Vec::new(), Vec::new());
        for (leaf, [triangle, owner]) in self.leaves.iter().zip(self.owners(&has_rigidity, &is_pinned)) {
            let hinge = leaf.hinge.filter(|_| has_rigidity(triangle));
            let slopes = if hinge.is_some() { slopes_of(&[leaf]) } else { shared };
            if let Some(hinge) =
                hinge.filter(|&hinge| hinge > 0.0 && !whole.is_empty() && slopes.or(shared).is_some())
            {
                hinges.extend(weights.iter().enumerate().map(|(point, weight)| {
                    let terms = [(slopes, 1.0), (shared, -1.0)]
                        .into_iter()
                        .filter_map(|(nodes, sign)| Some((nodes?[point], sign)));
                    Membrane::penalty(terms, hinge * weight / self.length)
                }));
            }
            roles.push(Role { triangle, owner, slopes });
        }
        parts.terms.add_elastic("bending", &hinges.into(), damping);
        roles
    }
}
