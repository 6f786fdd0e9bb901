//! The path of a static step with friction, by pseudo-transient continuation: the cloth sinks as through a thick fluid.
//!
//! Each stage is a step with viscous drag and no inertia, whose frictional slip carries over to the next. The drag is set so
//! that a stage moves the cloth a small share of its size, and it fades as the cloth comes to rest. The last stage has none,
//! and meets the tolerance. Pins and obstacles move only then, since drag would hold back the cloth that they carry.

use std::ops::ControlFlow;

use super::failure::StepFailure;
use super::increment::Increment;
use super::midway::{Midway, PathStage};
use super::stall::Watch;
use super::stepper::Stepper;
use super::target::Target;
use crate::discretization::Model;
use crate::forces::{ContactMode, Contacts};
use crate::numerics::math::{add_scaled, difference};
use crate::numerics::newton::{Goal, Interaction, Minimizer};
use crate::state::State;

/// The drag is divided by a factor between these from one stage to the next, since one stage says little of how far
/// the next will go.
const EASING: [f64; 2] = [0.5, 4.0];
/// The drag is dropped when it bears less than this share of the loads. What is left to move is then mostly within
/// the elastic slip.
const AT_REST: f64 = 1e-3;
/// A stage's residual should also be below this many times the path's tolerance of the drag, so that it is the drag and not the error
/// that sets the pace.
const OF_DRAG: f64 = 10.0;
/// Cloth is under stress if that leaves this share of the loads unbalanced.
const STRESSED: f64 = 0.05;
/// Cloth that was at rest on another mesh has not far to go, and starts with this share of the drag.
const WARM: f64 = 1.0 / 16.0;
/// A rough solve may end once the drag bears less than this share of the loads.
const NEARLY_AT_REST: f64 = 1e-2;
/// The most iterations of a stage with drag, and of one without. Folds that creep gain more from a new stage, with fresh
/// normal forces and a drag that suits their pace, than from a long search. So a stage ends where it has got to.
const STAGE_ITERATIONS: [usize; 2] = [15, 30];
/// The most iterations of the first stage of a start that is under stress. Until it has converged, its friction may be far
/// from the truth, and to keep such an iterate's slip would walk a tight band off its limb.
const FIRST_STAGE_ITERATIONS: usize = 200;
/// A move of the supports that sends the cloth this many strides has made it slide, and is made again in stages.
const SLIP: f64 = 3.0;
/// Stiff modes settle in the first few iterations, and only they can close a tight band on a limb.
const GRIP_ITERATIONS: usize = 30;
/// At the default stride this is a hundred times the cloth's size, so it only caps the loop.
const MAX_STAGES: usize = 2000;
/// A stage that fails is tried again with four times the drag. After this many, drag is not what it lacks.
const MAX_SETBACKS: usize = 20;
/// Moves that differ by less than this share are one translation, but for rounding.
const RIGID: f64 = 1e-9;

impl Stepper<'_> {
    /// How far a stage should move the cloth (m).
    fn stride(&self) -> f64 {
        self.settings.path()[0] * self.model.space.length
    }

    pub(super) fn settle(&mut self, from: &State, time: f64, target: &Target) -> Result<State, StepFailure> {
        if target.travel > self.stride() {
            return Err(StepFailure::TooFar);
        }
        let still = Target { held: from.x.clone(), obstacles: from.contact.obstacles.clone(), travel: 0.0 };
        let is_moving =
            |midway: &Midway| matches!(midway.path_stage, PathStage::Sinking { is_moving: true, .. });
        let loaded = match self.resumed.as_ref().is_some_and(is_moving) {
            true => from.clone(),
            false => self.sink(from, time, &still)?,
        };
        if target.travel > 0.0 { self.sink(&loaded, time, target) } else { Ok(loaded) }
    }

    /// Fails with [`StepFailure::FrictionBegins`] if the start's own stress takes it onto something with friction. Stress acts
    /// sooner than weight, but one long Newton step could carry a tight band off its limb before it had closed.
    pub(super) fn check_for_grip(&self, from: &State, time: f64) -> Result<(), StepFailure> {
        let (properties, cloths) = (&self.model.contact.properties, self.model.pieces.len());
        let could_grip =
            properties.iter().skip(usize::from(cloths == 1)).any(|properties| properties.friction > 0.0);
        if from.time > 0.0 || !could_grip || !is_stressed(from, time) {
            return Ok(());
        }
        let (mut contacts, mut x) = (Contacts::new(&from.model.0), from.x.clone());
        contacts.begin(from, ContactMode::UntilFriction)?;
        let drag = Model::GRAVITY.norm() / self.stride();
        let goal = Goal { tolerance: STRESSED, max_iterations: GRIP_ITERATIONS, stable: false };
        let mut minimizer = Minimizer::new(&from.space, &self.settings.policy());
        let (increment, go_on) =
            (Increment::unloaded(from).dragged(drag), &mut |_, _: &[f64]| ControlFlow::Continue(()));
        let outcome = minimizer.minimize(&increment, &mut contacts, &mut x, None, goal, go_on);
        match outcome.map_err(|failure| StepFailure::of(failure, &contacts)) {
            Err(failure @ (StepFailure::FrictionBegins | StepFailure::Cancelled)) => Err(failure),
            _ => Ok(()),
        }
    }

    /// A cloth that is only moved needs no drag, unless that lets it slip far.
    fn sink(&mut self, from: &State, time: f64, target: &Target) -> Result<State, StepFailure> {
        let (load, whole) = (Increment::new(from, time).total_load(), self.settings.goal());
        self.watch = Watch::default();
        let (mut state, stride) = (from.clone(), self.stride());
        // With this drag per mass, the loads would take a free cloth one stride.
        let mut drag = load / (self.model.space.mass.iter().sum::<f64>() / 3.0) / stride;
        let (mut last_step, mut borne, mut setbacks) = (None, if target.travel > 0.0 { 0.0 } else { 1.0 }, 0);
        if let Some(Midway {
            from,
            path_stage: PathStage::Sinking { drag: last_drag, borne: last_borne, .. },
            ..
        }) = &self.resumed
        {
            (state, drag, borne) = (from.clone(), *last_drag, *last_borne);
        } else if self.is_warm {
            drag *= WARM;
        }
        self.forces.contact.begin(&state, ContactMode::Ordinary(0.0))?;
        let path_stage =
            |drag, borne| Some(PathStage::Sinking { is_moving: target.travel > 0.0, drag, borne });
        if load == 0.0 {
            self.path_stage = path_stage(0.0, 0.0);
            return self.solve(&Increment::new(&state, time), target, Vec::new(), whole);
        }
        let [rough, exact] =
            STAGE_ITERATIONS.map(|most| Goal { max_iterations: whole.max_iterations.min(most), ..whole });
        let mut spent_without_drag = 0;
        let mut must_converge = target.travel == 0.0 && state.time == 0.0 && is_stressed(&state, time);
        for stage in 0..MAX_STAGES {
            let is_loose = state.contact.pairs.is_empty() && !from.space.free.contains(&false);
            self.path_stage = path_stage(drag, borne);
            if target.travel == 0.0 && is_loose && self.resumed.is_none() && !is_stressed(&state, time) {
                self.drop(&mut state, time, stride)?;
            }
            let (increment, is_last) = (Increment::new(&state, time), borne < AT_REST);
            let next = if is_last {
                self.approach(&increment, target, Vec::new(), exact)
            } else {
                let tolerance = (self.settings.path()[1] * (OF_DRAG * borne).min(1.0)).max(whole.tolerance);
                let increment =
                    if self.is_warm { increment.dragged(drag) } else { increment.dragged(drag).imperfect() };
                let guesses = last_step.take().into_iter().chain([increment.flight()]).collect();
                let goal = Goal { tolerance, stable: false, ..rough };
                if must_converge {
                    let goal =
                        Goal { max_iterations: whole.max_iterations.min(FIRST_STAGE_ITERATIONS), ..goal };
                    self.is_unstressing = true;
                    let next = self.solve(&increment, target, guesses, goal);
                    self.is_unstressing = false;
                    next.map(|next| (next, true))
                } else {
                    self.approach(&increment, target, guesses, goal)
                }
            };
            let has_slipped =
                |next: &State| difference(&next.x, &state.x).iter().any(|moved| moved.abs() > SLIP * stride);
            match next {
                Ok((next, _)) if stage == 0 && is_last && has_slipped(&next) => borne = 1.0,
                Ok((next, true)) if is_last => return Ok(next),
                Ok((next, _)) => {
                    spent_without_drag += if is_last { exact.max_iterations } else { 0 };
                    if spent_without_drag >= whole.max_iterations {
                        break;
                    }
                    let step = difference(&next.x, &state.x);
                    let moves = || step.iter().zip(&self.model.space.mass).filter(|entry| *entry.1 > 0.0);
                    borne = drag * moves().map(|(step, mass)| mass * step.abs()).sum::<f64>() / load;
                    drag /= (stride / moves().fold(0.0, |far, moved| moved.0.abs().max(far)))
                        .clamp(EASING[0], EASING[1]);
                    if self.is_rough
                        && stage > 0
                        && target.travel == 0.0
                        && borne < NEARLY_AT_REST
                        && next.gains_little(state.energies().total() - next.energies().total())
                    {
                        return Ok(next);
                    }
                    (state, last_step, must_converge) = (next, Some(step), false);
                }
                Err(StepFailure::OutOfIterations | StepFailure::NoDescent | StepFailure::Stalled)
                    if setbacks < MAX_SETBACKS =>
                {
                    self.watch = Watch::default();
                    (setbacks, borne) = (setbacks + 1, borne.max(AT_REST));
                    drag *= if is_last { 1.0 } else { EASING[1] };
                }
                Err(failure) => return Err(failure),
            }
            self.forces.contact.begin(&state, ContactMode::Ordinary(0.0))?;
        }
        Err(StepFailure::OutOfIterations)
    }

    /// Spares the stages of a free fall, which moves every vertex alike.
    fn drop(&mut self, state: &mut State, time: f64, stride: f64) -> Result<(), StepFailure> {
        let mut flight = Increment::new(state, time).dragged(1.0).flight();
        let moves = self.model.contact.vertices(&self.model.potential.layout, &flight);
        if moves.iter().all(|moved| (moved - moves[0]).norm() < RIGID * moved.norm()) {
            flight.iter_mut().for_each(|step| *step *= self.model.reach / moves[0].norm());
            let share =
                self.forces.contact.sweep(&state.x, &flight).min(1.0) - stride / 2.0 / self.model.reach;
            add_scaled(&mut state.x, share.max(0.0), &flight);
        }
        Ok(self.forces.contact.begin(state, ContactMode::Ordinary(0.0))?)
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
            (gradient[unknown] - loads[unknown]).abs() - STRESSED * loads[unknown].abs();
    }
    excess.into_iter().any(|excess| excess > 0.0)
}
