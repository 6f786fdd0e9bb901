//! A state as plain data. Its fields and their order are part of the checkpoint's format.
//!
//! Values go in the order of their nodes, which does not depend on how the solver numbers the unknowns.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::tearing::Damage;
use super::{Bearing, Hold, Ledger, Model, Past, State};
use crate::collision::{Pair, Placement};
use crate::math::Vec3;

type Triple = [f64; 3];

#[derive(Clone, Serialize, Deserialize)]
pub struct SavedState {
    damage: Vec<Damage>,
    grips: Vec<Option<Triple>>,
    /// Each is empty, or has a value for each unknown.
    vectors: [Vec<f64>; 10],
    time: f64,
    step: f64,
    stable: Option<bool>,
    sets: Vec<Triple>,
    bending_loss: f64,
    ledger: Ledger,
    /// Each obstacle's linear map, shift and force.
    obstacles: Vec<([Triple; 3], Triple, Triple)>,
    holds: Vec<(Pair, f64, Triple)>,
    bearing: [f64; 5],
}

impl State {
    pub(crate) fn save(&self) -> SavedState {
        let (layout, past, bearing) = (&self.model.0.potential.layout, &self.past, &self.bearing);
        let vectors = [
            &self.x,
            &self.velocity,
            &self.reaction,
            &self.air[0],
            &self.air[1],
            &self.damping,
            &past.moved,
            &past.sped_up,
            &past.acceleration,
            &bearing.gradient,
        ];
        SavedState {
            damage: self.model.0.damage.clone(),
            grips: self.grips.iter().map(|grip| grip.map(Into::into)).collect(),
            vectors: vectors
                .map(|values| layout.in_order().filter_map(|unknown| values.get(unknown)).copied().collect()),
            time: self.time,
            step: past.step,
            stable: self.stable,
            sets: self.sets.iter().map(|&set| set.into()).collect(),
            bending_loss: self.bending_loss,
            ledger: self.ledger,
            obstacles: bearing
                .obstacles
                .iter()
                .zip(&bearing.forces)
                .map(|(place, &force)| (place.linear.into(), place.shift.into(), force.into()))
                .collect(),
            holds: bearing.holds.iter().map(|hold| (hold.pair, hold.force, hold.slip.into())).collect(),
            bearing: [
                bearing.energy,
                bearing.friction_work,
                bearing.obstacle_work,
                bearing.barrier_work,
                bearing.clearance,
            ],
        }
    }
}

impl SavedState {
    /// There is none if it does not fit the `whole` model.
    pub fn restore(self, whole: &Model, is_static: bool) -> Option<State> {
        let model = match self.damage == whole.0.damage {
            true => whole.clone(),
            false => Model(Arc::new(whole.0.damaged(self.damage).ok()?.0)),
        };
        let (mut state, size) = (State::start(&model, is_static), model.0.start.len());
        let counts = [self.vectors[0].len(), self.grips.len(), self.sets.len(), self.obstacles.len()];
        if counts != [size, state.grips.len(), state.sets.len(), model.0.courses.len()]
            || self.vectors.iter().any(|values| ![0, size].contains(&values.len()))
        {
            return None;
        }
        state.hold(self.grips.iter().map(Option::is_some));
        let [x, velocity, reaction, wind, pressure, damping, moved, sped_up, acceleration, gradient] =
            self.vectors.map(|saved| {
                let mut values = vec![0.0; saved.len()];
                model
                    .0
                    .potential
                    .layout
                    .in_order()
                    .zip(saved)
                    .for_each(|(unknown, value)| values[unknown] = value);
                values
            });
        let [energy, friction_work, obstacle_work, barrier_work, clearance] = self.bearing;
        let bearing = Bearing {
            obstacles: self
                .obstacles
                .iter()
                .map(|saved| Placement { linear: saved.0.into(), shift: saved.1.into() })
                .collect(),
            holds: self
                .holds
                .into_iter()
                .map(|(pair, force, slip)| Hold { pair, force, slip: slip.into() })
                .collect(),
            forces: self.obstacles.iter().map(|saved| saved.2.into()).collect(),
            gradient,
            energy,
            friction_work,
            obstacle_work,
            barrier_work,
            clearance,
        };
        Some(State {
            grips: self.grips.into_iter().map(|grip| grip.map(Vec3::from)).collect(),
            x,
            velocity,
            reaction,
            time: self.time,
            stable: self.stable,
            bearing,
            sets: self.sets.into_iter().map(Vec3::from).collect(),
            bending_loss: self.bending_loss,
            air: [wind, pressure],
            damping,
            past: Past { step: self.step, moved, sped_up, acceleration },
            ledger: self.ledger,
            ..state
        })
    }
}
