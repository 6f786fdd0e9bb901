//! The triangles round each vertex that are free to strain.

use super::split::Split;
use crate::discretization::piece::Piece;
use crate::numerics::math::Vec3;

/// Some of the triangles round a vertex that are free to strain.
pub struct Star {
    pub triangles: Vec<usize>,
    /// A third of the triangles' area.
    pub area: f64,
}

impl Star {
    /// The side of an equilateral triangle of their mean area.
    pub fn edge(&self) -> f64 {
        (4.0 * 3_f64.sqrt() * self.area / self.triangles.len() as f64).sqrt()
    }
}

/// What the elements and their enhanced strains are both made from.
pub struct Stars<'a> {
    pub piece: &'a Piece,
    /// Where each vertex starts, and is held if it is pinned.
    pub starts: &'a [Vec3],
    /// For each triangle, whether it can strain.
    pub can_strain: Vec<bool>,
    /// For each vertex, and for each of the piece's patches.
    pub stars: Vec<Star>,
    pub patches: Vec<Star>,
    /// For each fabric.
    pub splits: Vec<Split>,
}

impl Stars<'_> {
    pub fn split(&self, triangle: usize) -> &Split {
        &self.splits[self.piece.fabric_of[triangle]]
    }

    pub fn split_of_patch(&self, patch: usize) -> &Split {
        self.split(self.piece.patches[patch].triangles[0])
    }
}
