//! Rolls up a flat panel whose opposite sides are sewn together. Its threads would only pull it straight
//! through itself, and it would crumple instead of making a tube.

use std::f64::consts::PI;

use crate::discretization::Piece;
use crate::forces::{ContactMode, Contacts};
use crate::numerics::math::{Vec3, add_scaled, extent};
use crate::numerics::newton::Interaction;
use crate::numerics::sorting::Sorting;
use crate::solve::continuation::failure::StepFailure;
use crate::state::State;

/// How far each lip turns (rad). It must pass the middle of the limb that it is to close behind.
const TURN: f64 = 0.75 * PI;
/// The roll is made in this many straight moves, and ends before the first that something blocks.
const MOVES: usize = 24;
/// A panel is flat if it is within this share of its width of one plane.
const FLAT: f64 = 0.01;

pub fn start_tubes(state: &mut State, contacts: &mut Contacts) -> Result<(), StepFailure> {
    let model = state.model.0.clone();
    contacts.begin(state, ContactMode::Frictionless(1.0))?;
    for piece in &model.pieces {
        for tube in Tube::all(piece, state) {
            let layout = &model.potential.layout;
            let step = |place: &dyn Fn(Vec3) -> Vec3, x: &[f64]| {
                let mut step = vec![0.0; x.len()];
                for &(node, start) in &tube.points {
                    step[layout.unknowns(node)]
                        .copy_from_slice((place(start) - layout.point(x, node)).as_slice());
                }
                step
            };
            // It closes round the nearer of what lies before it and behind it, and else backward.
            let [before, behind] = [1.0, -1.0].map(|side| {
                contacts
                    .sweep(&state.x, &step(&|start| start + tube.normal * (side * tube.half_width), &state.x))
            });
            let side = if before < behind { 1.0 } else { -1.0 };
            for count in 1..=MOVES {
                let curvature = side * TURN / tube.half_width * count as f64 / MOVES as f64;
                let step = step(&|start| tube.rolled(start, curvature), &state.x);
                if contacts.sweep(&state.x, &step) <= 1.0 {
                    break;
                }
                add_scaled(&mut state.x, 1.0, &step);
            }
        }
    }
    Ok(())
}

struct Tube {
    /// Each node, and where it starts.
    points: Vec<(usize, Vec3)>,
    middle: Vec3,
    /// From one lip toward the other.
    across: Vec3,
    normal: Vec3,
    half_width: f64,
}

impl Tube {
    /// The panels that are flat and free, and have stitches across themselves. A dart's lead away from the cloth.
    fn all(piece: &Piece, state: &State) -> Vec<Self> {
        let (surface, positions) = (&piece.surface, state.vertices_of(piece));
        let panel_of = |vertex: usize| state.body_of(piece.node(vertex));
        let (inward, normals) = (surface.inward(&positions), surface.normals());
        let is_across = |&[a, b]: &[usize; 2]| {
            let span = positions[b] - positions[a];
            panel_of(a) == panel_of(b) && inward[a].dot(&span).min(-inward[b].dot(&span)) > span.norm() / 2.0
        };
        let mut stitches: Vec<_> =
            piece.seams.stitches.iter().map(|stitch| stitch.ends).filter(is_across).collect();
        stitches.order_by_key(|ends| panel_of(ends[0]));
        let tube = |stitches: &[[usize; 2]]| {
            let spans = stitches.iter().map(|&[a, b]| positions[b] - positions[a]);
            let first = spans.clone().next()?;
            let across = spans.map(|span| span * span.dot(&first).signum()).sum::<Vec3>().normalize();
            let middle = stitches.as_flattened().iter().map(|&end| positions[end]).sum::<Vec3>()
                / (2 * stitches.len()) as f64;
            let vertices =
                (0..positions.len()).filter(|&vertex| panel_of(vertex) == panel_of(stitches[0][0]));
            let points: Vec<_> = vertices.map(|vertex| (piece.node(vertex), positions[vertex])).collect();
            let reach = |axis: Vec3| {
                points.iter().map(|point| (point.1 - middle).dot(&axis).abs()).fold(0.0, f64::max)
            };
            let normal = normals[stitches[0][0]];
            let is_flat = reach(normal) <= FLAT * extent(&Vec::from_iter(points.iter().map(|point| point.1)));
            let is_free = points.iter().all(|point| !state.is_held(point.0));
            let half_width = reach(across);
            (is_flat && is_free).then_some(Self { points, middle, across, normal, half_width })
        };
        stitches.chunk_by(|a, b| panel_of(a[0]) == panel_of(b[0])).filter_map(tube).collect()
    }

    fn rolled(&self, point: Vec3, curvature: f64) -> Vec3 {
        let angle = curvature * (point - self.middle).dot(&self.across);
        point + (self.across * (angle.sin() - angle) + self.normal * (1.0 - angle.cos())) / curvature
    }
}
