//! The path of a static step with friction, by pseudo-transient continuation: the cloth sinks as through a thick fluid.
//!
//! Each stage is a step with viscous drag and no inertia, whose frictional slip carries over to the next. The drag is set so
//! that a stage moves the cloth a small share of its size, and it fades as the cloth comes to rest. The last stage has none,
//! and meets the tolerance. Pins and obstacles move only then, since drag would hold back the cloth that they carry.

use super::load_step::LoadStep;
use crate::discretization::Model;
use crate::forces::ContactMode;
use crate::numerics::math::{Vec3, difference};
use crate::numerics::newton::Goal;
use crate::solve::continuation::driver::{Driver, Outcome, Solver};
use crate::solve::continuation::failure::{Retreat, StepFailure};
use crate::solve::continuation::increment::Increment;
use crate::solve::continuation::iterate::{Iterate, Place};
use crate::solve::continuation::log::{Log, Monitor};
use crate::solve::continuation::pace::next_drag;
use crate::solve::continuation::stage::{Homotopy, Loads, Stage, Until};
use crate::solve::continuation::stall::Watch;
use crate::solve::continuation::target::Target;
use crate::solve::tuning::TUNING;
use crate::state::State;

/// How far a stage should move the cloth (m).
fn stride(driver: &Driver<'_>, state: &State) -> f64 {
    driver.settings.stride * state.model.0.space.length
}

/// The equilibrium at the end of a load `step`: first under its loads, and then with its supports moved.
pub fn settle(driver: &mut Driver<'_>, from: &State, step: &LoadStep) -> Result<State, StepFailure> {
    if step.target.travel > stride(driver, from) {
        return Err(StepFailure::TooFar);
    }
    let is_moving = |iterate: &Iterate| matches!(iterate.place, Place::Settling { is_moving: true, .. });
    let loaded = match driver.resumed.as_ref().is_some_and(is_moving) {
        true => from.clone(),
        false => Path::new(driver, from, step, &Target::still(from)).follow(driver)?,
    };
    if step.target.travel > 0.0 {
        Path::new(driver, &loaded, step, &step.target).follow(driver)
    } else {
        Ok(loaded)
    }
}

/// Whether the start hangs free above obstacles that all have friction. It can only land on one, and Newton's step has no bound until then.
pub fn must_land(from: &State) -> bool {
    let model = &from.model.0;
    let obstacles = model.contact.properties.get(model.pieces.len()..).unwrap_or_default();
    let is_free = !from.is_supported() && from.contact.pairs.is_empty();
    is_free
        && model.setup.gravity != Vec3::zeros()
        && !obstacles.is_empty()
        && obstacles.iter().all(|obstacle| obstacle.friction > 0.0)
}

/// Whether the start's own stress takes it onto something with friction. Stress acts sooner than weight, but one long Newton
/// step could carry a tight band off its limb before it had closed.
pub fn grips(driver: &Driver<'_>, from: &State, load_factor: f64) -> Result<bool, StepFailure> {
    let (properties, cloths) = (&from.model.0.contact.properties, from.model.0.pieces.len());
    let could_grip =
        properties.iter().skip(usize::from(cloths == 1)).any(|properties| properties.friction > 0.0);
    if from.time > 0.0 || !could_grip || !is_stressed(from, load_factor) {
        return Ok(false);
    }
    let goal = Goal {
        tolerance: TUNING.settling.stressed,
        max_iterations: TUNING.settling.grip_iterations,
        stable: false,
    };
    let drag = Model::GRAVITY.norm() / stride(driver, from);
    let stage = Stage { drag, ..Stage::new(Loads::None, ContactMode::UntilFriction, goal) };
    // Its iterates are thrown away, so they are no part of the trace.
    let (mut solver, mut log, mut nobody) = (Solver::in_still_air(from, driver.settings), Log::default(), ());
    let mut monitor = Monitor::new(&mut log, &mut nobody, 1, 0.0);
    let mut probe = Driver::new(&mut solver, driver.settings, &mut monitor);
    Ok(probe.relax(from, &stage, |increment| increment)?.shortfall == Some(StepFailure::FrictionBegins))
}

/// A sequence of stages toward one target.
struct Path<'a> {
    step: &'a LoadStep,
    target: &'a Target,
    state: State,
    stride: f64,
    /// The sum of the loads' magnitudes.
    load: f64,
    drag: f64,
    /// The share of the loads that the drag bore in the last stage.
    drag_share: f64,
}

impl<'a> Path<'a> {
    /// A cloth that is only moved starts with no drag, unless that lets it slip far.
    fn new(driver: &Driver<'_>, from: &State, step: &'a LoadStep, target: &'a Target) -> Self {
        let (load, stride) = (Increment::at_rest(from, step.load_factor).total_load(), stride(driver, from));
        // With this drag per mass, the loads would take a free cloth one stride.
        let full_drag = load / (from.model.0.space.mass.iter().sum::<f64>() / 3.0) / stride;
        let warm_drag = full_drag * TUNING.settling.warm_drag;
        let (state, drag, drag_share) = match &driver.resumed {
            Some(Iterate { from, place: Place::Settling { drag, drag_share, .. }, .. }) => {
                (from, *drag, *drag_share)
            }
            _ => (from, if step.is_warm { warm_drag } else { full_drag }, f64::from(target.travel == 0.0)),
        };
        Self { step, target, state: state.clone(), stride, load, drag, drag_share }
    }

    fn follow(mut self, driver: &mut Driver<'_>) -> Result<State, StepFailure> {
        let whole = driver.settings.goal();
        let (mut setbacks, mut spent_without_drag) = (0, 0);
        driver.watch = Watch::default();
        for index in 0..TUNING.settling.max_stages {
            let (stage, is_last) =
                (self.next_stage(whole, driver.settings.path_tolerance), self.is_at_rest());
            let (next, has_converged) = match driver.run(&self.state, self.target, &[], &stage) {
                Ok(Outcome::Converged(next)) => (next, true),
                Ok(Outcome::Spent(next)) => (next, false),
                Ok(Outcome::FrictionBegins) => return Err(StepFailure::NoDescent),
                Err(failure)
                    if failure.retreat() == Retreat::Stuck
                        && self.load > 0.0
                        && setbacks < TUNING.settling.max_setbacks =>
                {
                    (driver.watch, setbacks) = (Watch::default(), setbacks + 1);
                    self.drag_share = self.drag_share.max(TUNING.settling.at_rest);
                    self.drag *= if is_last { 1.0 } else { TUNING.settling.most_easing };
                    continue;
                }
                Err(failure) => return Err(failure),
            };
            let moved = difference(&next.x, &self.state.x);
            if index == 0
                && is_last
                && self.load > 0.0
                && moved.iter().any(|moved| moved.abs() > TUNING.settling.slip * self.stride)
            {
                self.drag_share = 1.0;
                continue;
            }
            if is_last && has_converged {
                return Ok(next);
            }
            spent_without_drag += if is_last { stage.goal.max_iterations } else { 0 };
            if spent_without_drag >= whole.max_iterations {
                break;
            }
            self.adjust_drag(&moved);
            self.state = next;
        }
        Err(StepFailure::OutOfIterations)
    }

    fn is_at_rest(&self) -> bool {
        self.drag_share < TUNING.settling.at_rest || self.load == 0.0
    }

    /// Whether the next stage is the first of a start that is under stress. Sewing has already let its own cloth close on the body.
    fn is_unstressing(&self) -> bool {
        self.state.time == 0.0
            && self.state.model.0.setup.cloths.iter().any(|cloth| !cloth.is_drawn())
            && is_stressed(&self.state, self.step.load_factor)
    }

    /// `whole` is the goal of the load step, and `tolerance` that of a stage.
    fn next_stage(&self, whole: Goal, tolerance: f64) -> Stage {
        let place = Place::Settling {
            is_moving: self.target.travel > 0.0,
            drag: self.drag,
            drag_share: self.drag_share,
        };
        let stage = |goal| self.step.stage(ContactMode::Ordinary(0.0), goal, place);
        let capped = |most: usize| Goal { max_iterations: whole.max_iterations.min(most), ..whole };
        if self.load == 0.0 {
            return stage(whole);
        }
        if self.is_at_rest() {
            let last = stage(capped(TUNING.settling.last_stage_iterations));
            return Stage { until: Until::Spent, ..last };
        }
        let tolerance =
            (tolerance * (TUNING.settling.of_drag * self.drag_share).min(1.0)).max(whole.tolerance);
        let (most, until) = match self.is_unstressing() {
            true => (TUNING.settling.first_stage_iterations, Until::Converged),
            false => (TUNING.settling.stage_iterations, Until::Spent),
        };
        let plain = stage(Goal { tolerance, stable: false, ..capped(most) });
        Stage {
            drag: self.drag,
            homotopy: Homotopy { is_imperfect: !self.step.is_warm, ..Homotopy::NONE },
            until,
            ..plain
        }
    }

    /// After a stage has `moved` each unknown.
    fn adjust_drag(&mut self, moved: &[f64]) {
        let moves = || moved.iter().zip(&self.state.model.0.space.mass).filter(|(_, mass)| **mass > 0.0);
        self.drag_share =
            self.drag * moves().map(|(moved, mass)| mass * moved.abs()).sum::<f64>() / self.load;
        let farthest = moves().fold(0.0, |farthest, (moved, _)| moved.abs().max(farthest));
        self.drag = next_drag(
            self.drag,
            farthest,
            self.stride,
            TUNING.settling.least_easing..=TUNING.settling.most_easing,
        );
    }
}

/// Whether some body's own stress leaves more force unbalanced than a stage would, under the loads of `time`.
fn is_stressed(state: &State, time: f64) -> bool {
    let (potential, at, space) =
        (&state.model.0.potential, state.configuration(&state.x, time), &state.space);
    let (gradient, loads) = (potential.gradient(&at), potential.load_gradient(&at));
    let mut excess = vec![0.0; space.body.iter().max().map_or(0, |last| last + 1)];
    for unknown in (0..loads.len()).filter(|&unknown| space.free[unknown]) {
        excess[space.body[unknown]] +=
            (gradient[unknown] - loads[unknown]).abs() - TUNING.settling.stressed * loads[unknown].abs();
    }
    excess.into_iter().any(|excess| excess > 0.0)
}
