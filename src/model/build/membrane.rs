//! A cloth's in-plane terms.

use super::Parts;
use crate::energy::{self, YarnLimit};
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
    let limits = fabric.limit.into_iter().flat_map(|ratios| {
        triangles().map(move |(gauge, area)| YarnLimit::new(gauge, area, fabric.stretch, ratios))
    });
    parts.terms.add("limit", limits.collect());
}
