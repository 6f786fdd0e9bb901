//! Level sections of a sail.

use nalgebra::Rotation3;

use crate::geometry::mesh::Surface;
use crate::numerics::math::{Vec2, Vec3, bounds};
use crate::numerics::sorting::Sorting;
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
        let turned = |at: Vec3| upright.inverse() * at;
        let positions = self.piece.surface.positions.iter().copied().map(turned).collect();
        let (surface, mast) = (&Surface { positions, ..self.piece.surface.clone() }, turned(mast));
        let [low, high] = bounds(&surface.positions);
        let level = |height: f64| low.y + height * (high.y - low.y);
        let ([luff, leech], points) =
            cut(surface, &Vec::from_iter(self.each_vertex(&self.state.x).map(turned)), level(height), mast)?;
        let at_rest = |height: f64| {
            cut(surface, &surface.positions, level(height), mast).map(|([luff, leech], _)| leech - luff)
        };
        // A jib's clew is above its tack, so its foot is taken where its chords are first nearly whole.
        let chords = Vec::from_iter(
            (0..if self.upwind().is_some() { 25 } else { 1 })
                .filter_map(|step| at_rest(FOOT + f64::from(step) / 50.0)),
        );
        let longest = chords.iter().map(Vec2::norm).fold(0.0, f64::max);
        let (chord, foot) =
            (leech - luff, *chords.iter().find(|candidate| candidate.norm() >= WHOLE * longest)?);
        let profile: Vec<_> = points
            .iter()
            .map(|point| {
                Vec2::new(chord.dot(&(point - luff)), chord.perp(&(point - luff))) / chord.norm_squared()
            })
            .collect();
        let deepest = *profile.iter().max_by(|a, b| a.y.abs().total_cmp(&b.y.abs()))?;
        Some(Section {
            y: level(height),
            chord: chord.norm(),
            camber: deepest.y.abs(),
            draft: crest(&profile, deepest).unwrap_or(deepest.x),
            twist: foot.perp(&chord).atan2(foot.dot(&chord)) * deepest.y.signum(),
        })
    }
}

/// The luff and the leech at a level, and every point where it crosses an edge.
fn cut(surface: &Surface, positions: &[Vec3], y: f64, mast: Vec3) -> Option<([Vec2; 2], Vec<Vec2>)> {
    let (mut ends, mut points) = (Vec::new(), Vec::new());
    for edge in &surface.edges {
        let [a, b] = edge.ends.map(|end| positions[end]);
        if (a.y < y) != (b.y < y) {
            let point = a.lerp(&b, (y - a.y) / (b.y - a.y)).xz();
            points.push(point);
            ends.extend(edge.second.is_none().then_some(point));
        }
    }
    ends.order_by(|a, b| (a - mast.xz()).norm().total_cmp(&(b - mast.xz()).norm()));
    Some((ends.try_into().ok()?, points))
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
