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

use std::sync::Arc;

use nalgebra::Matrix3;

use self::enhanced_strain::EnhancedStrain;
use self::split::Split;
use self::stars::{Star, Stars};
use super::parts::Parts;
use super::supports::Supports;
use crate::discretization::history::PATCH_HISTORY;
use crate::discretization::piece::Piece;
use crate::element::{LawPoint, MaterialPoint, Membrane};
use crate::material::{Fabric, MembraneLaw, SharedLaw};
use crate::numerics::math::Vec3;

/// One element for each triangle, then one for each patch if a fabric has stiff yarns. `starts` has each vertex's first place, and `first` gives the place of each triangle's history.
pub fn elements(
    piece: &Piece,
    (supports, starts): (&Supports, &[Vec3]),
    damping: f64,
    first: &dyn Fn(usize) -> usize,
    parts: &mut Parts,
) -> Vec<Membrane> {
    let can_strain: Vec<_> =
        piece.surface.triangles.iter().map(|corners| !supports.move_as_one(corners)).collect();
    let star = |mut triangles: Vec<usize>| {
        triangles.retain(|&triangle| can_strain[triangle]);
        Star { area: piece.area(&triangles), triangles }
    };
    let mesh = Stars {
        piece,
        starts,
        stars: piece.surface.stars().into_iter().map(star).collect(),
        patches: piece.patches.iter().map(|patch| star(patch.triangles.clone())).collect(),
        splits: piece.fabrics.iter().map(|fabric| Split::new(&fabric.membrane_stiffness())).collect(),
        can_strain,
    };
    let enhanced = EnhancedStrain::new(&mesh, supports, damping, parts);

    let laws = Vec::from_iter(piece.fabrics.iter().zip(&mesh.splits).map(|(fabric, split)| {
        [&split.on_triangles, &split.on_vertices, &fabric.membrane_stiffness()]
            .map(|stiffness| part_of_law(fabric, stiffness))
    }));
    let material = |stiffness: Matrix3<f64>, law: &Option<SharedLaw>, area: f64, first: usize| {
        MaterialPoint::new(
            stiffness * area,
            law.as_ref().map(|law| LawPoint::new(law, Matrix3::identity(), area, first)),
        )
    };

    let mut elements = Vec::new();
    for (triangle, frame) in piece.frames.iter().enumerate() {
        let mut operator = piece.strain_operator(triangle);
        let laws = &laws[piece.fabric_of[triangle]];
        // A triangle that is pinned whole is in no vertex's mean, so it keeps all of its stiffness.
        let (stiffness, law) = if mesh.can_strain[triangle] {
            enhanced.add_to_triangle(triangle, &mut operator);
            (mesh.split(triangle).on_triangles, &laws[0])
        } else {
            (piece.fabric(triangle).membrane_stiffness(), &laws[2])
        };
        let material = material(stiffness, law, frame.area, first(triangle));
        elements.push(Membrane { operator, material });
    }
    let has_stiff_yarns = mesh.splits.iter().any(|split| !split.stiff_modes.is_empty());
    let width = piece.history_width(|fabric| &fabric.membrane_law).filter(|_| has_stiff_yarns);
    let first = parts.history.add(piece.index, PATCH_HISTORY, width.unwrap_or(0), mesh.patches.len());
    for (index, patch) in mesh.patches.iter().enumerate().filter(|_| has_stiff_yarns) {
        let mut operator = piece.mean_operator(&patch.triangles);
        enhanced.add_to_patch(index, &mut operator);
        let law = &laws[piece.fabric_of[piece.patches[index].triangles[0]]][1];
        let material = material(mesh.split_of_patch(index).on_vertices, law, patch.area, first(index));
        elements.push(Membrane { operator, material });
    }
    elements
}

/// Each curve of a measured law is split as its constant is.
fn part_of_law(fabric: &Fabric, stiffness: &Matrix3<f64>) -> Option<SharedLaw> {
    let shares = stiffness.diagonal().component_div(&fabric.membrane_stiffness().diagonal());
    let part = || SharedLaw(Arc::new(MembraneLaw::of(fabric).part(shares.into(), stiffness.m12)));
    fabric.curves.has_membrane().then(part)
}
