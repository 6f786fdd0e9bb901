//! Which way a stitch goes round what lies between its lips.
//!
//! A seam along the top of its panels is to pass over whatever is between them, and one along their bottom under it. Its
//! lips are led that way until the straight line between them is clear. That takes a shoulder seam over the shoulder,
//! though the panels were placed too low, and keeps a sleeve's lower seam under the arm. Other lips slide off what they
//! meet: led sideways, a side seam would go round the arm too.

use std::collections::{BTreeMap, BTreeSet};

use crate::discretization::{Piece, scale};
use crate::numerics::math::Vec3;
use crate::state::State;

/// A clear line is sought in this many steps of half the stand-in's scale.
const STEPS: usize = 16;
/// A lip faces up or down if the way out of its panel rises or falls by this sine, as a sleeve's does on an arm that hangs
/// at 65°.
const LEVEL: f64 = 0.42;

/// A stitch's ends, and the unit direction in which they are led.
pub type Route = ([usize; 2], Vec3);

/// For those of the piece's stitches whose lips both face up, or both down.
pub fn routes(piece: &Piece, up: Vec3) -> Vec<Route> {
    let (surface, stitches) = (&piece.surface, &piece.seams.stitches);
    let mut seams_at = vec![BTreeSet::new(); surface.positions.len()];
    for stitch in stitches {
        for end in stitch.ends {
            seams_at[end].insert(stitch.seam);
        }
    }
    // A corner faces as its seam's own edge does, and not half way to the next.
    let mut facings = BTreeMap::<_, Vec3>::new();
    for edge in surface.edges.iter().filter(|edge| edge.second.is_none()) {
        let outward = surface.along(edge).cross(&surface.area_vector(edge.first.triangle)).normalize();
        for &seam in seams_at[edge.ends[0]].intersection(&seams_at[edge.ends[1]]) {
            edge.ends.iter().for_each(|&end| *facings.entry((seam, end)).or_default() += outward);
        }
    }
    let routes = stitches.iter().filter_map(|stitch| {
        let faces = |way: &Vec3| {
            let mut of_ends = stitch.ends.iter().map(|&end| facings.get(&(stitch.seam, end)));
            of_ends.all(|facing| facing.is_some_and(|facing| facing.dot(way) > LEVEL * facing.norm()))
        };
        [up, -up].into_iter().find(faces).map(|way| (stitch.ends, way))
    });
    routes.collect()
}

/// How far both ends must go for the line between them to be clear, if it is blocked and can be cleared.
pub fn detour(piece: &Piece, (ends, way): Route, state: &State) -> Option<f64> {
    let (model, step) = (&state.model.0, scale(piece) / 2.0);
    let points = ends.map(|end| model.potential.layout.point(&state.x, piece.node(end)));
    let is_clear = |&count: &usize| {
        let moved = points.map(|point| point + way * (step * count as f64));
        !model.contact.world.is_blocked(&state.contact.obstacles, moved)
    };
    // One step more leaves room for the cloth.
    (0..=STEPS).find(is_clear).filter(|&count| count > 0).map(|count| step * (count + 1) as f64)
}
