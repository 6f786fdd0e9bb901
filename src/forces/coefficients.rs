//! How one unknown's velocity and acceleration follow from its displacement in a step.

/// After a displacement `d`, an unknown has the velocity `v = u + α d` and the acceleration `α (v − v*)`. All three coefficients are
/// zero in a static step.
#[derive(Clone, Copy, Default)]
pub struct Coefficients {
    /// `α`.
    pub rate: f64,
    /// `u`.
    pub offset: f64,
    /// `v*`.
    pub coasting: f64,
}

impl Coefficients {
    pub fn velocity(&self, moved: f64) -> f64 {
        self.offset + self.rate * moved
    }

    pub fn displacement(&self, acceleration: f64) -> f64 {
        (self.coasting + acceleration / self.rate - self.offset) / self.rate
    }

    pub fn acceleration(&self, moved: f64) -> f64 {
        self.rate * (self.velocity(moved) - self.coasting)
    }
}
