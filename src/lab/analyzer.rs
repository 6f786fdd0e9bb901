//! A card from a fabric analyser's raw readings, by simulating its strips in their jaws and its loops.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use std::time::Instant;

use super::fitted::{Fitted, Varied};
use super::loops::{Bent, fit_loops};
use super::pulls::{Pulled, Pulls};
use super::raw::RawReadings;
use super::{LabError, Log};
use crate::material::{Card, Fabric};
use crate::solve::RunOptions;

/// A weave that is as limp on the bias as its yarns alone make it has no rigidity in twisting. It is given this share of `√(B₁ B₂)`.
const LEAST_TWIST: f64 = 0.05;

impl RawReadings {
    /// Sets how it starts, and how it is stopped.
    #[must_use]
    pub fn options(self, options: RunOptions) -> Self {
        Self { options, ..self }
    }

    /// Makes a card. The short strips are left out of the fit, and are only compared with it.
    /// `observe` is shown each trial's root-mean-square residual, in uncertainties.
    pub fn fit(&self, observe: impl Fn(f64) + Sync) -> Result<Fitted, LabError> {
        let (started, mut log) = (Instant::now(), Log::new(&self.options));
        let bent = log.side_by_side(&self.directions, |direction, log| {
            fit_loops(direction, self.density, log, &observe)
        });
        let bent: Vec<Bent> = bent.into_iter().collect::<Result<_, _>>()?;
        let [warp, weft, bias] = [0, 1, 2].map(|index| bent[index].rigidity.values[0]);
        let twist = (bias - (warp + weft) / 4.0).max(LEAST_TWIST * (warp * weft).sqrt());
        let fabric = Fabric::woven(self.density, self.thickness, [1.0; 2], 1.0, [warp, weft])
            .twist(twist)
            .bending_friction([0, 1].map(|yarn| bent[yarn].friction.values[0]));

        let angles = [0.0, FRAC_PI_2, FRAC_PI_4];
        let strips = self.directions.iter().zip(angles).map(|(direction, angle)| {
            direction
                .strips
                .iter()
                .map(|trial| Pulled::new(direction.name, angle, trial))
                .collect::<Result<Vec<_>, _>>()
        });
        let pulls = Pulls(strips.collect::<Result<_, _>>()?);
        let mut fitted = pulls.fit(fabric, &mut log, &observe)?;
        for (index, bent) in bent.into_iter().enumerate() {
            // The bias tells only of the twist.
            let varied = match index {
                2 => vec![Varied {
                    name: "twist".into(),
                    error: bent.rigidity.error.map(|error| error * bias / twist).filter(|&error| error < 1.0),
                    values: vec![twist],
                    ..bent.rigidity
                }],
                _ => vec![bent.rigidity, bent.friction],
            };
            fitted.varied.extend(varied);
            fitted.comparisons.push(bent.comparison);
            fitted.converged &= bent.converged;
        }
        let notes = [
            ("stretch", "the secant to the curve's last point"),
            ("stretch_curve", "the long strip's first loading"),
            ("recovery", "from the long strip's last cycle"),
            ("shear", "the secant to the curve's first point"),
            ("shear_curve", "fitted to the long bias strip, in its jaws"),
            ("shear_recovery", "fitted to that strip's last cycle"),
            ("bending", "fitted to the loops"),
            ("bending_friction", "fitted to the loops"),
            ("twist", "B₄₅ − (B₁ + B₂)/4 from the loops, and at least √(B₁ B₂)/20"),
        ];
        let card =
            Card::of(self.name.clone(), fitted.card.fabric, notes.map(|(key, how)| (key, how.into())).into());
        let log = Log { iterations: log.iterations, wall: started.elapsed(), ..fitted.log };
        Ok(Fitted { card, log, ..fitted })
    }
}
