//! Level sections of a sail.

use std::collections::BTreeSet;

use nalgebra::Rotation3;

use crate::geometry::mesh::Surface;
use crate::numerics::math::{Vec2, Vec3, bounds};
use crate::results::ClothState;

/// The foot's direction is taken at this share of the height.
const FOOT: f64 = 1e-3;
/// A chord is whole at this share of the longest.
const WHOLE: f64 = 0.9;
/// The draft is the top of a parabola through the points that have this share of the greatest depth, since the
/// deepest point of a polygon jumps from corner to corner.
const CREST: f64 = 0.8;

/// A level section through a cloth.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Section {
    /// Its y (m).
    pub y: f64,
    /// The straight distance from the luff to the leech (m).
    pub chord: f64,
    /// The greatest depth, over the chord.
    pub camber: f64,
    /// How far along the chord from the luff that is, over the chord.
    pub draft: f64,
    /// The angle from the foot's chord as it was placed to this one (rad), positive toward the side of the camber.
    pub twist: f64,
}

impl ClothState<'_> {
    /// The section at a share of the mesh's `height`. Its luff is the end that is nearer to the upright line through
    /// `mast`. There is none unless the level crosses the cloth's boundary just twice.
    pub fn section(&self, height: f64, mast: Vec3) -> Option<Section> {
        self.section_with(height, mast, Rotation3::identity())
    }

    /// If it is a lifting surface: a point far upwind, to which its luff is nearer than its leech.
    pub(crate) fn upwind(&self) -> Option<Vec3> {
        self.state.model.0.setup.cloths[self.piece.index].lifting_wind()?;
        let [low, high] = bounds(&self.piece.surface.positions);
        Some(low - self.wind()?.steady((low + high) / 2.0).normalize() * (1e3 * (high - low).norm()))
    }

    /// A level section, in a scene whose up is where `upright` takes y.
    pub(crate) fn section_with(&self, height: f64, mast: Vec3, upright: Rotation3<f64>) -> Option<Section> {
        self.slice(height, mast, upright)?.section()
    }

    /// The slice that a probe reads. A sail's mast is at its tack.
    pub(crate) fn probed_slice(&self, height: f64) -> Option<Slice> {
        let model = &self.state.model.0;
        let sail = model.setup.cloths[self.piece.index].sail.as_ref();
        let (mast, upright) =
            sail.map_or((Vec3::zeros(), model.upright().inverse()), |sail| (sail.tack, sail.up.upright()));
        self.slice(height, self.upwind().unwrap_or(mast), upright)
    }

    fn slice(&self, height: f64, mast: Vec3, upright: Rotation3<f64>) -> Option<Slice> {
        let turned = |at: Vec3| upright.inverse() * at;
        let positions = self.piece.surface.positions.iter().copied().map(turned).collect();
        let (surface, mast) = (&Surface { positions, ..self.piece.surface.clone() }, turned(mast));
        let [low, high] = bounds(&surface.positions);
        let level = |height: f64| low.y + height * (high.y - low.y);
        let at_rest = |height: f64| {
            Some(Slice::new(surface, surface.positions.clone(), level(height), mast, upright)?.chord())
        };
        // A jib's clew is above its tack, so its foot is taken where its chords are first nearly whole.
        let chords = Vec::from_iter(
            (0..if self.upwind().is_some() { 25 } else { 1 })
                .filter_map(|step| at_rest(FOOT + f64::from(step) / 50.0)),
        );
        let longest = chords.iter().map(Vec2::norm).fold(0.0, f64::max);
        let foot = *chords.iter().find(|candidate| candidate.norm() >= WHOLE * longest)?;
        let positions = self.each_vertex(&self.state.x).map(turned).collect();
        Some(Slice { foot, ..Slice::new(surface, positions, level(height), mast, upright)? })
    }
}

/// The edges that cross a level, in axes with y up.
pub struct Slice {
    positions: Vec<Vec3>,
    edges: Vec<[usize; 2]>,
    /// The edges of the luff and the leech.
    ends: [[usize; 2]; 2],
    y: f64,
    /// The chord that twist is measured from.
    foot: Vec2,
    upright: Rotation3<f64>,
}

impl Slice {
    fn new(
        surface: &Surface,
        positions: Vec<Vec3>,
        y: f64,
        mast: Vec3,
        upright: Rotation3<f64>,
    ) -> Option<Self> {
        let crossing = || {
            surface
                .edges
                .iter()
                .filter(|edge| (positions[edge.ends[0]].y < y) != (positions[edge.ends[1]].y < y))
        };
        let ends = Vec::from_iter(crossing().filter(|edge| edge.second.is_none()).map(|edge| edge.ends))
            .try_into()
            .ok()?;
        let mut slice = Self {
            edges: crossing().map(|edge| edge.ends).collect(),
            positions,
            ends,
            y,
            foot: Vec2::x(),
            upright,
        };
        let [first, second] = ends.map(|end| (slice.point(end) - mast.xz()).norm());
        if second < first {
            slice.ends.reverse();
        }
        Some(slice)
    }

    fn point(&self, edge: [usize; 2]) -> Vec2 {
        let [a, b] = edge.map(|end| self.positions[end]);
        a.lerp(&b, (self.y - a.y) / (b.y - a.y)).xz()
    }

    fn chord(&self) -> Vec2 {
        self.point(self.ends[1]) - self.point(self.ends[0])
    }

    pub fn section(&self) -> Option<Section> {
        let (luff, chord, foot) = (self.point(self.ends[0]), self.chord(), self.foot);
        let along = |at: Vec2| Vec2::new(chord.dot(&at), chord.perp(&at)) / chord.norm_squared();
        let profile = Vec::from_iter(self.edges.iter().map(|&edge| along(self.point(edge) - luff)));
        let deepest = *profile.iter().max_by(|a, b| a.y.abs().total_cmp(&b.y.abs()))?;
        Some(Section {
            y: self.y,
            chord: chord.norm(),
            camber: deepest.y.abs(),
            draft: crest(&profile, deepest).unwrap_or(deepest.x),
            twist: foot.perp(&chord).atan2(foot.dot(&chord)) * deepest.y.signum(),
        })
    }

    /// The gradient of what is `read` of its section by each vertex, from central differences.
    pub fn slopes(mut self, read: fn(Section) -> f64) -> Option<Vec<(usize, Vec3)>> {
        let (step, mut slopes) = (1e-8 * self.chord().norm(), Vec::new());
        for vertex in BTreeSet::from_iter(self.edges.concat()) {
            let (at, mut slope) = (self.positions[vertex], Vec3::zeros());
            for (axis, sense) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                self.positions[vertex] = at + Vec3::ith(axis, sense * step);
                slope[axis] += sense * read(self.section()?) / (2.0 * step);
            }
            self.positions[vertex] = at;
            slopes.push((vertex, self.upright * slope));
        }
        Some(slopes)
    }
}

fn crest(profile: &[Vec2], deepest: Vec2) -> Option<f64> {
    let near: Vec<_> = profile.iter().filter(|point| point.y / deepest.y >= CREST).collect();
    let powers = |point: &Vec2| Vec3::new(1.0, point.x - deepest.x, (point.x - deepest.x).powi(2));
    let normal: nalgebra::Matrix3<f64> =
        near.iter().map(|point| powers(point) * powers(point).transpose()).sum();
    let fit = normal.cholesky()?.solve(&near.iter().map(|point| powers(point) * point.y).sum::<Vec3>());
    let top = deepest.x - fit.y / (2.0 * fit.z);
    (near.iter().any(|point| point.x < top) && near.iter().any(|point| point.x > top)).then_some(top)
}
