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
use crate::fabric::Fabric;
use crate::model::Piece;

/// The triangles round a vertex that are free to strain.
#[derive(Clone, Default)]
struct Patch {
    triangles: Vec<usize>,
    /// A third of theirs.
    area: f64,
}

impl Patch {
    /// The side of an equilateral triangle of their mean area.
    fn edge(&self) -> f64 {
        (4.0 * 3_f64.sqrt() * self.area / self.triangles.len() as f64).sqrt()
    }
}

/// One element for each triangle, then one for each vertex if the fabric has stiff yarns.
pub fn elements(fabric: &Fabric, piece: &Piece, supports: &Supports, parts: &mut Parts) -> Vec<Membrane> {
    let strains: Vec<_> =
        piece.surface.triangles.iter().map(|corners| !supports.move_as_one(corners)).collect();
    let patch = |mut triangles: Vec<usize>| {
        triangles.retain(|&triangle| strains[triangle]);
        Patch { area: triangles.iter().map(|&triangle| piece.frames[triangle].area / 3.0).sum(), triangles }
    };
    let patches: Vec<_> = piece.surface.stars().into_iter().map(patch).collect();
    let split = Split::new(&fabric.membrane_stiffness());
    let relief = Relief::new(fabric, piece, supports, &strains, &patches, &split, parts);

    let mut elements = Vec::new();
    for (triangle, frame) in piece.frames.iter().enumerate() {
        let mut gauge = piece.gauge(triangle);
        if strains[triangle] {
            relief.add_to_triangle(triangle, &mut gauge);
        }
        elements.push(Membrane { gauge, stiffness: split.on_triangles * frame.area });
    }
    for (vertex, patch) in patches.iter().enumerate().filter(|_| !split.stiff_modes.is_empty()) {
        let shares = patch
            .triangles
            .iter()
            .map(|&triangle| (piece.gauge(triangle), piece.frames[triangle].area / (3.0 * patch.area)));
        let mut gauge = Gauge::mean(shares);
        relief.add_to_vertex(vertex, &mut gauge);
        elements.push(Membrane { gauge, stiffness: split.on_vertices * patch.area });
    }
    elements
}
