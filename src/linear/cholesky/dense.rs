//! The dense work in one front. Columns are stored one after another.

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::linear::LinearError;
use crate::math::{add_scaled, vectorized};

/// Up to this many columns are factorised one by one.
const NARROW: usize = 8;
/// A product with more multiplications than this is cut in two. The cuts do not depend on the threads.
const PRODUCTS_PER_TASK: usize = 6_000_000;

/// Replaces the columns by those of the Cholesky factor. `top` is the row of the first one's diagonal.
pub fn factorize(columns: &mut [f64], height: usize, top: usize) -> Result<(), LinearError> {
    let width = columns.len() / height;
    if width <= NARROW {
        return vectorized(
            #[inline(always)]
            || factorize_narrow(columns, height, top),
        );
    }
    let half = (width / 2).next_multiple_of(NARROW);
    let (left, right) = columns.split_at_mut(half * height);
    factorize(left, height, top)?;
    let done = MatRef::from_column_major_slice(left, height, half).get(top + half.., ..);
    let rest = MatMut::from_column_major_slice_mut(right, height, width - half).get_mut(top + half.., ..);
    subtract_product(rest, Accum::Add, done, done.get(..width - half, ..));
    factorize(right, height, top + half)
}

#[inline(always)]
fn factorize_narrow(columns: &mut [f64], height: usize, top: usize) -> Result<(), LinearError> {
    for index in 0..columns.len() / height {
        let (done, rest) = columns.split_at_mut(index * height);
        // Every column starts on the same row, above its diagonal too, so that their vectors line up.
        let (fours, tail) = rest[top..height].as_chunks_mut::<4>();
        for earlier in done.chunks_exact(height) {
            let (factor, (sources, source_tail)) = (-earlier[top + index], earlier[top..].as_chunks::<4>());
            for (four, source) in fours.iter_mut().zip(sources) {
                add_scaled(four, factor, source);
            }
            add_scaled(tail, factor, source_tail);
        }
        let column = &mut rest[top + index..height];
        if !(column[0] > 0.0 && column[0].is_finite()) {
            return Err(LinearError::Indefinite);
        }
        let scale = 1.0 / column[0].sqrt();
        for value in column {
            *value *= scale;
        }
    }
    Ok(())
}

/// Sets the lower triangle of `update` to `−B Bᵀ`, where `B` is the part of the columns below their own rows.
pub fn set_update(update: &mut [f64], columns: &[f64], height: usize) {
    let width = columns.len() / height;
    let below = MatRef::from_column_major_slice(columns, height, width).get(width.., ..);
    negative_square(MatMut::from_column_major_slice_mut(update, height - width, height - width), below);
}

fn negative_square(target: MatMut<'_, f64>, factor: MatRef<'_, f64>) {
    let (size, whole) = (factor.nrows(), BlockStructure::Rectangular);
    if size * size * factor.ncols() <= 2 * PRODUCTS_PER_TASK || size < 384 {
        return triangular::matmul(
            target,
            BlockStructure::TriangularLower,
            Accum::Replace,
            factor,
            whole,
            factor.transpose(),
            whole,
            -1.0,
            Par::Seq,
        );
    }
    let ((first, _, corner, second), (upper, lower)) =
        (target.split_at_mut(size / 2, size / 2), factor.split_at_row(size / 2));
    let triangles = || {
        [(first, upper), (second, lower)]
            .into_par_iter()
            .for_each(|(target, factor)| negative_square(target, factor))
    };
    rayon::join(triangles, || subtract_product(corner, Accum::Replace, lower, upper));
}

/// With `−left × rightᵀ`.
fn subtract_product(target: MatMut<'_, f64>, how: Accum, left: MatRef<'_, f64>, right: MatRef<'_, f64>) {
    if left.nrows() * left.ncols() * right.nrows() <= PRODUCTS_PER_TASK || left.nrows() < 384 {
        return matmul(target, how, left, right.transpose(), -1.0, Par::Seq);
    }
    let (targets, lefts) = (target.split_at_row_mut(left.nrows() / 2), left.split_at_row(left.nrows() / 2));
    rayon::join(
        || subtract_product(targets.0, how, lefts.0, right),
        || subtract_product(targets.1, how, lefts.1, right),
    );
}
