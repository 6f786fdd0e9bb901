//! What is sewn along a line: an elastic's pull, and a seam's weight.

use super::parts::Parts;
use super::refinement::Level;
use crate::description::{CutCloth, ModelError, Part};
use crate::discretization::piece::Piece;
use crate::element::Spring;
use crate::numerics::math::is_positive;

/// Each edge of an elastic's line has its share of the elastic's length.
pub fn add(cloth: &CutCloth, level: &Level, piece: &Piece, parts: &mut Parts) -> Result<(), ModelError> {
    for (index, (elastic, line)) in cloth.elastics.iter().zip(&level.elastics).enumerate() {
        Part::Listed("elastic", index).require(
            is_positive(elastic.stiffness) && elastic.length.is_none_or(is_positive),
            "has no stiffness, or no length",
            "give both above zero, as in stiffness = \"20 N\" and length = \"60 cm\"",
        )?;
        let lips = level.lips_of(line);
        let whole: f64 = lips.iter().map(|(edge, share)| share * piece.rest_length(edge)).sum();
        let springs = lips.iter().map(|(edge, share)| {
            let length = piece.rest_length(edge) * elastic.length.unwrap_or(whole) / whole;
            let (nodes, stiffness) =
                (edge.ends.map(|end| piece.node(end)), share * elastic.stiffness / length);
            Spring { nodes, stiffness, stiffening: 0.0, length, is_cable: true }
        });
        parts.terms.add("elastic", springs.collect());
    }
    Ok(())
}

/// Adds the seams' mass to the vertices' `masses`. `share` is what a vertex bears, over half the length of the edges beside it.
pub fn add_weights(level: &Level, piece: &Piece, share: impl Fn(usize) -> f64, masses: &mut [f64]) {
    for (edge, joint) in
        piece.surface.edges.iter().filter_map(|edge| Some((edge, level.joints.get(&edge.key())?)))
    {
        edge.ends
            .iter()
            .for_each(|&end| masses[end] += joint.weight * share(end) * piece.rest_length(edge) / 2.0);
    }
}
