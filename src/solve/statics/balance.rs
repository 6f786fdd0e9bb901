//! Refuses a static problem that has no equilibrium because something is free to fall.

use crate::description::ModelError;
use crate::numerics::math::Groups;
use crate::state::State;

/// A net load below this share of the loads' sum is rounding in the input.
const BALANCED: f64 = 1e-6;

pub fn check_held_up(state: &State) -> Result<(), ModelError> {
    let model = &*state.model.0;
    // Whether contact or air holds a cloth up shows only in the solve.
    if (!model.airs.is_empty() && state.is_supported())
        || !model.constraints.obstacles.is_empty()
        || (model.pieces.len() > 1 && state.is_supported())
    {
        return Ok(());
    }
    let loads = model.potential.load_gradient(&state.configuration(&state.x, 1.0));
    // The metric joins like coordinates of linked vertices, so each group is one body along one axis.
    let mut groups = Groups::new(loads.len());
    model.space.metric.triplet_iter().for_each(|(row, column, _)| groups.join(row, column));
    let mut bodies = vec![(0.0, 0.0, false); loads.len()];
    for (unknown, load) in loads.iter().enumerate() {
        let (net, sum, held) = &mut bodies[groups.leader(unknown)];
        *net += load;
        *sum += load.abs();
        *held |= !state.space.free[unknown];
    }
    for (index, piece) in model.pieces.iter().enumerate() {
        for (mesh_vertex, &vertex) in piece.vertex_of.iter().enumerate() {
            for (unknown, axis) in model.potential.layout.unknowns(piece.node(vertex)).zip(["x", "y", "z"]) {
                let (net, sum, held) = bodies[groups.leader(unknown)];
                if !held && f64::abs(net) > BALANCED * sum {
                    let problem = format!(
                        "nothing holds the part with vertex {mesh_vertex} against a load of {:.3e} N along {axis}, so it has no equilibrium",
                        -net
                    );
                    let (part, first) = (&model.space.body, |vertex| {
                        model.potential.layout.unknowns(piece.node(vertex)).start
                    });
                    let advice = piece.weld_advice(|vertex| part[first(vertex)] == part[unknown]);
                    return Err(ModelError::new(
                        problem,
                        advice.unwrap_or("pin it, or solve with mode = \"dynamic\""),
                    )
                    .in_cloth(index, &piece.name));
                }
            }
        }
    }
    Ok(())
}
