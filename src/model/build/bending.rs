//! A cloth's bending term.

use super::Parts;
use super::supports::Supports;
use crate::energy::{Fold, Hinge};
use crate::math::Vec3;
use crate::mesh::Edge;
use crate::model::{Bending, Cloth, Piece, Rest};

pub fn add(cloth: &Cloth, piece: &Piece, supports: &Supports, parts: &mut Parts) {
    let sheet = Sheet { cloth, piece, supports };
    match cloth.bending {
        Bending::Hinge => parts
            .terms
            .add("bending", piece.surface.edges.iter().filter_map(|edge| sheet.hinge(edge)).collect()),
    }
}

struct Sheet<'a> {
    cloth: &'a Cloth,
    piece: &'a Piece,
    supports: &'a Supports,
}

impl Sheet<'_> {
    fn is_rigid(&self, triangle: usize) -> bool {
        self.supports.move_as_one(&self.piece.surface.triangles[triangle])
    }

    /// The fold at an edge, and its four vertices. A boundary edge has one only if it is clamped.
    fn fold(&self, edge: &Edge) -> Option<([usize; 4], Fold)> {
        let surface = &self.piece.surface;
        let (second_tip, offset) = match edge.second {
            Some(wing) => (surface.tip(wing), Vec3::zeros()),
            None => (edge.ends[0], self.jaw(edge, self.supports.clamped_axes(edge)?)),
        };
        let vertices = [edge.ends[0], edge.ends[1], surface.tip(edge.first), second_tip];
        let mut corners = vertices.map(|vertex| surface.positions[vertex]);
        corners[3] += offset;
        let rest_angle = match self.cloth.rest {
            Rest::Mesh => Fold::angle(corners),
            Rest::Unbent => 0.0,
        };
        Some((vertices, Fold { points: [0, 1, 2, 3], offset, rest_angle }))
    }

    /// The fixed direction in which a clamp continues the cloth past a boundary edge.
    fn jaw(&self, edge: &Edge, held: [bool; 3]) -> Vec3 {
        let surface = &self.piece.surface;
        let outward = surface.along(edge).cross(&surface.area_vector(edge.first.triangle).normalize());
        // On a plane of symmetry the edge slides and turns in the plane, and only the plane's normal stays square to it.
        let along_held = Vec3::from_fn(|axis, _| if held[axis] { outward[axis] } else { 0.0 });
        if along_held.norm() > 0.9 * outward.norm() { along_held } else { outward }
    }

    /// `D` is the rigidity for curvature across the edge. A rigid wing has no area to bend in, which
    /// makes the edge of a pinned region a true clamp.
    fn hinge(&self, edge: &Edge) -> Option<Hinge> {
        let (vertices, fold) = self.fold(edge)?;
        let rigidity = self.cloth.fabric.bending_stiffness();
        let (mut area, mut weighted) = (0.0, 0.0);
        for wing in edge.wings().filter(|wing| !self.is_rigid(wing.triangle)) {
            let frame = &self.piece.frames[wing.triangle];
            let across = frame.across(wing.corner);
            area += frame.area;
            weighted += frame.area * across.dot(&(rigidity * across));
        }
        let stiffness = weighted / area * self.piece.surface.along(edge).norm_squared() / area;
        (weighted > 0.0).then(|| Hinge {
            nodes: vertices.map(|vertex| self.piece.node(vertex)),
            fold,
            stiffness,
        })
    }
}
