//! Pulls threads tight, in stages.
//!
//! The panels move through a thick fluid, with no weight and no friction, and contact watches every iterate. The drag
//! is set so that a stage moves them a short stride. The pull starts gently, so that slack cloth finds its way round the
//! body before anything is stretched, and doubles whenever the threads stop closing.

use super::plan::Plan;
use super::progress::{Phase, Progress};
use super::threads::{Pulled, Thread};
use crate::discretization::{Model, STIFFNESS, scale};
use crate::numerics::math::{Vec3, difference};
use crate::solve::continuation::driver::Driver;
use crate::solve::continuation::failure::StepFailure;
use crate::solve::continuation::pace::next_drag;
use crate::solve::continuation::sprung::Sprung;
use crate::solve::continuation::stage::{Loads, Stage};
use crate::solve::tuning::TUNING;
use crate::state::State;

pub struct Drawing<'a> {
    driver: Driver<'a>,
    state: &'a mut State,
    plan: &'a Plan,
    stride: f64,
    /// The drag per mass and per pull with which the pull on all the lips would take all the panels one stride.
    full_drag: f64,
}

impl<'a> Drawing<'a> {
    pub fn new(driver: Driver<'a>, state: &'a mut State, plan: &'a Plan) -> Self {
        let model = &state.model.0;
        let open = || model.pieces.iter().filter(|piece| !piece.seams.stitches.is_empty());
        let stride = TUNING.sewing.stride * open().map(scale).fold(f64::INFINITY, f64::min);
        let masses = open()
            .flat_map(|piece| piece.nodes.clone())
            .map(|node| model.potential.layout.point(&model.space.mass, node).x);
        let width = 2.0 * plan.stitches.iter().map(|thread| thread.width).sum::<f64>();
        Self { driver, plan, stride, full_drag: width / (masses.sum::<f64>() * stride), state }
    }

    /// Takes the stages that are left, and tells whether every seam has closed.
    pub fn finish(mut self, progress: &mut Option<Progress>) -> Result<bool, StepFailure> {
        progress.take_if(|progress| progress.x.len() != self.state.x.len());
        let progress = progress.get_or_insert_with(|| Progress::new(self.state.x.clone()));
        self.state.x.clone_from(&progress.x);
        let Plan { stitches, holds, lifts, .. } = self.plan;
        // Each phase ends within its most stages.
        loop {
            let guides = || [self.plan.guides(self.state), holds.clone()].concat();
            // The threads that are to close, those that are only kept so, and the greatest pull.
            let (wanted, kept, greatest) = match progress.phase {
                Phase::Leading => (guides(), self.plan.near(self.state), TUNING.sewing.leading_pull),
                Phase::Closing => (stitches.clone(), guides(), TUNING.sewing.closing_pull),
                Phase::Lifting => (lifts.clone(), stitches.clone(), TUNING.sewing.lifting_pull),
                Phase::LettingDown => (Vec::new(), [&stitches[..], lifts].concat(), 0.0),
                Phase::Reclosing => (stitches.clone(), lifts.clone(), TUNING.sewing.closing_pull),
                Phase::Done => return Ok(true),
            };
            let open = self.open(&wanted);
            let is_spent =
                progress.stalls > TUNING.sewing.patience || progress.stages >= TUNING.sewing.max_stages;
            match progress.phase {
                Phase::LettingDown if !lifts.is_empty() && progress.stages < TUNING.sewing.letting_down => {
                    self.state.x = self.stage(
                        kept.iter(),
                        Loads::At(0.0),
                        Model::GRAVITY.norm() / self.stride,
                        progress.pull,
                    )?;
                }
                Phase::Closing | Phase::Reclosing
                    if is_spent && open.iter().any(|entry| entry.1 > TUNING.sewing.welded * self.stride) =>
                {
                    return Ok(false);
                }
                _ if !open.is_empty() && !is_spent => {
                    self.pull(wanted.iter().chain(&kept), &open, greatest * STIFFNESS, progress)?
                }
                _ => {
                    progress.end_phase();
                    continue;
                }
            }
            progress.stages += 1;
            progress.x.clone_from(&self.state.x);
            if self.driver.monitor.offer(&|| progress.to_record()).is_break() {
                return Err(StepFailure::Cancelled);
            }
        }
    }

    /// Each of the `threads` that has yet to close, with its gap.
    fn open(&self, threads: &[Thread]) -> Vec<(Thread, f64)> {
        let gaps = threads
            .iter()
            .map(|thread| (*thread, thread.gap(&self.state.model.0.potential.layout, &self.state.x)));
        gaps.filter(|(thread, gap)| *gap > thread.tolerance).collect()
    }

    /// One stage that pulls on the `threads`. It sets the next one's drag and pull by how far the `open` ones have closed.
    fn pull<'t>(
        &mut self,
        threads: impl Iterator<Item = &'t Thread>,
        open: &[(Thread, f64)],
        greatest: f64,
        progress: &mut Progress,
    ) -> Result<(), StepFailure> {
        let x = self.stage(
            threads,
            Loads::None,
            progress.drag_share * self.full_drag * progress.pull,
            progress.pull,
        )?;
        let model = &self.state.model.0;
        let layout = &model.potential.layout;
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
        let is_dragged = progress.drag_share > TUNING.sewing.thinnest && farthest < self.stride / 2.0;
        if closed < TUNING.sewing.slow * hoped && !is_dragged {
            progress.stalls += usize::from(progress.pull >= greatest);
            progress.pull = (2.0 * progress.pull).min(greatest).max(progress.pull);
        }
        let easing = 1.0 / TUNING.sewing.most_easing..=TUNING.sewing.most_easing;
        progress.drag_share =
            next_drag(progress.drag_share, farthest, self.stride, easing).max(TUNING.sewing.thinnest);
        Ok(())
    }

    fn stage<'t>(
        &mut self,
        threads: impl Iterator<Item = &'t Thread>,
        loads: Loads,
        drag: f64,
        pull: f64,
    ) -> Result<Vec<f64>, StepFailure> {
        let pulled = Pulled::new(self.state, threads, pull, TUNING.sewing.reach * self.stride);
        Ok(self
            .driver
            .relax(self.state, &Stage::frictionless(loads, drag, TUNING.sewing.stage), |increment| {
                Sprung(increment, &pulled)
            })?
            .x)
    }
}
