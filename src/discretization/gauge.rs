//! Fields as a gauge of finite length would read them.
//!
//! The stress at a point support or in a seam's corner has no limit, and that of stiff yarns is noisy on any mesh. Its mean over a fixed length
//! converges. That mean `ū` solves `ū − r² ∇²ū = u` on each panel, with no flux across its edges (Peerlings and others, 1996), so it keeps
//! a uniform field and every field's integral.

use nalgebra_sparse::{CooMatrix, CsrMatrix};

use super::piece::Piece;
use crate::numerics::math::Vec3;

/// The gauge's length over `r`. Three quarters of the weight are within half that length.
const OVER_RADIUS: f64 = 4.0;
/// The residual that conjugate gradients leave, relative to the field's.
const TOLERANCE: f64 = 1e-7;

/// `values` has one for each patch.
pub fn over_gauge(piece: &Piece, gauge: f64, values: &[Vec3]) -> Vec<Vec3> {
    let areas = Vec::from_iter(piece.patches.iter().map(|patch| piece.area(&patch.triangles)));
    let rhs = Vec::from_iter(values.iter().zip(&areas).map(|(value, &area)| value * area));
    solve(&matrix(piece, &areas, gauge / OVER_RADIUS), &rhs, values.into())
}

/// `M + r² L`, of linear triangles between the patches.
fn matrix(piece: &Piece, areas: &[f64], radius: f64) -> CsrMatrix<f64> {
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

/// By conjugate gradients from `x`, scaled by the diagonal. The three parts share each pass over the matrix.
fn solve(matrix: &CsrMatrix<f64>, rhs: &[Vec3], mut x: Vec<Vec3>) -> Vec<Vec3> {
    let ((starts, columns, entries), diagonal) = (matrix.csr_data(), matrix.diagonal_as_csr());
    let times = |field: &[Vec3]| {
        let row = |ends: &[usize]| {
            (ends[0]..ends[1]).map(|entry| field[columns[entry]] * entries[entry]).sum::<Vec3>()
        };
        Vec::from_iter(starts.windows(2).map(row))
    };
    let scaled = |field: &[Vec3]| {
        Vec::from_iter(field.iter().zip(diagonal.values()).map(|(value, &entry)| value / entry))
    };
    let dot = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.dot(b)).sum::<f64>();
    let mut residual = Vec::from_iter(rhs.iter().zip(times(&x)).map(|(rhs, image)| rhs - image));
    let mut direction = scaled(&residual);
    let (mut square, enough) = (dot(&residual, &direction), TOLERANCE.powi(2) * dot(rhs, &scaled(rhs)));
    for _ in 0..x.len() {
        if square <= enough {
            break;
        }
        let product = times(&direction);
        let step = square / dot(&direction, &product);
        x.iter_mut().zip(&direction).for_each(|(x, direction)| *x += direction * step);
        residual.iter_mut().zip(product).for_each(|(residual, product)| *residual -= product * step);
        let (next, before) = (scaled(&residual), square);
        square = dot(&residual, &next);
        direction
            .iter_mut()
            .zip(next)
            .for_each(|(direction, next)| *direction = next + *direction * (square / before));
    }
    x
}
