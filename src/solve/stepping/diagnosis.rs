//! Why a step failed, and where, in words.

use std::collections::BTreeSet;

use crate::discretization::Schedule;
use crate::element::PairModel;
use crate::forces::Contacts;
use crate::numerics::math::Vec3;
use crate::numerics::newton::Minimizer;
use crate::results::Health;
use crate::solve::continuation::failure::{Retreat, StepFailure};
use crate::solve::continuation::stall::Stall;
use crate::solve::error::Cause;
use crate::state::State;

/// A move that fails with this share of a limit's extension used has failed for the limit, whose barrier is very
/// stiff by then.
const AT_LIMIT: f64 = 0.95;
/// A move that fails with a gap at this share of its range has failed for that: no load that cloth bears closes a gap
/// so far.
const SQUEEZED: f64 = 0.02;
/// What presses within this many edges of the tightest place takes part in a trap, since it acts on the same
/// triangles.
const TRAP_SIZE: f64 = 2.0;

/// What is left of a try that failed on the way from `state` to `time`.
pub struct Evidence<'a> {
    pub state: &'a State,
    pub time: f64,
    pub minimizer: &'a Minimizer,
    pub contacts: &'a Contacts,
    pub schedules: &'a [Schedule],
    pub stall: Option<&'a Stall>,
    pub iterate: Option<&'a State>,
}

impl Evidence<'_> {
    /// The cause and the circumstances.
    pub fn explain(&self, failure: StepFailure) -> (Cause, String) {
        let (state, time) = (self.state, self.time);
        let (quantity, unit) = if state.is_static { ("load factor", "") } else { ("time", " s") };
        let tried = format!("the last try went from {quantity} {:.6}{unit} to {time:.6}{unit}", state.time);
        let (limit_used, moving) = (Health::of(state).limit_used.unwrap_or(0.0), self.moving_handles());
        let is_stuck = failure.retreat() == Retreat::Stuck;
        let is_trapped =
            failure == StepFailure::Trapped || (is_stuck && self.contacts.clearance() < SQUEEZED);
        let (cause, detail) = if limit_used >= 1.0 && failure != StepFailure::Cancelled {
            (Cause::StartOverstretched, Some(self.overstretch().into()))
        } else if !moving.is_empty()
            && (failure == StepFailure::Blocked || (is_stuck && limit_used > AT_LIMIT))
        {
            (Cause::MoveBlocked, Some(format!(", while the handles {moving:?} moved")))
        } else if is_trapped {
            (if state.model.0.has_moves() { Cause::Trapped } else { Cause::Squeezed }, self.trap())
        } else if failure == StepFailure::Blocked && !state.model.0.has_moves() {
            (Cause::NoDescent, Some(", and a yarn was at its limit or a triangle was crushed flat".into()))
        } else if failure == StepFailure::Unreadable {
            let mut poses =
                state.model.0.constraints.obstacles.iter().filter_map(|motion| motion.poses.as_ref());
            (failure.into(), poses.find_map(|poses| poses.fault()).map(|fault| format!("\n  {fault}")))
        } else if failure == StepFailure::Escaped {
            (Cause::FallsAway, self.fall())
        } else if let Some(stall) = self.stall.filter(|stall| stall.failure() == failure) {
            (failure.into(), self.imbalance().map(|imbalance| format!("{imbalance}\n  {stall}")))
        } else {
            (failure.into(), self.imbalance().filter(|_| is_stuck))
        };
        let in_air = self.iterate.filter(|_| is_stuck || failure == StepFailure::Cycling);
        let findings =
            in_air.into_iter().flat_map(State::unsteadiness).map(|finding| format!("\n  {finding}"));
        (cause, tried + &detail.unwrap_or_default() + &String::from_iter(findings))
    }

    /// What can have put a yarn past its limit in this scene, and the remedy.
    fn overstretch(&self) -> &'static str {
        let model = &self.state.model.0;
        match model.setup.cloths.iter().any(|cloth| !cloth.seams.is_empty()) {
            true if self.state.time == 0.0 => {
                "\n  closing the seams has stretched it; check the panels' sizes against the pins and obstacles"
            }
            _ if model.curving.is_some() => {
                "\n  the cubic triangles that the engine laid have stretched it; raise the fabric's `limit`, or state the mesh's `edge`"
            }
            _ => {
                "\n  the start has stretched it; check that against the rest shape, or raise the fabric's `limit`"
            }
        }
    }

    fn moving_handles(&self) -> Vec<&str> {
        let handles =
            self.state.model.0.constraints.handles.iter().zip(self.schedules).zip(&self.state.handle_moves);
        let moving = handles.filter(|((_, schedule), moved)| {
            moved.is_some_and(|now| now != schedule.path.at(self.state.keyframe_time(self.time)))
        });
        moving.map(|((handle, _), _)| handle.support.name.as_str()).collect()
    }

    fn imbalance(&self) -> Option<String> {
        let model = &*self.state.model.0;
        let unbalanced = |node| {
            let free =
                model.potential.layout.unknowns(node).filter(|&unknown| self.state.space.free[unknown]);
            free.map(|unknown| self.minimizer.gradient()[unknown].powi(2)).sum::<f64>()
        };
        let vertices = model.pieces.iter().flat_map(|piece| {
            piece.vertex_of.iter().enumerate().map(move |(index, &vertex)| (piece, index, piece.node(vertex)))
        });
        let (piece, vertex, _) = vertices.max_by(|a, b| unbalanced(a.2).total_cmp(&unbalanced(b.2)))?;
        Some(format!(
            ", and left a relative residual of {:.1e}, largest at vertex {vertex} of cloth {:?}",
            self.minimizer.relative_residual(),
            piece.name
        ))
    }

    /// The tightest place, and the obstacles, pins and handles that press there.
    fn trap(&self) -> Option<String> {
        let (model, (touches, at)) = (&*self.state.model.0, self.contacts.touches());
        let (world, layout) = (&model.contact.world, &model.potential.layout);
        let on_cloth =
            |touch: &PairModel| touch.pair.points.into_iter().filter(|&point| world.is_cloth(point));
        let place = |touch: &PairModel| {
            let side =
                touch.pair.sides().into_iter().find(|side| world.is_cloth(side[0])).unwrap_or_default();
            let corners =
                touch.pair.points.iter().zip(&touch.closest.weights).filter(|corner| side.contains(corner.0));
            corners.map(|(&point, weight)| world.position(at, point) * weight.abs()).sum::<Vec3>()
        };
        let tightest = touches.iter().min_by(|a, b| a.clearance.total_cmp(&b.clearance))?;
        let point = on_cloth(tightest).next()?;
        let reach = TRAP_SIZE * model.pieces[world.body_of(point)].mean_edge();
        let mut culprits = BTreeSet::new();
        for touch in touches
            .iter()
            .filter(|touch| touch.clearance < 1.0 && (place(touch) - place(tightest)).norm() <= reach)
        {
            let others =
                world.bodies_of(&touch.pair).into_iter().filter(|&body| body != world.body_of(point));
            culprits.extend(others.map(|body| model.owner_of(body, None)));
            let firsts = Vec::from_iter(
                on_cloth(touch).map(|point| layout.unknowns(model.contact.nodes[point as usize]).start),
            );
            let pins = model.constraints.supports.iter().map(|pin| ("pin", pin));
            let handles = model
                .constraints
                .handles
                .iter()
                .zip(&self.state.handle_moves)
                .filter(|handle| handle.1.is_some());
            let supports = pins.chain(handles.map(|handle| ("handle", &handle.0.support)));
            let holding = supports.filter(|(_, support)| {
                support.unknowns.iter().any(|held| firsts.contains(&(held.0 - held.1)))
            });
            culprits.extend(holding.map(|(kind, support)| format!("{kind} {:?}", support.name)));
        }
        Some(format!(
            "\n  {} is caught at {:.4?} m, by {}",
            model.owner_of(world.body_of(point), Some(point)),
            place(tightest).as_slice(),
            if culprits.is_empty() { "its own folds".into() } else { Vec::from_iter(culprits).join(" and ") }
        ))
    }

    /// The part that has gone farthest.
    fn fall(&self) -> Option<String> {
        let (model, at) = (&*self.state.model.0, self.contacts.touches().1);
        let layout = &model.potential.layout;
        let moved = |point: usize| {
            (at.cloth[point] - layout.point(&model.start.x, model.contact.nodes[point])).norm()
        };
        let point = (0..at.cloth.len()).max_by(|&a, &b| moved(a).total_cmp(&moved(b)))?;
        let (piece, node) =
            (&model.pieces[model.contact.world.body_of(point as u32)], model.contact.nodes[point]);
        let part_of = |node| model.space.body[layout.unknowns(node).start];
        let among = piece.vertex_of.iter().map(|&vertex| piece.node(vertex)).enumerate();
        let (vertex, _) =
            among.filter(|entry| part_of(entry.1) == part_of(node)).min_by_key(|entry| entry.1 != node)?;
        let advice = piece.weld_advice(|vertex| part_of(piece.node(vertex)) == part_of(node));
        let advice = advice.map_or(String::new(), |advice| format!("; {advice}"));
        Some(format!("\n  the part of cloth {:?} with vertex {vertex} falls{advice}", piece.name))
    }
}
