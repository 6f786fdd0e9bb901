//! An iterate inside a static step, from which a solve that was stopped can go on.

use serde::{Deserialize, Serialize};

use super::contacts::{Contacts, Manner};
use crate::model::State;

/// Where a solve is on the path of a static step.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Leg {
    /// Before friction acts.
    Direct { is_imperfect: bool },
    /// In a [stage](super::settling), before or while the pins and obstacles move.
    Sinking { is_moving: bool, drag: f64, borne: f64 },
}

/// `S` is a state, live or saved.
#[derive(Clone, Serialize, Deserialize)]
pub struct Midway<S = State> {
    /// Where the step or its stage began.
    pub from: S,
    /// The same with the iterate's unknowns, loads and obstacles.
    pub iterate: S,
    pub leg: Leg,
}

impl Midway {
    /// The iterate, with the contact forces and the reactions that it has, though they do not balance.
    pub fn shown(&self) -> State {
        let (mut state, mut contacts) = (self.iterate.clone(), Contacts::new(&self.iterate.model.0));
        if contacts.begin(&state, Manner::Ordinary(0.0)).is_ok() {
            state.bearing = contacts.bearing(&state.bearing);
        }
        let mut gradient = state.model.0.potential.gradient(&state.current());
        crate::math::add_scaled(&mut gradient, 1.0, &state.bearing.gradient);
        let forces = gradient.into_iter().zip(&state.space.free);
        State {
            reaction: forces.map(|(force, &free)| if free { 0.0 } else { force }).collect(),
            stable: None,
            ..state
        }
    }
}
