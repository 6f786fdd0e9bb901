//! Why a step failed, in words.

use super::Cause;
use crate::measure::Health;
use crate::model::State;
use crate::newton::{Failure, Minimizer};

/// A move that fails with this share of a limit's extension used has failed for the limit.
const AT_LIMIT: f64 = 0.95;

/// The cause and the circumstances of a `failure` on the way from `state` to `time`. `moving` names the handles that moved.
pub fn explain(
    failure: Failure,
    state: &State,
    time: f64,
    minimizer: &Minimizer,
    moving: &[&str],
) -> (Cause, String) {
    let (quantity, unit) = if state.is_static { ("load factor", "") } else { ("time", " s") };
    let mut circumstances =
        format!("the last try went from {quantity} {:.6}{unit} to {time:.6}{unit}", state.time);
    let limit_used = Health::of(state).limit_used.unwrap_or(0.0);
    if limit_used >= 1.0 && failure != Failure::Halted {
        return (Cause::StartOverstretched, circumstances);
    }
    let is_stuck = matches!(failure, Failure::OutOfIterations | Failure::NoDescent);
    if !moving.is_empty() && (failure == Failure::Blocked || (is_stuck && limit_used > AT_LIMIT)) {
        circumstances += &format!(", while the handles {moving:?} moved");
        return (Cause::MoveBlocked, circumstances);
    }
    let model = &*state.model.0;
    let unbalanced = |node| {
        let free = model.potential.layout.unknowns(node).filter(|&unknown| state.space.free[unknown]);
        free.map(|unknown| minimizer.gradient()[unknown].powi(2)).sum::<f64>()
    };
    let vertices = model.pieces.iter().flat_map(|piece| {
        piece.vertex_of.iter().enumerate().map(move |(index, &vertex)| (piece, index, piece.node(vertex)))
    });
    let worst = vertices.max_by(|a, b| unbalanced(a.2).total_cmp(&unbalanced(b.2)));
    if let Some((piece, vertex, _)) = worst.filter(|_| is_stuck) {
        circumstances += &format!(
            ", and left a relative residual of {:.1e}, largest at vertex {vertex} of cloth {:?}",
            minimizer.relative_residual(),
            piece.name
        );
    }
    if is_stuck && state.is_static && model.airs.iter().any(|air| air.velocity.norm() > 0.0) {
        circumstances += "\n  a wind can keep slack cloth from ever resting; try mode = \"dynamic\"";
    }
    (failure.into(), circumstances)
}
