//! A membrane that bears no compression. Its energy is the least over all wrinklings `P ⪰ 0`, which shorten it at no cost (Pipkin, 1986).
//!
//! That energy has no stiffness across wrinkles, and none at all where it is slack. So two small terms are added:
//!
//! ```text
//! W(E) = min over P ≻ 0 of [W₀(E + P) − μ log det P] + η (tr C − 2 − log det C)/4,    C = I + 2E
//! ```
//!
//! The barrier rounds the corners between taut, wrinkled and slack. With `K` the fabric's stiffness, `μ = σ²/K` leaves a stress of about `σ` in cloth at rest,
//! and an error of `σ²/S` in a larger stress `S`. The last term is a very soft rubber. Without it nothing would decide where spare cloth lies, and an edge
//! that bears no load would shrink to a line.

use nalgebra::Matrix3;

use super::fabric::Fabric;
use super::law::SharedLaw;
use crate::numerics::math::Vec3;

/// `det C` at a tenth of the area.
const LEAST_DETERMINANT: f64 = 0.01;
/// `η` is at least so large that the barrier shortens unloaded cloth by no more than this strain.
const NEUTRAL: f64 = 0.1;
/// Both searches converge quadratically, so this only caps their loops.
const MAX_STEPS: usize = 60;
/// A relative step after which the next would be rounding.
const CONVERGED: f64 = 1e-8;

/// A linear law in the axes `y` in which its energy is `|y|²/2`, and `det S = j (y₀² − κ₁ y₁² − κ₂ y₂²)`.
#[derive(Clone, Debug)]
struct Cone {
    /// From `y` to the stress.
    axes: Matrix3<f64>,
    compliance: Matrix3<f64>,
    j: f64,
    kappa: [f64; 2],
}

/// What a point does at a strain.
pub struct Relaxed {
    pub energy: f64,
    pub stress: Vec3,
    pub tangent: Matrix3<f64>,
    /// `E + P`, which is the strain of the yarns.
    pub elastic: Vec3,
}

impl Cone {
    fn new(stiffness: Matrix3<f64>) -> Option<Self> {
        let factor = stiffness.cholesky()?;
        let determinant = Matrix3::new(0.0, 0.5, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, -1.0);
        let eigen =
            (factor.l().transpose() * determinant * factor.l()).try_symmetric_eigen(f64::EPSILON, 200)?;
        let (first, j) = eigen.eigenvalues.argmax();
        let order = [0, 1, 2].map(|step| (first + step) % 3);
        let axes = Matrix3::from_columns(&order.map(|index| factor.l() * eigen.eigenvectors.column(index)));
        let kappa = [1, 2].map(|place| -eigen.eigenvalues[order[place]] / j);
        Some(Self { axes: axes * axes.m11.signum(), compliance: factor.inverse(), j, kappa })
    }

    /// With `g` the strain in these axes, the stress has `yᵢ = gᵢ/(1 + λ κᵢ)` and `y₀² = 2μ/λ + Σ κᵢ yᵢ²`, where `(1 − λ) y₀ = g₀`.
    /// That falls as `λ` rises, so it has one root. The energy is only the barrier's part, `μ log det S`, less that at rest under a law with `usual` as its `j`.
    fn relax(&self, strain: Vec3, mu: f64, usual: f64) -> Relaxed {
        let (g, [a, b]) = (self.axes.tr_mul(&strain), self.kappa);
        // The stress, its derivative by λ, and the shares 1/(1 + λ κᵢ).
        let at = |lambda: f64| {
            let shares = self.kappa.map(|kappa| 1.0 / (1.0 + lambda * kappa));
            let (y1, y2, barrier) = (g.y * shares[0], g.z * shares[1], 2.0 * mu / lambda);
            let (y0, d1, d2) =
                ((barrier + a * y1 * y1 + b * y2 * y2).sqrt(), -a * y1 * shares[0], -b * y2 * shares[1]);
            (
                Vec3::new(y0, y1, y2),
                Vec3::new((a * y1 * d1 + b * y2 * d2 - barrier / (2.0 * lambda)) / y0, d1, d2),
                shares,
            )
        };
        let [taut, slack] =
            [g.x * g.x - a * g.y * g.y - b * g.z * g.z, g.x * g.x - g.y * g.y / a - g.z * g.z / b];
        let mut lambda = if g.x > 0.0 && taut > 0.0 {
            2.0 * mu / (taut + 2.0 * mu)
        } else if g.x < 0.0 && slack > 0.0 {
            1.0 + slack / (2.0 * mu)
        } else {
            1.0
        };
        let [mut low, mut high] = [0.0, f64::INFINITY];
        for _ in 0..MAX_STEPS {
            let (y, slope, _) = at(lambda);
            let step = ((1.0 - lambda) * y.x - g.x) / (lambda * (y.x - (1.0 - lambda) * slope.x));
            *if step > 0.0 { &mut low } else { &mut high } = lambda;
            // Newton's step in λ on the way up, and in 1/λ on the way down.
            let next = if step > 0.0 { lambda * (1.0 + step) } else { lambda / (1.0 - step) };
            if step.abs() < CONVERGED || !next.is_finite() {
                lambda = next;
                break;
            }
            lambda = if next > low && next < high { next } else { (low * high).sqrt() };
        }
        let (y, slope, shares) = at(lambda);
        let across = Vec3::new(0.0, -slope.y / y.x, -slope.z / y.x);
        let of_lambda = (Vec3::x() - across * (1.0 - lambda)) / ((1.0 - lambda) * slope.x - y.x);
        let in_axes = slope * of_lambda.transpose()
            + Vec3::x() * across.transpose()
            + Matrix3::from_diagonal(&Vec3::new(0.0, shares[0], shares[1]));
        let stress = self.axes * y;
        Relaxed {
            energy: mu * ((self.j / (usual * lambda)).ln() - 1.0),
            stress,
            tangent: self.axes * in_axes.symmetric_part() * self.axes.transpose(),
            elastic: self.compliance * stress,
        }
    }
}

#[derive(Clone, Debug)]
pub struct TensionField {
    linear: Cone,
    /// `W₀`, unless that is the linear law.
    pub law: Option<SharedLaw>,
    stiffness: f64,
    /// The least `σ`, at which a solve ends, and the most (N/m).
    pub smoothing: [f64; 2],
    /// The least `η` (N/m).
    residue: f64,
}

impl TensionField {
    /// A fabric's tension field, unless its stiffness overflows.
    pub fn new(fabric: &Fabric, smoothing: [f64; 2], residue: f64) -> Option<Self> {
        Some(Self {
            linear: Cone::new(fabric.membrane_stiffness())?,
            law: fabric.membrane_law.clone(),
            stiffness: fabric.stretch[0].max(fabric.stretch[1]),
            smoothing,
            residue,
        })
    }

    /// With `σ` at `factor` times its least, or else at its most.
    pub fn respond(&self, strain: Vec3, history: &[f64], factor: f64) -> Relaxed {
        let mu = (factor * self.smoothing[0]).min(self.smoothing[1]).powi(2) / self.stiffness;
        let (relaxed, weight) =
            (self.relax(strain, history, mu), (mu / NEUTRAL.powi(2)).max(self.residue) / 4.0);
        let [p, q, s] = strain.into();
        let (swelling, rate) =
            (2.0 * (p + q) + 4.0 * p * q - s * s, Vec3::new(2.0 + 4.0 * q, 2.0 + 4.0 * p, -2.0 * s));
        // Below the least determinant, the logarithm goes on as its parabola.
        let within = swelling.max(LEAST_DETERMINANT - 1.0);
        let (inverse, beyond) = (1.0 / (1.0 + within), (swelling - within) / (1.0 + within));
        let (logarithm, slope) = (within.ln_1p() + beyond - beyond * beyond / 2.0, inverse * (1.0 - beyond));
        let curvature = Matrix3::new(0.0, 4.0, 0.0, 4.0, 0.0, 0.0, 0.0, 0.0, -2.0);
        Relaxed {
            energy: relaxed.energy + weight * (2.0 * (p + q) - logarithm),
            stress: relaxed.stress + (Vec3::new(2.0, 2.0, 0.0) - rate * slope) * weight,
            tangent: relaxed.tangent
                + (rate * rate.transpose() * (inverse * inverse) - curvature * slope) * weight,
            ..relaxed
        }
    }

    fn relax(&self, strain: Vec3, history: &[f64], mu: f64) -> Relaxed {
        let mut relaxed = self.linear.relax(strain, mu, self.linear.j);
        let Some(law) = self.law.as_ref().filter(|law| relaxed.elastic.z.abs() >= law.0.linear_range())
        else {
            return Relaxed {
                energy: relaxed.energy + relaxed.stress.dot(&relaxed.elastic) / 2.0,
                ..relaxed
            };
        };
        // Each step relaxes the law's tangent about the last elastic strain. It is shortened while the steps do not shrink.
        let (mut elastic, mut last, mut share) = (relaxed.elastic, f64::INFINITY, 1.0_f64);
        for _ in 0..MAX_STEPS {
            let response = law.0.respond(elastic.into(), history);
            let cone = Cone::new(response.tangent.into()).unwrap_or_else(|| self.linear.clone());
            let offset = cone.compliance * Vec3::from(response.stress) - elastic;
            relaxed = cone.relax(strain + offset, mu, self.linear.j);
            let step = relaxed.elastic - offset - elastic;
            share = if step.norm() < last { (1.5 * share).min(1.0) } else { share / 2.0 };
            (elastic, last) = (elastic + step * share, step.norm());
            if last <= CONVERGED * elastic.norm() {
                break;
            }
        }
        Relaxed { energy: relaxed.energy + law.0.respond(elastic.into(), history).energy, elastic, ..relaxed }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;
    use crate::numerics::math::Random;

    fn woven(random: &mut Random) -> Fabric {
        let [warp, weft, shear] = [(); 3].map(|()| 1e3 * 30_f64.powf(random.signed()));
        Fabric::woven(0.1, 1e-4, [warp, weft], shear, [0.0; 2])
            .coupling(0.6 * random.fraction() * (warp * weft).sqrt())
    }

    /// Unless it is taut, the energy is the most that one tension along any direction `t` gives: `(t·E t)²/2c`, with `c` the compliance along that.
    #[test]
    fn the_energy_is_pipkins() {
        let mut random = Random::new(0);
        for _ in 0..300 {
            let (fabric, strain) = (woven(&mut random), 0.01 * random.vector());
            let (stiffness, compliance) =
                (fabric.membrane_stiffness(), fabric.membrane_stiffness().try_inverse().unwrap());
            let along = |step: i32| {
                let (sin, cos) = (f64::from(step) * std::f64::consts::PI / 2e4).sin_cos();
                let stress = Vec3::new(cos * cos, sin * sin, sin * cos);
                stress.dot(&strain).max(0.0).powi(2) / (2.0 * stress.dot(&(compliance * stress)))
            };
            let stress = stiffness * strain;
            let is_taut = stress.x > 0.0 && stress.x * stress.y > stress.z * stress.z;
            let energy =
                if is_taut { stress.dot(&strain) / 2.0 } else { (0..20_000).map(along).fold(0.0, f64::max) };
            let field = TensionField::new(&fabric, [1e-5; 2], 0.0).unwrap();
            assert_relative_eq!(
                field.respond(strain, &[], 1.0).energy,
                energy,
                max_relative = 1e-4,
                epsilon = 1e-9
            );
        }
    }

    #[test]
    fn the_derivatives_are_exact() {
        let mut random = Random::new(1);
        for case in 0..600 {
            let mut fabric = woven(&mut random);
            fabric.curves.stretch[0] =
                if case % 2 == 0 { Vec::new() } else { vec![[0.005, 3.0], [0.02, 30.0]] };
            let fabric = if case % 2 == 0 { fabric } else { fabric.coupling(0.0).with_laws() };
            let field = TensionField::new(&fabric, [0.3; 2], 0.5).unwrap();
            let (strain, step) =
                (random.vector() * if case % 3 == 0 { 0.55 } else { 0.01 }, 1e-8 * random.vector());
            let [here, ahead, behind] =
                [0.0, 1.0, -1.0].map(|by| field.respond(strain + step * by, &[], 1.0));
            assert_relative_eq!(
                here.stress.dot(&step),
                (ahead.energy - behind.energy) / 2.0,
                epsilon = 1e-12 * (1.0 + here.stress.norm())
            );
            assert_relative_eq!(
                here.tangent * step,
                (ahead.stress - behind.stress) / 2.0,
                epsilon = 1e-11 * here.tangent.norm()
            );
        }
    }
}
