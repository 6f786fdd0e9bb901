//! Fields as a gauge of finite length would read them.
//!
//! The stress at a point support or in a seam's corner has no limit, and that of stiff yarns is noisy on any mesh. Its mean over a fixed length
//! converges. That mean `ū` solves `ū − r² ∇²ū = u` on each panel, with no flux across its edges (Peerlings and others, 1996), so it keeps
//! a uniform field and every field's integral.

use nalgebra::{DMatrix, DVector};
use nalgebra_sparse::{CooMatrix, CsrMatrix};

use super::piece::Piece;
use crate::numerics::math::Vec3;

/// The gauge's length over `r`. Three quarters of the weight are within half that length.
const OVER_RADIUS: f64 = 4.0;
/// The residual that conjugate gradients leave, relative to the field's.
const TOLERANCE: f64 = 1e-8;

/// `values` has one for each patch.
pub fn over_gauge(piece: &Piece, gauge: f64, values: &[Vec3]) -> Vec<Vec3> {
    let areas =
        DVector::from_iterator(values.len(), piece.patches.iter().map(|patch| piece.area(&patch.triangles)));
    let matrix = matrix(piece, &areas, gauge / OVER_RADIUS);
    let mut field = DMatrix::from_fn(values.len(), 3, |patch, part| values[patch][part]);
    for mut column in field.column_iter_mut() {
        let mean = solve(&matrix, &column.component_mul(&areas), column.clone_owned());
        column.copy_from(&mean);
    }
    field.row_iter().map(|row| Vec3::from_iterator(row.iter().copied())).collect()
}

/// `M + r² L`, of linear triangles between the patches.
fn matrix(piece: &Piece, areas: &DVector<f64>, radius: f64) -> CsrMatrix<f64> {
    let (mut corners, mut entries) =
        (vec![Vec::new(); piece.frames.len()], CooMatrix::new(areas.len(), areas.len()));
    for (index, patch) in piece.patches.iter().enumerate() {
        entries.push(index, index, areas[index]);
        for &facet in &patch.triangles {
            let corner = piece.surface.triangles[facet].iter().position(|&vertex| vertex == patch.vertex);
            corners[facet].extend(corner.map(|corner| (index, piece.frames[facet].gradient(corner))));
        }
    }
    for (corners, frame) in corners.iter().zip(&piece.frames) {
        for ((row, a), (column, b)) in corners.iter().flat_map(|a| corners.iter().map(move |b| (a, b))) {
            entries.push(*row, *column, radius * radius * frame.area * a.dot(b));
        }
    }
    CsrMatrix::from(&entries)
}

/// By conjugate gradients from `x`, scaled by the diagonal.
fn solve(matrix: &CsrMatrix<f64>, rhs: &DVector<f64>, mut x: DVector<f64>) -> DVector<f64> {
    let (diagonal, mut residual) =
        (DVector::from_column_slice(matrix.diagonal_as_csr().values()), rhs - matrix * &x);
    let mut direction = residual.component_div(&diagonal);
    let (mut square, enough) =
        (residual.dot(&direction), TOLERANCE.powi(2) * rhs.dot(&rhs.component_div(&diagonal)));
    for _ in 0..x.len() {
        if square <= enough {
            break;
        }
        let product: DVector<f64> = matrix * &direction;
        let step = square / direction.dot(&product);
        x.axpy(step, &direction, 1.0);
        residual.axpy(-step, &product, 1.0);
        let (scaled, before) = (residual.component_div(&diagonal), square);
        square = residual.dot(&scaled);
        direction = scaled + direction * (square / before);
    }
    x
}
