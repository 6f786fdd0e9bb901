//! The direct path to an equilibrium. Until friction acts, the way there does not matter, and at the first touch with friction the cloth
//! [settles](super::settling) instead.
//!
//! Cloth that is loaded at once buckles into finer folds than if it is let down slowly, and keeps them. So its weight comes in stages.
//!
//! Cloth that wrinkles follows the central path of the [barrier](crate::material::TensionField) that smooths its law. Slack cloth has almost no
//! stiffness, so Newton's method would find its tension one triangle at a time. With much smoothing the cloth is taut all over, and each
//! equilibrium is a close start for the next, which has less.

use super::load_step::LoadStep;
use super::settling::{grips, must_land, settle};
use crate::forces::ContactMode;
use crate::numerics::newton::Goal;
use crate::solve::continuation::driver::{Driver, Outcome};
use crate::solve::continuation::failure::StepFailure;
use crate::solve::continuation::iterate::Place;
use crate::solve::continuation::log::Task;
use crate::solve::continuation::stage::{Homotopy, Stage, Until};
use crate::solve::tuning::TUNING;
use crate::state::State;

/// The equilibrium at the end of a load `step`.
pub fn equilibrium(driver: &mut Driver<'_>, from: &State, step: &LoadStep) -> Result<State, StepFailure> {
    let resumed = driver.resumed.as_ref().map(|iterate| iterate.place);
    if !matches!(resumed, Some(Place::Settling { .. }))
        && !must_land(from)
        && !grips(driver, from, step.load_factor)?
    {
        driver.monitor.log.begin(Task::Equilibrium, from.unknowns());
        let goal = driver.settings.goal();
        let leading = match from.model.0.most_smoothing() > 1.0 {
            true => smoothed(from, step, goal),
            false => buckling(from, step, goal, resumed),
        };
        let outcome = driver.run(from, &step.target, &leading, &stage(step, goal, Homotopy::NONE));
        driver.monitor.log.charge(Task::Equilibrium, from.unknowns());
        if let Outcome::Converged(state) = outcome? {
            return Ok(state);
        }
    }
    driver.monitor.log.begin(Task::Settling, from.unknowns());
    let settled = settle(driver, from, step);
    driver.monitor.log.charge(Task::Settling, from.unknowns());
    settled
}

fn stage(step: &LoadStep, goal: Goal, homotopy: Homotopy) -> Stage {
    let place = Place::Direct { is_imperfect: homotopy.is_imperfect };
    Stage { homotopy, ..step.stage(ContactMode::UntilFriction, goal, place) }
}

/// The stages that lead cloth that wrinkles to its true law.
fn smoothed(from: &State, step: &LoadStep, goal: Goal) -> Vec<Stage> {
    let (most, rough) = (from.model.0.most_smoothing(), TUNING.direct.smoothed);
    let first = if from.time > 0.0 { TUNING.direct.warm_smoothing.min(most) } else { most };
    let count = (first.ln() / TUNING.direct.sharpening.ln()).round().max(1.0);
    let goal = Goal { max_iterations: goal.max_iterations.min(rough.max_iterations), ..rough };
    let stages = (1..=count as usize).rev().map(|left| {
        let homotopy = Homotopy { smoothing: first.powf(left as f64 / count), ..Homotopy::NONE };
        Stage { until: Until::Spent, ..stage(step, goal, homotopy) }
    });
    stages.collect()
}

/// The stages that lead other cloth into its folds.
fn buckling(from: &State, step: &LoadStep, goal: Goal, resumed: Option<Place>) -> Vec<Stage> {
    let rough = Goal { tolerance: TUNING.direct.rough_tolerance, stable: false, ..goal };
    let (imperfect, mut stages) = (Homotopy { is_imperfect: true, ..Homotopy::NONE }, Vec::new());
    if from.time == 0.0 && resumed.is_none() {
        let goal =
            Goal { max_iterations: goal.max_iterations.min(TUNING.direct.lightened_iterations), ..rough };
        stages.extend(load_shares(from, step.load_factor).map(|load_share| Stage {
            until: Until::Spent,
            place: None,
            ..stage(step, goal, Homotopy { load_share, ..imperfect })
        }));
    }
    if from.model.0.has_imperfection()
        && !step.is_warm
        && !matches!(resumed, Some(Place::Direct { is_imperfect: false }))
    {
        stages.push(stage(step, rough, imperfect));
    }
    stages
}

/// The shares of the loads that come before all of them. Each has twice the bending length of the next.
fn load_shares(from: &State, load_factor: f64) -> impl Iterator<Item = f64> {
    let cloths = from.model.0.pieces.iter().zip(&from.model.0.setup.cloths);
    let widths = cloths.filter_map(|(piece, cloth)| Some(piece.curved()?.size() / cloth.bending_length()?));
    let doublings = (widths.fold(0.0, f64::max) * load_factor.cbrt() / TUNING.direct.first_width).log2();
    (1..=doublings.round().clamp(0.0, TUNING.direct.most_lightened) as i32)
        .rev()
        .map(|left| 0.125_f64.powi(left))
}
