//! How a step's velocity and acceleration follow from its displacement `d`.
//!
//! Every method here has `v = u + α d` and `a = α (v − v*)`:
//!
//! | method | `α` | `u` | `v*` |
//! | --- | --- | --- | --- |
//! | backward Euler | `1/h` | `0` | `vₙ` |
//! | BDF2 | `(1 + 2ω)/((1 + ω) h)` | `−α γ (xₙ − xₙ₋₁)` | `vₙ + γ (vₙ − vₙ₋₁)` |
//! | Newmark | `2/h` | `−vₙ` | `vₙ + h aₙ/2` |
//!
//! where `ω` is the step over the last one, and `γ = ω²/(1 + 2ω)`.

use crate::description::Integrator;
use crate::forces::Coefficients;
use crate::state::State;

/// BDF2's `α` and `γ`, or backward Euler's if there was no `last` step.
pub fn backward_difference(step: f64, last: f64) -> [f64; 2] {
    if last == 0.0 {
        return [1.0 / step, 0.0];
    }
    let ratio = step / last;
    [(1.0 + 2.0 * ratio) / ((1.0 + ratio) * step), ratio * ratio / (1.0 + 2.0 * ratio)]
}

impl Integrator {
    /// The root mean square, by mass, of a step's own error in position: the first term that the method
    /// leaves out. That is `h Δv/2` for backward Euler, `2 h² Δa/9` for BDF2 and `h² Δa/12` for Newmark's.
    pub(crate) fn error(self, from: &State, to: &State) -> f64 {
        let (step, masses) = (to.past.step, &from.model.0.space.mass);
        let jerk =
            |unknown: usize| step * step * (to.past.acceleration[unknown] - from.past.acceleration[unknown]);
        let error = |unknown: usize| match self {
            Self::BackwardEuler => step * to.past.velocity_change[unknown] / 2.0,
            Self::Bdf2 => 2.0 * jerk(unknown) / 9.0,
            Self::Newmark => jerk(unknown) / 12.0,
        };
        let free = (0..masses.len()).filter(|&unknown| from.space.free[unknown]);
        let squares: f64 = free.map(|unknown| masses[unknown] * error(unknown).powi(2)).sum();
        (3.0 * squares / masses.iter().sum::<f64>().max(f64::MIN_POSITIVE)).sqrt()
    }

    pub(crate) fn order(self) -> f64 {
        if self == Self::BackwardEuler { 1.0 } else { 2.0 }
    }

    /// The method of the next step. BDF2 needs two earlier states, and no second-order method may follow an impact.
    pub(crate) fn after(self, from: &State) -> Self {
        let is_fresh = self == Self::Bdf2 && from.past.step == 0.0;
        if is_fresh || from.past.has_landed { Self::BackwardEuler } else { self }
    }

    /// The coefficients for a `step` from a state.
    pub(crate) fn coefficients(self, from: &State, step: f64) -> Vec<Coefficients> {
        let past = &from.past;
        // A pin's motion is given, and Newmark's velocity would ring about it.
        let method_of = |unknown: usize| if from.space.free[unknown] { self } else { Self::BackwardEuler };
        let of_unknown = |(unknown, &velocity): (usize, &f64)| match method_of(unknown) {
            Self::BackwardEuler => Coefficients { rate: 1.0 / step, offset: 0.0, coasting: velocity },
            Self::Bdf2 => {
                let [rate, share] = backward_difference(step, past.step);
                Coefficients {
                    rate,
                    offset: -rate * share * past.moved[unknown],
                    coasting: velocity + share * past.velocity_change[unknown],
                }
            }
            Self::Newmark => Coefficients {
                rate: 2.0 / step,
                offset: -velocity,
                coasting: velocity + step * past.acceleration[unknown] / 2.0,
            },
        };
        from.velocity.iter().enumerate().map(of_unknown).collect()
    }
}
