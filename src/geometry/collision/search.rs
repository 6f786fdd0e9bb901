//! Finds the pairs that may come near each other during a step.

use std::array::from_fn;
use std::borrow::Cow;

use super::body::{Body, Facet};
use super::pair::{Kind, Pair};
use super::placement::Points;
use super::tree::{Bounds, Findings, Tree};
use super::world::World;
use crate::numerics::math::Vec3;

/// Pairs are offered from this many ranges, which covers the longer ranges of a start that is being eased.
pub const MARGIN: f64 = 1.05;

/// Every point moves along a straight line, and may be anywhere within its skin of that.
pub struct Motion<'a> {
    pub world: &'a World,
    pub from: &'a Points,
    pub to: &'a Points,
    /// The points of cloth whose pairs with each other and with obstacles are not wanted. It may be empty.
    pub known: &'a [bool],
}

/// A facet's corners at both ends of a step, and how far each reaches.
struct Corners {
    ends: [[Vec3; 3]; 2],
    reaches: [f64; 3],
}

/// Has the bit `3 i + j` for the corner `i` of one facet and the corner `j` of another.
type Couples = u16;

const ALL: Couples = 0o777;

fn couples(is_set: impl Fn(usize, usize) -> bool) -> Couples {
    (0..9).fold(0, |bits, bit| bits | Couples::from(is_set(bit / 3, bit % 3)) << bit)
}

/// The couples in which the first facet's corner stays above the second's along a `direction`, and those in which it stays below.
#[inline]
fn apart([a, b]: &[Corners; 2], direction: Vec3) -> [Couples; 2] {
    let length = direction.norm();
    let shadows = |points: &Corners| -> [[f64; 3]; 2] {
        from_fn(|end| from_fn(|corner| points.ends[end][corner].dot(&direction)))
    };
    let ([a_from, a_to], [b_from, b_to], mut sides) = (shadows(a), shadows(b), [0; 2]);
    for bit in 0..9 {
        let (i, j) = (bit / 3, bit % 3);
        let (first, last, reach) =
            (a_from[i] - b_from[j], a_to[i] - b_to[j], length * (a.reaches[i] + b.reaches[j]));
        sides[0] |= Couples::from((first > reach) & (last > reach)) << bit;
        sides[1] |= Couples::from((-first > reach) & (-last > reach)) << bit;
    }
    sides
}

impl Motion<'_> {
    #[inline]
    fn reach(&self, body: &Body, point: u32) -> f64 {
        body.core + MARGIN * body.half_thickness + self.world.skin.get(point as usize).copied().unwrap_or(0.0)
    }

    #[inline]
    pub fn is_known(&self, point: u32) -> bool {
        self.known.get(point as usize).copied().unwrap_or(!self.known.is_empty())
    }

    fn tree(&self, body: &Body) -> Tree {
        let bounds = Vec::from_iter(body.points.clone().map(|point| {
            let (from, to) = (self.world.position(self.from, point), self.world.position(self.to, point));
            let bounds = Bounds::around(from, to, self.reach(body, point));
            if self.is_known(point) { bounds.known() } else { bounds }
        }));
        body.fit(|point| bounds[(point - body.points.start) as usize])
    }

    /// Visits the pairs of facets that may meet, with their bodies. The first is a cloth's.
    pub fn facets<F: Findings>(&self, visit: impl Fn(&mut F, [&Body; 2], [&Facet; 2]) + Sync) -> F {
        let (bodies, cloths) = (&self.world.bodies, self.world.cloths);
        let tree = |(index, body): (usize, &Body)| {
            let ends = index
                .checked_sub(cloths)
                .map(|obstacle| [self.from, self.to].map(|at| &at.obstacles[obstacle]));
            match ends {
                Some([from, to]) if from == to && to.is_in_own_frame() => {
                    self.world.in_own_frame(index, to).tree
                }
                _ => Cow::Owned(self.tree(body)),
            }
        };
        let trees: Vec<_> = bodies.iter().enumerate().map(tree).collect();
        let mut found = F::default();
        for (first, second) in
            (0..cloths).flat_map(|first| (first..bodies.len()).map(move |second| (first, second)))
        {
            let (Some(a), Some(b)) = (trees[first].root(), trees[second].root()) else { continue };
            let pair = [&bodies[first], &bodies[second]];
            let leaves = |found: &mut F, a: usize, b: usize| {
                visit(found, pair, [&pair[0].facets[a], &pair[1].facets[b]])
            };
            if second >= cloths || (first != second && !self.world.are_parted) {
                a.against(b, &mut found, &leaves);
            } else if first == second && pair[0].touches_itself {
                a.within(&mut found, &leaves);
            }
        }
        found
    }

    /// Visits each pair of simplices that may come within its range, once.
    pub fn pairs<F: Findings>(&self, visit: impl Fn(&mut F, Pair) + Sync) -> F {
        let mut found =
            self.facets(|found, bodies, facets| self.pairs_of(bodies, facets, |pair| visit(found, pair)));
        let bodies = &self.world.bodies;
        for plane in bodies.iter().filter(|body| body.is_half_space).map(|body| body.points.start) {
            let facets = bodies[..self.world.cloths].iter().flat_map(|body| &body.facets);
            let vertices = facets.flat_map(|facet| facet.vertices().map(|corner| facet.corners[corner]));
            for vertex in vertices.filter(|&vertex| !self.is_known(vertex)) {
                visit(
                    &mut found,
                    Pair { kind: Kind::PointPlane, points: [vertex, plane, plane + 1, plane + 1] },
                );
            }
        }
        found
    }

    #[inline(always)]
    fn corners(&self, body: &Body, facet: &Facet) -> Corners {
        let [a, b, c] = facet.corners;
        let placed =
            |at| [self.world.position(at, a), self.world.position(at, b), self.world.position(at, c)];
        Corners {
            ends: [placed(self.from), placed(self.to)],
            reaches: [self.reach(body, a), self.reach(body, b), self.reach(body, c)],
        }
    }

    /// Two facets have up to fifteen pairs. Nearly all are kept apart along a normal, or along the line between the
    /// centres, which parts neighbours in a sheet.
    #[inline]
    fn pairs_of(&self, bodies: [&Body; 2], facets: [&Facet; 2], mut visit: impl FnMut(Pair)) {
        let ([first, second], mut wanted) = (facets.map(|facet| facet.corners), [0; 15]);
        let is_one_body = std::ptr::eq(bodies[0], bodies[1]);
        let joined =
            if is_one_body { couples(|i, j| self.world.are_joined(&[first[i]], &[second[j]])) } else { 0 };
        let corners = [self.corners(bodies[0], facets[0]), self.corners(bodies[1], facets[1])];
        let [[a, b, c], [d, e, f]] = [corners[0].ends[1], corners[1].ends[1]];
        let (between, normals) =
            ((a + b + c) - (d + e + f), [(b - a).cross(&(c - a)), (e - d).cross(&(f - d))]);
        let directions =
            if is_one_body { [between, normals[0], normals[1]] } else { [normals[0], normals[1], between] };
        let mut sides = apart(&corners, directions[0]);
        if sides.contains(&ALL) {
            return;
        }
        // A bit for each of the first facet's corners, each of the second's, and each couple of edges.
        let mut left = 0_u16;
        let mut want = |index: usize, couples: Couples| {
            wanted[index] = couples;
            left |= u16::from(couples & joined == 0) << index;
        };
        // A face is nearest to a sphere where its vertices are, and needs no pairs for them.
        if facets[1].is_face() || second[0] != second[1] || !facets[0].is_face() {
            facets[0].vertices().for_each(|i| want(i, 0o7 << (3 * i)));
        }
        if facets[0].is_face() {
            facets[1].vertices().for_each(|j| want(3 + j, 0o111 << j));
        }
        for [i, k] in facets[0].edges() {
            for [j, l] in facets[1].edges() {
                want(6 + 3 * i + j, (1 << (3 * i) | 1 << (3 * k)) * (1 << j | 1 << l));
            }
        }
        for (turn, &direction) in directions.iter().enumerate() {
            if turn > 0 {
                sides = apart(&corners, direction);
            }
            for (index, &couples) in wanted.iter().enumerate() {
                left &= !(u16::from((couples & !sides[0] == 0) | (couples & !sides[1] == 0)) << index);
            }
            if left == 0 {
                return;
            }
        }
        for index in (0..15).filter(|index| left >> index & 1 == 1) {
            let (kind, points) = match index {
                0..3 if facets[1].is_face() => {
                    (Kind::PointFace, [first[index], second[0], second[1], second[2]])
                }
                0..3 => (Kind::PointEdge, [first[index], second[0], second[1], second[2]]),
                3..6 => (Kind::PointFace, [second[index - 3], first[0], first[1], first[2]]),
                _ => {
                    let (i, j) = (index / 3 - 2, index % 3);
                    (Kind::EdgeEdge, [first[i], first[(i + 1) % 3], second[j], second[(j + 1) % 3]])
                }
            };
            if !points.iter().all(|&point| self.is_known(point)) {
                visit(Pair { kind, points });
            }
        }
    }
}
