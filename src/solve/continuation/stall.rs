//! Notices a static search that goes round and round.
//!
//! A slow search is no stall: folds can creep for hundreds of iterations, with a residual that does not fall, and still
//! arrive. But they creep one way, so the iterates end far from where they began.

use std::collections::VecDeque;
use std::fmt;

use super::failure::StepFailure;
use crate::numerics::math::difference;
use crate::numerics::newton::{Progress, Space};
use crate::solve::tuning::TUNING;

/// What was seen. Moves are in the norm of steps: the mean turn of the sheet, in radians.
#[derive(Clone, Copy)]
pub struct Stall {
    path: f64,
    net: f64,
    least_residual: f64,
    has_air: bool,
}

impl Stall {
    /// Only a force with no potential can keep a descent going round.
    pub fn failure(&self) -> StepFailure {
        if self.has_air { StepFailure::Cycling } else { StepFailure::Stalled }
    }
}

impl fmt::Display for Stall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "in its last {} iterations the cloth turned to and fro by {:.1e} rad in all, but ended {:.1e} rad from where it began, \
            and the relative residual stayed above {:.1e}",
            TUNING.stall.lap * TUNING.stall.laps,
            self.path,
            self.net,
            self.least_residual
        )
    }
}

/// How things stood when a lap began.
struct Mark {
    x: Vec<f64>,
    path: f64,
    descent: f64,
    least_residual: f64,
}

#[derive(Default)]
pub struct Watch {
    marks: VecDeque<Mark>,
    iterations: usize,
    path: f64,
    /// Summed over the searches, whose energies have no common zero.
    descent: f64,
    last_value: Option<f64>,
    least_residual: Option<f64>,
}

impl Watch {
    /// The objective has changed, as it does from one stage to the next.
    pub fn begin_search(&mut self) {
        self.last_value = None;
    }

    /// Cloth whose wrinkles are in its law has no folds to creep, so in a wind only its residual counts.
    pub fn see(
        &mut self,
        progress: &Progress,
        x: &[f64],
        space: &Space,
        [has_air, has_folds]: [bool; 2],
    ) -> Option<Stall> {
        let least_residual = self.least_residual.unwrap_or(f64::INFINITY).min(progress.relative_residual);
        let work = progress.residual / progress.relative_residual * space.length;
        self.descent +=
            self.last_value.replace(progress.value).map_or(0.0, |last| (last - progress.value) / work);
        self.path += progress.step_norm;
        self.least_residual = Some(least_residual);
        self.iterations += 1;
        if !self.iterations.is_multiple_of(TUNING.stall.lap) {
            return None;
        }
        self.marks.push_back(Mark { x: x.to_vec(), path: self.path, descent: self.descent, least_residual });
        if self.marks.len() <= TUNING.stall.laps {
            return None;
        }
        let first = self.marks.pop_front()?;
        let (path, net) = (self.path - first.path, space.norm(&difference(x, &first.x)));
        let is_gaining = ((has_folds || !has_air)
            && net > (TUNING.stall.headway * path).max(TUNING.stall.still))
            || least_residual < TUNING.stall.gain * first.least_residual
            || (!has_air && self.descent - first.descent > TUNING.stall.descent);
        (!is_gaining).then_some(Stall { path, net, least_residual, has_air })
    }
}
