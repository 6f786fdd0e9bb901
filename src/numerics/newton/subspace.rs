//! The trust-region problem on a few vectors.
//!
//! With `A = H + σW`, the exact solution `−(H + λW)⁻¹g` for any multiplier `λ` near `σ` lies close
//! to the Krylov space of `A⁻¹W` on `A⁻¹g`, and so does the most negative mode of `H`. One factor
//! therefore serves every radius.

use nalgebra::{DMatrix, DVector};

use super::failure::Failure;
use super::system::System;
use crate::numerics::math::{add_scaled, dot};

/// Enough to find the multiplier to the last bit, even just beside its pole. The problem has only a few unknowns.
const BISECTIONS: usize = 100;
/// What is left of a vector below this share of its length has lost half its digits to cancellation.
const SPANNED: f64 = 1e-8;

#[derive(Default)]
pub struct Subspace {
    /// Orthonormal in `W`.
    basis: Vec<Vec<f64>>,
    /// `W` times each vector of the basis.
    duals: Vec<Vec<f64>>,
    hessian: DMatrix<f64>,
    gradient: Vec<f64>,
    /// The longest step for which the model holds, if there is a limit besides the radius.
    pub reach: Option<f64>,
    /// `g·A⁻¹g`, if it began with Newton's step.
    pub worth: f64,
}

/// The model's minimiser within a radius.
pub struct Step {
    pub vector: Vec<f64>,
    pub norm: f64,
    /// `g·d`.
    pub slope: f64,
    /// `d·Hd`.
    pub curvature: f64,
    /// `λ`: zero when the step is inside the region.
    pub multiplier: f64,
    /// Whether it ends at the subspace's reach.
    pub is_at_reach: bool,
}

impl Step {
    /// The model's decrease over a `fraction` of the step.
    pub fn decrease(&self, fraction: f64) -> f64 {
        -fraction * (self.slope + fraction * self.curvature / 2.0)
    }
}

impl Subspace {
    /// Adds a direction, unless it is already spanned.
    pub fn add(&mut self, system: &System, mut vector: Vec<f64>) -> bool {
        let mut removed = 0.0;
        for _ in 0..2 {
            for (known, dual) in self.basis.iter().zip(&self.duals) {
                let overlap = dot(dual, &vector);
                add_scaled(&mut vector, -overlap, known);
                removed += overlap * overlap;
            }
        }
        let mut dual = system.metric.times(&vector);
        let norm = dot(&vector, &dual).max(0.0).sqrt();
        if norm <= SPANNED * f64::sqrt(removed) || !norm.is_finite() {
            return false;
        }
        vector.iter_mut().chain(&mut dual).for_each(|value| *value /= norm);
        let image = system.hessian.times(&vector);
        self.gradient.push(dot(&system.gradient, &vector));
        self.duals.push(dual);
        self.basis.push(vector);
        let last = self.basis.len() - 1;
        self.hessian.resize_mut(last + 1, last + 1, 0.0);
        for (index, known) in self.basis.iter().enumerate() {
            let entry = dot(known, &image);
            self.hessian[(index, last)] = entry;
            self.hessian[(last, index)] = entry;
        }
        true
    }

    /// Continues the Krylov sequence from the last vector, by up to `count` more.
    pub fn extend(&mut self, system: &mut System, count: usize) -> Result<(), Failure> {
        for _ in 0..count {
            let Some(dual) = self.duals.last() else { break };
            let next = system.solve_roughly(dual)?;
            if !self.add(system, next) {
                break;
            }
        }
        Ok(())
    }

    /// The least of `d·Hd / d·Wd` here: an upper bound on the least eigenvalue.
    pub fn least_curvature(&self) -> f64 {
        self.hessian.symmetric_eigenvalues().min()
    }

    pub fn step(&self, radius: f64) -> Step {
        let reach = self.reach.filter(|&reach| reach <= radius);
        let radius = reach.unwrap_or(radius);
        let gradient = DVector::from_column_slice(&self.gradient);
        let eigen = self.hessian.clone().symmetric_eigen();
        let (modal, multiplier) =
            solve_diagonal(&eigen.eigenvalues, &eigen.eigenvectors.tr_mul(&gradient), radius);
        let weights = &eigen.eigenvectors * modal;
        let mut vector = vec![0.0; self.basis[0].len()];
        for (weight, direction) in weights.iter().zip(&self.basis) {
            add_scaled(&mut vector, *weight, direction);
        }
        Step {
            vector,
            norm: weights.norm(),
            slope: gradient.dot(&weights),
            curvature: weights.dot(&(&self.hessian * &weights)),
            multiplier,
            is_at_reach: reach.is_some(),
        }
    }
}

/// Minimises `Σ gᵢ yᵢ + ½ hᵢ yᵢ²` for `|y| ≤ radius`: `yᵢ = −gᵢ/(hᵢ + λ)`, with the least `λ ≥ 0`
/// that keeps every `hᵢ + λ` positive and `y` inside (Moré and Sorensen, 1983).
fn solve_diagonal(curvatures: &DVector<f64>, slopes: &DVector<f64>, radius: f64) -> (DVector<f64>, f64) {
    let (softest, least) = curvatures.argmin();
    let pole = (-least).max(0.0);
    let at = |excess: f64| {
        slopes.zip_map(curvatures, |g, h| if g == 0.0 { 0.0 } else { -g / (h + pole + excess) })
    };
    if least > 0.0 && at(0.0).norm() <= radius {
        return (at(0.0), 0.0);
    }
    let (mut low, mut high) = (0.0, slopes.norm() / radius);
    for _ in 0..BISECTIONS {
        let middle = (low + high) / 2.0;
        *(if at(middle).norm() > radius { &mut low } else { &mut high }) = middle;
    }
    let mut step = at(high);
    if least < 0.0 {
        // At a saddle the gradient has no part along the unstable mode, which must still be taken.
        let spare = (radius * radius - step.norm_squared()).max(0.0);
        step[softest] = (step[softest].powi(2) + spare).sqrt().copysign(step[softest]);
    }
    (step, pole + high)
}
