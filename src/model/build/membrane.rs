//! A cloth's in-plane terms.

use std::sync::Arc;

use super::Parts;
use super::locking_free;
use super::supports::Supports;
use crate::energy::{self, Barrier, Collapse, YarnLimit};
use crate::model::{Cloth, Membrane, Piece};

/// Returns the membrane's elements: one for each triangle, then one for each vertex or none.
pub fn add(cloth: &Cloth, piece: &Piece, supports: &Supports, parts: &mut Parts) -> Arc<[energy::Membrane]> {
    let fabric = &cloth.fabric;
    let triangles =
        || piece.frames.iter().enumerate().map(|(triangle, frame)| (piece.gauge(triangle), frame.area));
    let elements: Arc<[_]> = match cloth.membrane {
        Membrane::ConstantStrain => triangles()
            .map(|(gauge, area)| energy::Membrane { gauge, stiffness: fabric.membrane_stiffness() * area })
            .collect(),
        Membrane::LockingFree => locking_free::elements(fabric, piece, supports, parts).into(),
    };
    parts.terms.add_shared("membrane", elements.clone());
    let limit = |ratios| {
        triangles()
            .map(move |(gauge, area)| Barrier { gauge, bound: YarnLimit::new(area, fabric.stretch, ratios) })
    };
    parts.terms.add("limit", fabric.limit.into_iter().flat_map(limit).collect());
    let collapse =
        triangles().map(|(gauge, area)| Barrier { gauge, bound: Collapse::new(area, fabric.shear) });
    parts.terms.add("collapse", if fabric.bends() { collapse.collect() } else { Vec::new() });
    elements
}
