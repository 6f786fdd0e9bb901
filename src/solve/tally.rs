//! What is counted and watched over a whole solve.

use super::Settings;
use crate::measure::Health;
use crate::model::State;

/// Below this share of its range, a gap is worth a warning.
const SQUEEZED: f64 = 0.25;

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Tally {
    /// The steps, and parts of steps, that were kept.
    pub parts: usize,
    /// Those of them whose error stayed above the settings'.
    pub rough_parts: usize,
    pub retries: usize,
    pub saddles_left: usize,
    /// The most by which a gap fell short of its range, as a share of that.
    squeeze: f64,
    /// The worst of any step.
    pub health: Health,
}

impl Tally {
    pub fn record(&mut self, state: &State) {
        self.parts += 1;
        self.health = std::mem::take(&mut self.health).worst(Health::of(state));
        self.squeeze = self.squeeze.max(1.0 - state.bearing.clearance);
    }

    /// The least gap over its range at any step, or one.
    pub fn clearance(&self) -> f64 {
        1.0 - self.squeeze
    }

    pub fn is_squeezed(&self) -> bool {
        self.clearance() < SQUEEZED
    }

    pub fn warnings(&self, settings: &Settings, state: &State) -> Vec<String> {
        let (model, is_static, clearance) = (&*state.model.0, settings.is_static, self.clearance());
        let has_velocity = model.velocity.iter().any(|&speed| speed != 0.0);
        let has_timed_grip = model.handles.iter().any(|handle| handle.schedule.held != (0.0..f64::INFINITY));
        let warnings = [
            (is_static && has_velocity, "a static solve ignores velocities".into()),
            (is_static && has_timed_grip, "in a static solve, handles hold from start to end".into()),
            (
                is_static && !state.overloads().is_empty(),
                "the strain is past that of tearing, but only a dynamic solve tears".into(),
            ),
            (!is_static && model.has_imperfection, "a dynamic solve ignores imperfections".into()),
            (
                self.is_squeezed(),
                format!(
                    "contact squeezed a gap to {:.0} % of what the thickness asks for",
                    100.0 * clearance
                ),
            ),
            (
                self.retries > 0,
                format!("{} tries failed, and their steps were cut into smaller parts", self.retries),
            ),
            (
                self.rough_parts > 0,
                format!(
                    "{} of the smallest parts of steps still had more than the step error",
                    self.rough_parts
                ),
            ),
            (
                state.stable == Some(false),
                "the equilibrium is a saddle that the solver could not leave; try an imperfection".into(),
            ),
        ];
        let warnings = warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning));
        warnings.chain(self.health.warnings()).collect()
    }
}
