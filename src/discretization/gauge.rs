//! Fields as a gauge of finite length would read them.
//!
//! The stress at a point support or in a seam's corner has no limit, and that of stiff yarns is noisy on any mesh. Its mean over a fixed length
//! converges. That mean `ū` solves `ū − r² ∇²ū = u` on each panel, with no flux across its edges (Peerlings and others, 1996), so it keeps
//! a uniform field and every field's integral.

use nalgebra_sparse::{CooMatrix, CsrMatrix};

use super::piece::Piece;
use crate::numerics::linear::cg;
use crate::numerics::math::Vec3;

/// The gauge's length over `r`. Three quarters of the weight are within half that length.
const OVER_RADIUS: f64 = 4.0;
/// The residual that conjugate gradients leave, relative to the field's.
const TOLERANCE: f64 = 1e-7;

/// `values` has one for each patch.
pub fn over_gauge(piece: &Piece, gauge: f64, values: &[Vec3]) -> Vec<Vec3> {
    let areas = Vec::from_iter(piece.patches.iter().map(|patch| piece.area(&patch.triangles)));
    // Only the departure from the mean is solved for, so a uniform field is kept to rounding.
    let mean = values.iter().zip(&areas).map(|(value, &area)| value * area).sum::<Vec3>()
        / areas.iter().sum::<f64>();
    let rhs = Vec::from_iter(values.iter().zip(&areas).map(|(value, &area)| (value - mean) * area));
    solve(&matrix(piece, &areas, gauge / OVER_RADIUS), &rhs)
        .iter()
        .map(|departure| mean + departure)
        .collect()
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

/// By conjugate gradients, scaled by the diagonal. The three parts share each pass over the matrix.
fn solve(matrix: &CsrMatrix<f64>, rhs: &[Vec3]) -> Vec<Vec3> {
    let ((starts, columns, entries), diagonal) = (matrix.csr_data(), matrix.diagonal_as_csr());
    let times = |field: &[f64], image: &mut [f64]| {
        let field = field.as_chunks::<3>().0;
        for (image, ends) in image.as_chunks_mut().0.iter_mut().zip(starts.windows(2)) {
            *image = (ends[0]..ends[1])
                .map(|entry| Vec3::from(field[columns[entry]]) * entries[entry])
                .sum::<Vec3>()
                .into();
        }
    };
    let scaled = |field: &[f64], image: &mut [f64]| {
        (0..field.len()).for_each(|index| image[index] = field[index] / diagonal.values()[index / 3]);
    };
    let rhs = Vec::from_iter(rhs.iter().flatten().copied());
    let mut solution = vec![0.0; rhs.len()];
    cg::solve(&times, &scaled, &rhs, &mut solution, TOLERANCE, rhs.len());
    solution.chunks(3).map(Vec3::from_column_slice).collect()
}
