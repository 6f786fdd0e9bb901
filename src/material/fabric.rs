//! A fabric's mechanical constants.

use std::sync::Arc;

use nalgebra::Matrix3;

use super::curves::{Curves, Measure, Rows};
use super::law::{Law, SharedLaw};
use crate::numerics::math::{is_non_negative, is_positive};
use crate::units::STANDARD_GRAVITY;

/// The curvature at which friction in bending is fully developed (1/m). KES takes its slope from 50 /m
/// upward, where that is over.
pub const YIELD_CURVATURE: f64 = 20.0;
/// One yarn's friction is taken to be at least this share of the other's.
const LEAST_FRICTION: f64 = 0.05;

/// A card's key, and where its value came from.
pub(crate) type Note = (&'static str, String);

/// A fabric in SI units. Pairs are `[warp, weft]`.
///
/// The constants are checked when a [`Model`](crate::Model) is built or a card is read.
#[derive(Clone, Debug, PartialEq)]
pub struct Fabric {
    pub(crate) density: f64,
    pub(crate) thickness: f64,
    pub(crate) stretch: [f64; 2],
    pub(crate) coupling: f64,
    pub(crate) shear: f64,
    pub(crate) bending: [f64; 2],
    pub(crate) bending_coupling: f64,
    /// `B₆₆`, where it is not the default.
    pub(crate) twist: Option<f64>,
    pub(crate) bending_friction: [f64; 2],
    pub(crate) limit: Option<[f64; 2]>,
    pub(crate) curves: Curves,
    pub(crate) membrane_law: Option<SharedLaw>,
    pub(crate) bending_law: Option<SharedLaw>,
}

/// A [`Fabric`]'s constants, in SI units. Pairs are `[warp, weft]`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FabricConstants {
    /// Mass per area (kg/m²).
    pub density: f64,
    /// In contact (m).
    pub thickness: f64,
    /// The stiffness along each yarn (N/m).
    pub stretch: [f64; 2],
    /// Between the yarns' strains (N/m).
    pub coupling: f64,
    /// The stiffness in shear (N/m).
    pub shear: f64,
    /// The rigidity along each yarn (N m).
    pub bending: [f64; 2],
    /// Between the yarns' curvatures (N m).
    pub bending_coupling: f64,
    /// The twisting rigidity (N m), whether it was given or is the default.
    pub twist: f64,
    /// The frictional moment per width (N m/m).
    pub bending_friction: [f64; 2],
    /// The largest length ratio along each yarn.
    pub limit: Option<[f64; 2]>,
}

/// A constant that no real material has.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{problem}")]
pub(crate) struct Impossible {
    pub key: &'static str,
    pub problem: String,
    pub remedy: &'static str,
}

impl Fabric {
    /// A woven fabric from its mass per area (kg/m²), thickness (m), stiffness along the yarns
    /// (N/m), shear stiffness (N/m) and bending rigidity (N m).
    pub fn woven(density: f64, thickness: f64, stretch: [f64; 2], shear: f64, bending: [f64; 2]) -> Self {
        Self {
            density,
            thickness,
            stretch,
            coupling: 0.0,
            shear,
            bending,
            bending_coupling: 0.0,
            twist: None,
            bending_friction: [0.0; 2],
            limit: None,
            curves: Curves::default(),
            membrane_law: None,
            bending_law: None,
        }
    }

    /// An isotropic plate from its mass per area (kg/m²), thickness (m), Young's modulus (Pa) and
    /// Poisson's ratio.
    pub fn isotropic(density: f64, thickness: f64, young: f64, poisson: f64) -> Self {
        let stretch = young * thickness / (1.0 - poisson * poisson);
        let bending = stretch * thickness * thickness / 12.0;
        Self {
            coupling: poisson * stretch,
            bending_coupling: poisson * bending,
            ..Self::woven(density, thickness, [stretch; 2], stretch * (1.0 - poisson) / 2.0, [bending; 2])
        }
    }

    /// Sets `C` (N/m), which couples the strains of warp and weft.
    #[must_use]
    pub fn coupling(self, coupling: f64) -> Self {
        Self { coupling, ..self }
    }

    /// Sets `B₁₂` (N m), which couples the curvatures along warp and weft.
    #[must_use]
    pub fn bending_coupling(self, bending_coupling: f64) -> Self {
        Self { bending_coupling, ..self }
    }

    /// Sets the twisting rigidity `B₆₆` (N m). The default, `(√(B₁ B₂) − B₁₂)/2`, is isotropic when `B₁ = B₂`.
    #[must_use]
    pub fn twist(self, twist: f64) -> Self {
        Self { twist: Some(twist), ..self }
    }

    /// Sets the moment per width (N m/m) that friction between the fibres adds to bending along each yarn.
    /// It is half of KES's 2HB.
    #[must_use]
    pub fn bending_friction(self, bending_friction: [f64; 2]) -> Self {
        Self { bending_friction, ..self }
    }

    /// Sets the largest length ratio along each yarn.
    #[must_use]
    pub fn limit(self, limit: [f64; 2]) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Gives each yarn the curve of its first loading: extensions as shares of the length, each with its force per width (N/m).
    /// That replaces its stiffness. A yarn with no points stays linear.
    #[must_use]
    pub fn stretch_curves(mut self, curves: [&[(f64, f64)]; 2]) -> Self {
        (0..2).for_each(|yarn| self.set_stretch_curve(yarn, rows(curves[yarn])));
        self
    }

    /// Likewise in shear: angles (rad), each with a hinged frame's force per width (N/m).
    #[must_use]
    pub fn shear_curve(mut self, curve: &[(f64, f64)]) -> Self {
        self.set_shear_curve(rows(curve));
        self
    }

    /// Likewise in bending along each yarn: curvatures (1/m), each with its moment per width (N m/m).
    #[must_use]
    pub fn bending_curves(mut self, curves: [&[(f64, f64)]; 2]) -> Self {
        (0..2).for_each(|yarn| self.set_bending_curve(yarn, rows(curves[yarn])));
        self
    }

    /// Sets the share of the work of stretching each yarn that comes back, from 0.2 to 1. It is KES's RT.
    #[must_use]
    pub fn recovery(mut self, recovery: [f64; 2]) -> Self {
        self.curves.losses[..2].copy_from_slice(&recovery.map(|share| 1.0 - share));
        self
    }

    /// Sets the share of the work of shearing that comes back, apart from its constant [friction](Self::shear_friction).
    #[must_use]
    pub fn shear_recovery(mut self, recovery: f64) -> Self {
        self.curves.losses[2] = 1.0 - recovery;
        self
    }

    /// Sets the force per width (N/m) that friction between the yarns adds to shear. It is about half of KES's 2HG.
    #[must_use]
    pub fn shear_friction(mut self, friction: f64) -> Self {
        self.curves.shear_friction = friction;
        self
    }

    /// Makes shear stiffen from half this angle (rad), until at the whole it has gained the softer yarn's stiffness.
    #[must_use]
    pub fn jamming(mut self, angle: f64) -> Self {
        (self.curves.jamming, self.curves.is_jamming_assumed) = (Some(angle), false);
        self
    }

    pub(crate) fn set_stretch_curve(&mut self, yarn: usize, rows: Rows) {
        self.stretch[yarn] = Measure::Stretch.constant(&rows).unwrap_or(self.stretch[yarn]);
        self.curves.stretch[yarn] = rows;
    }

    pub(crate) fn set_shear_curve(&mut self, rows: Rows) {
        self.shear = Measure::Shear.constant(&rows).unwrap_or(self.shear);
        self.curves.shear = rows;
    }

    pub(crate) fn set_bending_curve(&mut self, yarn: usize, rows: Rows) {
        self.bending[yarn] = Measure::Bending.constant(&rows).unwrap_or(self.bending[yarn]);
        self.curves.bending[yarn] = rows;
    }

    /// Replaces the linear membrane by a law of the caller's own, which is evaluated on constant-strain triangles.
    /// The fabric's stiffnesses still scale its barriers and its damping, so they should be near the law's.
    #[must_use]
    pub fn membrane_law(self, law: impl Law + 'static) -> Self {
        Self { membrane_law: Some(SharedLaw(Arc::new(law))), ..self }
    }

    /// Replaces the plate's linear moments by a law of the caller's own. The fabric's rigidities must be above zero, and
    /// still give its bending length and its damping. Any [friction](Self::bending_friction) acts beside the law.
    #[must_use]
    pub fn bending_law(self, law: impl Law + 'static) -> Self {
        Self { bending_law: Some(SharedLaw(Arc::new(law))), ..self }
    }

    /// Its constants. That of a yarn's curve is the secant to its last point, and those of other curves to their first.
    pub fn constants(&self) -> FabricConstants {
        let Self {
            density,
            thickness,
            stretch,
            coupling,
            shear,
            bending,
            bending_coupling,
            bending_friction,
            limit,
            ..
        } = *self;
        let twist = self.bending_stiffness().m33;
        FabricConstants {
            density,
            thickness,
            stretch,
            coupling,
            shear,
            bending,
            bending_coupling,
            twist,
            bending_friction,
            limit,
        }
    }

    /// Each constant that it has, by its key in a card and with its unit.
    pub(crate) fn constants_mut(&mut self) -> [(&'static str, &'static str, &mut [f64]); 10] {
        use std::slice::from_mut;
        [
            ("density", "kg/m2", from_mut(&mut self.density)),
            ("thickness", "m", from_mut(&mut self.thickness)),
            ("stretch", "N/m", &mut self.stretch),
            ("coupling", "N/m", from_mut(&mut self.coupling)),
            ("shear", "N/m", from_mut(&mut self.shear)),
            ("bending", "N m", &mut self.bending),
            ("bending_coupling", "N m", from_mut(&mut self.bending_coupling)),
            ("twist", "N m", self.twist.as_mut_slice()),
            ("bending_friction", "N m/m", &mut self.bending_friction),
            ("limit", "", self.limit.as_mut_slice().as_flattened_mut()),
        ]
    }

    /// Takes the strains `(p, q, s)` to the forces per width `(N₁, N₂, N₁₂)`.
    pub(crate) fn membrane_stiffness(&self) -> Matrix3<f64> {
        orthotropic(self.stretch, self.coupling, self.shear)
    }

    /// Takes the curvatures `(κ₁₁, κ₂₂, 2 κ₁₂)` to the moments per width.
    pub(crate) fn bending_stiffness(&self) -> Matrix3<f64> {
        let isotropic_twist = ((self.bending[0] * self.bending[1]).sqrt() - self.bending_coupling) / 2.0;
        orthotropic(self.bending, self.bending_coupling, self.twist.unwrap_or(isotropic_twist))
    }

    /// The rigidity `F` of the friction in bending while it holds, and the `κᵀ F κ` at which it slips.
    pub(crate) fn friction_stiffness(&self) -> Option<(Matrix3<f64>, f64)> {
        (self.bending_friction != [0.0; 2]).then(|| {
            let (moments, yields) = (floored(self.bending_friction), yield_curvatures(self.bending_friction));
            let [warp, weft] = [0, 1].map(|yarn| moments[yarn] / yields[yarn]);
            (orthotropic([warp, weft], 0.0, (warp * weft).sqrt() / 2.0), moments[0] * yields[0])
        })
    }

    /// `(B/(density × g))^⅓` along each yarn.
    pub(crate) fn bending_lengths(&self) -> [f64; 2] {
        self.bending.map(|rigidity| (rigidity / (self.density * STANDARD_GRAVITY)).cbrt())
    }

    pub(crate) fn bends(&self) -> bool {
        self.bending != [0.0; 2]
    }

    /// Whether it is stiffer along some directions in its plane than others, as a film is not.
    pub(crate) fn has_yarns(&self) -> bool {
        !isotropic(self.membrane_stiffness())
    }

    /// Whether the direction of the warp makes no difference.
    pub(crate) fn is_isotropic(&self) -> bool {
        self.limit.is_none()
            && self.curves.is_empty()
            && self.membrane_law.is_none()
            && self.bending_law.is_none()
            && self.bending_friction[0] == self.bending_friction[1]
            && !self.has_yarns()
            && isotropic(self.bending_stiffness())
    }

    pub(super) fn check_constants(&self) -> Result<(), Impossible> {
        let positive = [
            ("density", self.density),
            ("thickness", self.thickness),
            ("stretch", self.stretch[0]),
            ("stretch", self.stretch[1]),
            ("shear", self.shear),
        ];
        for (key, value) in positive {
            require(
                is_positive(value),
                key,
                format!("a {key} of {value} is impossible"),
                "give a value above zero",
            )?;
        }
        for value in self.bending {
            require(
                is_non_negative(value),
                "bending",
                format!("a bending rigidity of {value} is impossible"),
                "give zero or more",
            )?;
        }
        let bound = (self.stretch[0] * self.stretch[1]).sqrt();
        require(
            self.coupling.abs() < bound,
            "coupling",
            format!("a coupling of {} N/m would let some strain release energy", self.coupling),
            "keep coupling² below the product of the two stretch stiffnesses",
        )?;
        let rigidity = self.bending_stiffness();
        require(
            rigidity.m11 * rigidity.m22 > 0.0 || rigidity == Matrix3::zeros(),
            "bending",
            "the fabric resists some curvatures and not others".into(),
            "give a rigidity above zero along both yarns, or zero along both and no twist",
        )?;
        require(
            !self.bends() || rigidity.m12.powi(2) < rigidity.m11 * rigidity.m22,
            "bending_coupling",
            format!("a coupling of {} N m would let some curvature release energy", rigidity.m12),
            "keep bending_coupling² below the product of the two rigidities",
        )?;
        require(
            !self.bends() || is_positive(rigidity.m33),
            "twist",
            format!("a twisting rigidity of {} is impossible", rigidity.m33),
            "give a value above zero",
        )?;
        require(
            self.bending_friction
                .iter()
                .all(|&moment| is_non_negative(moment) && (self.bends() || moment == 0.0)),
            "bending_friction",
            format!("a frictional moment of {:?} N m/m is impossible", self.bending_friction),
            "give zero or more, and a bending rigidity above zero",
        )?;
        require(
            self.bends() || self.bending_law.is_none(),
            "bending",
            "a fabric with a bending law has no rigidity".into(),
            "give about the law's own rigidity, which sets the bending length",
        )?;
        for ratio in self.limit.into_iter().flatten() {
            require(
                is_positive(ratio - 1.0),
                "limit",
                format!("a limit of {ratio} is broken at rest"),
                "give a length ratio above 1, such as 1.05 for 5 % extension",
            )?;
        }
        Ok(())
    }
}

pub(super) fn require(
    holds: bool,
    key: &'static str,
    problem: String,
    remedy: &'static str,
) -> Result<(), Impossible> {
    if holds { Ok(()) } else { Err(Impossible { key, problem, remedy }) }
}

fn rows(points: &[(f64, f64)]) -> Rows {
    points.iter().map(|&point| point.into()).skip_while(|row| *row == [0.0; 2]).collect()
}

fn orthotropic([warp, weft]: [f64; 2], coupling: f64, shear: f64) -> Matrix3<f64> {
    Matrix3::new(warp, coupling, 0.0, coupling, weft, 0.0, 0.0, 0.0, shear)
}

fn floored([warp, weft]: [f64; 2]) -> [f64; 2] {
    [warp.max(LEAST_FRICTION * weft), weft.max(LEAST_FRICTION * warp)]
}

/// Both yarns slip at one stored energy, so the one with more friction does so sooner.
pub fn yield_curvatures(friction: [f64; 2]) -> [f64; 2] {
    let [warp, weft] = floored(friction);
    [weft / warp, warp / weft].map(|ratio| YIELD_CURVATURE * ratio.sqrt())
}

/// A pair as a card has it, to six digits.
pub fn pair_text(values: [f64; 2]) -> String {
    let [warp, weft] = values.map(|value| format!("{value:.5e}").parse().unwrap_or(value));
    if warp == weft { format!("{warp:?}") } else { format!("[{warp:?}, {weft:?}]") }
}

fn isotropic(k: Matrix3<f64>) -> bool {
    (k.m11 - k.m22).abs().max((k.m11 - k.m12 - 2.0 * k.m33).abs()) <= 1e-4 * k.m11
}
