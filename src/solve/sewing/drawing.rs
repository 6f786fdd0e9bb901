//! Pulls threads tight, in stages.
//!
//! The panels move through a thick fluid, with no weight and no friction, and contact watches every iterate. The drag
//! is set so that a stage moves them a short stride. The pull starts gently, so that slack cloth finds its way round the
//! body before anything is stretched, and doubles whenever the threads stop closing.

use std::ops::ControlFlow;

use super::threads::{Pulled, Thread};
use crate::discretization::{Model, STIFFNESS, scale};
use crate::forces::{ContactMode, Contacts};
use crate::numerics::math::{Vec3, difference};
use crate::numerics::newton::{Goal, Lag, Minimizer, Policy};
use crate::solve::failure::StepFailure;
use crate::solve::increment::Increment;
use crate::state::State;

/// The first pull per length of lip, over the stand-in's stiffness: it stretches that by about 1 %.
const FIRST_PULL: f64 = 0.01;
/// How far a stage should move a vertex, in the stand-in's scale. Longer stages let lips jump to the wrong side of a limb.
const STRIDE: f64 = 1.0;
/// A thread that is longer than this many strides pulls with a steady force.
const REACH: f64 = 2.0;
/// The drag may fall to this share of what lets all the threads together move the panels a stride, so that the last
/// few can still move them.
const THINNEST: f64 = 1.0 / 16.0;
/// The threads have stopped if a stage closes less than this share of what it would have with nothing in the way.
const SLOW: f64 = 0.1;
/// They are given up after this many such stages at the greatest pull.
const PATIENCE: usize = 5;
/// The stages in which cloth that a lift has bunched up falls clear of the waist.
const LETTING_DOWN: usize = 8;
/// At a cell for each stage, this is several times round the largest stand-in, so it only caps the loop.
const MAX_STAGES: usize = 500;
/// Only the last shape matters, so a stage is solved roughly.
const STAGE: Goal = Goal { tolerance: 0.05, max_iterations: 10, stable: false };

pub struct Drawing<'a> {
    pub state: &'a mut State,
    pub contacts: Contacts,
    minimizer: Minimizer,
    stride: f64,
    /// Per length of lip (N/m).
    pull: f64,
    /// The drag per mass and per pull with which the pull on all the lips would take all the panels one stride.
    full_drag: f64,
}

impl<'a> Drawing<'a> {
    /// `width` is the length of all the lips.
    pub fn new(state: &'a mut State, width: f64, policy: &Policy) -> Self {
        let model = &state.model.0;
        let open = || model.pieces.iter().filter(|piece| !piece.seams.stitches.is_empty());
        let stride = STRIDE * open().map(scale).fold(f64::INFINITY, f64::min);
        let masses = open()
            .flat_map(|piece| piece.nodes.clone())
            .map(|node| model.potential.layout.point(&model.space.mass, node).x);
        Self {
            contacts: Contacts::new(model),
            minimizer: Minimizer::new(&state.space, policy),
            stride,
            pull: FIRST_PULL * STIFFNESS,
            full_drag: width / (masses.sum::<f64>() * stride),
            state,
        }
    }

    /// Pulls on both lists of `threads` until those of the first are closed, and tells whether they are. The pull rises to
    /// `greatest` times the stand-in's stiffness.
    pub fn close(
        &mut self,
        greatest: f64,
        threads: impl Fn(&State) -> [Vec<Thread>; 2],
    ) -> Result<bool, StepFailure> {
        let model = self.state.model.0.clone();
        let layout = &model.potential.layout;
        let (mut thickness, mut stalls) = (1.0, 0);
        for _ in 0..MAX_STAGES {
            let [wanted, others] = threads(self.state);
            let gaps = wanted.iter().map(|thread| (thread, thread.gap(layout, &self.state.x)));
            let open: Vec<_> = gaps.filter(|(thread, gap)| *gap > thread.tolerance).collect();
            if open.is_empty() || stalls > PATIENCE {
                return Ok(open.is_empty());
            }
            let drag = thickness * self.full_drag * self.pull;
            let x = self.stage(wanted.iter().chain(&others), drag, false)?;
            let (closed, hoped) = open.iter().fold((0.0, 0.0), |(closed, hoped), (thread, gap)| {
                (
                    closed + thread.width * (gap - thread.gap(layout, &x)),
                    hoped + thread.width * gap.min(self.stride),
                )
            });
            let moved = model.contact.vertices(layout, &difference(&x, &self.state.x));
            let farthest = moved.iter().map(Vec3::norm).fold(0.0, f64::max);
            self.state.x = x;
            // While the cloth still moves a stride, it is the drag that holds the threads back.
            let is_dragged = thickness > THINNEST && farthest < self.stride / 2.0;
            if closed < SLOW * hoped && !is_dragged {
                stalls += usize::from(self.pull >= greatest * STIFFNESS);
                self.pull = (2.0 * self.pull).min(greatest * STIFFNESS).max(self.pull);
            }
            thickness = (thickness * (farthest / self.stride).clamp(0.5, 2.0)).max(THINNEST);
        }
        Ok(false)
    }

    /// Lets the cloth sink under its weight, with the `threads` kept closed.
    pub fn let_down(&mut self, threads: &[Thread]) -> Result<(), StepFailure> {
        for _ in 0..LETTING_DOWN {
            self.state.x = self.stage(threads.iter(), Model::GRAVITY.norm() / self.stride, true)?;
        }
        Ok(())
    }

    fn stage<'t>(
        &mut self,
        threads: impl Iterator<Item = &'t Thread>,
        drag: f64,
        has_weight: bool,
    ) -> Result<Vec<f64>, StepFailure> {
        let state = &*self.state;
        let increment =
            if has_weight { Increment::new(state, 0.0) } else { Increment::unloaded(state) }.dragged(drag);
        let (pulled, mut x) =
            (Pulled::new(increment, threads, self.pull, REACH * self.stride), state.x.clone());
        self.contacts.begin(state, ContactMode::Frictionless(1.0))?;
        let lag = Lag { from: &state.x, step: &vec![0.0; x.len()] };
        match self
            .minimizer
            .minimize(&pulled, &mut self.contacts, &mut x, Some(lag), STAGE, &mut |_, _| {
                ControlFlow::Continue(())
            })
            .map_err(|failure| StepFailure::of(failure, &self.contacts))
        {
            // Every iterate is a valid shape to go on from.
            Ok(_) | Err(StepFailure::OutOfIterations | StepFailure::NoDescent) => Ok(x),
            Err(failure) => Err(failure),
        }
    }
}
