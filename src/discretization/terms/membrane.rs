//! A cloth's in-plane terms.

use std::sync::Arc;

use super::locking_free;
use super::parts::Parts;
use super::supports::Supports;
use crate::description::{CutCloth, Membrane};
use crate::discretization::history::MEMBRANE_HISTORY;
use crate::discretization::piece::Piece;
use crate::element;
use crate::element::{Barrier, Collapse, MaterialPoint, StrainOperator, YarnLimit};
use crate::material::Fabric;
use crate::numerics::math::Vec3;

/// Returns the membrane's elements: one for each triangle, then one for each patch or none. A lattice has none at all.
/// `held` has the supports, and where each vertex starts.
pub fn add(
    cloth: &CutCloth,
    piece: &Piece,
    held: (&Supports, &[Vec3]),
    parts: &mut Parts,
) -> Arc<[element::Membrane]> {
    let count = if cloth.material.fabric().is_some() { piece.frames.len() } else { 0 };
    let triangles = || {
        (0..count).map(|triangle| {
            (piece.strain_operator(triangle), piece.frames[triangle].area, piece.fabric(triangle))
        })
    };
    let law_width = piece.history_width(|fabric| &fabric.membrane_law);
    let has_program_law = piece.fabric_of.iter().any(|&fabric| piece.fabrics[fabric].has_own_membrane());
    let first = parts.history.add(piece.index, MEMBRANE_HISTORY, law_width.unwrap_or(0), count);
    let constant_strain = |(triangle, (operator, area, fabric)): (usize, (_, f64, &Fabric))| {
        let law = piece.membrane_law(triangle, area, first(triangle));
        element::Membrane { operator, material: MaterialPoint::new(fabric.membrane_stiffness() * area, law) }
    };
    // A program's law cannot be split between triangles and patches. Nor can that of wrinkles, but those let the triangles bend.
    let is_locking_free = cloth.membrane == Membrane::LockingFree && count > 0 && !piece.wrinkles();
    let elements: Arc<[_]> = match is_locking_free && !has_program_law {
        true => locking_free::elements(piece, held, cloth.damping, &first, parts).into(),
        false => triangles().enumerate().map(constant_strain).collect(),
    };
    parts.history.membranes.extend(law_width.map(|_| elements.clone()));
    parts.warnings.extend((is_locking_free && has_program_law).then(|| {
        "its membrane law is evaluated on constant-strain triangles, which make a stiff sheet too stiff in bending".into()
    }));
    parts.terms.add_elastic("membrane", &elements, cloth.damping);
    elements
}

/// Returns the strains that the limit acts on, each with its fabric's place. A triangle's own strain has the error of the mesh in it, and
/// a limit on that would lock. So the locking-free membrane limits the mean round each vertex.
pub fn add_limit(cloth: &CutCloth, piece: &Piece, parts: &mut Parts) -> Vec<(StrainOperator, usize)> {
    let limited: Vec<_> = if !piece.has_limit() || cloth.material.fabric().is_none() {
        Vec::new()
    } else if cloth.membrane == Membrane::LockingFree {
        let stars = piece.patches.iter().map(|patch| &patch.triangles);
        stars.map(|star| (piece.mean_operator(star), piece.area(star), piece.fabric_of[star[0]])).collect()
    } else {
        let of_triangle = |triangle| {
            (piece.strain_operator(triangle), piece.frames[triangle].area, piece.fabric_of[triangle])
        };
        (0..piece.frames.len()).map(of_triangle).collect()
    };
    let barrier = |(operator, area, fabric): &(StrainOperator, f64, usize)| {
        let fabric = &piece.fabrics[*fabric];
        Some(Barrier {
            bound: YarnLimit::new(*area, fabric.stretch, fabric.limit?),
            operator: operator.clone(),
        })
    };
    parts.terms.add_limit(limited.iter().filter_map(barrier).collect());
    limited.into_iter().map(|(operator, _, fabric)| (operator, fabric)).collect()
}

pub fn add_collapse(piece: &Piece, parts: &mut Parts) {
    let bending =
        (0..piece.frames.len()).filter(|&triangle| piece.is_sheet() && piece.fabric(triangle).bends());
    let barrier = |triangle: usize| Barrier {
        operator: piece.strain_operator(triangle),
        bound: Collapse::new(piece.frames[triangle].area, piece.fabric(triangle).shear, Collapse::CRUSHED),
    };
    parts.terms.add("collapse", bending.map(barrier).collect());
}
