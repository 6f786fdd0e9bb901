//! The springs and vertices that are strained past tearing.

use crate::discretization::{Patch, Piece};
use crate::numerics::math::{Vec2, Vec3};
use crate::numerics::sorting::Sorting;
use crate::state::current::State;

#[derive(Clone, Copy)]
pub enum Site {
    Spring(usize),
    /// With the direction in space in which a crack would run.
    Vertex(usize, Vec3),
}

pub struct Overload {
    /// The strain over that of tearing.
    pub ratio: f64,
    pub(crate) cloth: usize,
    pub(crate) site: Site,
}

impl State {
    /// The worst first.
    pub(crate) fn overloads(&self) -> Vec<Overload> {
        let (model, at) = (&*self.model.0, self.current());
        let springs = model.springs.breakable.iter().map(|breakable| Overload {
            ratio: breakable.spring.strain(&at) / breakable.strain,
            cloth: breakable.cloth,
            site: Site::Spring(breakable.index),
        });
        let mut overloads: Vec<_> = springs.filter(|overload| overload.ratio > 1.0).collect();
        for (cloth, piece) in model.pieces.iter().enumerate().filter(|(_, piece)| piece.is_sheet()) {
            let Some(limit) = model.setup.cloths[cloth].tear else { continue };
            let stars = piece.surface.stars();
            for (patch, strain) in piece.patches.iter().zip(piece.strains(&at)) {
                let (extension, pull) = extension(strain, piece.fabric(patch.triangles[0]).is_isotropic());
                if extension > limit && stars[patch.vertex].len() > 1 && !self.holds(piece, patch.vertex) {
                    let site = Site::Vertex(patch.vertex, self.square_to(pull, piece, patch));
                    overloads.push(Overload { ratio: extension / limit, cloth, site });
                }
            }
        }
        overloads.order_by(|a, b| b.ratio.total_cmp(&a.ratio));
        overloads
    }

    /// Whether a sheet has twice the strain of tearing somewhere.
    pub(crate) fn is_held_from_tearing(&self) -> bool {
        let sheets =
            self.model.0.pieces.iter().zip(&self.model.0.setup.cloths).filter(|(piece, _)| piece.is_sheet());
        sheets.filter_map(|(piece, cloth)| Some((piece, cloth.tear?))).any(|(piece, limit)| {
            piece.strains(&self.current()).into_iter().any(|strain| extension(strain, false).0 > 2.0 * limit)
        })
    }

    /// Whether a vertex is held along every axis, and so could not open.
    pub(crate) fn holds(&self, piece: &Piece, vertex: usize) -> bool {
        !self.space.free[self.model.0.potential.layout.unknowns(piece.node(vertex))].contains(&true)
    }

    /// The direction in space that is square at rest to a `pull` in yarn axes.
    fn square_to(&self, pull: Vec2, piece: &Piece, patch: &Patch) -> Vec3 {
        let at = self.current();
        let in_triangle = |&triangle: &usize| {
            let corners = piece.surface.triangles[triangle].into_iter().enumerate();
            let frame = &piece.frames[triangle];
            corners
                .map(|(corner, vertex)| {
                    at.point(piece.node(vertex)) * pull.perp(&frame.gradient(corner)) * frame.area
                })
                .sum::<Vec3>()
        };
        patch.triangles.iter().map(in_triangle).sum()
    }
}

/// The largest extension, and its direction. A weave has to break a yarn: its bias gives by shear.
fn extension(strain: Vec3, is_isotropic: bool) -> (f64, Vec2) {
    let (green, pull) = if is_isotropic {
        let angle = strain.z.atan2(strain.x - strain.y) / 2.0;
        (
            (strain.x + strain.y + strain.z.hypot(strain.x - strain.y)) / 2.0,
            Vec2::new(angle.cos(), angle.sin()),
        )
    } else if strain.x >= strain.y {
        (strain.x, Vec2::x())
    } else {
        (strain.y, Vec2::y())
    };
    ((1.0 + 2.0 * green).max(0.0).sqrt() - 1.0, pull)
}
