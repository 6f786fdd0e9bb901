//! The norm in which Newton's steps are measured.

use nalgebra_sparse::{CooMatrix, CscMatrix};

use crate::element::{Node, Potential};

/// A translation by the size of the cloth counts as a rotation of this many radians.
const TRANSLATION: f64 = 0.1;
/// A cubic triangle's slope counts for this share of a link. Without that, a shorter step would turn it just as far.
const SLOPE: f64 = 0.03;
/// The energy is quadratic in the elements' other unknowns, so they count for next to nothing.
const INTERNAL: f64 = 1e-6;

/// `|s|² = Σ L (|sᵢ − sⱼ|/L)² / Σ L` over the links of length `L`, plus a little for translation.
///
/// That is the mean square of the rotation in a step, which is what a quadratic model of a sheet
/// gets wrong, whatever the mesh or the unit of length. A multiple of it acts as a tension,
/// which is also what a slack or compressed sheet lacks.
pub fn rotation_metric(
    potential: &Potential,
    links: &[([Node; 2], f64)],
    slopes: &[(Node, f64)],
    length: f64,
) -> CscMatrix<f64> {
    let size = potential.pattern.size();
    let mut metric = CooMatrix::new(size, size);
    let total: f64 = links.iter().map(|link| link.1).sum();
    for ([from, to], span) in links {
        let weight = 1.0 / (span * total);
        for (a, b) in potential.layout.unknowns(*from).zip(potential.layout.unknowns(*to)) {
            for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
                metric.push(row, column, sign * weight);
            }
        }
    }
    for &(node, span) in slopes {
        let unknown = potential.layout.unknowns(node).start;
        metric.push(unknown, unknown, SLOPE / (span * total));
    }
    let points = potential.layout.nodes().filter(|&node| potential.layout.unknowns(node).len() == 3).count();
    for unknowns in potential.layout.nodes().map(|node| potential.layout.unknowns(node)) {
        let weight =
            (TRANSLATION / length).powi(2) / points as f64 * if unknowns.len() == 3 { 1.0 } else { INTERNAL };
        unknowns.for_each(|unknown| metric.push(unknown, unknown, weight));
    }
    CscMatrix::from(&metric)
}
