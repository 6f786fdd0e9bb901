//! Keeps contact's guarantee through a change of mesh.
//!
//! The new facets lie a little off the old ones, and may pass through what those only touched. The old surface crossed nothing, so it
//! tells on which side each point of cloth belongs. Facets that cross are pushed to that side, and gaps that have nearly closed are
//! opened, until the exact test finds nothing. A surface that does not get there is never used.

use std::collections::BTreeSet;

use super::current::State;
use crate::discretization::Discretization;
use crate::geometry::collision::{Closest, Crossing, Near, Points};
use crate::geometry::mesh::cubic;
use crate::numerics::math::Vec3;

/// Each round lifts one more ring of facets, or one more layer of a stack.
const MAX_ROUNDS: usize = 100;
/// Parting is given up after so many rounds that have not left fewer crossings than ever.
const PATIENCE: usize = 15;
/// A gap below this share of its range is opened.
const TOO_CLOSE: f64 = 0.6;
/// A gap is opened to this share of its range. The barrier does the rest in a few iterations.
const OPENED: f64 = 0.9;
/// Where pins or other layers keep a gap from opening, this share of its range will do in the end.
const PASSABLE: f64 = 0.05;
/// The rounds without a crossing, after which a passable gap will do.
const OPENING_ROUNDS: usize = 12;

/// Triangles of the first meshes, each with its cloth.
pub type Roots = BTreeSet<(usize, usize)>;

/// Moves the unknowns `x` of a `new` model with the `old` state's first meshes until they are clear, or fails with where they still cross.
pub fn part(old: &State, new: &Discretization, x: &mut [f64]) -> Result<(), Roots> {
    let (contact, layout, mut clear_rounds) = (&new.contact, &new.potential.layout, 0);
    let (mut fewest, mut fewest_round) = (Vec::new(), 0);
    // Only what a round has pushed can cross in the next.
    let (mut untouched, mut near) = (Vec::new(), Near::default());
    for round in 0..MAX_ROUNDS {
        let at = contact.points(layout, x, &old.contact.obstacles);
        let (crossings, mut pushes) =
            (contact.world.crossings_beside(&at, &untouched), vec![Vec3::zeros(); at.cloth.len()]);
        untouched = vec![true; at.cloth.len()];
        if !crossings.is_empty() && (fewest.is_empty() || crossings.len() < fewest.len()) {
            (fewest, fewest_round) = (crossings.clone(), round);
        } else if !crossings.is_empty() && round > fewest_round + PATIENCE {
            break;
        }
        // Each point gets at least what each push asks for, along that push.
        let mut push = |point: u32, direction: Vec3, length: f64| {
            if let Some(known) = pushes.get_mut(point as usize) {
                untouched[point as usize] = false;
                *known += direction * (length - known.dot(&direction)).max(0.0);
            }
        };
        for crossing in &crossings {
            let Some(direction) = old_side(old, new, &at, crossing) else { return Err(Roots::new()) };
            let length = (crossing.depth + OPENED * contact.world.thinnest()) / 2.0;
            for (triangle, sense) in crossing.triangles.into_iter().zip([1.0, -1.0]) {
                triangle
                    .into_iter()
                    .flat_map(|entry| entry.1)
                    .for_each(|point| push(point, direction * sense, length));
            }
        }
        if crossings.is_empty() {
            let least = open_gaps(new, &at, &mut near, &mut push);
            clear_rounds += 1;
            if least >= if clear_rounds > OPENING_ROUNDS { PASSABLE } else { TOO_CLOSE } {
                return Ok(());
            }
        }
        for (&node, push) in contact.nodes.iter().zip(pushes) {
            layout
                .unknowns(node)
                .zip(&push)
                .for_each(|(unknown, push)| x[unknown] += push * f64::from(new.space.free[unknown]));
        }
    }
    let sides = fewest.iter().flat_map(|crossing| crossing.bodies.into_iter().zip(crossing.triangles));
    Err(sides
        .filter_map(|(body, triangle)| Some((body, new.pieces.get(body)?.in_root(triangle?.0).0)))
        .collect())
}

/// Asks for a `push` on each point of a pair that is too close. Returns the least gap of those pairs over its range.
fn open_gaps(
    model: &Discretization,
    at: &Points,
    near: &mut Near,
    mut push: impl FnMut(u32, Vec3, f64),
) -> f64 {
    let contact = &model.contact;
    let mut least = f64::INFINITY;
    for (pair, range) in near.at(&contact.world, at) {
        let (closest, gap) = contact.world.gap(at, &pair);
        if gap < TOO_CLOSE * range {
            least = least.min(gap / range);
            let weights =
                || contact.stencil(&pair).map(|(corner, _)| (pair.points[corner], closest.weights[corner]));
            let length = (OPENED * range - gap) / weights().map(|(_, weight)| weight * weight).sum::<f64>();
            weights().for_each(|(point, weight)| {
                push(point, closest.normal * weight.signum(), length * weight.abs())
            });
        }
    }
    least
}

/// The unit normal of the old surface, toward the side of the crossing's second body on which its first was.
fn old_side(old: &State, new: &Discretization, at: &Points, crossing: &Crossing) -> Option<Vec3> {
    let before = |side: usize| {
        let (piece, (facet, points)) = (new.pieces.get(crossing.bodies[side])?, crossing.triangles[side]?);
        let [a, b, c] = points.map(|point| at.cloth[point as usize]);
        let (weights, (root, corners)) =
            (Closest::point_face(&[crossing.place, a, b, c]).weights, piece.in_root(facet));
        let place = cubic::within(corners, Vec3::from_fn(|corner, _| weights[corner + 1].abs()));
        let nodes = old.model.0.pieces[piece.index].under(piece, root, place);
        let [a, b, c] = nodes.map(|node| old.model.0.potential.layout.point(&old.x, node.0));
        Some((
            cubic::within([a, b, c], Vec3::from(nodes.map(|node| node.1))),
            (b - a).cross(&(c - a)).normalize(),
        ))
    };
    let ((its_place, normal), other) = (before(0)?, before(1).map_or(crossing.place, |other| other.0));
    Some(normal * normal.dot(&(its_place - other)).signum())
}
