//! From lab readings to a fabric's constants, with a note of each step and a check of each against the rest.

use super::cantilever::friction_for;
use super::fabric::{Note, YIELD_CURVATURE, pair_text};
use super::lab_sheet::{GF_PER_CM, LabSheet, SheetEntry};
use crate::document::{InputError, Table};
use crate::units::STANDARD_GRAVITY;

/// A constant along warp and weft, and how it was found.
pub type Derived = Option<([f64; 2], String)>;

/// The share of the friction between the two instruments' rigidities that cloth at rest has. A cantilever that is pushed out
/// slowly has it all. Cloth that falls into place swings and creeps until it has any share from none to all.
const AT_REST: f64 = 0.5;
/// FAST's rigidity is usually this many times KES's: the geometric mean of the six ratios in the bundled cards (Petrak and others, 2021).
const USUAL_RATIO: f64 = 2.5;
/// The greatest ratio of FAST's rigidity to KES's in the bundled cards.
const WIDEST_RATIO: f64 = 3.1;
/// Friction that stiffens a cantilever by a factor stiffens a drape by about this power of it, since folds curve more. That is from simulated drapes.
const IN_FOLDS: f64 = 0.7;

pub struct LabSheets {
    pub kes: LabSheet,
    pub fast: LabSheet,
    pub density: f64,
}

fn derive(reading: Option<SheetEntry>, how: &str, convert: impl Fn(f64) -> f64) -> Derived {
    reading.map(|reading| (reading.si.map(convert), format!("{how}{}", reading.quoted)))
}

/// What the `other` instrument would usually read, which is this `factor` times a lone one's `reading`.
fn usual(reading: Derived, factor: f64, other: &str) -> Derived {
    let (rigidities, how) = reading?;
    Some((
        rigidities.map(|rigidity| factor * rigidity),
        format!("as {other} would usually read it: {factor} {how}"),
    ))
}

/// The `K` at which the Green-strain law passes through the `extensions`.
fn stretch(extensions: Derived, (loads, of_load): ([f64; 2], String)) -> Derived {
    let (extensions, how) = extensions?;
    let stretch =
        |extension: f64, load: f64| 2.0 * load / ((1.0 + extension) * extension * (2.0 + extension));
    let how = format!(
        "2 F/(λ (λ² − 1)) at F = {} N/m{of_load}, with λ − 1 from {how}",
        pair_text(loads.map(|load| (100.0 * load).round() / 100.0))
    );
    Some(([0, 1].map(|yarn| stretch(extensions[yarn], loads[yarn])), how))
}

impl LabSheets {
    /// Readings that look like a slip add to the `doubts`. The density is for the caller to set.
    pub fn read(card: Table<'_>, doubts: &mut Vec<String>) -> Result<Self, InputError> {
        Ok(Self {
            kes: LabSheet::read(card, "kes", doubts)?,
            fast: LabSheet::read(card, "fast", doubts)?,
            density: f64::NAN,
        })
    }

    /// Cloth hangs under small loads, and FAST's is the smaller.
    pub fn stretch(&self) -> Derived {
        stretch(self.fast.plain("E100"), ([100.0 * GF_PER_CM; 2], String::new()))
            .or(stretch(self.kes_extension(), self.kes_load()))
    }

    /// The tensile test's greatest force per width, and words for it if it was stated.
    pub fn kes_load(&self) -> ([f64; 2], String) {
        let stated = self.kes.plain("load").map(|(loads, quoted)| (loads, format!(" at {quoted}")));
        stated.unwrap_or(([500.0 * GF_PER_CM; 2], String::new()))
    }

    /// `LT = 2 WT/(F EM)`, so any two of the three will do.
    pub fn kes_extension(&self) -> Derived {
        self.kes.plain("EM").or_else(|| self.twice_the_work_over(self.kes.plain("LT")))
    }

    pub fn linearity_by_work(&self) -> Derived {
        self.twice_the_work_over(self.kes.plain("EM"))
    }

    fn twice_the_work_over(&self, other: Derived) -> Derived {
        let ((work, of_work), (other, how), loads) = (self.kes.plain("WT")?, other?, self.kes_load().0);
        Some((
            [0, 1].map(|yarn| 2.0 * work[yarn] / (loads[yarn] * other[yarn])),
            format!("{of_work} and {how}"),
        ))
    }

    pub fn shear(&self) -> Derived {
        let (fast, kes) = (self.fast_shear(), derive(self.kes.get("G"), "× 56.188 from ", f64::from));
        // FAST's secant has the friction in it, and KES's slope does not.
        let has_friction = self.kes.get("2HG").or(self.kes.get("2HG5")).is_some();
        let (values, how) = if has_friction { kes.or(fast) } else { fast.or(kes) }?;
        Some(([(values[0] + values[1]) / 2.0; 2], how))
    }

    fn fast_shear(&self) -> Derived {
        derive(self.fast.get("G"), "from ", f64::from).or(self.shear_on_the_bias())
    }

    fn shear_on_the_bias(&self) -> Derived {
        derive(self.fast.get("EB5"), "123/EB5 from ", |extension| 1.23 / extension)
    }

    /// KES's slope leaves out the friction that FAST's cantilever includes.
    pub fn bending(&self) -> Derived {
        self.kes_bending().or(usual(self.fast_bending(), 1.0 / USUAL_RATIO, "KES"))
    }

    pub fn kes_bending(&self) -> Derived {
        derive(self.kes.get("B"), "× 9.80665e-5 from ", f64::from)
    }

    pub fn fast_bending(&self) -> Derived {
        derive(self.fast.get("B"), "× 1e-6 from ", f64::from).or(self.bending_by_length())
    }

    fn bending_by_length(&self) -> Derived {
        derive(self.fast.get("C"), "density × g × C³ from ", |length| {
            self.density * STANDARD_GRAVITY * length.powi(3)
        })
    }

    /// `B₆₆/√(B₁ B₂)`, from `B₄₅ = (B₁ + B₂)/4 + B₆₆` on either instrument.
    pub fn relative_twist(&self) -> Option<(f64, String)> {
        let with = |bias: Option<SheetEntry>, bending: Derived| {
            let (bias, [warp, weft]) = (bias?, bending?.0);
            let twist = (bias.si[0] + bias.si[1]) / 2.0 - (warp + weft) / 4.0;
            Some((twist / (warp * weft).sqrt(), format!("B₄₅ − (B₁ + B₂)/4 from {}", bias.quoted)))
        };
        with(self.kes.get("B_bias"), self.kes_bending())
            .or(with(self.fast.get("B_bias"), self.fast_bending()))
    }

    /// The friction in bending, which belongs with KES's slope. A lone instrument is paired with what the other would usually read.
    pub fn friction(&self) -> Derived {
        let measured = derive(self.kes.get("2HB"), "half the loop's width, from ", |width| width / 2.0);
        self.kes_bending().and(measured).or_else(|| {
            let (friction, how) = self.friction_by_pair()?;
            Some((friction.map(|moment| AT_REST * moment), format!("half of {how}")))
        })
    }

    /// The logarithms of the least and the greatest factor by which cloth at rest may be stiffer in bending than the readings make it.
    pub fn rigidity_doubt(&self, has_whole_friction: bool) -> [f64; 2] {
        let logarithm = |derived: Derived| derived.map(|([warp, weft], _)| (warp * weft).ln() / 2.0);
        match (logarithm(self.kes_bending()), logarithm(self.fast_bending()), self.kes.get("2HB")) {
            (Some(slope), secant, Some(loops)) => {
                // A fold's curvature is about the inverse of the bending length, where the friction is fully developed.
                let length =
                    (slope.exp() / (self.density * STANDARD_GRAVITY)).cbrt().min(1.0 / YIELD_CURVATURE);
                let of_friction = ((loops.si[0] + loops.si[1]) / 4.0 * length / slope.exp()).ln_1p();
                [-of_friction, secant.map_or(0.0, |secant| secant - slope - of_friction).max(0.0)]
                    .map(|logarithm| IN_FOLDS * logarithm)
            }
            (Some(slope), Some(secant), None) if has_whole_friction => {
                [-IN_FOLDS * (secant - slope).abs(), 0.0]
            }
            (Some(slope), Some(secant), None) if secant < slope => [secant - slope, 0.0],
            (Some(slope), Some(secant), None) => {
                [-AT_REST, 1.0 - AT_REST].map(|share| IN_FOLDS * share * (secant - slope))
            }
            (Some(_), None, None) | (None, Some(_), _) => {
                // The usual pair's doubt, and that of the ratio itself, half of which falls on the middle of the pair.
                let share = if has_whole_friction { 1.0 } else { AT_REST };
                let (of_pair, of_ratio) =
                    (IN_FOLDS * USUAL_RATIO.ln(), (WIDEST_RATIO / USUAL_RATIO).ln() / 2.0);
                [-share * of_pair - of_ratio, (1.0 - share) * of_pair + of_ratio]
            }
            (None, None, _) => [0.0; 2],
        }
    }

    pub fn friction_by_pair(&self) -> Derived {
        let secant = self.fast_bending().or(usual(self.kes_bending(), USUAL_RATIO, "FAST"));
        let ((slope, _), (secant, how)) = (self.bending()?, secant?);
        let friction = friction_for(slope, secant, self.density * STANDARD_GRAVITY);
        Some((friction, format!("what gives a cantilever the rigidity {how}")))
    }

    /// Readings of one property that do not fit together.
    pub fn disagreements(&self) -> Vec<String> {
        let both = |a: Derived, b: Derived, [low, high]: [f64; 2]| {
            let (a, b) = (a?, b?);
            let ratio =
                (0..2).map(|yarn| a.0[yarn] / b.0[yarn]).find(|ratio| !(low..=high).contains(ratio))?;
            let [a, b] = [a.1, b.1].map(|how| how.rsplit("from ").next().unwrap_or_default().to_owned());
            Some(format!("{a} gives {ratio:.3} times what {b} does, where {low} to {high} is usual"))
        };
        let plain = |sheet: &LabSheet, key| derive(sheet.get(key), "", f64::from);
        // The loop's width over the slope is a curvature, here in 1/cm.
        let slope_at_one_per_cm = derive(self.kes.get("B"), "", |slope| 100.0 * slope);
        let length = self.kes_bending().or(self.fast_bending()).and_then(|(bending, how)| {
            let lengths = bending.map(|bending| 1e3 * (bending / self.density / STANDARD_GRAVITY).cbrt());
            let odd = lengths.into_iter().find(|length| !(4.0..=80.0).contains(length))?;
            Some(format!("the density and the bending rigidity ({how}) give a bending length of {odd:.1} mm, where 4 to 80 is usual"))
        });
        [
            both(plain(&self.kes, "EM"), plain(&self.fast, "E100"), [1.0, 7.0]).filter(|_| self.kes.get("load").is_none()),
            both(self.linearity_by_work(), plain(&self.kes, "LT"), [0.85, 1.15]),
            self.linearity_by_work().filter(|derived| derived.0.iter().any(|linearity| !(0.2..=1.2).contains(linearity))).map(|(linearity, how)| {
                format!("{how} make an LT of {}, where 0.2 to 1.2 is usual; a test to less than 500 gf/cm needs kes.load", pair_text(linearity))
            }),
            both(self.fast_bending(), self.kes_bending(), [0.5, 5.0]),
            both(self.fast_shear(), plain(&self.kes, "G"), [0.25, 4.0]),
            both(plain(&self.fast, "B"), self.bending_by_length(), [0.6, 1.6]),
            both(plain(&self.fast, "G"), self.shear_on_the_bias(), [0.6, 1.6]),
            both(
                plain(&self.kes, "2HB").filter(|width| width.0 != [0.0; 2]),
                slope_at_one_per_cm,
                [0.1, 4.0],
            ),
            self.relative_twist().filter(|twist| twist.0 > 4.0).map(|(share, how)| format!("the twisting rigidity ({how}) is {share:.1} times the bending rigidity, where 0.5 is usual")),
            length,
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    pub fn unused(&self, notes: &[Note]) -> Vec<String> {
        self.kes.unused(notes).chain(self.fast.unused(notes)).map(str::to_owned).collect()
    }
}
