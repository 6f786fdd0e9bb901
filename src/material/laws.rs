//! The laws that a fabric's curves make, and whether those are sound.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use nalgebra::Matrix3;

use super::bending::BendingLaw;
use super::curves::{Curves, LEAST_RECOVERY, Measure};
use super::fabric::{Fabric, Impossible, require};
use super::law::SharedLaw;
use super::membrane::MembraneLaw;
use crate::numerics::math::{Vec2, Vec3, is_non_negative, is_positive};

impl Fabric {
    /// With its curves made into laws, as the elements take it. A law of the caller's own replaces the curves.
    pub(crate) fn with_laws(mut self) -> Self {
        if self.membrane_law.is_some() {
            self.curves = Curves { bending: self.curves.bending, ..Curves::default() };
        }
        if self.bending_law.is_some() {
            self.curves.bending = Default::default();
        }
        if self.curves.has_membrane() {
            self.membrane_law = Some(SharedLaw(Arc::new(MembraneLaw::of(&self))));
        }
        if self.curves.has_bending() {
            self.bending_law = Some(SharedLaw(Arc::new(BendingLaw::of(&self))));
        }
        self
    }

    /// So many layers of it that slide on each other. Contact keeps the thickness of one.
    pub(crate) fn layered(&self, layers: f64) -> Self {
        let each = |pair: [f64; 2]| pair.map(|value| value * layers);
        Self {
            density: self.density * layers,
            stretch: each(self.stretch),
            coupling: self.coupling * layers,
            shear: self.shear * layers,
            bending: each(self.bending),
            bending_coupling: self.bending_coupling * layers,
            twist: self.twist.map(|twist| twist * layers),
            bending_friction: each(self.bending_friction),
            curves: Curves { shear_friction: self.curves.shear_friction * layers, ..self.curves.clone() },
            ..self.clone()
        }
    }

    /// The length ratios of the yarns under these forces per width, on first loading. There are none if the law does not reach them.
    pub(crate) fn stretch_under(&self, [warp, weft]: [f64; 2]) -> Option<Vec2> {
        let wanted = Vec3::new(warp, weft, 0.0);
        let mut strain = self.membrane_stiffness().try_inverse()? * wanted;
        for _ in 0..100 {
            let Some(SharedLaw(law)) = &self.membrane_law else { break };
            let response = law.respond(strain.into(), &vec![0.0; law.history_size()]);
            strain +=
                Matrix3::from(response.tangent).try_inverse()? * (wanted - Vec3::from(response.stress)) / 2.0;
        }
        Some(strain.xy().map(|strain| (1.0 + 2.0 * strain).sqrt()))
            .filter(|ratios| ratios.iter().all(|&ratio| is_positive(ratio)))
    }

    /// Whether its membrane's law is one that a program has supplied.
    pub(crate) fn has_own_membrane(&self) -> bool {
        self.membrane_law.is_some() && !self.curves.has_membrane()
    }

    pub(crate) fn check(&self) -> Result<(), Impossible> {
        let Curves { stretch, shear, bending, losses, shear_friction, jamming, .. } = &self.curves;
        let tables = [
            ("stretch_curve", Measure::Stretch, &stretch[..]),
            ("shear_curve", Measure::Shear, std::slice::from_ref(shear)),
            ("bending_curve", Measure::Bending, &bending[..]),
        ];
        for (key, measure, tables) in tables {
            for rows in tables {
                let rising = measure.rising(rows);
                require(
                    rising == rows.len(),
                    key,
                    format!(
                        "the curve does not rise at its point {:?}, in SI",
                        rows.get(rising).unwrap_or(&[0.0; 2])
                    ),
                    "give the first loading, with both numbers rising from zero, and an angle below 90°",
                )?;
            }
        }
        self.check_constants()?;
        for (key, loss) in ["recovery", "recovery", "shear_recovery"].into_iter().zip(losses) {
            require(
                (0.0..=1.0 - LEAST_RECOVERY).contains(loss),
                key,
                format!("a recovery of {:.3} is outside what the law has", 1.0 - loss),
                "give a share of the work from 0.2 to 1, such as \"60 %\"",
            )?;
        }
        require(
            is_non_negative(*shear_friction),
            "shear_friction",
            format!("a friction of {shear_friction} N/m is impossible"),
            "give zero or more",
        )?;
        require(
            jamming.is_none_or(|angle| angle > 0.0 && angle < FRAC_PI_2),
            "jamming",
            format!("no cloth jams at {:.0}°", jamming.unwrap_or_default().to_degrees()),
            "give an angle between 0 and 90°, with its unit, such as \"40 deg\"",
        )?;
        let is_convex =
            |coupling: f64, [warp, weft]: [f64; 2]| coupling == 0.0 || coupling.powi(2) < warp * weft;
        require(
            !self.curves.has_membrane() || is_convex(self.coupling, MembraneLaw::of(self).least_stretch()),
            "coupling",
            format!("a coupling of {} N/m would let the slack yarns release energy", self.coupling),
            "keep coupling² below the product of the two curves' least slopes, on the way back too; a yarn that softens can have none",
        )?;
        require(
            !self.curves.has_bending()
                || is_convex(self.bending_coupling, BendingLaw::of(self).least_rigidities()),
            "bending_coupling",
            format!("a coupling of {} N m would let some curvature release energy", self.bending_coupling),
            "keep bending_coupling² below the product of the two curves' least slopes, and those above zero",
        )
    }
}
