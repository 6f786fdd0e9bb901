//! A cloth's surface as it hangs, and the figure that it hangs on.

use std::collections::BTreeMap;

use crate::discretization::{Piece, wearer};
use crate::geometry::figure::Figure;
use crate::geometry::mesh::Edge;
use crate::numerics::math::{Vec2, Vec3};
use crate::results::ClothState;

/// What a measure gains if a shape's outline moves within cloth that stays as it hangs: `rate · u`, for a move `u` of the point `uv`.
#[derive(Clone, Copy)]
pub struct Lever {
    pub shape: usize,
    pub uv: Vec2,
    pub rate: Vec2,
}

pub struct Worn<'a> {
    pub cloth: ClothState<'a>,
    pub piece: &'a Piece,
    /// For each vertex of the surface.
    pub points: Vec<Vec3>,
    pub up: Vec3,
    pub figure: Option<&'a Figure>,
    /// For each triangle.
    pub is_sleeve: Vec<bool>,
}

impl<'a> ClothState<'a> {
    pub(crate) fn is_sheet(&self) -> bool {
        self.piece.is_sheet() && !self.piece.frames.is_empty()
    }

    /// Its wearer's left, up and front. With none, the front is where pictures are taken from.
    pub(crate) fn bearings(&self) -> [Vec3; 3] {
        let pictured =
            || [Vec3::x(), Vec3::y(), Vec3::z()].map(|axis| self.state.model.0.upright().inverse() * axis);
        self.wearer().map_or_else(pictured, |figure| [figure.left, figure.up, figure.front])
    }

    /// The figure that it is on, unless that has moved since it was measured.
    pub(crate) fn wearer(&self) -> Option<&'a Figure> {
        let setup = &self.state.model.0.setup;
        let is_still = |index: usize| {
            setup.obstacles[index].keyframes.len() <= 1 && setup.obstacles[index].poses.len() <= 1
        };
        wearer(self.piece, &setup.figures).filter(|_| setup.figures.iter().all(|figure| is_still(figure.0)))
    }
}

impl<'a> Worn<'a> {
    pub fn of(cloth: ClothState<'a>) -> Self {
        let (piece, figure, mut panels) = (cloth.piece, cloth.wearer(), BTreeMap::<_, Vec<_>>::new());
        let triangles = 0..piece.surface.triangles.len();
        // A triangle of no panel stands alone.
        let panel_of = |triangle: usize| piece.panel(triangle).ok_or(triangle);
        for triangle in triangles.clone() {
            panels.entry(panel_of(triangle)).or_default().extend(piece.surface.corners(triangle));
        }
        let is_on_arm = |points: &[Vec3]| figure.is_some_and(|figure| figure.arm_of(points).is_some());
        let panels =
            BTreeMap::from_iter(panels.into_iter().map(|(panel, points)| (panel, is_on_arm(&points))));
        Self {
            cloth: cloth.fine(),
            piece,
            points: cloth.state.vertices_of(piece),
            up: cloth.state.model.0.up(),
            figure,
            is_sleeve: triangles.map(|triangle| panels[&panel_of(triangle)]).collect(),
        }
    }

    pub fn height(&self, vertex: usize) -> f64 {
        self.points[vertex].dot(&self.up)
    }

    pub fn length(&self, edge: &Edge) -> f64 {
        (self.points[edge.ends[1]] - self.points[edge.ends[0]]).norm()
    }

    /// A triangle's corners in its shape, or zero if it has none.
    pub fn uvs(&self, triangle: usize) -> [Vec2; 3] {
        self.piece.surface.uvs.get(triangle).copied().unwrap_or_default()
    }

    pub fn lever(&self, triangle: usize, uv: Vec2, rate: Vec2) -> Lever {
        Lever { shape: self.piece.panel(triangle).unwrap_or(0), uv, rate }
    }

    /// The name of a triangle's panel, or else of its cloth.
    pub fn name(&self, triangle: usize) -> &'a str {
        let named = self.piece.panel(triangle).zip(self.piece.panel_names.as_ref());
        named.map(|(panel, names)| &names[panel]).filter(|name| !name.is_empty()).unwrap_or(&self.piece.name)
    }
}
