//! What is counted and watched over a whole solve.

use super::Settings;
use crate::measure::Health;
use crate::model::State;

/// Below this share of its range, a gap is worth a warning.
const SQUEEZED: f64 = 0.25;
/// So is a gain of this share of the peak kinetic energy, and this extension after sewing.
const GAIN: f64 = 0.1;
const STRETCHED: f64 = 0.02;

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
    peak_kinetic: f64,
    /// The largest extension that sewing left.
    pub sewn_strain: f64,
    /// The worst of any step.
    pub health: Health,
}

impl Tally {
    pub fn record(&mut self, state: &State) {
        self.parts += 1;
        self.peak_kinetic = self.peak_kinetic.max(state.kinetic_energy());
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

    /// The energy that came from nowhere up to `state`, if that is much.
    pub fn gain(&self, settings: &Settings, state: &State) -> Option<f64> {
        let (ledger, rounding) = (&state.ledger, settings.goal.tolerance * state.ledger.opening.abs());
        Some(-(ledger.numerical_loss + ledger.damping_loss.min(0.0)))
            .filter(|&gain| gain > GAIN * self.peak_kinetic + rounding && self.peak_kinetic > 0.0)
    }

    pub fn warnings(&self, settings: &Settings, state: &State) -> Vec<String> {
        let (model, is_static, clearance) = (&*state.model.0, settings.is_static, self.clearance());
        let has_velocity = model.velocity.iter().any(|&speed| speed != 0.0);
        let has_timed_grip = model.handles.iter().any(|handle| handle.schedule.held != (0.0..f64::INFINITY));
        let gain = self.gain(settings, state);
        let warnings = [
(gain.is_some(), format!("the integrator has made {:.2e} J from nothing, so the motion is not physical; take shorter steps, or use \"bdf2\"", gain.unwrap_or_default())),
(self.sewn_strain > STRETCHED, format!("the sewn cloth starts stretched by {:.0} %; check that its pins, handles and obstacles let the panels meet", 100.0 * self.sewn_strain)),
(!is_static && state.is_held_from_tearing(), "the strain is far past that of tearing where held vertices cannot split; refine the mesh there".into()),
            (is_static && has_velocity, "a static solve ignores velocities".into()),
            (is_static && has_timed_grip, "in a static solve, handles hold from start to end".into()),
            (
                is_static && !state.overloads().is_empty(),
                "the strain is past that of tearing, but only a dynamic solve tears".into(),
            ),
            (
                !is_static
                    && settings.dt.min(settings.duration)
                        > 1.001 * model.shortest_keyframe_gap(settings.duration),
                "a step is longer than the time between two keyframes, and may miss what happens there"
                    .into(),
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
