//! The largest eigenvalues of `A φ = θ B φ`, for symmetric `A` and positive definite `B`, by Davidson's method in blocks.
//!
//! It needs only products, and a rough inverse of `B` such as a factor in single precision. A block finds each of several equal eigenvalues.

use nalgebra::DMatrix;

use crate::numerics::math::{Random, add_scaled, dot};
use crate::numerics::sorting::Sorting;

/// So many more than are wanted are improved, which keeps the last one apart from those that are left out.
const SPARE: usize = 3;
/// The basis is cut back to its best vectors when it has this many blocks.
const BLOCKS: usize = 5;
/// Well separated eigenvalues take about ten rounds.
const MAX_ROUNDS: usize = 60;
/// The square of a converged vector's relative residual, which is about the relative error of its value.
const TOLERANCE: f64 = 1e-6;
/// What is left of a vector below this share of its square is rounding.
const SPANNED: f64 = 1e-14;

type Product<'a> = &'a dyn Fn(&[f64]) -> Vec<f64>;

pub struct Pencil<'a> {
    pub size: usize,
    pub a: Product<'a>,
    pub b: Product<'a>,
    /// Its results are zero at the unknowns that are held.
    pub inverse: Product<'a>,
}

/// `φ`, `A φ` and `B φ`.
type Images = [Vec<f64>; 3];

impl Pencil<'_> {
    /// At most `count` positive eigenvalues with their vectors, from the largest down to the first that has not converged. Also a lower
    /// bound on the largest.
    pub fn largest(&self, count: usize) -> (Vec<(f64, Vec<f64>)>, f64) {
        let (block, mut random, mut basis, mut found) =
            (count + SPARE, Random::new(0), Vec::new(), Vec::new());
        let noise = |_| (self.inverse)(&random.noise(self.size));
        let (mut fresh, mut bound) = (Vec::from_iter((0..block).map(noise)), f64::NEG_INFINITY);
        for _ in 0..MAX_ROUNDS {
            let known = basis.len();
            fresh.drain(..).for_each(|vector| self.extend(&mut basis, vector));
            if basis.len() == known {
                break;
            }
            let is_full = basis.len() >= BLOCKS * block;
            let best = ritz_pairs(&basis, if is_full { 2 * block } else { block });
            found.clear();
            bound = best.first().map_or(bound, |pair| pair.0);
            for (index, (value, [vector, by_a, by_b])) in best.iter().take(block).enumerate() {
                let mut residual = by_a.clone();
                add_scaled(&mut residual, -value, by_b);
                let correction = (self.inverse)(&residual);
                if dot(&residual, &correction) > TOLERANCE * value * value {
                    fresh.push(correction);
                } else if found.len() == index && index < count && *value > 0.0 {
                    found.push((*value, vector.clone()));
                }
            }
            if found.len() == count {
                break;
            }
            if is_full {
                basis = best.into_iter().map(|pair| pair.1).collect();
            }
        }
        (found, bound)
    }

    /// Adds to a `basis` that is orthonormal in `B`, unless that spans the `vector`.
    fn extend(&self, basis: &mut Vec<Images>, mut vector: Vec<f64>) {
        let mut removed = 0.0;
        for [known, _, by_b] in basis.iter().chain(basis.iter()) {
            let overlap = dot(by_b, &vector);
            add_scaled(&mut vector, -overlap, known);
            removed += overlap * overlap;
        }
        let by_b = (self.b)(&vector);
        let square = dot(&vector, &by_b);
        if square > SPANNED * removed && square.is_normal() {
            let by_a = (self.a)(&vector);
            basis.push(
                [vector, by_a, by_b].map(|image| image.iter().map(|entry| entry / square.sqrt()).collect()),
            );
        }
    }
}

/// The `count` largest eigenvalues within the span of a `basis`, in order.
fn ritz_pairs(basis: &[Images], count: usize) -> Vec<(f64, Images)> {
    let lower =
        |row: usize, column: usize| if row < column { 0.0 } else { dot(&basis[row][0], &basis[column][1]) };
    let eigen = DMatrix::from_fn(basis.len(), basis.len(), lower).symmetric_eigen();
    let mut order = Vec::from_iter(0..basis.len());
    order.order_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let pair = |index: usize| {
        let combined = |part: usize| {
            let mut sum = vec![0.0; basis[0][0].len()];
            let weighted = basis.iter().zip(eigen.eigenvectors.column(index));
            weighted.for_each(|(images, &weight)| add_scaled(&mut sum, weight, &images[part]));
            sum
        };
        (eigen.eigenvalues[index], [0, 1, 2].map(combined))
    };
    order.into_iter().take(count).map(pair).collect()
}
