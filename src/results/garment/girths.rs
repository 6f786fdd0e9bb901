//! A garment's girths, as a tape would read them on its flat pattern along the lines that hang level.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use super::worn::{Lever, Worn};
use crate::geometry::mesh::{Edge, Wing, cubic};
use crate::numerics::math::{Groups, Vec2, Vec3, bounds, range_of};

/// A garment that ends within this share of the figure's height from a level is measured along its end, if that keeps within twice that of its mean.
const NEAR: f64 = 0.035;
/// A bust is measured below the armholes, down to this share of the figure's height.
const UNDER_ARM: f64 = 0.07;
/// A level is sought in steps of this share of the figure's height.
const STEP: f64 = 0.0025;
/// Cloth that is open must go this share of the way round.
const ROUND: f64 = 0.8;

pub struct Girth {
    pub body: f64,
    /// Unstretched.
    pub garment: f64,
    /// What the garment's girth gains for each metre that it is measured higher.
    pub taper: f64,
    /// Whether the cloth goes all round.
    pub is_closed: bool,
    pub levers: Vec<Lever>,
}

impl Girth {
    pub fn ease(&self) -> f64 {
        self.garment - self.body
    }
}

/// A connected part of a level section.
#[derive(Default)]
struct Band {
    length: f64,
    /// The angle that it goes round the body.
    sweep: f64,
    is_open: bool,
    has_sleeve: bool,
    levers: Vec<Lever>,
}

impl Worn<'_> {
    /// At the bust, the waist and the hip, where it covers those.
    pub fn girths(&self) -> [Option<Girth>; 3] {
        let [low, high] = self.span();
        let size = self.figure.map_or(high - low, |figure| figure.height);
        let girth = |level: usize, (center, body): (Vec3, f64)| {
            let at = |rise: f64| self.band(center + self.up * rise).map(|band| (rise, band));
            let is_bust = level == 0 && self.figure.is_some();
            let count = if is_bust && high > center.dot(&self.up) { (UNDER_ARM / STEP) as i32 } else { 0 };
            let closed = (0..=count)
                .filter_map(|step| at(-f64::from(step) * STEP * size))
                .find(|found| !found.1.is_open);
            let end = || self.end_near(center, NEAR * size).filter(|_| !is_bust).map(|band| (0.0, band));
            let (rise, band) = closed.or_else(end).or_else(|| at(0.0))?;
            let beside = [-1.0, 1.0]
                .map(|side| at(rise + side * STEP * size).filter(|other| other.1.is_open == band.is_open));
            let changes = beside.iter().flatten().map(|other| (other.1.length - band.length).abs());
            Some(Girth {
                body,
                // What overlaps does not count.
                garment: band.length / (band.sweep.abs() / TAU).max(1.0),
                taper: changes.reduce(f64::min).unwrap_or(0.0) / (STEP * size),
                is_closed: !band.is_open,
                levers: band.levers,
            })
        };
        let levels = self.levels();
        [0, 1, 2].map(|level| girth(level, levels[level]?))
    }

    /// The heights of its lowest and its highest vertex.
    pub fn span(&self) -> [f64; 2] {
        range_of(self.piece.surface.triangles.as_flattened().iter().map(|&vertex| self.height(vertex)))
    }

    /// The body's centre and girth at each level. A body that is no figure has the levels that are stated, or else a waist in the middle of a tube.
    fn levels(&self) -> [Option<(Vec3, f64)>; 3] {
        if let Some(figure) = self.figure {
            return [0, 1, 2].map(|level| Some((figure.centers[level], figure.girths[level])));
        }
        let (state, near) = (self.cloth.state, bounds(&self.points));
        let (model, middle) = (&state.model.0, (near[0] + near[1]) / 2.0);
        let stated = model.setup.obstacles.iter().find_map(|obstacle| obstacle.levels);
        let is_tube = self.rims().len() == 2 && model.setup.figures.is_empty();
        let levels = stated.map_or([None, is_tube.then(|| middle.dot(&self.up)), None], |levels| {
            [levels.bust, levels.waist, levels.hip]
        });
        levels.map(|level| {
            let at = middle + self.up * (level? - middle.dot(&self.up));
            let bodies = model.placed_outlines(near, &state.contact.obstacles).flatten();
            let rings =
                bodies.flat_map(|body| body.rings(at, self.up)).map(|ring| (ring.center(), ring.girth()));
            rings.filter(|ring| self.band(ring.0).is_some()).max_by(|a, b| a.1.total_cmp(&b.1))
        })
    }

    /// An opening that goes round a `center`, about level with it.
    fn end_near(&self, center: Vec3, near: f64) -> Option<Band> {
        let of_rim = |rim: Vec<&Edge>| {
            let rises = || rim.iter().map(|edge| self.height(edge.ends[0]) - center.dot(&self.up));
            let mean = rises().sum::<f64>() / rim.len() as f64;
            (mean.abs() < near && rises().all(|rise| (rise - mean).abs() < 2.0 * near)).then_some(())?;
            let mut band = Band::default();
            for edge in &rim {
                let Wing { triangle, corner } = edge.first;
                let [from, to] = [1, 2].map(|step| self.uvs(triangle)[(corner + step) % 3]);
                let along = (to - from).try_normalize(0.0).unwrap_or_default();
                band.length += self.piece.rest_length(edge);
                band.sweep += self.angle(edge.ends.map(|end| self.points[end] - center));
                band.levers.extend([self.lever(triangle, from, -along), self.lever(triangle, to, along)]);
            }
            (band.sweep.abs() > ROUND * TAU).then_some(band)
        };
        self.rims().into_iter().filter_map(of_rim).min_by(|a, b| a.length.total_cmp(&b.length))
    }

    /// The angle from one direction to another, seen from above.
    fn angle(&self, [from, to]: [Vec3; 2]) -> f64 {
        from.cross(&to).dot(&self.up).atan2(from.dot(&to) - from.dot(&self.up) * to.dot(&self.up))
    }

    /// The shortest band that goes round a `center` with no sleeve in it.
    fn band(&self, center: Vec3) -> Option<Band> {
        let (surface, level) = (&self.piece.surface, center.dot(&self.up));
        let (mut groups, mut cuts) = (Groups::new(surface.edges.len()), Vec::new());
        for (triangle, corners) in surface.triangles.iter().enumerate() {
            let heights = corners.map(|vertex| self.height(vertex) - level);
            // The side that faces each corner is crossed upward or downward, at these weights of the corners.
            let crossing = |is_upward: bool| {
                let ends = |corner: usize| [1, 2].map(|step| (corner + step) % 3);
                let corner = (0..3)
                    .find(|&corner| ends(corner).map(|end| heights[end] < 0.0) == [is_upward, !is_upward])?;
                let [from, to] = ends(corner);
                let share = heights[from] / (heights[from] - heights[to]);
                Some((Wing { triangle, corner }, Vec3::ith(from, 1.0 - share) + Vec3::ith(to, share)))
            };
            if let Some((first, second)) = crossing(true).zip(crossing(false)) {
                groups
                    .join(surface.sides[triangle][first.0.corner], surface.sides[triangle][second.0.corner]);
                cuts.push([first, second]);
            }
        }
        let mut bands = BTreeMap::<_, Band>::new();
        for ends in cuts {
            let (triangle, edge_of) =
                (ends[0].0.triangle, |wing: Wing| surface.sides[wing.triangle][wing.corner]);
            let (band, sides) = (
                bands.entry(groups.leader(edge_of(ends[0].0))).or_default(),
                self.piece.frames[triangle].sides,
            );
            let [rest, uvs] = [[Vec2::zeros(), sides[2], -sides[1]], self.uvs(triangle)]
                .map(|corners| ends.map(|end| cubic::within(corners, end.1)));
            let corners = surface.triangles[triangle].map(|vertex| self.points[vertex] - center);
            band.length += (rest[1] - rest[0]).norm();
            band.sweep += self.angle(ends.map(|end| cubic::within(corners, end.1)));
            band.has_sleeve |= self.is_sleeve[triangle];
            for (end, other) in [(0, 1), (1, 0)] {
                let edge = &surface.edges[edge_of(ends[end].0)];
                band.is_open |= edge.second.is_none();
                if edge.second.is_none() || self.piece.is_seam(edge) {
                    let along = (uvs[end] - uvs[other]).try_normalize(0.0).unwrap_or_default();
                    band.levers.push(self.lever(triangle, uvs[end], along));
                }
            }
        }
        let round = bands.into_values().filter(|band| !band.has_sleeve && band.sweep.abs() > ROUND * TAU);
        round.min_by(|a, b| a.length.total_cmp(&b.length))
    }
}
