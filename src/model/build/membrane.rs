//! A cloth's in-plane terms.

use super::Parts;
use crate::energy::{self, Barrier, Collapse, YarnLimit};
use crate::model::{Cloth, Membrane, Piece};

pub fn add(cloth: &Cloth, piece: &Piece, parts: &mut Parts) {
    let fabric = &cloth.fabric;
    let triangles =
        || piece.frames.iter().enumerate().map(|(triangle, frame)| (piece.gauge(triangle), frame.area));
    let elements = match cloth.membrane {
        Membrane::ConstantStrain => triangles()
            .map(|(gauge, area)| energy::Membrane { gauge, stiffness: fabric.membrane_stiffness() * area }),
    };
    parts.terms.add("membrane", elements.collect());
    let limit = |ratios| {
        triangles()
            .map(move |(gauge, area)| Barrier { gauge, bound: YarnLimit::new(area, fabric.stretch, ratios) })
    };
    parts.terms.add("limit", fabric.limit.into_iter().flat_map(limit).collect());
    let collapse =
        triangles().map(|(gauge, area)| Barrier { gauge, bound: Collapse::new(area, fabric.shear) });
    parts.terms.add("collapse", if fabric.bending == [0.0; 2] { Vec::new() } else { collapse.collect() });
}
