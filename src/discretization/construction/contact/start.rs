//! Opens every gap at the start. One that crosses is refused, or marked to be untangled.
//!
//! Where surfaces coincide, or cross by rounding, nothing local says which side is which. So each
//! connected part that touches is tried at a few tiny offsets, and keeps the first that clears it.

use std::collections::{BTreeMap, BTreeSet};

use super::refusal::refusal;
use crate::description::ModelError;
use crate::discretization::model::Discretization;
use crate::geometry::collision::{CLOSED, Crossing, Pair, Points, Suspect, Untangler, World};
use crate::numerics::math::Vec3;
use crate::numerics::sorting::Sorting;

/// The offsets, as shares of the thinnest cloth's thickness. Two parts together never move by a whole one.
const OFFSETS: [f64; 3] = [0.004, 0.02, 0.1];

/// Cloth that is in an obstacle by less than this share of its size is meant to lie on it.
const SHALLOW: f64 = 0.02;

pub fn separate(model: &mut Discretization) -> Result<(), ModelError> {
    let layout = &model.potential.layout;
    let given = model.starting_points(&model.start.x);
    let mut at = given.clone();
    let freedom = freedom(model);
    let parts = parts(model);
    let world = &model.contact.world;
    let nudger = Nudger { world, freedom: &freedom };
    let mut crossings = world.faults(&at);
    if crossings.iter().any(|crossing| crossing.depth > world.thinnest()) {
        // What only touches would have been nudged clear, and is no part of the fault.
        crossings.retain(|crossing| crossing.depth > CLOSED * world.thinnest());
    } else if !crossings.is_empty() {
        let normals: Vec<_> = model.pieces.iter().flat_map(|piece| piece.surface.normals()).collect();
        // Higher layers go first and farthest, and so end up on top of those that they coincide with.
        for (rank, near) in nudger.surroundings(&at, &parts).iter().enumerate().rev() {
            nudger.nudge((&parts[rank], near), rank, model.up(), &normals, &mut at);
        }
        crossings = world.faults(&at);
    }
    if crossings.is_empty() {
        crossings = model.misplaced(&parts, &at);
    }
    if !crossings.is_empty() {
        let is_refused =
            |crossing: &Crossing| !crossing.bodies.iter().any(|&body| model.untangles(body, crossing.bodies));
        crossings.retain(is_refused);
        crossings = model.unless_shallow(&given, crossings);
        model.start.is_tangled = true;
        return if crossings.is_empty() { Ok(()) } else { Err(refusal(model, &given, &crossings, false)) };
    }
    let pins_moves = at
        .cloth
        .iter()
        .zip(&given.cloth)
        .zip(&freedom)
        .map(|((to, from), free)| (to - from).component_mul(&free.add_scalar(-1.0)).norm());
    let moved = pins_moves.fold(0.0, f64::max);
    model
        .warnings
        .extend((moved > 0.0).then(|| format!("pins that touch a surface were moved {moved:.1e} m off it")));
    for (&node, position) in model.contact.nodes.iter().zip(&at.cloth) {
        model.start.x[layout.unknowns(node)].copy_from_slice(position.as_slice());
    }
    tie_pins(model);
    Ok(())
}

/// Shortens the ranges of the pins that start within range of a body.
pub fn tie_pins(model: &mut Discretization) {
    let at = model.starting_points(&model.start.x);
    for (point, body, range) in (Nudger { world: &model.contact.world, freedom: &freedom(model) }).ties(&at) {
        model.contact.world.tighten(point, body, range);
    }
}

fn freedom(model: &Discretization) -> Vec<Vec3> {
    let free = Vec::from_iter(model.space.free.iter().map(|&free| f64::from(free)));
    model.contact.vertices(&model.potential.layout, &free)
}

/// The points of each connected part that has any area, from the lowest layer up.
fn parts(model: &Discretization) -> Vec<Vec<u32>> {
    let mut parts: Vec<Vec<u32>> = Vec::new();
    for (point, &node) in model.contact.nodes.iter().enumerate() {
        let part = model.space.body[model.potential.layout.unknowns(node).start];
        parts.resize(parts.len().max(part + 1), Vec::new());
        parts[part].push(point as u32);
    }
    parts.retain(|part| part.iter().any(|&point| model.contact.areas[point as usize] > 0.0));
    let layer = |part: &[u32]| model.layer(model.contact.world.body_of(part[0]));
    parts.order_by(|a, b| (layer(a), a).cmp(&(layer(b), b)));
    parts
}

/// The parts whose first point is inside a solid.
fn enclosures(world: &World, parts: &[Vec<u32>], at: &Points) -> Vec<Crossing> {
    let enclosed =
        Vec::from_iter(parts.iter().filter_map(|part| Some((part[0], world.enclosure(at, part[0])?))));
    if enclosed.is_empty() {
        return Vec::new();
    }
    let incidence = world.incidence();
    enclosed.iter().map(|&(point, body)| world.crossing_inside(at, point, body, &incidence)).collect()
}

impl Discretization {
    /// All that keeps the cloth's points from being a start.
    pub fn faults(&self, at: &Points) -> Vec<Crossing> {
        let faults = self.contact.world.faults(at);
        if faults.is_empty() { self.misplaced(&parts(self), at) } else { faults }
    }

    pub fn untangler(&self, start: &Points) -> Untangler<'_> {
        let layers = (0..self.pieces.len()).map(|cloth| self.layer(cloth)).collect();
        Untangler::new(&self.contact.world, start, layers, self.up())
    }

    fn layer(&self, cloth: usize) -> i64 {
        self.setup.cloths[cloth].layer.unwrap_or(cloth as i64)
    }

    /// What crosses nothing, but is inside a solid, or under a cloth that it is stated to be over.
    fn misplaced(&self, parts: &[Vec<u32>], at: &Points) -> Vec<Crossing> {
        let (cloths, mut found) = (&self.setup.cloths, enclosures(&self.contact.world, parts, at));
        let pairs = (0..cloths.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let stated = Vec::from_iter(pairs.filter(|&pair| {
            pair.iter().any(|&cloth| cloths[cloth].layer.is_some())
                && pair.iter().any(|&cloth| self.untangles(cloth, pair))
                && pair.iter().all(|&cloth| !cloths[cloth].is_stand_in() && self.pieces[cloth].is_sheet())
        }));
        if found.is_empty() && !stated.is_empty() {
            let untangler = self.untangler(at);
            found.extend(stated.into_iter().filter_map(|pair| untangler.reversal(at, pair)));
        }
        found
    }

    /// Whether a body is a cloth that is to be untangled from the other of two. Layers that were sewn apart always are.
    fn untangles(&self, body: usize, bodies: [usize; 2]) -> bool {
        let are_cloths = bodies[0] != bodies[1] && bodies[1] < self.pieces.len();
        self.setup.cloths.get(body).is_some_and(|cloth| {
            let is_sewn = cloth.is_drawn() || (cloth.is_unsewn() && cloth.is_stand_in());
            cloth.untangle.unwrap_or(is_sewn) || (are_cloths && cloth.is_drawn() && self.is_layered())
        })
    }

    /// How far a cloth that says nothing of untangling may be in an obstacle.
    pub fn deepest_dip(&self, cloth: usize) -> f64 {
        let stated = &self.setup.cloths[cloth];
        if stated.untangle.is_none() && !stated.is_unsewn() {
            SHALLOW * self.pieces[cloth].size()
        } else {
            0.0
        }
    }

    /// The `crossings`, or none if they are only shallow dips into obstacles, of cloths that leave their repair to the engine.
    fn unless_shallow(&self, at: &Points, crossings: Vec<Crossing>) -> Vec<Crossing> {
        let allowed = |crossing: &Crossing| {
            let [cloth, other] = crossing.bodies;
            if other >= self.pieces.len() { self.deepest_dip(cloth) } else { 0.0 }
        };
        let bodies = BTreeMap::from_iter(crossings.iter().map(|crossing| (crossing.bodies, crossing)));
        let least = bodies.into_values().map(allowed).reduce(f64::min).filter(|&least| least > 0.0);
        if least.is_some_and(|least| self.contact.world.deepest(at, &crossings).0 < least) {
            Vec::new()
        } else {
            crossings
        }
    }
}

/// Moves parts of cloth clear of what they touch, and finds the pins that cannot be.
struct Nudger<'a> {
    world: &'a World,
    /// For each point of cloth, one along each axis that is free, and zero along the others.
    freedom: &'a [Vec3],
}

/// All that a nudge of one part can close or cross.
#[derive(Default)]
struct Surroundings {
    pairs: Vec<Pair>,
    suspects: Vec<Suspect>,
}

/// One way to move a part: by `offset` times the sum of `direction` and `along_normal` times the cloth's normal.
#[derive(Clone, Copy)]
struct Trial {
    direction: Vec3,
    along_normal: f64,
    offset: f64,
    moves_pins: bool,
}

impl Nudger<'_> {
    fn surroundings(&self, at: &Points, parts: &[Vec<u32>]) -> Vec<Surroundings> {
        let mut part_of = vec![None; at.cloth.len()];
        parts
            .iter()
            .enumerate()
            .for_each(|(rank, part)| part.iter().for_each(|&point| part_of[point as usize] = Some(rank)));
        let owners = |points: &mut dyn Iterator<Item = u32>| {
            BTreeSet::from_iter(points.filter_map(|point| *part_of.get(point as usize)?))
        };
        let mut all = Vec::from_iter(parts.iter().map(|_| Surroundings::default()));
        for pair in
            self.world.near(at).into_iter().filter(|pair| self.world.gap(at, pair).1 < self.world.thinnest())
        {
            owners(&mut pair.points.into_iter()).into_iter().for_each(|rank| all[rank].pairs.push(pair));
        }
        for suspect in self.world.suspects(at) {
            owners(&mut suspect.points()).into_iter().for_each(|rank| all[rank].suspects.push(suspect));
        }
        all
    }

    /// The closed gaps and the crossings `near` a part, counted no further than `most`.
    fn faults(&self, at: &Points, near: &Surroundings, most: usize) -> usize {
        let closed = near.pairs.iter().map(|pair| self.world.is_closed(at, pair));
        let crossed = near.suspects.iter().map(|suspect| self.world.crosses(at, suspect));
        closed.chain(crossed).filter(|&is_fault| is_fault).take(most).count()
    }

    /// The ways to move the part of this `rank`, in the order in which they are tried.
    fn trials(&self, rank: usize, up: Vec3, has_pins: bool) -> Vec<Trial> {
        let none = Vec3::zeros();
        let upright = [(up, 0.0), (up, 0.7), (up, -0.7), (none, 1.0), (none, -1.0), (-up, 0.0)];
        let sides = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
        let sideways = [up, none].into_iter().flat_map(|rise| sides.map(|side| (side + rise, 0.0)));
        let offsets =
            OFFSETS.map(|offset| (offset + 2.0 * CLOSED * (rank % 50) as f64) * self.world.thinnest());
        let mut trials = Vec::new();
        for (direction, along_normal) in upright.into_iter().chain(sideways) {
            for offset in offsets {
                let trial = Trial { direction, along_normal, offset, moves_pins: false };
                trials.push(trial);
                trials.extend(has_pins.then_some(Trial { moves_pins: true, ..trial }));
            }
        }
        trials
    }

    /// Leaves a `part` at the first trial that clears it, or else at the one with the fewest faults.
    fn nudge(
        &self,
        (part, near): (&[u32], &Surroundings),
        rank: usize,
        up: Vec3,
        normals: &[Vec3],
        at: &mut Points,
    ) {
        if self.faults(at, near, 1) == 0 {
            return;
        }
        let has_pins = part.iter().any(|&point| self.freedom[point as usize].min() == 0.0);
        let given = Vec::from_iter(part.iter().map(|&point| at.cloth[point as usize]));
        let place = |at: &mut Points, Trial { direction, along_normal, offset, moves_pins }| {
            for (point, given) in part.iter().map(|&point| point as usize).zip(&given) {
                let step = (direction + normals[point] * along_normal) * offset;
                at.cloth[point] =
                    given + if moves_pins { step } else { step.component_mul(&self.freedom[point]) };
            }
        };
        let (mut best, mut fewest) = (None, usize::MAX);
        for trial in self.trials(rank, up, has_pins) {
            place(at, trial);
            let mut count = self.faults(at, near, fewest);
            count += usize::from(count < fewest && self.world.enclosure(at, part[0]).is_some());
            if count < fewest {
                (best, fewest) = (Some(trial), count);
            }
            if count == 0 {
                break;
            }
        }
        if let Some(trial) = best {
            place(at, trial);
        }
    }

    /// The pinned points that are within range of a body and cannot be eased away from it, each with
    /// that body and the range that leaves it at rest.
    fn ties(&self, at: &Points) -> Vec<(u32, usize, f64)> {
        let mut ties = Vec::new();
        for pair in self.world.near(at) {
            let ((closest, gap), range) = (self.world.gap(at, &pair), self.world.range(&pair));
            let contact = (0..4)
                .filter(|&corner| closest.weights[corner].abs() > 1e-3)
                .map(|corner| pair.points[corner]);
            let contact: Vec<_> = contact.filter(|&point| self.world.is_cloth(point)).collect();
            let is_stuck =
                |&point: &u32| self.freedom[point as usize].component_mul(&closest.normal).norm() < 0.1;
            if gap < range && contact.iter().all(is_stuck) {
                let [first, second] = self.world.bodies_of(&pair);

                ties.extend(
                    contact
                        .into_iter()
                        .map(|point| (point, first + second - self.world.body_of(point), 0.9 * gap)),
                );
            }
        }
        ties
    }
}
