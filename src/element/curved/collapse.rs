//! The [barrier against collapse](crate::element::collapse) wherever a cubic triangle's bending needs a normal: at the material
//! points, and at Gauss's points on the sides, for both the triangle and its [wing](super::bend). It acts on the surface's own tangents, which the interpolated strain does not hold apart.
//!
//! Curvature is measured over the length at rest, so a triangle that is pinched along a sharp fold or at a cone's tip bends for nothing. Its
//! normals are then ill-conditioned, and one such place holds back every Newton step. So the barrier acts long before the area is gone.

use std::array::from_fn;
use std::sync::{Arc, LazyLock};

use super::bend::{CurvedSide, derivative, from_centre};
use super::reference::REFERENCE;
use super::rest::RestShape;
use crate::element::barrier::{BarrierEnergy, Bound, Bounds};
use crate::element::collapse::{Collapse, Collapses};
use crate::element::interface::{Element, Nature, Pack, Stencil};
use crate::element::layout::Node;
use crate::element::local::Local;
use crate::geometry::mesh::cubic;
use crate::geometry::mesh::cubic::combine;
use crate::numerics::lanes::{LANES, Lanes, Line, Triple};

const PLACES: usize = 24;

/// The nodes' weights in the two tangents at each place.
static TANGENTS: LazyLock<[[[f64; 10]; 2]; PLACES]> = LazyLock::new(|| {
    let on_sides = REFERENCE.on_sides.as_flattened();
    let with_wing = |gauss: usize| {
        let ([_, from, to, _], mut wing) = (cubic::side(gauss / 3), [0.0; 10]);
        [wing[from], wing[to], wing[cubic::CENTRE]] = CurvedSide::WING.into();
        [on_sides[gauss][0], wing]
    };
    from_fn(|place| match place {
        0..6 => REFERENCE.first[place],
        6..15 => on_sides[place - 6],
        _ => with_wing(place - 15),
    })
});

pub struct CurvedCollapse {
    pub nodes: [Node; 10],
    pub rest: Arc<RestShape>,
    /// The fabric's stiffness in shear.
    pub shear: f64,
    /// The share of its area below which it acts.
    pub onset: f64,
}

impl CurvedCollapse {
    /// The usual onset. Only a shear of 60° takes so much from real cloth.
    pub const PINCHED: f64 = 0.5;
}

impl Element for CurvedCollapse {
    type Pack = CurvedCollapses;

    fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn pack(elements: [&Self; LANES]) -> CurvedCollapses {
        let scale = |element: &Self, place: usize| {
            let [a, b] = TANGENTS[place].map(|weights| combine(&element.rest.net, &weights));
            a.cross(&b).norm().sqrt().recip()
        };
        let bounds = elements
            .map(|element| Collapse::new(element.rest.area() / PLACES as f64, element.shear, element.onset));
        CurvedCollapses {
            scales: from_fn(|place| elements.map(|element| scale(element, place))),
            bounds: Collapse::pack(bounds.each_ref()),
        }
    }
}

pub struct CurvedCollapses {
    /// What makes each place's tangents span a unit area at rest.
    scales: [Line; PLACES],
    bounds: Collapses,
}

/// `(u·u′/2, v·v′/2, (u·v′ + v·u′)/2)`.
#[inline(always)]
fn metric<V: Lanes>([u, v]: [Triple<V>; 2], [other_u, other_v]: [Triple<V>; 2]) -> Triple<V> {
    Triple([u.dot(other_u) * 0.5, v.dot(other_v) * 0.5, (u.dot(other_v) + v.dot(other_u)) * 0.5])
}

#[inline(always)]
fn strain<V: Lanes>(tangents: [Triple<V>; 2]) -> Triple<V> {
    let Triple([p, q, s]) = metric(tangents, tangents);
    Triple([p + -0.5, q + -0.5, s])
}

impl CurvedCollapses {
    #[inline(always)]
    fn tangents<V: Lanes>(&self, spans: &[Triple<V>; 9], place: usize) -> [Triple<V>; 2] {
        let (scale, [first, second]) = (spans[0].0[0].load(&self.scales[place]), &TANGENTS[place]);
        [derivative(spans, first) * scale, derivative(spans, second) * scale]
    }

    /// Adds the derivatives at a place where it acts.
    #[inline(never)]
    fn add<V: Lanes>(
        &self,
        place: usize,
        [u, v]: [Triple<V>; 2],
        response: BarrierEnergy<V>,
        local: &mut Local<'_>,
    ) {
        u.0[0].enter(
            #[inline(always)]
            || {
                let (zero, scale) = (u.0[0].splat(0.0), u.0[0].load(&self.scales[place]));
                // The derivatives of `(p, q, s)` by a node are `(a u, b v, a v + b u)`.
                let mut by_unknown = [Triple([zero; 3]); 30];
                let mut shares = [[zero; 2]; 10];
                for node in 0..10 {
                    let [a, b] = [scale * TANGENTS[place][0][node], scale * TANGENTS[place][1][node]];
                    shares[node] = [a, b];
                    for axis in 0..3 {
                        let (u, v) = (u.0[axis], v.0[axis]);
                        by_unknown[3 * node + axis] = Triple([a * u, b * v, a * v + b * u]);
                        by_unknown[3 * node + axis]
                            .dot(response.stress)
                            .add_to(&mut local.gradient[3 * node + axis]);
                    }
                }
                for (row, &[a, b]) in
                    shares.iter().enumerate().take(if local.hessian.is_empty() { 0 } else { 10 })
                {
                    for (column, &[c, d]) in shares[..=row].iter().enumerate() {
                        let tension = response.stress.dot(Triple([a * c, b * d, a * d + b * c]));
                        for (entry, line) in local.block(row, column).iter_mut().enumerate() {
                            let stiff = by_unknown[3 * row + entry / 3].by(&response.stiffness);
                            let value = stiff.dot(by_unknown[3 * column + entry % 3]);
                            (if entry % 4 == 0 { value + tension } else { value }).add_to(line);
                        }
                    }
                }
            },
        )
    }
}

impl Pack for CurvedCollapses {
    const NATURE: Nature = Nature::Barrier;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, Stencil { x, at, .. }: Stencil<'_>) -> V {
        let (spans, mut energy) = (from_centre(zero, x), zero);
        for place in 0..PLACES {
            if let Some(response) = self.bounds.respond(zero, strain(self.tangents(&spans, place)), at) {
                energy += response.energy;
            }
        }
        energy
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, Stencil { x, at, .. }: Stencil<'_>, local: &mut Local<'_>) -> bool {
        let (spans, mut acts) = (from_centre(zero, x), false);
        for place in 0..PLACES {
            let tangents = self.tangents(&spans, place);
            let Some(response) = self.bounds.respond(zero, strain(tangents), at) else { continue };
            if !std::mem::replace(&mut acts, true) {
                local.hessian.fill(zero.line());
            }
            self.add(place, tangents, response, local);
        }
        acts
    }

    #[inline(always)]
    fn safe_fraction<V: Lanes>(&self, zero: V, Stencil { x, at, .. }: Stencil<'_>, step: &[Line]) -> V {
        let (spans, moves, mut least) =
            (from_centre(zero, x), from_centre(zero, step), zero.splat(f64::INFINITY));
        for place in 0..PLACES {
            let (now, change) = (self.tangents(&spans, place), self.tangents(&moves, place));
            let path = [strain(now), metric(now, change) * zero.splat(2.0), metric(change, change)];
            least = least.min(self.bounds.reached_at(zero, path, at));
        }
        least
    }
}
