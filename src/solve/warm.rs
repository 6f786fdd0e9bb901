//! A static solve that starts from the equilibrium of a coarser mesh, and so keeps its folds.

use super::contacts::{Contacts, Manner};
use super::increment::Increment;
use super::{Settings, Simulation};
use crate::math::add_scaled;
use crate::model::{Model, State};
use crate::newton::{Objective, Obstruction};

/// The smoothing goes this share of the way to a barrier.
const TOWARD_BARRIER: f64 = 0.5;

impl Simulation {
    /// `finer` is the [refined](Model::refined) model of `coarse`. There is none if that state is outside its barriers.
    pub(crate) fn after(coarse: &State, finer: &Model, settings: Settings) -> Option<Self> {
        let ((mut state, smoothing), mut contacts) = (coarse.carried_to(finer)?, Contacts::new(&finer.0));
        contacts.begin(&state, Manner::Swollen(1.0)).ok()?;
        let increment = Increment::new(&state, state.time);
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
        Some(Self::at(state.relaxed()?, Settings { dt: settings.duration, ..settings }))
    }
}
