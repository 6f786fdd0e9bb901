//! A static solve that starts from the equilibrium of a coarser mesh, and so keeps its folds.

use super::simulation::Simulation;
use crate::description::{Settings, Timing};
use crate::discretization::Model;
use crate::forces::{ContactMode, Contacts};
use crate::numerics::math::add_scaled;
use crate::numerics::newton::{Interaction, Objective};
use crate::solve::continuation::increment::Increment;
use crate::state::State;

/// The smoothing goes this share of the way to a barrier, so that Newton's method does not start deep inside one.
const TOWARD_BARRIER: f64 = 0.5;

impl Simulation {
    /// `finer` is the [refined](Model::refined) model of `coarse`. There is none if that state is outside its barriers.
    ///
    /// If the loading `is_monotonic`, the finer mesh works out the material's history afresh.
    pub(crate) fn after(
        coarse: &State,
        finer: &Model,
        settings: Settings,
        is_monotonic: bool,
    ) -> Option<Self> {
        let (mut state, smoothing) = match coarse.model.0.curving {
            Some(_) => coarse.quartered().ok().map(|state| (state, Vec::new()))?,
            None => coarse.carried_to(finer),
        };
        let settings =
            Settings { timing: Timing { dt: settings.timing.duration, ..settings.timing }, ..settings };
        if is_monotonic {
            state = state.with_history_of_start();
        }
        if smoothing.is_empty() {
            return Some(Self::at(state, settings));
        }
        let mut contacts = Contacts::new(&state.model.0);
        contacts.begin(&state, ContactMode::Frictionless(1.0)).ok()?;
        let increment = Increment::at_rest(&state, state.time);
        if !(increment.value(&state.x).total + contacts.value(&state.x)).is_finite() {
            return None;
        }
        let safe_fraction =
            increment.safe_fraction(&state.x, &smoothing).min(contacts.sweep(&state.x, &smoothing));
        add_scaled(
            &mut state.x,
            if safe_fraction > 1.0 { 1.0 } else { TOWARD_BARRIER * safe_fraction },
            &smoothing,
        );
        Some(Self::at(state.relaxed()?, settings))
    }
}
