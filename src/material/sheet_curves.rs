//! The curves and the friction in the plane that a whole lab sheet gives.

use super::convert::LabSheets;
use super::curves::{LEAST_RECOVERY, Rows};
use super::dials::MOST_LINEARITY;
use super::fabric::{Fabric, Note};
use super::lab_sheet::GF_PER_CM;
use super::membrane::force_loss;
use crate::numerics::math::bisect;

/// The rows of a yarn's curve from KES. Twice as many move its work by under 0.1 %.
const ROWS: usize = 12;
/// The exponents that are searched give an `LT` from 0.05 to 1.95.
const STEEPEST: f64 = 40.0;
/// Weaves jam at about this angle. Neither KES nor FAST shears far enough to see that.
pub const USUAL_JAMMING: f64 = 45_f64.to_radians();

impl LabSheets {
    /// Gives the `fabric` what the readings say of each yarn that has no direct value, and of the shear if that has none.
    pub fn apply_curves(&self, fabric: &mut Fabric, is_derived: [bool; 3], notes: &mut Vec<Note>) {
        let yarns = || (0..2).filter(|&yarn| is_derived[yarn]);
        if let Some((curves, how)) =
            self.fast_curves().or_else(|| self.kes_curves()).filter(|_| yarns().count() > 0)
        {
            yarns().for_each(|yarn| fabric.set_stretch_curve(yarn, curves[yarn].clone()));
            notes.retain(|note| note.0 != "stretch");
            notes
                .extend([("stretch", "the secant to the curve's last point".into()), ("stretch_curve", how)]);
        }
        if let Some(reading) = self.kes.get("RT").filter(|_| yarns().count() > 0) {
            yarns().for_each(|yarn| fabric.curves.losses[yarn] = 1.0 - reading.si[yarn].max(LEAST_RECOVERY));
            notes.push(("recovery", format!("from {}, and at least {LEAST_RECOVERY}", reading.quoted)));
        }
        if is_derived[2] {
            self.apply_shear_loop(fabric, notes);
        }
        if is_derived[2] && fabric.curves.has_membrane() {
            fabric.curves.jamming = Some(USUAL_JAMMING);
            notes.push(("jamming", "assumed, since no reading goes so far".into()));
        }
    }

    /// FAST's extensions at its three loads, and then KES's if that goes on from them. Readings that are too small to differ are left out.
    fn fast_curves(&self) -> Option<([Rows; 2], String)> {
        self.fast.get("E5").or(self.fast.get("E20"))?;
        let of_fast = [("E5", 5.0), ("E20", 20.0), ("E100", 100.0)]
            .map(|(key, load)| self.fast.get(key).map(|reading| (reading, [load * GF_PER_CM; 2])));
        let of_kes = self.kes.get("EM").map(|reading| (reading, self.kes_load().0));
        let readings = Vec::from_iter(of_fast.into_iter().chain([of_kes]).flatten());
        let curves = [0, 1].map(|yarn| {
            let mut rows = Rows::new();
            for (reading, loads) in &readings {
                let (row, last) = ([reading.si[yarn], loads[yarn]], rows.last().copied().unwrap_or_default());
                rows.extend((row[0] > last[0] && row[1] > last[1]).then_some(row));
            }
            rows
        });
        let quoted = Vec::from_iter(readings.iter().map(|reading| reading.0.quoted.as_str()));
        Some((curves, format!("through {}{}", quoted.join(", "), self.kes_load().1)))
    }

    /// In words, if KES's work is to give the curves and no yarn could take it.
    pub fn impossible_work(&self) -> Option<String> {
        let (linearity, how) = self.linearity_by_work().filter(|_| self.fast_curves().is_none())?;
        let most = linearity[0].max(linearity[1]);
        (most > MOST_LINEARITY).then(|| format!("{how} make an LT of {most:.2}, which no fabric has"))
    }

    /// `F (exp(b x) − 1)/(exp(b) − 1)` at the share `x` of EM, with the `b` that gives the work.
    fn kes_curves(&self) -> Option<([Rows; 2], String)> {
        let ((extension, of_extension), (loads, of_load)) = (self.kes_extension()?, self.kes_load());
        let (linearity, of_linearity) = self.linearity_by_work().or_else(|| self.kes.plain("LT"))?;
        let curves = [0, 1].map(|yarn| {
            let force = |exponent: f64, share: f64| match exponent.abs() < 1e-6 {
                true => share,
                false => (exponent * share).exp_m1() / exponent.exp_m1(),
            };
            let work = |b: f64| if b.abs() < 1e-6 { 0.5 } else { 1.0 / b - 1.0 / b.exp_m1() };
            let exponent = bisect(2.0 * STEEPEST, |b| 2.0 * work(b - STEEPEST) > linearity[yarn]) - STEEPEST;
            let shares = (1..=ROWS).map(|row| row as f64 / ROWS as f64);
            shares.map(|share| [share * extension[yarn], loads[yarn] * force(exponent, share)]).collect()
        });
        Some((
            curves,
            format!("an exponential through {of_extension}{of_load}, with the work of {of_linearity}"),
        ))
    }

    /// The loop's height at `γ` is `2 N₀ + ℓ G γ`. One height alone gives a constant friction.
    fn apply_shear_loop(&self, fabric: &mut Fabric, notes: &mut Vec<Note>) {
        let heights = [("2HG", 0.5_f64), ("2HG5", 5.0)].map(|(key, degrees)| {
            let reading = self.kes.get(key)?;
            Some(((reading.si[0] + reading.si[1]) / 2.0, fabric.shear * degrees.to_radians(), reading.quoted))
        });
        let heights = Vec::from_iter(heights.into_iter().flatten());
        let Some((height, elastic, quoted)) = heights.first() else { return };
        if let [_, (later, later_elastic, its)] = &heights[..] {
            let growth = (later - height) / (later_elastic - elastic);
            fabric.curves.losses[2] = (growth / force_loss(1.0)).clamp(0.0, 1.0 - LEAST_RECOVERY);
            notes.push(("shear_recovery", format!("from the loop's growth to {its}")));
        }
        fabric.curves.shear_friction =
            (height - force_loss(fabric.curves.losses[2]) * elastic).max(0.0) / 2.0;
        notes.push(("shear_friction", format!("half the loop's height at no shear, from {quoted}")));
    }
}
