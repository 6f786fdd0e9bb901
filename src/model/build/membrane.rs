//! A cloth's in-plane terms.

use std::sync::Arc;

use super::Parts;
use super::locking_free;
use super::supports::Supports;
use crate::energy::{self, Barrier, Collapse, YarnLimit};
use crate::model::cloth::Material;
use crate::model::{Cloth, Membrane, Piece};

/// Returns the membrane's elements: one for each triangle, then one for each patch or none. A lattice has none at all.
pub fn add(cloth: &Cloth, piece: &Piece, supports: &Supports, parts: &mut Parts) -> Arc<[energy::Membrane]> {
    let count = if matches!(cloth.material, Material::Fabric(_)) { piece.frames.len() } else { 0 };
    let triangles = || {
        (0..count)
            .map(|triangle| (piece.gauge(triangle), piece.frames[triangle].area, piece.fabric(triangle)))
    };
    let elements: Arc<[_]> = match cloth.membrane {
        Membrane::LockingFree if count > 0 => {
            locking_free::elements(piece, supports, cloth.damping, parts).into()
        }
        _ => triangles()
            .map(|(gauge, area, fabric)| energy::Membrane {
                gauge,
                stiffness: fabric.membrane_stiffness() * area,
            })
            .collect(),
    };
    parts.terms.add_elastic("membrane", &elements, cloth.damping);
    let limits = triangles().filter_map(|(gauge, area, fabric)| {
        Some(Barrier { gauge, bound: YarnLimit::new(area, fabric.stretch, fabric.limit?) })
    });
    parts.terms.add_limit(limits.collect());
    let bending = triangles().filter(|triangle| triangle.2.bends());
    parts.terms.add(
        "collapse",
        bending
            .map(|(gauge, area, fabric)| Barrier { gauge, bound: Collapse::new(area, fabric.shear) })
            .collect(),
    );
    elements
}
