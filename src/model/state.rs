use std::fmt;

use super::Model;
use crate::energy::Configuration;

/// A model's positions, velocities and reactions at one moment.
#[derive(Clone)]
pub struct State {
    pub(crate) model: Model,
    pub(crate) x: Vec<f64>,
    pub(crate) velocity: Vec<f64>,
    /// The supports' force on each unknown.
    pub(crate) reaction: Vec<f64>,
    /// Seconds in a dynamic solve; the share of the loads in a static one.
    pub(crate) time: f64,
    pub(crate) is_static: bool,
    pub(crate) stable: Option<bool>,
}

impl State {
    pub(crate) fn start(model: &Model, is_static: bool) -> Self {
        let x = model.0.start.clone();
        Self {
            model: model.clone(),
            velocity: vec![0.0; x.len()],
            reaction: vec![0.0; x.len()],
            x,
            time: 0.0,
            is_static,
            stable: None,
        }
    }

    /// The time in seconds or, in a static solve, the share of the loads that is applied.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Whether the exact Hessian has no negative curvature. Only an equilibrium is checked.
    pub fn is_stable(&self) -> Option<bool> {
        self.stable
    }

    /// The unknowns `x` under the loads of `time`. A static solve scales the loads' last values.
    pub(crate) fn configuration<'a>(&'a self, x: &'a [f64], time: f64) -> Configuration<'a> {
        let (time, load_factor) = if self.is_static { (f64::INFINITY, time) } else { (time, 1.0) };
        self.model.0.potential.at(x, time, load_factor)
    }

    pub(crate) fn current(&self) -> Configuration<'_> {
        self.configuration(&self.x, self.time)
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").field("model", &self.model).field("time", &self.time).finish_non_exhaustive()
    }
}
