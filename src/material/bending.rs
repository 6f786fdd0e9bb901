//! The bending law of a fabric with curves of moment against curvature: `w = w₁(r₁) + w₂(r₂) + B₁₂ κ₁₁ κ₂₂`.
//!
//! Each yarn's curve acts on `rᵢ = √(κᵢᵢ² + c (2 κ₁₂)²)`, with `c = B₆₆/(B₁ + B₂)`. So a cylinder along a yarn follows that yarn's curve, straight
//! curves give the linear plate, twisting softens or stiffens with bending, and the energy is convex.

use super::curves::Measure;
use super::fabric::Fabric;
use super::law::{Law, Response};
use super::spline::Spline;

#[derive(Clone, Debug)]
pub struct BendingLaw {
    splines: [Spline; 2],
    /// `c`.
    of_twist: f64,
    coupling: f64,
}

impl BendingLaw {
    pub fn of(fabric: &Fabric) -> Self {
        Self {
            splines: [0, 1]
                .map(|yarn| Measure::Bending.spline(&fabric.curves.bending[yarn], fabric.bending[yarn])),
            of_twist: fabric.bending_stiffness().m33 / (fabric.bending[0] + fabric.bending[1]),
            coupling: fabric.bending_coupling,
        }
    }

    pub fn least_rigidities(&self) -> [f64; 2] {
        self.splines.each_ref().map(Spline::least_slope)
    }
}

impl Law for BendingLaw {
    fn respond(&self, curvature: [f64; 3], _history: &[f64]) -> Response {
        let (coupling, [warp, weft, twist]) = (self.coupling, curvature);
        let (mut energy, mut moments) = (coupling * warp * weft, [coupling * weft, coupling * warp, 0.0]);
        let mut tangent = [[0.0, coupling, 0.0], [coupling, 0.0, 0.0], [0.0; 3]];
        for (yarn, spline) in self.splines.iter().enumerate() {
            // Each component's place, its weight in r², and r times the derivative of r by it.
            let parts = [(yarn, 1.0, curvature[yarn]), (2, self.of_twist, self.of_twist * twist)];
            let square = curvature[yarn] * parts[0].2 + twist * parts[1].2;
            let [stored, moment, slope] = spline.at(square.sqrt());
            let secant = if square > 0.0 { moment / square.sqrt() } else { slope };
            energy += stored;
            for (row, weight, rate) in parts {
                moments[row] += secant * rate;
                tangent[row][row] += secant * weight;
                for (column, _, other) in parts.into_iter().filter(|_| square > 0.0) {
                    tangent[row][column] += (slope - secant) * (rate * other / square);
                }
            }
        }
        Response::new(energy, moments, tangent)
    }
}
