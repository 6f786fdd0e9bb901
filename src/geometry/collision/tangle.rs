//! What is on the wrong side of what, and the pushes that would put it right.
//!
//! Cloth belongs [outside](super::outside) an obstacle, and outside a lower layer. From where they cross, all that is inside is
//! followed over the cloth, and each such point is pushed to the nearest surface that is not itself buried, or over all that [covers](super::cover) it. Cloth that crosses itself or
//! its own layer has no right side, and is pushed so that the [lines](super::contour) of crossing shrink.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::cover::Ground;
use super::crossing::Crossing;
use super::orientation::Orientation;
use super::outside::{Exit, Outside};
use super::placement::Points;
use super::posed::Foot;
use super::world::World;
use crate::numerics::math::{Vec3, extent};

/// A triangle that crosses is probed on a grid with this many steps along a side, for what pokes through it between its corners.
const PROBES: usize = 4;
/// About so many triangles of a cloth tell whether it lies under another.
const SAMPLES: usize = 400;
/// A line of crossing is pushed by at most this share of an edge.
const LONGEST: f64 = 0.3;

/// Asks that `Σ weight × move · direction ≥ length`, over some points of cloth.
pub struct Push {
    pub terms: Vec<(u32, f64)>,
    pub direction: Vec3,
    pub length: f64,
}

#[derive(Default)]
pub struct Tangle {
    pub pushes: Vec<Push>,
    /// The points that must be free to pass through a body.
    pub exempt: HashSet<(u32, usize)>,
}

pub struct Untangler<'a> {
    world: &'a World,
    /// For each cloth. A higher one is further out.
    layers: Vec<i64>,
    /// For each body.
    orientations: Vec<Orientation>,
    /// For each cloth, each point's neighbours.
    neighbours: Vec<Vec<Vec<usize>>>,
}

impl<'a> Untangler<'a> {
    pub fn new(world: &'a World, start: &Points, layers: Vec<i64>, up: Vec3) -> Self {
        let of_obstacles =
            (world.cloths..world.bodies.len()).map(|body| Orientation::of_obstacle(world, start, body));
        let of_obstacles = Vec::from_iter(of_obstacles);
        let of_cloths =
            (0..world.cloths).map(|body| Orientation::of_cloth(world, start, body, &of_obstacles, up));
        let mut orientations = Vec::from_iter(of_cloths);
        orientations.extend(of_obstacles);
        let neighbours = world.bodies[..world.cloths].iter().map(|body| body.neighbours()).collect();
        Self { world, layers, orientations, neighbours }
    }

    /// Where the higher of two cloths lies under the lower, if it mostly does.
    pub fn reversal(&self, at: &Points, bodies: [usize; 2]) -> Option<Crossing> {
        let (world, ground) = (self.world, Ground::new(self.world, at, &self.orientations));
        let covered = |side: usize| {
            let (this, other) = (world.posed(at, bodies[side]), world.posed(at, bodies[1 - side]));
            let (facets, reach) = (&this.body.facets, extent(&other.points));
            let found = facets.iter().step_by(facets.len() / SAMPLES + 1).filter_map(|facet| {
                let (place, mut triangles) = (this.corners(facet).iter().sum::<Vec3>() / 3.0, [None; 2]);
                let cover = ground.cover((&other, &self.orientations[bodies[1 - side]]), place, reach)?;
                triangles[side] = Some((facet.index as usize, facet.corners));
                Some(Crossing { bodies, triangles, place, depth: cover.depth })
            });
            Vec::from_iter(found)
        };
        let [first, second] = bodies.map(|body| self.layers[body]);
        let [wrong, right] = [second > first, second < first].map(|side| covered(usize::from(side)));
        wrong.first().copied().filter(|_| first != second && wrong.len() > 2 * right.len())
    }

    /// Nothing says how deep a line of crossing goes, so it is pushed by `boldness` times the range of contact.
    pub fn tangle(&self, at: &Points, faults: &[Crossing], boldness: f64) -> Tangle {
        let (world, mut tangle, mut by_bodies) =
            (self.world, Tangle::default(), BTreeMap::<_, Vec<_>>::new());
        faults.iter().for_each(|fault| by_bodies.entry(fault.bodies).or_default().push(*fault));
        let mut has_smooth = false;
        for (bodies, of_pair) in by_bodies {
            let [first, second] = bodies.map(|body| self.layers.get(body).copied());
            if world.bodies[bodies[1]].is_smooth() {
                has_smooth = true;
            } else if first == second {
                self.part(at, &of_pair, boldness, &mut tangle);
            } else {
                self.lift(at, &of_pair, usize::from(second > first), boldness, &mut tangle);
            }
        }
        if has_smooth {
            self.clear_smooth(at, &mut tangle);
        }
        tangle
    }

    fn range(&self, bodies: [usize; 2]) -> f64 {
        bodies.into_iter().map(|body| self.world.bodies[body].half_thickness).sum()
    }

    fn push(&self, terms: impl Iterator<Item = (u32, f64)>, direction: Vec3, length: f64) -> Push {
        let mut sums = BTreeMap::<_, f64>::new();
        terms
            .filter(|term| self.world.is_cloth(term.0))
            .for_each(|(point, weight)| *sums.entry(point).or_default() += weight);
        Push { terms: sums.into_iter().filter(|term| term.1 != 0.0).collect(), direction, length }
    }

    fn foot(&self, at: &Points, corners: [u32; 3], place: Vec3) -> Foot {
        Foot::new(corners, corners.map(|point| self.world.position(at, point)), place)
    }

    /// Pushes cloth out of planes, spheres and capsules, whose gaps tell how deep it is.
    fn clear_smooth(&self, at: &Points, tangle: &mut Tangle) {
        let world = self.world;
        let with_smooth = Vec::from_iter(world.near(at).into_iter().filter_map(|pair| {
            let body = world.cloths + world.obstacle_of(&pair)?;
            world.bodies[body].is_smooth().then_some((pair, body))
        }));
        for (pair, body) in with_smooth.iter().filter(|entry| world.is_closed(at, &entry.0)) {
            tangle.exempt.extend(
                pair.points.into_iter().filter(|&point| world.is_cloth(point)).map(|point| (point, *body)),
            );
        }
        for (pair, body) in with_smooth {
            if pair.points.iter().any(|&point| tangle.exempt.contains(&(point, body))) {
                let (closest, gap) = world.gap(at, &pair);
                let terms = pair.points.into_iter().zip(closest.weights.iter().copied());
                tangle.pushes.push(self.push(terms, closest.normal, world.full_range(&pair) - gap));
            }
        }
    }

    /// Parts two sheets of which neither is the outer.
    fn part(&self, at: &Points, faults: &[Crossing], boldness: f64, tangle: &mut Tangle) {
        let with_triangles =
            |fault: &Crossing| Some((*fault, [fault.triangles[0]?.1, fault.triangles[1]?.1]));
        let (faults, pairs): (Vec<_>, Vec<_>) = faults.iter().filter_map(with_triangles).unzip();
        for ((fault, triangles), direction) in faults.iter().zip(&pairs).zip(self.world.partings(at, &pairs))
        {
            let [first, second] = triangles.map(|corners| self.foot(at, corners, fault.place));
            let (range, longest) = (self.range(fault.bodies), LONGEST * self.world.edge_at(triangles[0][0]));
            let length = (fault.depth + boldness * range).min(longest.max(range));
            tangle.pushes.push(self.push(first.terms(1.0).chain(second.terms(-1.0)), direction, length));
            for (corners, other) in triangles.iter().zip(fault.bodies.into_iter().rev()) {
                tangle.exempt.extend(corners.map(|point| (point, other)));
            }
        }
    }

    /// Lifts the `faults`' body on one `side` out of the other.
    fn lift(&self, at: &Points, faults: &[Crossing], side: usize, boldness: f64, tangle: &mut Tangle) {
        let (world, bodies) = (self.world, faults[0].bodies);
        let ([outer, inner], range) = ([bodies[side], bodies[1 - side]], self.range(bodies));
        let ground = (inner < world.cloths).then(|| Ground::new(world, at, &self.orientations));
        let outside = Outside::new(world.posed(at, inner), &self.orientations[inner], ground);
        let mut lift = |terms: &mut dyn Iterator<Item = (u32, f64)>, exit: &Exit, clearance: f64| {
            tangle.pushes.push(self.push(
                terms.chain(exit.foot.terms(-1.0)),
                exit.outward,
                exit.depth + clearance,
            ));
        };
        let mut crossing = BTreeSet::new();
        for (fault, (_, corners)) in faults.iter().filter_map(|fault| Some((fault, fault.triangles[side]?))) {
            crossing.insert(corners);
            if let Some(exit) = outside.exit_on_surface(fault.place) {
                let clearance = (boldness * range).min(LONGEST * world.edge_at(corners[0])).max(range);
                lift(&mut self.foot(at, corners, fault.place).terms(1.0), &exit, clearance);
            }
        }
        for corners in &crossing {
            let steps = (0..PROBES)
                .flat_map(|i| (0..PROBES.min(PROBES - i + 1)).map(move |j| [i, j, PROBES - i - j]));
            for weights in steps.skip(1).map(|steps| steps.map(|step| step as f64 / PROBES as f64)) {
                let place = corners
                    .iter()
                    .zip(weights)
                    .map(|(&point, weight)| at.cloth[point as usize] * weight)
                    .sum();
                if let Some(exit) = outside.exit(place).filter(|exit| exit.depth > 0.0) {
                    lift(&mut corners.iter().copied().zip(weights), &exit, range);
                }
            }
        }
        let mut reached = BTreeSet::from_iter(crossing.into_iter().flatten());
        let (first, mut pending) =
            (world.bodies[outer].points.start, Vec::from_iter(reached.iter().copied()));
        while let Some(point) = pending.pop() {
            let Some(exit) = outside.exit(at.cloth[point as usize]) else { continue };
            lift(&mut [(point, 1.0)].into_iter(), &exit, range);
            if exit.depth > 0.0 {
                let next =
                    self.neighbours[outer][(point - first) as usize].iter().map(|&next| first + next as u32);
                pending.extend(next.filter(|&next| reached.insert(next)));
            }
        }
        tangle.exempt.extend(reached.into_iter().map(|point| (point, inner)));
    }
}
