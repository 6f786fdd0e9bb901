//! A time step's work and losses, each from its own forces, so that their balance is a check.
//!
//! Backward Euler balances the forces at the step's end. Their product with its displacement `d` gives
//!
//! ```text
//! Δ(K + V) = work − losses − [½ Σ m |Δv|² + V(xₙ) − V(x) + ∇V(x)·d]
//! ```
//!
//! exactly, and the bracket is its numerical loss. For the other methods a force works at its mean over
//! the step, and what is left of the balance falls with the square of the step.

use super::Integrator;
use crate::math::dot;
use crate::model::{Ledger, State};

/// The ledger of `to`, which is one step by `method` from `from`.
pub fn after_step(from: &State, to: &State, method: Integrator) -> Ledger {
    let (model, moved, is_first_order) =
        (&*from.model.0, &to.past.moved, method == Integrator::BackwardEuler);
    let work = |force: &dyn Fn(&State) -> f64| {
        if is_first_order { force(to) } else { (force(from) + force(to)) / 2.0 }
    };
    let drag =
        |state: &State| model.drag.iter().zip(&state.velocity).zip(moved).map(|((c, v), d)| c * v * d).sum();
    // These keep the sets of `from`, and so count what friction in bending loses as part of `V`.
    let potential = |x: &[f64], time| {
        model.potential.energies(&from.configuration(x, time)).iter().map(|term| term.1).sum::<f64>()
    };
    let at_start = potential(&from.x, to.time);

    let mut ledger = from.ledger;
    ledger.support_work += work(&|state| dot(&state.reaction, moved));
    ledger.wind_work += work(&|state| dot(&state.air[0], moved));
    ledger.pressure_work += work(&|state| dot(&state.air[1], moved));
    ledger.drag_loss += work(&drag);
    ledger.obstacle_work += to.bearing.obstacle_work;
    let rise = if is_first_order {
        let jolt: f64 =
            model.mass.iter().zip(&to.past.sped_up).map(|(mass, change)| mass * change * change / 2.0).sum();
        let slope = dot(&model.potential.gradient(&from.configuration(&to.x, to.time)), moved)
            + to.bearing.barrier_work;
        ledger.numerical_loss +=
            jolt + at_start + from.bearing.energy - potential(&to.x, to.time) - to.bearing.energy + slope;
        at_start - potential(&from.x, from.time)
    } else {
        (at_start - potential(&from.x, from.time) + potential(&to.x, to.time) - potential(&to.x, from.time))
            / 2.0
    };
    Ledger { force_work: ledger.force_work + rise, ..ledger }
}
