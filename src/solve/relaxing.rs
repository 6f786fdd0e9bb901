//! The way to the equilibrium of cloth that wrinkles. It follows the central path of the [barrier](crate::material::TensionField) that smooths the law.
//!
//! Slack cloth has almost no stiffness, so Newton's method would find its tension one triangle at a time. With much smoothing the cloth is taut all
//! over, and each equilibrium is a close start for the next, which has less.

use super::failure::StepFailure;
use super::increment::Increment;
use super::midway::PathStage;
use super::stepper::Stepper;
use super::target::Target;
use crate::numerics::newton::Goal;
use crate::state::State;

/// The smoothing is divided by about this from one stage to the next.
const EASING: f64 = 2.5;
/// A solve from an earlier equilibrium begins with this factor.
const WARM: f64 = 3.0;
/// A stage only has to come near its equilibrium.
const STAGE: Goal = Goal { tolerance: 1e-2, max_iterations: 60, stable: false };

impl Stepper<'_> {
    pub(super) fn relax_wrinkles(
        &mut self,
        increment: &Increment<'_>,
        target: &Target,
    ) -> Result<State, StepFailure> {
        let (most, goal) = (self.model.most_smoothing(), self.settings.goal());
        let first = if increment.from.time > 0.0 { WARM.min(most) } else { most };
        let stages = (first.ln() / EASING.ln()).round().max(1.0);
        let stage = Goal { max_iterations: goal.max_iterations.min(STAGE.max_iterations), ..STAGE };
        self.path_stage = Some(PathStage::Direct { is_imperfect: false });
        let mut x = self.approach(&increment.clone().smoothed(first), target, Vec::new(), stage)?.0.x;
        for left in (1..stages as usize).rev() {
            match self.minimize(
                &increment.clone().smoothed(first.powf(left as f64 / stages)),
                &mut x,
                None,
                stage,
            ) {
                Ok(_) | Err(StepFailure::OutOfIterations) => {}
                Err(failure) => return Err(failure),
            }
        }
        let outcome = self.minimize(increment, &mut x, None, goal)?;
        Ok(self.state(increment, x, outcome))
    }
}
