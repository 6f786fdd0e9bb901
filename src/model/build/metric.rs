//! The norm in which Newton's steps are measured.

use nalgebra_sparse::{CooMatrix, CscMatrix};

use crate::energy::{Node, Potential};
use crate::math::extent;
use crate::model::Piece;

/// A translation by the size of the cloth counts as a rotation of this many radians.
const TRANSLATION: f64 = 0.1;

/// `|s|² = Σ |sᵢ − sⱼ|² / Σ L²` over the links, plus a little for translation.
///
/// That is the mean square of the rotation in a step, which is what a quadratic model of a sheet
/// gets wrong, whatever the mesh or the unit of length. A multiple of it acts as a uniform tension,
/// which is also what a slack or compressed sheet lacks.
pub fn rotation_metric(
    potential: &Potential,
    links: &[([Node; 2], f64)],
    pieces: &[Piece],
) -> CscMatrix<f64> {
    let size = potential.pattern.size();
    let mut metric = CooMatrix::new(size, size);
    let weight = 1.0 / links.iter().map(|link| link.1 * link.1).sum::<f64>();
    for ([from, to], _) in links {
        for (a, b) in potential.layout.unknowns(*from).zip(potential.layout.unknowns(*to)) {
            for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
                metric.push(row, column, sign * weight);
            }
        }
    }
    let largest = pieces.iter().map(|piece| extent(&piece.surface.positions)).fold(0.0, f64::max);
    // A lone point mass has no size, and any length serves.
    let length = if largest > 0.0 { largest } else { 1.0 };
    let points: usize = pieces.iter().map(|piece| piece.nodes.len()).sum();
    (0..size)
        .for_each(|unknown| metric.push(unknown, unknown, (TRANSLATION / length).powi(2) / points as f64));
    CscMatrix::from(&metric)
}
