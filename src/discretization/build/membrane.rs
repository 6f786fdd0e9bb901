//! A cloth's in-plane terms.

use std::sync::Arc;

use nalgebra::Matrix3;

use super::locking_free;
use super::parts::Parts;
use super::supports::Supports;
use crate::description::{Cloth, Material, Membrane};
use crate::discretization::history::MEMBRANE_HISTORY;
use crate::discretization::piece::Piece;
use crate::element;
use crate::element::{Barrier, Collapse, LawPoint, MaterialPoint, YarnLimit};
use crate::material::Fabric;

/// Returns the membrane's elements: one for each triangle, then one for each patch or none. A lattice has none at all.
pub fn add(cloth: &Cloth, piece: &Piece, supports: &Supports, parts: &mut Parts) -> Arc<[element::Membrane]> {
    let count = if matches!(cloth.material, Material::Fabric(_)) { piece.frames.len() } else { 0 };
    let triangles = || {
        (0..count).map(|triangle| {
            (piece.strain_operator(triangle), piece.frames[triangle].area, piece.fabric(triangle))
        })
    };
    let law_width = piece.history_width(|fabric| &fabric.membrane_law);
    let first = parts.history.add(piece.index, MEMBRANE_HISTORY, law_width.unwrap_or(0), count);
    let constant_strain = |(triangle, (operator, area, fabric)): (usize, (_, f64, &Fabric))| {
        let law = fabric
            .membrane_law
            .as_ref()
            .map(|law| LawPoint::new(law, Matrix3::identity(), area, first(triangle)));
        element::Membrane { operator, material: MaterialPoint::new(fabric.membrane_stiffness() * area, law) }
    };
    // The enhanced strains are made from the linear law's compliance, and would fail the patch test under another.
    let is_locking_free = cloth.membrane == Membrane::LockingFree && count > 0;
    let elements: Arc<[_]> = match is_locking_free && law_width.is_none() {
        true => locking_free::elements(piece, supports, cloth.damping, parts).into(),
        false => triangles().enumerate().map(constant_strain).collect(),
    };
    if law_width.is_some() {
        parts.history.membranes.push(elements.clone());
        parts.warnings.extend(is_locking_free.then(|| {
            "its membrane law is evaluated on constant-strain triangles, which make a stiff sheet too stiff in bending".into()
        }));
    }
    parts.terms.add_elastic("membrane", &elements, cloth.damping);
    let limits = piece.yarn_operators(&elements).filter_map(|(operator, area, fabric)| {
        Some(Barrier {
            bound: YarnLimit::new(area, fabric.stretch, fabric.limit?),
            operator: operator.clone(),
        })
    });
    parts.terms.add_limit(limits.collect());
    let bending = triangles().filter(|triangle| triangle.2.bends());
    parts.terms.add(
        "collapse",
        bending
            .map(|(operator, area, fabric)| Barrier { operator, bound: Collapse::new(area, fabric.shear) })
            .collect(),
    );
    elements
}
