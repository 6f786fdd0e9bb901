//! Opens every gap at the start, or refuses a start that crosses.
//!
//! Where surfaces coincide, or cross by rounding, nothing local says which side is which. So each
//! connected part that touches is tried at a few tiny offsets, and keeps the first that clears it.

use std::collections::BTreeSet;

use crate::collision::{Crossing, Pair, Points, World};
use crate::math::Vec3;
use crate::model::obstacle::Form;
use crate::model::{Assembled, ModelError};

/// A gap below this share of its range is closed.
const CLOSED: f64 = 1e-3;
/// The offsets, as shares of the thinnest cloth's thickness.
const OFFSETS: [f64; 3] = [0.004, 0.02, 0.1];
const FACES_NAMED: usize = 3;

pub fn separate(model: &mut Assembled) -> Result<(), ModelError> {
    let layout = &model.potential.layout;
    let given = model.contact.points(layout, &model.start, &model.placements(0.0));
    let mut at = given.clone();
    let freedom = model
        .contact
        .vertices(layout, &model.space.free.iter().map(|&free| f64::from(free)).collect::<Vec<_>>());
    let mut parts: Vec<Vec<u32>> = Vec::new();
    for (point, &node) in model.contact.nodes.iter().enumerate() {
        let part = model.space.body[layout.unknowns(node).start];
        parts.resize(parts.len().max(part + 1), Vec::new());
        parts[part].push(point as u32);
    }
    parts.retain(|part| part.iter().any(|&point| model.contact.areas[point as usize] > 0.0));
    parts.sort_unstable();

    let start = Start { world: &model.contact.world, freedom: &freedom };
    let mut faults = start.faults(&at);
    if !faults.is_empty() {
        let normals: Vec<_> = model.pieces.iter().flat_map(|piece| piece.surface.normals()).collect();
        let up = model.up();
        // Later cloths go first and farthest, and so end up on top of those that they coincide with.
        for (rank, part) in parts.iter().enumerate().rev() {
            start.nudge(part, rank, up, &normals, &mut at, &mut faults);
        }
    }

    let world = &model.contact.world;
    let mut crossings = world.crossings(&at);
    let closed = world.near(&at).into_iter().filter(|pair| is_closed(world, &at, pair));
    crossings.extend(closed.map(|pair| world.crossing_at(&at, &pair)));
    if crossings.is_empty() {
        crossings.extend(parts.iter().filter_map(|part| world.enclosure(&at, part)));
    }
    if !crossings.is_empty() {
        return Err(refusal(model, &given, &crossings));
    }
    for (point, body, range) in start.ties(&at) {
        model.contact.world.tighten(point, body, range);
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
        model.start[layout.unknowns(node)].copy_from_slice(position.as_slice());
    }
    Ok(())
}

fn is_closed(world: &World, at: &Points, pair: &Pair) -> bool {
    world.gap(at, pair).1 < CLOSED * world.range(pair).min(world.thinnest())
}

struct Start<'a> {
    world: &'a World,
    /// For each point of cloth, one along each axis that is free, and zero along the others.
    freedom: &'a [Vec3],
}

impl Start<'_> {
    /// The points of each pair or crossing that is at fault.
    fn faults(&self, at: &Points) -> Vec<Vec<u32>> {
        let closed = self.world.near(at).into_iter().filter(|pair| is_closed(self.world, at, pair));
        let crossed = self.world.crossings(at).into_iter().map(|crossing| {
            crossing.triangles.into_iter().flatten().flat_map(|triangle| triangle.1).collect()
        });
        closed.map(|pair| pair.points.to_vec()).chain(crossed).collect()
    }

    fn nudge(
        &self,
        part: &[u32],
        rank: usize,
        up: Vec3,
        normals: &[Vec3],
        at: &mut Points,
        faults: &mut Vec<Vec<u32>>,
    ) {
        let is_in = |fault: &&Vec<u32>| fault.iter().any(|point| part.binary_search(point).is_ok());
        if !faults.iter().any(|fault| is_in(&fault)) {
            return;
        }
        let sideways =
            [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
        // Each is a direction, and a share of the cloth's normal.
        let fields =
            [(up, 0.0), (up, 0.7), (up, -0.7), (Vec3::zeros(), 1.0), (Vec3::zeros(), -1.0), (-up, 0.0)]
                .into_iter();
        let fields = fields
            .chain([up, Vec3::zeros()].into_iter().flat_map(|rise| sideways.map(|side| (side + rise, 0.0))));
        let offsets =
            OFFSETS.map(|offset| (offset + 2.0 * CLOSED * (rank % 50) as f64) * self.world.thinnest());
        let has_pins = part.iter().any(|&point| self.freedom[point as usize].min() == 0.0);
        let trials = fields.flat_map(|field| offsets.map(|offset| (field, offset)));
        let (given, mut fewest) = (at.clone(), usize::MAX);
        for (((direction, along_normal), offset), moves_pins) in trials
            .flat_map(|trial| [(trial, false), (trial, true)].into_iter().take(1 + usize::from(has_pins)))
        {
            let mut moved = given.clone();
            for point in part.iter().map(|&point| point as usize) {
                let step = (direction + normals[point] * along_normal) * offset;
                moved.cloth[point] +=
                    if moves_pins { step } else { step.component_mul(&self.freedom[point]) };
            }
            let left = self.faults(&moved);
            let count =
                left.iter().filter(is_in).count() + usize::from(self.world.enclosure(&moved, part).is_some());
            if count < fewest {
                (*at, *faults, fewest) = (moved, left, count);
            }
            if count == 0 {
                break;
            }
        }
    }

    /// The pinned points that are within range of a body and cannot be eased away from it, each with
    /// that body and the range that leaves it at rest.
    fn ties(&self, at: &Points) -> Vec<(u32, usize, f64)> {
        let mut ties = Vec::new();
        for pair in self.world.near(at) {
            let ((closest, gap), range) = (self.world.gap(at, &pair), self.world.range(&pair));
            let bearing = (0..4)
                .filter(|&corner| closest.weights[corner].abs() > 1e-3)
                .map(|corner| pair.points[corner]);
            let bearing: Vec<_> = bearing.filter(|&point| self.world.is_cloth(point)).collect();
            let is_stuck =
                |&point: &u32| self.freedom[point as usize].component_mul(&closest.normal).norm() < 0.1;
            if gap < range && bearing.iter().all(is_stuck) {
                let [first, second] = self.world.bodies_of(&pair);

                ties.extend(
                    bearing
                        .into_iter()
                        .map(|point| (point, first + second - self.world.body_of(point), 0.9 * gap)),
                );
            }
        }
        ties
    }
}

fn refusal(model: &Assembled, at: &Points, crossings: &[Crossing]) -> ModelError {
    let (world, cloths) = (&model.contact.world, model.pieces.len());
    let describe = |body: usize, triangle: Option<(usize, [u32; 3])>| {
        let owner = model.owner_of(body, triangle.map(|triangle| triangle.1[0]));
        let faces = match body.checked_sub(cloths).map(|index| &model.description.obstacles[index].form) {
            None => Some(&model.pieces[body].surface.faces),
            Some(Form::Mesh(mesh)) => Some(&mesh.faces),
            Some(_) => None,
        };
        faces
            .zip(triangle)
            .map_or(owner.clone(), |(faces, triangle)| format!("face {} of {owner}", faces[triangle.0]))
    };
    let mut places = Vec::new();
    let mut seen = BTreeSet::new();
    for crossing in crossings {
        let [first, second] = [0, 1].map(|side| describe(crossing.bodies[side], crossing.triangles[side]));
        if seen.insert((first.clone(), second.clone())) && places.len() < FACES_NAMED {
            places.push(format!("\n    {first} and {second}, at {:.5?} m", crossing.place.as_slice()));
        }
    }
    let first = crossings[0];
    let remedy = match first.bodies {
        [a, b] if a == b && !model.description.cloths[a].seams.is_empty() => {
            "place the panels so that they do not cross each other"
        }
        [a, b] if a == b => "mend the mesh there, or set self_contact = false",
        [_, b] if b < cloths => "move the cloths apart, and check their units",
        _ => {
            "move the cloth out of the obstacle, and check their units; a closed mesh is solid unless its faces look inward"
        }
    };
    let triangles: BTreeSet<_> = crossings
        .iter()
        .flat_map(|crossing| crossing.triangles)
        .flatten()
        .map(|triangle| triangle.1)
        .collect();
    let problem = format!("the start intersects in {} places, among them:{}", seen.len(), places.concat());
    ModelError {
        crossing: triangles
            .into_iter()
            .map(|corners| corners.map(|point| world.position(at, point)))
            .collect(),
        ..ModelError::new(problem, remedy).in_cloth(first.bodies[0], &model.pieces[first.bodies[0]].name)
    }
}
