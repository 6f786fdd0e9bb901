//! The springs and vertices that are strained past tearing.

use crate::discretization::{MOST_EXCESS, Patch, Piece, over_gauge_of_flat, own_gauge};
use crate::numerics::math::{Vec2, Vec3};
use crate::numerics::sorting::Sorting;
use crate::state::current::State;

/// A vertex of the rim is a tip if it has more cloth round it than this (rad), which is between the corners of a grid.
const TIP: f64 = 1.3 * std::f64::consts::PI;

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
        for (piece, limit) in self.tearable() {
            overloads.extend(self.cracks(piece, limit).into_iter().map(|(ratio, site)| Overload {
                ratio,
                cloth: piece.index,
                site,
            }));
        }
        overloads.order_by(|a, b| b.ratio.total_cmp(&a.ratio));
        overloads
    }

    /// A sheet gives way at each peak of its strain over the gauge that is past the `limit`. That lies a little ahead of a crack or a notch, whose tip
    /// then goes on.
    fn cracks(&self, piece: &Piece, limit: f64) -> Vec<(f64, Site)> {
        let Some(gauged) = self.gauged_past(piece, limit) else { return Vec::new() };
        let (surface, stars, at) = (&piece.surface, piece.surface.stars(), self.current());
        let can_split = |vertex: usize| stars[vertex].len() > 1 && !self.holds(piece, vertex);
        let mut peaks = vec![f64::NEG_INFINITY; stars.len()];
        for (patch, gauged) in piece.patches.iter().zip(&gauged).filter(|entry| can_split(entry.0.vertex)) {
            peaks[patch.vertex] = gauged.0.max(peaks[patch.vertex]);
        }
        let tips = Vec::from_iter(tips(piece).filter(|&tip| can_split(tip)));
        let crack = |(patch, &(extension, pull)): (&Patch, &(f64, Vec2))| {
            let mut round = stars[patch.vertex].iter().flat_map(|&triangle| surface.triangles[triangle]);
            (extension > limit && can_split(patch.vertex) && round.all(|other| peaks[other] <= extension))
                .then_some(())?;
            let reach = self.gauge_of(piece).max(own_gauge(piece, patch));
            let is_near = |&tip: &usize| {
                (at.point(piece.node(tip)) - at.point(piece.node(patch.vertex))).norm() < reach
            };
            // A crack's lips have corners too, which bear little.
            let loaded = tips.iter().copied().filter(is_near).filter(|&tip| peaks[tip] > limit / 2.0);
            let tip = loaded.max_by(|&a, &b| peaks[a].total_cmp(&peaks[b]));
            Some((
                extension / limit,
                Site::Vertex(tip.unwrap_or(patch.vertex), self.square_to(pull, piece, patch)),
            ))
        };
        piece.patches.iter().zip(&gauged).filter_map(crack).collect()
    }

    fn gauge_of(&self, piece: &Piece) -> f64 {
        self.model.0.setup.cloths[piece.index].gauge_for(piece.frames.iter().map(|frame| frame.area).sum())
    }

    /// Each patch's [`extension`] over the gauge, unless none can be past the `limit`.
    fn gauged_past(&self, piece: &Piece, limit: f64) -> Option<Vec<(f64, Vec2)>> {
        let extensions =
            |strains: &[Vec3]| {
                let patches = piece.patches.iter().zip(strains);
                Vec::from_iter(patches.map(|(patch, &strain)| {
                    extension(strain, piece.fabric(patch.triangles[0]).is_isotropic())
                }))
            };
        let strains = piece.strains(&self.current());
        let is_near = extensions(&strains).iter().any(|&(extension, _)| MOST_EXCESS * extension > limit);
        is_near.then(|| extensions(&over_gauge_of_flat(piece, self.gauge_of(piece), &strains)))
    }

    /// Its sheets that can tear, each with the strain at which it does.
    fn tearable(&self) -> impl Iterator<Item = (&Piece, f64)> {
        let sheets =
            self.model.0.pieces.iter().zip(&self.model.0.setup.cloths).filter(|(piece, _)| piece.is_sheet());
        sheets.filter_map(|(piece, cloth)| Some((piece, cloth.tear?)))
    }

    /// Whether a sheet has twice the strain of tearing somewhere.
    pub(crate) fn is_held_from_tearing(&self) -> bool {
        let gauged = |(piece, limit): (&Piece, f64)| {
            Some(self.gauged_past(piece, 2.0 * limit)?.iter().any(|&(extension, _)| extension > 2.0 * limit))
        };
        self.tearable().any(|sheet| gauged(sheet) == Some(true))
    }

    /// Whether a sheet's triangles are all too large for its gauge.
    pub(crate) fn is_too_coarse_to_tear(&self) -> bool {
        self.tearable().any(|(piece, _)| {
            let most = MOST_EXCESS * self.gauge_of(piece);
            piece.patches.iter().all(|patch| own_gauge(piece, patch) > most)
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

/// The tips of its cracks and notches.
fn tips(piece: &Piece) -> impl Iterator<Item = usize> {
    let mut angles = vec![0.0; piece.nodes.len()];
    for (corners, frame) in piece.surface.triangles.iter().zip(&piece.frames) {
        (0..3).for_each(|corner| {
            angles[corners[corner]] += frame.sides[(corner + 1) % 3].angle(&-frame.sides[(corner + 2) % 3])
        });
    }
    let rim = piece.surface.edges.iter().filter(|edge| edge.second.is_none()).map(|edge| edge.ends[0]);
    rim.filter(move |&vertex| angles[vertex] > TIP)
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
