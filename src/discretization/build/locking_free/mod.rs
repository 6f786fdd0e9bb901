//! The membrane that does not lock.
//!
//! Flat triangles cannot follow a smooth deformation without a small error in each one's strain.
//! Constant-strain triangles charge that error at the full stiffness, and lock in two ways. Each has
//! its own cure, and neither changes the energy of a uniform strain.
//!
//! - In the plane, stiff yarns hold back soft shear. [`split`] moves the yarns' stiffness onto the
//!   strain's mean round each vertex.
//! - Out of the plane, every vertex must keep its angle sum, which forbids smooth bending.
//!   [`enhanced_strain`] takes up the part of the angle defect that is too fine for the mesh to resolve.

mod enhanced_strain;
mod split;
mod stars;

use self::enhanced_strain::EnhancedStrain;
use self::split::Split;
use self::stars::{Star, Stars};
use super::parts::Parts;
use super::supports::Supports;
use crate::discretization::piece::Piece;
use crate::element::Membrane;

/// One element for each triangle, then one for each patch if a fabric has stiff yarns.
pub fn elements(piece: &Piece, supports: &Supports, damping: f64, parts: &mut Parts) -> Vec<Membrane> {
    let strains: Vec<_> =
        piece.surface.triangles.iter().map(|corners| !supports.move_as_one(corners)).collect();
    let star = |mut triangles: Vec<usize>| {
        triangles.retain(|&triangle| strains[triangle]);
        Star { area: piece.area(&triangles), triangles }
    };
    let mesh = Stars {
        piece,
        stars: piece.surface.stars().into_iter().map(star).collect(),
        patches: piece.patches.iter().map(|patch| star(patch.triangles.clone())).collect(),
        splits: piece.fabrics.iter().map(|fabric| Split::new(&fabric.membrane_stiffness())).collect(),
        strains,
    };
    let enhanced = EnhancedStrain::new(&mesh, supports, damping, parts);

    let mut elements = Vec::new();
    for (triangle, frame) in piece.frames.iter().enumerate() {
        let mut operator = piece.strain_operator(triangle);
        if mesh.strains[triangle] {
            enhanced.add_to_triangle(triangle, &mut operator);
        }
        elements.push(Membrane::linear(operator, mesh.split(triangle).on_triangles * frame.area));
    }
    let has_stiff_yarns = mesh.splits.iter().any(|split| !split.stiff_modes.is_empty());
    for (index, patch) in mesh.patches.iter().enumerate().filter(|_| has_stiff_yarns) {
        let mut operator = piece.mean_operator(&patch.triangles);
        enhanced.add_to_patch(index, &mut operator);
        elements.push(Membrane::linear(operator, mesh.split_of_patch(index).on_vertices * patch.area));
    }
    elements
}
