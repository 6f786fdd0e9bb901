//! The membrane that does not lock.
//!
//! Flat triangles cannot follow a smooth deformation without a small error in each one's strain.
//! Constant-strain triangles charge that error at the full stiffness, and lock in two ways. Each has
//! its own cure, and neither changes the energy of a uniform strain.
//!
//! - In the plane, stiff yarns hold back soft shear. [`split`] moves the yarns' stiffness onto the
//!   strain's mean round each vertex.
//! - Out of the plane, every vertex must keep its angle sum, which forbids smooth bending.
//!   [`relief`] forgives the part of the angle defect that is too fine for the mesh to resolve.

mod relief;
mod split;

use relief::Relief;
use split::Split;

use super::Parts;
use super::supports::Supports;
use crate::energy::{Gauge, Membrane};
use crate::model::Piece;

/// Some of the triangles round a vertex that are free to strain.
struct Star {
    triangles: Vec<usize>,
    /// A third of theirs.
    area: f64,
}

impl Star {
    /// The side of an equilateral triangle of their mean area.
    fn edge(&self) -> f64 {
        (4.0 * 3_f64.sqrt() * self.area / self.triangles.len() as f64).sqrt()
    }
}

/// What the elements and their relief are both made from.
struct Sheet<'a> {
    piece: &'a Piece,
    /// For each triangle, whether it can strain.
    strains: Vec<bool>,
    /// For each vertex, and for each of the piece's patches.
    stars: Vec<Star>,
    patches: Vec<Star>,
    /// For each fabric.
    splits: Vec<Split>,
}

impl Sheet<'_> {
    fn split(&self, triangle: usize) -> &Split {
        &self.splits[self.piece.fabric_of[triangle]]
    }

    fn split_of_patch(&self, patch: usize) -> &Split {
        self.split(self.piece.patches[patch].triangles[0])
    }
}

/// One element for each triangle, then one for each patch if a fabric has stiff yarns.
pub fn elements(piece: &Piece, supports: &Supports, damping: f64, parts: &mut Parts) -> Vec<Membrane> {
    let strains: Vec<_> =
        piece.surface.triangles.iter().map(|corners| !supports.move_as_one(corners)).collect();
    let star = |mut triangles: Vec<usize>| {
        triangles.retain(|&triangle| strains[triangle]);
        Star { area: piece.area(&triangles), triangles }
    };
    let sheet = Sheet {
        piece,
        stars: piece.surface.stars().into_iter().map(star).collect(),
        patches: piece.patches.iter().map(|patch| star(patch.triangles.clone())).collect(),
        splits: piece.fabrics.iter().map(|fabric| Split::new(&fabric.membrane_stiffness())).collect(),
        strains,
    };
    let relief = Relief::new(&sheet, supports, damping, parts);

    let mut elements = Vec::new();
    for (triangle, frame) in piece.frames.iter().enumerate() {
        let mut gauge = piece.gauge(triangle);
        if sheet.strains[triangle] {
            relief.add_to_triangle(triangle, &mut gauge);
        }
        elements.push(Membrane { gauge, stiffness: sheet.split(triangle).on_triangles * frame.area });
    }
    let has_stiff_yarns = sheet.splits.iter().any(|split| !split.stiff_modes.is_empty());
    for (index, patch) in sheet.patches.iter().enumerate().filter(|_| has_stiff_yarns) {
        let shares = patch
            .triangles
            .iter()
            .map(|&triangle| (piece.gauge(triangle), piece.frames[triangle].area / (3.0 * patch.area)));
        let mut gauge = Gauge::mean(shares);
        relief.add_to_patch(index, &mut gauge);
        elements.push(Membrane { gauge, stiffness: sheet.split_of_patch(index).on_vertices * patch.area });
    }
    elements
}
