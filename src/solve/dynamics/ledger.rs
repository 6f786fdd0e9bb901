//! A time step's work and losses, each from its own forces, so that their balance is a check.
//!
//! A bar marks a value at the step's end under backward Euler, and the mean of both ends otherwise.
//! The forces balance at each end, so their product with the displacement `d` gives
//!
//! ```text
//! Δ(K + V) = work − losses − [(Σ m ā·d − ΔK) + (∇V̄·d − ΔV)]
//! ```
//!
//! The bracket is the method's numerical loss. Its first part is `½ Σ m |Δv|²` under backward Euler,
//! and zero under Newmark's method. In an impact, the share of it that contact causes is a real loss.

use crate::description::Integrator;
use crate::numerics::math::dot;
use crate::state::{Ledger, State};

/// The ledger of `to`, which is one step by `method` from `from`.
pub fn after_step(from: &State, to: &State, method: Integrator) -> Ledger {
    let (model, moved) = (&*from.model.0, &to.past.moved);
    let mean = |of: &dyn Fn(&State) -> f64| match method {
        Integrator::BackwardEuler => of(to),
        _ => (of(from) + of(to)) / 2.0,
    };
    let weighted = |weights: &[f64], a: &[f64], b: &[f64]| -> f64 {
        weights.iter().zip(a).zip(b).map(|((weight, a), b)| weight * a * b).sum()
    };
    // These keep the history of `from`, and so count what friction in bending loses as part of `V`.
    let potential = |x: &[f64], time| -> f64 {
        model.potential.energies(&from.configuration(x, time)).iter().map(|term| term.1).sum()
    };
    let slope =
        |state: &State| dot(&model.potential.gradient(&from.configuration(&state.x, state.time)), moved);

    // The forces' keyframes change the potential where the step begins or, on the mean, half way.
    let rise = mean(&|state| {
        let x = if state.time == to.time { &from.x } else { &to.x };
        let loads = |time| model.potential.load_energy(&from.configuration(x, time));
        loads(to.time) - loads(from.time)
    });
    let kinetic = |state: &State| weighted(&model.space.mass, &state.velocity, &state.velocity) / 2.0;
    let of_inertia = mean(&|state| weighted(&model.space.mass, &state.past.acceleration, moved))
        - kinetic(to)
        + kinetic(from);
    // What the method takes from the air's motion is no work of the air.
    let by_air = model.by_added_mass(&to.x);
    let (carried, of_air) =
        (by_air(moved), |state: &State| dot(&by_air(&state.velocity), &state.velocity) / 2.0);
    let of_air = mean(&|state| dot(&carried, &state.past.acceleration)) - of_air(to) + of_air(from);
    let of_potential = mean(&slope) - (potential(&to.x, to.time) - potential(&from.x, from.time) - rise);
    // Pairs come and go, so contact's work is always taken at the end. The difference is the method's too.
    let pushing = |state: &State| dot(&state.contact.gradient, moved);
    let of_contact = lost_in_barriers(from, to) + mean(&pushing) - pushing(to);

    // A handle that has just let go has no force at either end, since the step starts afresh.
    let work_of = |by_handles: bool| {
        mean(&|state| {
            let unknowns = (0..moved.len()).filter(|&unknown| model.space.free[unknown] == by_handles);
            unknowns.map(|unknown| state.reaction[unknown] * moved[unknown]).sum()
        })
    };

    let before = from.ledger;
    Ledger {
        support_work: before.support_work + work_of(false),
        handle_work: before.handle_work + work_of(true),
        obstacle_work: before.obstacle_work + to.contact.obstacle_work,
        force_work: before.force_work + rise,
        wind_work: before.wind_work + mean(&|state| dot(&state.air[0], moved)) + of_air,
        pressure_work: before.pressure_work + mean(&|state| dot(&state.air[1], moved)),
        drag_loss: before.drag_loss + mean(&|state| weighted(&model.drag, &state.velocity, moved)),
        numerical_loss: before.numerical_loss + of_inertia + of_air + of_potential + of_contact,
        damping_loss: before.damping_loss + mean(&|state| dot(&state.damping, moved)),
        ..before
    }
}

fn lost_in_barriers(from: &State, to: &State) -> f64 {
    to.contact.barrier_work - to.contact.energy + from.contact.energy
}

/// What the method and the changes of mesh have taken by a `state`. Dampers never give energy, so what they seem to have given is the method's too.
pub fn lost(state: &State) -> f64 {
    state.ledger.numerical_loss + state.ledger.transfer_loss + state.ledger.damping_loss.min(0.0)
}

/// How much more energy a `state` has than it was given. The losses alone miss what forces that did not balance have made.
pub fn surplus(state: &State) -> f64 {
    state.energies().entry("imbalance").unwrap_or(0.0).max(0.0) - lost(state)
}

/// `|½ h Δf·Δv|` for contact's forces `f`. It is about the loss in an impact, and next to nothing while cloth rests or slides.
pub fn jolt(from: &State, to: &State) -> f64 {
    (impulse_energy(to, to) - impulse_energy(from, to)).abs()
}

/// `½ h f·Δv` over the step that led `to` a state, with the contact forces of another.
fn impulse_energy(pushing: &State, to: &State) -> f64 {
    -to.past.step * dot(&pushing.contact.gradient, &to.past.velocity_change) / 2.0
}

/// The state after an impact by backward Euler. An impulse `P` that leaves no rebound takes `½ P·Δv` (Carnot's theorem).
pub fn with_impact(from: &State, mut to: State) -> State {
    let whole = to.ledger.numerical_loss - from.ledger.numerical_loss;
    let loss = (impulse_energy(&to, &to) + lost_in_barriers(from, &to)).min(whole).max(0.0);
    to.ledger.numerical_loss -= loss;
    to.ledger.impact_loss += loss;
    to.past.has_landed = true;
    to
}
