//! Finds the pairs that meet during a step, and those that end it near each other.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::advance::Path;
use super::body::{Body, Facet};
use super::pair::{Kind, Pair};
use super::placement::{Placement, Points};
use super::tree::{Bounds, Findings, Tree};
use super::world::World;
use crate::numerics::math::Vec3;

/// What a straight step runs into. Its size is bounded by the cloth's, however long the step is.
#[derive(Debug, Default)]
pub struct Sweep {
    /// The first impact of each simplex of cloth that has one.
    impacts: BTreeMap<(Kind, [u32; 3]), (f64, Pair)>,
    /// If there is no impact, the pairs that end the step within their range and skins, in order.
    pub near: Vec<Pair>,
}

impl Sweep {
    /// The share of the step that is surely safe; infinite if it all is.
    pub fn safe_fraction(&self) -> f64 {
        self.impacts.values().fold(f64::INFINITY, |least, impact| least.min(impact.0))
    }

    pub fn hits(&self) -> impl Iterator<Item = Pair> {
        self.impacts.values().map(|impact| impact.1)
    }

    fn add_impact(&mut self, simplex: (Kind, [u32; 3]), impact: (f64, Pair)) {
        self.near = Vec::new();
        let first = self.impacts.entry(simplex).or_insert(impact);
        if impact < *first {
            *first = impact;
        }
    }
}

impl Findings for Sweep {
    fn merge(&mut self, other: Self) {
        if self.impacts.is_empty() {
            self.near.extend(other.near);
        }
        other.impacts.into_iter().for_each(|(simplex, impact)| self.add_impact(simplex, impact));
    }
}

impl Body {
    pub(super) fn fit(&self, bounds: impl Fn(u32) -> Bounds + Sync) -> Tree {
        Tree::fit(self.facets.len(), |leaf| {
            let [a, b, c] = self.facets[leaf].corners.map(&bounds);
            a.union(&b).union(&c)
        })
    }
}

impl World {
    /// The pairs within their range and skins, in order.
    pub fn near(&self, at: &Points) -> Vec<Pair> {
        Motion { world: self, from: at, to: at, moves: false }.search().near
    }

    pub fn sweep(&self, from: &Points, to: &Points) -> Sweep {
        Motion { world: self, from, to, moves: true }.search()
    }

    /// The same, if `pairs` are all that can meet.
    pub fn sweep_among(&self, pairs: &[Pair], from: &Points, to: &Points) -> Sweep {
        Motion { world: self, from, to, moves: true }.examine_all(pairs)
    }

    pub(super) fn resting_bounds(&self, point: u32, margin: f64) -> Bounds {
        Bounds::around(self.rest[point as usize], self.rest[point as usize], margin)
    }
}

pub struct Motion<'a> {
    pub world: &'a World,
    pub from: &'a Points,
    pub to: &'a Points,
    pub moves: bool,
}

impl Motion<'_> {
    #[inline]
    fn skin(&self, point: u32) -> f64 {
        self.world.skin.get(point as usize).copied().unwrap_or(0.0)
    }

    #[inline]
    fn bounds(&self, body: &Body, point: u32) -> Bounds {
        let [from, to] = [self.from, self.to].map(|at| self.world.position(at, point));
        Bounds::around(from, to, body.core + body.half_thickness + self.skin(point))
    }

    /// Visits the pairs of facets that may meet, with their bodies. The first is a cloth's.
    pub fn facets<F: Findings>(&self, visit: impl Fn(&mut F, [&Body; 2], [&Facet; 2]) + Sync) -> F {
        let (bodies, cloths) = (&self.world.bodies, self.world.cloths);
        let rests = |obstacle: usize| {
            [self.from, self.to].iter().all(|at| at.obstacles[obstacle] == Placement::default())
        };
        let tree = |(index, body): (usize, &Body)| match index >= cloths && rests(index - cloths) {
            true => Cow::Borrowed(&bodies[index].resting),
            false => Cow::Owned(body.fit(|point| self.bounds(body, point))),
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
            if first != second {
                a.against(b, &mut found, &leaves);
            } else if pair[0].touches_itself {
                a.within(&mut found, &leaves);
            }
        }
        found
    }

    fn search(&self) -> Sweep {
        let mut sweep = self.facets(|sweep, bodies, facets| self.examine_facets(sweep, bodies, facets));
        let bodies = &self.world.bodies;
        for plane in bodies.iter().filter(|body| body.is_half_space).map(|body| body.points.start) {
            let facets = bodies[..self.world.cloths].iter().flat_map(|body| &body.facets);
            let vertices = facets.flat_map(|facet| facet.vertices().map(|corner| facet.corners[corner]));
            let pair =
                |vertex| Pair { kind: Kind::PointPlane, points: [vertex, plane, plane + 1, plane + 1] };
            sweep.merge(self.examine_all(&vertices.map(pair).collect::<Vec<_>>()));
        }
        sweep.near.sort_unstable();
        sweep
    }

    fn examine_facets(&self, sweep: &mut Sweep, bodies: [&Body; 2], facets: [&Facet; 2]) {
        let same_body = std::ptr::eq(bodies[0], bodies[1]);
        if self.stay_apart(bodies, facets) {
            return;
        }
        let mut consider = |kind, points, may_meet: &dyn Fn() -> bool| {
            let pair = Pair { kind, points };
            let [first, second] = pair.sides();
            if !(same_body && self.world.are_joined(first, second)) && may_meet() {
                self.examine(sweep, pair);
            }
        };
        let bounds = |side: usize, corner: usize| self.bounds(bodies[side], facets[side].corners[corner]);
        for (side, other) in [(0, 1), (1, 0)] {
            let [a, b, c] = facets[other].corners;
            // A face is nearest to a sphere where its vertices are, and needs no pairs for them.
            let kind = match facets[other].is_face() {
                true => Kind::PointFace,
                false if side == 0 && (a != b || !facets[side].is_face()) => Kind::PointEdge,
                false => continue,
            };
            for corner in facets[side].vertices() {
                let may_meet = || {
                    bounds(side, corner)
                        .may_meet(&bounds(other, 0).union(&bounds(other, 1)).union(&bounds(other, 2)))
                };
                consider(kind, [facets[side].corners[corner], a, b, c], &may_meet);
            }
        }
        for [a, b] in facets[0].edges() {
            for [c, d] in facets[1].edges() {
                let points =
                    [facets[0].corners[a], facets[0].corners[b], facets[1].corners[c], facets[1].corners[d]];
                let may_meet =
                    || bounds(0, a).union(&bounds(0, b)).may_meet(&bounds(1, c).union(&bounds(1, d)));
                consider(Kind::EdgeEdge, points, &may_meet);
            }
        }
    }

    /// Whether the facets' shadows on one of their normals stay out of each other's reach. The box of a slanting
    /// triangle of cloth holds hundreds of a fine body's facets, and this spares most of them their fifteen pairs.
    fn stay_apart(&self, bodies: [&Body; 2], facets: [&Facet; 2]) -> bool {
        let corners = |at| facets.map(|facet| facet.corners.map(|point| self.world.position(at, point)));
        let (from, to) = (corners(self.from), corners(self.to));
        let reach = |side: usize| {
            let [a, b, c] = facets[side].corners.map(|point| self.skin(point));
            bodies[side].core + bodies[side].half_thickness + a.max(b).max(c)
        };
        let reach = reach(0) + reach(1);
        to.iter().any(|[a, b, c]| {
            let normal = (b - a).cross(&(c - a));
            // How far the first facet is above the second, and below it.
            let gaps = |corners: &[[Vec3; 3]; 2]| {
                let [[a, b, c], [d, e, f]] = corners.map(|facet| facet.map(|corner| corner.dot(&normal)));
                [a.min(b).min(c) - d.max(e).max(f), d.min(e).min(f) - a.max(b).max(c)]
            };
            let (first, last) = (gaps(&from), gaps(&to));
            first[0].min(last[0]).max(first[1].min(last[1])) > reach * normal.norm()
        })
    }

    fn examine_all(&self, pairs: &[Pair]) -> Sweep {
        let chunks = pairs.par_chunks(1024).map(|chunk| {
            let mut sweep = Sweep::default();
            chunk.iter().for_each(|&pair| self.examine(&mut sweep, pair));
            sweep
        });
        chunks.reduce(Sweep::default, |mut all, more| {
            all.merge(more);
            all
        })
    }

    fn examine(&self, sweep: &mut Sweep, pair: Pair) {
        let world = self.world;
        let (from, to) = (world.corners(self.from, &pair), world.corners(self.to, &pair));
        let (path, end) =
            (Path { kind: pair.kind, from, to, core: world.core(&pair) }, pair.kind.closest(&to));
        let skins: f64 = pair
            .sides()
            .iter()
            .map(|side| side.iter().map(|&point| self.skin(point)).fold(0.0, f64::max))
            .sum();
        let is_near = |range: f64| end.distance - path.core < range + skins;
        let impact = |range: f64| self.moves.then(|| path.impact(range, end.normal)).flatten();
        // The true range is costly, and no longer than the full one.
        let full = world.full_range(&pair);
        if !is_near(full) && impact(full).is_none() {
            return;
        }
        let range = world.range(&pair);
        if range == 0.0 {
            return;
        }
        if let Some(time) = impact(range) {
            let cloth = pair.sides()[usize::from(!world.is_cloth(pair.points[0]))];
            sweep.add_impact((pair.kind, [0, 1, 2].map(|index| cloth[index % cloth.len()])), (time, pair));
        } else if is_near(range) && sweep.impacts.is_empty() {
            sweep.near.push(pair);
        }
    }
}
