//! Lets the surface of a body that deforms yield where it would pinch cloth.
//!
//! A pinch is two material points of obstacles that face each other with cloth between them. Each keeps a least gap, by a dent that is
//! spread over the surface round it. The gap closes in steps, so that crumpled cloth has time to lie flat, and stops once the cloth is
//! gripped. A grip between bodies that keep still is left as it is. The dent is gone as soon as nothing needs it.

use std::sync::Arc;

use super::placement::{Placement, Points, Pose};
use super::posed::{Foot, Posed, nearest_foot};
use super::world::World;
use crate::numerics::math::Vec3;
use crate::numerics::sorting::Sorting;
use crate::numerics::threads;

/// The cosine of 60°. A wider wedge pushes cloth out, at any usual friction.
pub const FACING: f64 = 0.5;
/// A gap may close at once to the cloth's thickness and this share of an edge, in which crumpled facets still have room.
const ROOM: f64 = 0.25;
/// Past its [`ROOM`], a gap may close to this share of itself in one move.
const CLOSING: f64 = 0.7;
/// A gap stops closing at this share of the cloth's thickness. The barrier then bears about a hundred times the cloth's weight.
const GRIP: f64 = 0.9;
/// A gap that is pressed is steered so that it settles at this share of its range.
const SETTLED: f64 = 0.88;
/// A gap is pressed once contact has closed it to this share of its range.
const PRESSED_AT: f64 = 0.95;
/// A grip that has closed further than this is not left as it is.
const CRUSHED: f64 = 0.7;
/// A body whose points move by less than this share of the cloth's thickness keeps still.
const STILL: f64 = 1e-6;
/// The passes that spread and shrink the dent.
const SMOOTHING_PASSES: usize = 40;
/// The passes after the smoothing, which only keep the gaps.
const CLEARING_PASSES: usize = 60;
/// In a pass, a dent becomes this share of its neighbours' mean. It then fades over about three edges.
const FADING: f64 = 0.97;
const POINTS_PER_TASK: usize = 256;

/// Asks that the dents open a gap: `Σ weight × dent · normal ≥ length`.
pub struct Pinch {
    pub terms: Vec<(u32, f64)>,
    pub normal: Vec3,
    pub length: f64,
    /// The clearance of the cloth in it.
    pub clearance: f64,
}

/// A move of the obstacles, from where they are to where they would be if nothing yielded.
struct Move<'a> {
    world: &'a World,
    from: &'a Points,
    to: &'a [Placement],
    /// Each body where it is.
    posed: Vec<Posed<'a>>,
    clearances: &'a [f64],
    /// No wider gap can close.
    reach: f64,
    is_new: bool,
}

impl World {
    /// Where the obstacles go that are sent `to` these places. `clearances` has each point of cloth's least gap to an obstacle, over its range.
    /// Unless the move `is_new`, it is the rest of one that met the cloth. Nothing then closes further, so that it comes to an end.
    pub fn yielded(
        &self,
        from: &Points,
        to: &[Placement],
        clearances: &[f64],
        is_new: bool,
    ) -> Vec<Placement> {
        let of_obstacles = self.skin.len() as u32..self.rest.len() as u32;
        let ways =
            of_obstacles.map(|point| (self.placed_point(to, point) - self.position(from, point)).norm());
        let widest = (0..self.skin.len() as u32).map(|point| self.edge_at(point)).fold(0.0, f64::max);
        let reach = 2.0 * ways.fold(0.0, f64::max) + widest;
        let posed = (0..self.bodies.len()).map(|body| self.posed(from, body)).collect();
        let pinches = Move { world: self, from, to, posed, clearances, reach, is_new }.pinches();
        if pinches.iter().all(|pinch| pinch.length <= 0.0) {
            return to.into();
        }
        let tightest = pinches.iter().map(|pinch| pinch.clearance).fold(1.0, f64::min);
        if (CRUSHED..PRESSED_AT).contains(&tightest) && self.keep_still(&from.obstacles, to) {
            return from.obstacles.clone();
        }
        let dents = self.dents(&from.obstacles, &pinches, is_new);
        let dented = |(body, placement): (usize, &Placement)| {
            let of_body = &dents[self.bodies[body].span()];
            let moved = |pose: &Arc<Pose>| {
                pose.points.iter().zip(of_body).map(|(point, dent)| point + dent).collect()
            };
            Placement {
                pose: placement.pose.as_ref().map(|pose| Pose::new(moved(pose), of_body.into())),
                ..placement.clone()
            }
        };
        (self.cloths..).zip(to).map(dented).collect()
    }

    /// Whether the obstacles are already where they are sent, but for their dents.
    fn keep_still(&self, now: &[Placement], to: &[Placement]) -> bool {
        now.iter().zip(to).all(|(now, to)| match now.pose.as_ref().zip(to.pose.as_ref()) {
            Some((now, to)) => now.points.iter().zip(&to.points).enumerate().all(|(point, (at, aim))| {
                (at - now.dents.get(point).unwrap_or(&Vec3::zeros()) - aim).norm() < STILL * self.thinnest()
            }),
            None => now == to,
        })
    }

    /// A dent for each point of the world. They start from those of `now`, so that a dent that is held stays still.
    fn dents(&self, now: &[Placement], pinches: &[Pinch], fades: bool) -> Vec<Vec3> {
        let (mut dents, mut surfaces) = (vec![Vec3::zeros(); self.rest.len()], Vec::new());
        for (body, pose) in self.bodies[self.cloths..]
            .iter()
            .zip(now)
            .filter_map(|(body, now)| Some((body, now.pose.as_ref()?)))
        {
            let first = body.points.start as usize;
            dents[first..first + pose.dents.len()].copy_from_slice(&pose.dents);
            surfaces.extend(fades.then(|| (first, body.neighbours())));
        }
        spread(dents, &surfaces, pinches)
    }
}

/// Changes the `dents` until they open the `pinches`. They fade over the `surfaces`, each of which is its first point and its points' neighbours.
pub fn spread(mut dents: Vec<Vec3>, surfaces: &[(usize, Vec<Vec<usize>>)], pinches: &[Pinch]) -> Vec<Vec3> {
    for pass in 0..SMOOTHING_PASSES + CLEARING_PASSES {
        for (first, neighbours) in surfaces.iter().filter(|_| pass < SMOOTHING_PASSES) {
            for (point, around) in neighbours.iter().enumerate() {
                let sum: Vec3 = around.iter().map(|other| dents[first + other]).sum();
                dents[first + point] = sum * (FADING / around.len().max(1) as f64);
            }
        }
        for Pinch { terms, normal, length, .. } in pinches {
            let opened: f64 =
                terms.iter().map(|&(point, weight)| weight * dents[point as usize].dot(normal)).sum();
            let more = (length - opened).max(0.0) / terms.iter().map(|term| term.1 * term.1).sum::<f64>();
            terms.iter().for_each(|&(point, weight)| dents[point as usize] += normal * (weight * more));
        }
    }
    dents
}

impl Move<'_> {
    fn deforms(&self, point: u32) -> bool {
        self.to[self.world.body_of(point) - self.world.cloths].pose.is_some()
    }

    /// Pinches are sought from each point of cloth and from each that can yield, since either mesh may be the finer.
    fn pinches(&self) -> Vec<Pinch> {
        let (world, (cloths, obstacles)) = (self.world, self.posed.split_at(self.world.cloths));
        let points =
            (0..world.rest.len() as u32).filter(|&point| world.is_cloth(point) || self.deforms(point));
        let found = threads::map_many(&Vec::from_iter(points), POINTS_PER_TASK, |&point| {
            let place = world.position(self.from, point);
            let at_point = Foot { corners: [point; 3], weights: Vec3::x(), place, normal: Vec3::zeros() };
            let others = if world.is_cloth(point) { obstacles } else { cloths };
            let other = nearest_foot(
                place,
                others.iter().filter_map(|posed| posed.nearest_on_surface(place, self.reach)),
            )?;
            if world.is_cloth(point) { self.pinch(&other, &at_point) } else { self.pinch(&at_point, &other) }
        });
        found.into_iter().flatten().collect()
    }

    /// Between a point of an obstacle and what lies straight beyond a point of cloth.
    fn pinch(&self, near: &Foot, cloth: &Foot) -> Option<Pinch> {
        let (world, onward) = (self.world, (cloth.place - near.place).try_normalize(0.0)?);
        let beyond = self.posed[world.cloths..].iter().flat_map(|posed| match posed.body.is_smooth() {
            true => Vec::from_iter(
                posed
                    .nearest_on_surface(cloth.place, self.reach)
                    .filter(|foot| foot.normal.dot(&onward) < 0.0),
            ),
            false => Vec::from_iter(
                posed
                    .piercings([cloth.place, cloth.place + onward * self.reach])
                    .into_iter()
                    .map(|entry| entry.1),
            ),
        });
        let far = nearest_foot(cloth.place, beyond).filter(|far| far.normal.dot(&onward).abs() > FACING)?;
        let terms =
            Vec::from_iter(far.terms(1.0).chain(near.terms(-1.0)).filter(|term| self.deforms(term.0)));
        let (gap, normal) = ((far.place - near.place).norm(), (far.place - near.place).try_normalize(0.0)?);
        let aimed = normal.dot(&(self.carried(&far) - self.carried(near)));
        let edge = world.edge_at(cloth.corners[0]);
        if terms.is_empty() || aimed > edge.max(gap / 2.0) {
            return None;
        }
        let thickness = self
            .thickness_along([near.place, far.place])
            .max(2.0 * world.bodies[world.body_of(cloth.corners[0])].half_thickness);
        let clearance =
            cloth.corners.iter().map(|&point| self.clearances[point as usize]).fold(1.0, f64::min);
        let room = thickness + ROOM * edge;
        let least = if CLOSING * gap > room {
            room
        } else if clearance < PRESSED_AT {
            gap * (1.0 + (SETTLED - clearance) / 2.0)
        } else {
            (CLOSING * gap).max(GRIP * thickness)
        };
        let least = if self.is_new { least } else { least.max(gap.min(room)) };
        Some(Pinch { terms, normal, length: least - aimed, clearance })
    }

    /// Where a material point of an obstacle is sent.
    fn carried(&self, foot: &Foot) -> Vec3 {
        let obstacle = self.world.body_of(foot.corners[0]) - self.world.cloths;
        match self.deforms(foot.corners[0]) {
            true => {
                foot.terms(1.0).map(|(point, weight)| self.world.placed_point(self.to, point) * weight).sum()
            }
            false => self.to[obstacle].place(self.from.obstacles[obstacle].rest_of(foot.place)),
        }
    }

    /// The thickness of all the cloth that a line goes through.
    fn thickness_along(&self, ends: [Vec3; 2]) -> f64 {
        let of_cloth = |posed: &Posed<'_>| {
            let mut layers =
                Vec::from_iter(posed.piercings(ends).iter().map(|(_, foot)| (foot.place - ends[0]).norm()));
            layers.order_by(f64::total_cmp);
            // A line through a vertex meets every face round it.
            layers.dedup_by(|later, earlier| *later - *earlier < 1e-3 * posed.body.half_thickness);
            2.0 * posed.body.half_thickness * layers.len() as f64
        };
        self.posed[..self.world.cloths].iter().map(of_cloth).sum()
    }
}
