//! The threads that a stand-in is sewn with.

use nalgebra::Matrix3;

use super::routes::{self, Route};
use super::threads::{End, Thread};
use crate::discretization::{Unsewn, scale};
use crate::element::Node;
use crate::numerics::math::Vec3;
use crate::solve::tuning::TUNING;
use crate::state::State;

/// A vertex on a panel's outline.
#[derive(Clone, Copy, Default)]
struct Rim {
    /// The length of outline that it stands for.
    width: f64,
    /// The tolerances of a stitch and of a guide there.
    met: f64,
    arrived: f64,
}

#[derive(Default)]
pub struct Plan {
    /// All that must close: between lips, and from pinned lips to their places.
    pub stitches: Vec<Thread>,
    /// The threads that keep the waist from sinking while the seams close, and those that then take it to where it fits.
    pub holds: Vec<Thread>,
    pub lifts: Vec<Thread>,
    /// For each node.
    rims: Vec<Rim>,
    /// For each cloth.
    routes: Vec<Vec<Route>>,
}

impl Plan {
    pub fn new(unsewn: &Unsewn, state: &State) -> Self {
        let model = &unsewn.model.0;
        let mut plan = Self {
            rims: vec![Rim::default(); model.potential.layout.nodes().len()],
            routes: model
                .pieces
                .iter()
                .map(|piece| routes::routes(piece, model.up(), unsewn.wearers[piece.index].as_ref()))
                .collect(),
            ..Self::default()
        };
        for piece in &model.pieces {
            let arrived = TUNING.sewing.arrived * scale(piece);
            for (node, room) in piece.nodes.clone().zip(piece.surface.least_heights()) {
                plan.rims[node] = Rim {
                    width: 0.0,
                    met: TUNING.sewing.met * room.min(piece.fabrics[0].thickness),
                    arrived,
                };
            }
            for edge in piece.surface.edges.iter().filter(|edge| edge.second.is_none()) {
                edge.ends
                    .iter()
                    .for_each(|&end| plan.rims[piece.node(end)].width += piece.rest_length(edge) / 2.0);
            }
            for [node, other] in
                piece.seams.stitches.iter().map(|stitch| stitch.ends.map(|end| piece.node(end)))
            {
                plan.stitches.push(plan.stitch(node, End::Point(other), Matrix3::identity()));
            }
        }
        for &(node, place, axes) in &unsewn.anchors {
            plan.stitches.push(plan.stitch(node, End::Fixed(place), Matrix3::from_diagonal(&axes)));
        }
        for hanger in &unsewn.hangers {
            // A bodice that was lifted before it is closed would have its armholes above the arms.
            let early = if hanger.is_free { hanger.lift.max(0.0) } else { 0.0 };
            let [hold, lift] = [early, hanger.lift].map(|height| {
                let guide = plan.guide(state, hanger.node, model.up(), height);
                let level = End::Fixed(state.point(hanger.node));
                if hanger.is_pinned { Thread { end: level, ..guide } } else { guide }
            });
            // A vertex inside a panel stands for no length of lip, and so has no pull.
            if hold.width > 0.0 {
                plan.holds.push(hold);
                plan.lifts.push(lift);
            }
        }
        plan
    }

    /// The threads that lead lips round what now lies between them.
    pub fn guides(&self, state: &State) -> Vec<Thread> {
        let mut guides = Vec::new();
        for (piece, routes) in state.model.0.pieces.iter().zip(&self.routes) {
            for &route in routes {
                let ends = routes::detours(piece, route, state).into_iter().flatten().zip(route.ends);
                guides.extend(
                    ends.map(|(distance, end)| self.guide(state, piece.node(end), route.way, distance)),
                );
            }
        }
        guides
    }

    /// The stitches whose lips are already side by side.
    pub fn near(&self, state: &State) -> Vec<Thread> {
        let is_near = |thread: &&Thread| {
            thread.gap(&state.model.0.potential.layout, &state.x) < self.rims[thread.node].arrived
        };
        self.stitches.iter().filter(is_near).copied().collect()
    }

    fn stitch(&self, node: Node, end: End, directions: Matrix3<f64>) -> Thread {
        let [rim, other] =
            [node, if let End::Point(other) = end { other } else { node }].map(|node| self.rims[node]);
        Thread {
            node,
            end,
            directions,
            width: (rim.width + other.width) / 2.0,
            tolerance: rim.met.min(other.met),
        }
    }

    /// Takes a node at least `distance` along a unit `direction` from where it is in `state`.
    fn guide(&self, state: &State, node: Node, direction: Vec3, distance: f64) -> Thread {
        let place = state.point(node) + direction * distance;
        Thread {
            node,
            end: End::Beyond(place, direction),
            directions: direction * direction.transpose(),
            width: TUNING.sewing.guiding * self.rims[node].width,
            tolerance: self.rims[node].arrived,
        }
    }
}
