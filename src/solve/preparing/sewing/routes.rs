//! Which way a stitch goes round what lies between its lips.
//!
//! A seam along the top of its panels is to pass over whatever is between them, and one along their bottom under it. Its
//! lips are led that way until the straight line between them is clear. That takes a shoulder seam over the shoulder,
//! though the panels were placed too low, and keeps a sleeve's lower seam under the arm. Other lips slide off what they
//! meet: led sideways, a side seam would go round the arm too.
//!
//! A figure tells more. Whatever is sewn below its chest and is no sleeve goes under its arms, and a panel that is sewn to itself closes on the far side of its limb.
//! So does the inseam of a leg in two pieces.

use std::collections::{BTreeMap, BTreeSet};

use crate::discretization::wearing::placed_panels;
use crate::discretization::{Piece, scale};
use crate::geometry::figure::Figure;
use crate::numerics::math::Vec3;
use crate::state::State;

/// A clear line is sought in this many steps of half the stand-in's scale.
const STEPS: usize = 16;
/// A lip faces up or down if the way out of its panel rises or falls by this sine, as a sleeve's does on an arm that hangs
/// at 65°.
const LEVEL: f64 = 0.42;

#[derive(Clone, Copy)]
pub struct Route {
    /// The vertices that the stitch joins.
    pub ends: [usize; 2],
    /// The unit direction in which they are led.
    pub way: Vec3,
    /// How far along that they must be, if that is known. Otherwise they go until the line between them is clear.
    least: Option<f64>,
}

pub fn routes(piece: &Piece, up: Vec3, figure: Option<&Figure>) -> Vec<Route> {
    let mut routes = figure.map_or(Vec::new(), |figure| round_limbs(piece, figure));
    let known = BTreeSet::from_iter(routes.iter().map(|route| route.ends));
    // A lip that goes under an arm may still have to go under the trunk.
    routes.extend(
        by_facing(piece, up).into_iter().filter(|route| route.way != up || !known.contains(&route.ends)),
    );
    routes
}

fn round_limbs(piece: &Piece, figure: &Figure) -> Vec<Route> {
    let (panels, points, [bust, waist, _]) =
        (placed_panels(piece, figure), &piece.surface.positions, figure.levels());
    let mut panel_of = vec![0; points.len()];
    for (index, panel) in panels.iter().enumerate() {
        panel.vertices.iter().for_each(|&vertex| panel_of[vertex] = index);
    }
    let route = |ends: [usize; 2]| {
        let ([first, second], middle) =
            (ends.map(|end| &panels[panel_of[end]]), (points[ends[0]] + points[ends[1]]) / 2.0);
        let (side, apart) = (figure.side_of(middle), points[ends[1]] - points[ends[0]]);
        let (arm, under, leg) = (&figure.arms[side], figure.under_arm(side), &figure.legs[side]);
        let outward = if side == 0 { figure.left } else { -figure.left };
        let beyond =
            |way: Vec3, point: Vec3, margin: f64| Route { ends, way, least: Some(point.dot(&way) + margin) };
        // A dart's lips are near each other.
        let is_tube = panel_of[ends[0]] == panel_of[ends[1]] && apart.dot(&figure.front).abs() > arm.radius();
        let is_inseam = middle.dot(&figure.up) < leg.root().dot(&figure.up)
            && apart.dot(&figure.front).abs() > leg.radius()
            && [first, second].iter().all(|panel| (panel.middle - middle).dot(&outward) > 0.0);
        match first.arm.or(second.arm) {
            Some(_) => (is_tube && (first.middle - arm.root()).dot(&under) < 0.0)
                .then(|| beyond(under, arm.root(), arm.radius() / 2.0)),
            None if is_tube
                && middle.dot(&figure.up) < figure.crotch
                && (first.middle - leg.root()).dot(&outward) > 0.0 =>
            {
                Some(beyond(-outward, leg.root(), leg.radius() / 2.0))
            }
            None if is_inseam => {
                let off = |station: &&(Vec3, f64)| (station.0 - middle).dot(&figure.up).abs();
                leg.0
                    .iter()
                    .min_by(|a, b| off(a).total_cmp(&off(b)))
                    .map(|&(center, radius)| beyond(-outward, center, radius))
            }
            None => {
                let is_low = ends.iter().all(|&end| points[end].dot(&figure.up) < (waist + bust) / 2.0);
                // A full circle's sides rise from its waist.
                let is_skirt = !piece.seams.waist.is_empty()
                    && first.middle.dot(&figure.up).max(second.middle.dot(&figure.up)) < waist;
                (is_low || is_skirt).then(|| beyond(under, arm.root(), 2.0 * arm.radius()))
            }
        }
    };
    piece.seams.stitches.iter().filter_map(|stitch| route(stitch.ends)).collect()
}

/// For those of the piece's stitches whose lips both face up, or both down.
fn by_facing(piece: &Piece, up: Vec3) -> Vec<Route> {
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
        [up, -up].into_iter().find(faces).map(|way| Route { ends: stitch.ends, way, least: None })
    });
    routes.collect()
}

/// How far each end has yet to go, if they must.
pub fn detours(piece: &Piece, Route { ends, way, least }: Route, state: &State) -> Option<[f64; 2]> {
    let (model, step) = (&state.model.0, scale(piece) / 2.0);
    let points = ends.map(|end| state.point(piece.node(end)));
    if let Some(least) = least {
        return Some(points.map(|point| least - point.dot(&way))).filter(|ways| ways[0].max(ways[1]) > 0.0);
    }
    let is_clear = |&count: &usize| {
        let moved = points.map(|point| point + way * (step * count as f64));
        !model.contact.world.is_blocked(&state.contact.obstacles, moved)
    };
    // One step more leaves room for the cloth.
    (0..=STEPS).find(is_clear).filter(|&count| count > 0).map(|count| [step * (count + 1) as f64; 2])
}
