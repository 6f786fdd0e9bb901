//! The error of a motion, from a second one that checks it.
//!
//! The check has steps and a mesh that leave about three times the error. The distance between their tracks gives the estimate.

use super::simulation::Simulation;
use super::track::MotionError;
use crate::description::{Settings, Timing};
use crate::discretization::Model;
use crate::solve::continuation::log::Task;
use crate::solve::error::{Cause, SolveError};
use crate::solve::tuning::TUNING;

/// With fewer steps of a stated length, there are not two of twice that.
const FEWEST_STEPS: usize = 4;

impl Simulation {
    /// Gives a motion that has ended its [estimate](Self::motion_error), if one can be had. It began from the `described` model.
    /// Fails only if it is stopped.
    pub(crate) fn check_motion(&mut self, described: &Model) -> Result<(), SolveError> {
        if self.settings.chooses_steps() || self.settings.steps() >= FEWEST_STEPS {
            self.log.resume();
            let found = self.error_beside_check(described);
            self.log.charge(Task::Checking, self.state.unknowns());
            let stopped = |cause| SolveError {
                step: self.steps_done,
                ..self.failed(cause, "the motion had ended, and was being checked".into())
            };
            self.motion_error = found.map_err(stopped)?;
        }
        Ok(())
    }

    fn error_beside_check(&self, described: &Model) -> Result<Option<MotionError>, Cause> {
        let (tuning, checked) = (&TUNING.motion, &self.settings);
        let timing = Timing { dt: 2.0 * checked.timing.dt, ..checked.timing };
        let step_error = checked.step_error.map(|error| error * 2_f64.powf(checked.method().order() + 1.0));
        // Panels are sewn once.
        let sewn = described
            .0
            .start
            .unsewn
            .as_ref()
            .and_then(|_| described.with_drawn_starts(&self.state.model.drawn_starts()));
        let settings = Settings { timing, step_error, is_check: true, ..checked.clone() };
        let (mut check, mut worst) = (Self::placed(sewn.as_ref().unwrap_or(described), settings), None);
        for (time, places) in &self.track.moments {
            let parted = Some(MotionError { worst: worst.unwrap_or(0.0), parted_at: Some(*time) });
            let reached = if *time < timing.duration { time - checked.timing.dt / 2.0 } else { *time };
            while check.state.time < reached {
                match check.step(|_| ()) {
                    Ok(true) => {}
                    Err(error) if error.cause() == Cause::Stopped => return Err(Cause::Stopped),
                    _ => return Ok(parted),
                }
            }
            let squares = places
                .iter()
                .zip(self.track.places(&check.state))
                .map(|(place, other)| (place - other).norm_squared());
            let apart = (squares.sum::<f64>() / places.len() as f64).sqrt();
            if apart > tuning.parted * (self.state.space.length + check.state.mean_displacement()) {
                return Ok(parted);
            }
            worst = Some(f64::max(worst.unwrap_or(0.0), tuning.of_distance * apart));
        }
        Ok(worst.map(|worst| MotionError { worst, parted_at: None }))
    }

    /// The estimate of the error that a motion's steps and its mesh leave in its shape, as a root mean square by mass at its worst time (m).
    /// It has one only after a [run into a folder](crate::Scene::run), and none if it is so chaotic that its check has gone another way.
    pub fn motion_error(&self) -> Option<f64> {
        self.motion_error.filter(|error| error.parted_at.is_none()).map(|error| error.worst)
    }
}
