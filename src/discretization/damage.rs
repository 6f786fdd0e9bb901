//! What has torn, and what can.

use std::collections::BTreeSet;

use super::piece::Piece;
use crate::element::Spring;

/// The lips of a tear rest this share of the opening apart that the strain of tearing gives an edge.
const KERF: f64 = 0.1;

/// What has torn of one cloth.
#[derive(Clone, Default, PartialEq)]
pub struct Damage {
    /// In turn, each vertex that was split, and the triangles that got the new one.
    pub splits: Vec<(usize, Vec<usize>)>,
    /// The springs, counted as they are made.
    pub broken: BTreeSet<usize>,
}

/// A spring that can break.
pub struct Breakable {
    pub cloth: usize,
    pub index: usize,
    pub spring: Spring,
    pub strain: f64,
}

/// How far the lips of a piece's tears are taken to be cut back, if it tears at `strain`.
pub fn kerf(piece: &Piece, strain: f64) -> f64 {
    let shortest =
        piece.surface.edges.iter().map(|edge| piece.rest_length(edge)).fold(f64::INFINITY, f64::min);
    (KERF * strain.min(1.0) * shortest).min(piece.fabrics[0].thickness)
}
