//! The path of a static step with friction: the cloth sinks, as through a thick fluid, until it stops.
//!
//! Each stage is a step with drag and no inertia, whose friction carries over to the next. The drag
//! is set so that a stage moves the cloth a small share of its size, and fades as the cloth comes to rest.
//! The last stage has none, and meets the tolerance. Pins and obstacles move only then, since drag would
//! hold back the cloth that they carry.

use super::contacts::Manner;
use super::increment::Increment;
use super::prediction::Target;
use super::stepper::Stepper;
use crate::math::{add_scaled, difference};
use crate::model::State;
use crate::newton::{Failure, Goal, Obstruction};

/// How far a stage should move the cloth, as a share of its size.
const STRIDE: f64 = 0.05;
/// The most by which the drag rises and falls from one stage to the next.
const EASING: [f64; 2] = [0.5, 4.0];
/// The drag is dropped when it bears less than this share of the loads.
const AT_REST: f64 = 1e-3;
/// A stage's residual must be below the first share of the loads, and the second of the drag.
const STAGE_TOLERANCE: [f64; 2] = [0.05, 0.5];
/// A stage that takes more iterations is tried again with more drag.
const STAGE_ITERATIONS: usize = 200;
/// A move that sends the cloth this many strides is made again, in stages.
const SLIP: f64 = 3.0;
const MAX_STAGES: usize = 2000;
const MAX_SETBACKS: usize = 20;

impl Stepper<'_> {
    pub(super) fn settle(&mut self, from: &State, time: f64, target: &Target) -> Result<State, Failure> {
        if target.travel > STRIDE * self.model.space.length {
            return Err(Failure::TooFar);
        }
        let still = Target { held: from.x.clone(), obstacles: from.bearing.obstacles.clone(), travel: 0.0 };
        let loaded = self.sink(from, time, &still)?;
        if target.travel > 0.0 { self.sink(&loaded, time, target) } else { Ok(loaded) }
    }

    /// A cloth that is only moved needs no drag, unless that lets it slip far.
    fn sink(&mut self, from: &State, time: f64, target: &Target) -> Result<State, Failure> {
        let (load, whole) = (Increment::new(from, time).total_load(), self.settings.goal);
        let (mut state, stride) = (from.clone(), STRIDE * self.model.space.length);
        self.contacts.begin(&state, Manner::Ordinary(0.0))?;
        if load == 0.0 {
            return self.solve(&Increment::new(&state, time), target, Vec::new(), whole);
        }
        // With this drag per mass, the loads would take a free cloth one stride.
        let mut drag = load / (self.model.mass.iter().sum::<f64>() / 3.0) / stride;
        let (mut last_step, mut borne, mut setbacks) = (None, if target.travel > 0.0 { 0.0 } else { 1.0 }, 0);
        let goal = Goal { max_iterations: whole.max_iterations.min(STAGE_ITERATIONS), ..whole };
        for stage in 0..MAX_STAGES {
            if target.travel == 0.0 && state.bearing.holds.is_empty() && !from.space.free.contains(&false) {
                self.drop(&mut state, time, stride)?;
            }
            let (increment, is_last) = (Increment::new(&state, time), borne < AT_REST);
            let next = if is_last {
                self.solve(&increment, target, Vec::new(), goal)
            } else {
                let tolerance = STAGE_TOLERANCE[0].min(STAGE_TOLERANCE[1] * borne).max(goal.tolerance);
                let increment = increment.dragged(drag).imperfect();
                let guesses = last_step.take().into_iter().chain([increment.flight()]).collect();
                self.solve(&increment, target, guesses, Goal { tolerance, stable: false, ..goal })
            };
            let has_slipped =
                |next: &State| difference(&next.x, &state.x).iter().any(|moved| moved.abs() > SLIP * stride);
            match next {
                Ok(next) if stage == 0 && is_last && has_slipped(&next) => borne = 1.0,
                Ok(next) if is_last => return Ok(next),
                Ok(next) => {
                    let step = difference(&next.x, &state.x);
                    let moves = || step.iter().zip(&self.model.mass).filter(|entry| *entry.1 > 0.0);
                    borne = drag * moves().map(|(step, mass)| mass * step.abs()).sum::<f64>() / load;
                    drag /= (stride / moves().fold(0.0, |far, moved| moved.0.abs().max(far)))
                        .clamp(EASING[0], EASING[1]);
                    (state, last_step) = (next, Some(step));
                }
                Err(Failure::OutOfIterations | Failure::NoDescent) if setbacks < MAX_SETBACKS => {
                    (setbacks, borne) = (setbacks + 1, borne.max(AT_REST));
                    drag *= if is_last { 1.0 } else { EASING[1] };
                }
                Err(failure) => return Err(failure),
            }
            self.contacts.begin(&state, Manner::Ordinary(0.0))?;
        }
        Err(Failure::OutOfIterations)
    }

    /// Spares the stages of a free fall, which moves every vertex alike.
    fn drop(&mut self, state: &mut State, time: f64, stride: f64) -> Result<(), Failure> {
        let mut flight = Increment::new(state, time).dragged(1.0).flight();
        let moves = self.model.contact.vertices(&self.model.potential.layout, &flight);
        if moves.iter().all(|moved| (moved - moves[0]).norm() < 1e-9 * moved.norm()) {
            flight.iter_mut().for_each(|step| *step *= self.model.reach / moves[0].norm());
            let share = self.contacts.sweep(&state.x, &flight).min(1.0) - stride / 2.0 / self.model.reach;
            add_scaled(&mut state.x, share.max(0.0), &flight);
        }
        self.contacts.begin(state, Manner::Ordinary(0.0))
    }
}
