//! Fields as a gauge of finite length would read them.
//!
//! The stress at a point support or in a seam's corner has no limit, and that of stiff yarns is noisy on any mesh. Its mean over a fixed length
//! converges. That mean `ū` solves `ū − r² ∇²ū = u` on each panel, with no flux across its edges (Peerlings and others, 1996), so it keeps
//! a uniform field and every field's integral.

use std::f64::consts::FRAC_1_SQRT_2;

use nalgebra_sparse::{CooMatrix, CsrMatrix};

use super::piece::{Patch, Piece};
use crate::description::Cloth;
use crate::numerics::linear::cg;
use crate::numerics::math::Vec3;

/// The default gauge, as a share of the cloth's size. It is about two edges of a usual mesh, which resolves no narrower peak.
const GAUGE: f64 = 0.1;
/// The gauge's length over `r`. Three quarters of the weight are within half that length.
const OVER_RADIUS: f64 = 4.0;
/// A patch of flat triangles with edges `h` spreads a field by a variance of `h²/4` along each axis, and a gauge by `2 r²`. So it is a gauge of `√2 h`,
/// whose square is this many times a triangle's area.
const MESH_SQUARE: f64 = 4.62;
/// A field is extrapolated to no gauge that is finer than the mesh's over this, since that would raise its noise too.
pub const MOST_EXCESS: f64 = 2.0;
/// The residual that conjugate gradients leave, relative to the field's.
const TOLERANCE: f64 = 1e-7;

impl Cloth {
    /// Its gauge, if it has this `area`.
    pub(crate) fn gauge_for(&self, area: f64) -> f64 {
        self.gauge.unwrap_or(GAUGE * area.sqrt())
    }
}

/// What a gauge reads of a field that has one of the `values` for each patch.
pub fn over_gauge(piece: &Piece, gauge: f64, values: &[Vec3]) -> Vec<Vec3> {
    smoothed(piece, &|_| gauge * gauge, values)
}

/// What a gauge reads of the `values` of flat triangles, which are means already. The squares of successive gauges add, so only the rest is applied. Where the
/// mesh has more than all of it, the field is extrapolated from two gauges as that at a crack's tip, which goes as their power −½.
pub fn over_gauge_of_flat(piece: &Piece, gauge: f64, values: &[Vec3]) -> Vec<Vec3> {
    let of_mesh = |facet: usize| MESH_SQUARE * piece.frames[facet].area;
    let mut gauged = smoothed(piece, &|facet| (gauge * gauge - of_mesh(facet)).max(0.0), values);
    if (0..piece.frames.len()).any(|facet| of_mesh(facet) > gauge * gauge) {
        let doubled = smoothed(piece, &|facet| 3.0 * of_mesh(facet), values);
        for (index, patch) in piece.patches.iter().enumerate() {
            let excess = (own_gauge(piece, patch) / gauge).clamp(1.0, MOST_EXCESS);
            gauged[index] +=
                (values[index] - doubled[index]) * ((excess.sqrt() - 1.0) / (1.0 - FRAC_1_SQRT_2));
        }
    }
    gauged
}

/// The gauge that a patch of flat triangles is a mean over.
pub fn own_gauge(piece: &Piece, patch: &Patch) -> f64 {
    (MESH_SQUARE * 3.0 * piece.area(&patch.triangles) / patch.triangles.len() as f64).sqrt()
}

/// Given the `square` of the gauge in each facet.
fn smoothed(piece: &Piece, square: &dyn Fn(usize) -> f64, values: &[Vec3]) -> Vec<Vec3> {
    let areas = Vec::from_iter(piece.patches.iter().map(|patch| piece.area(&patch.triangles)));
    // Only the departure from the mean is solved for, so a uniform field is kept to rounding.
    let mean = values.iter().zip(&areas).map(|(value, &area)| value * area).sum::<Vec3>()
        / areas.iter().sum::<f64>();
    let rhs = Vec::from_iter(values.iter().zip(&areas).map(|(value, &area)| (value - mean) * area));
    solve(&matrix(piece, &areas, square), &rhs).iter().map(|departure| mean + departure).collect()
}

/// `M + r² L`, of linear triangles between the patches.
fn matrix(piece: &Piece, areas: &[f64], square: &dyn Fn(usize) -> f64) -> CsrMatrix<f64> {
    let (mut corners, mut entries) =
        (vec![Vec::new(); piece.frames.len()], CooMatrix::new(areas.len(), areas.len()));
    for (index, patch) in piece.patches.iter().enumerate() {
        entries.push(index, index, areas[index]);
        for &facet in &patch.triangles {
            let corner = piece.surface.triangles[facet].iter().position(|&vertex| vertex == patch.vertex);
            corners[facet].extend(corner.map(|corner| (index, piece.frames[facet].gradient(corner))));
        }
    }
    for (facet, corners) in corners.iter().enumerate() {
        let weight = square(facet) / OVER_RADIUS.powi(2) * piece.frames[facet].area;
        for ((row, a), (column, b)) in corners.iter().flat_map(|a| corners.iter().map(move |b| (a, b))) {
            entries.push(*row, *column, weight * a.dot(b));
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
