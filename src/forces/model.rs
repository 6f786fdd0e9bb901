//! What an entry of the list of forces is.

use super::coefficients::Coefficients;
use crate::numerics::newton::Interaction;
use crate::state::State;

/// Forces that Newton's method sees as an [`Interaction`], and that leave something in the state.
pub trait ForceModel: Interaction + Send + Sync {
    /// Starts a solve from a state to `time`, in which the velocities follow from the unknowns by these coefficients.
    fn begin_solve(&mut self, _from: &State, _time: f64, _coefficients: &[Coefficients]) {}

    /// Writes its forces at the last point into a `state` that has those of the step's start.
    fn record(&self, state: &mut State);

    /// Prepares for `add_transposed` and `add_wind_slope`, at the last point.
    fn transpose(&mut self) {}

    /// Adds the transpose of the [nonsymmetric](Interaction::add_nonsymmetric) part of a static Jacobian, times the `weights`.
    fn add_transposed(&self, _weights: &[f64], _sums: &mut [f64]) {}

    /// Adds the gradient of the sum of the wind's forces, each times its weight.
    fn add_wind_slope(&self, _weights: &[f64], _sums: &mut [f64]) {}
}
