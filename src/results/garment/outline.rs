//! A garment's hem and its side seams, as they hang.

use std::collections::BTreeMap;

use super::worn::{Lever, Worn};
use crate::geometry::mesh::{Edge, Wing};
use crate::numerics::math::{Groups, Vec2, Vec3, range_of};

/// A free edge is of a hem if the cloth rises from it by more than this sine.
const DOWNWARD: f64 = 0.5;
/// A second hem, as of the other leg, is within this share of the garment's height of the lowest.
const LEVEL: f64 = 0.05;
/// A seam hangs if its edges rise by more than this sine.
const STEEP: f64 = 0.6;
/// A side seam is at least this share of the figure's height long.
const SIDE_SEAM_LENGTH: f64 = 0.06;
/// A side seam's top is at least this share of the figure's height from the middle.
const SIDE_SEAM_OFFSET: f64 = 0.05;
/// A side seam's top is within this angle of the figure's side (rad).
const ASIDE: f64 = 0.6;

/// The middle of each edge of a hem.
pub struct Hemline {
    /// Each with its edge's length, and the lever of its height.
    pub points: Vec<(Vec3, f64, Lever)>,
    /// The least and the greatest height of its vertices.
    pub range: [f64; 2],
}

pub struct SideSeam {
    /// Zero on the wearer's left, and one on the right.
    pub side: usize,
    /// How far its lower end is in front of its upper end.
    pub offset: f64,
    pub levers: Vec<Lever>,
}

impl<'a> Worn<'a> {
    /// The connected groups of those edges that are `chosen`.
    fn lines(&self, chosen: impl Fn(&Edge) -> bool) -> Vec<Vec<&'a Edge>> {
        let edges = Vec::from_iter(self.piece.surface.edges.iter().filter(|edge| chosen(edge)));
        let (mut groups, mut lines) = (Groups::new(self.points.len()), BTreeMap::<_, Vec<_>>::new());
        edges.iter().for_each(|edge| groups.join(edge.ends[0], edge.ends[1]));
        edges.into_iter().for_each(|edge| lines.entry(groups.leader(edge.ends[0])).or_default().push(edge));
        lines.into_values().collect()
    }

    /// Its openings, but for those of sleeves.
    pub fn rims(&self) -> Vec<Vec<&'a Edge>> {
        self.lines(|edge| edge.second.is_none() && !self.is_sleeve[edge.first.triangle])
    }

    /// The unit direction from a side into its triangle.
    fn inward(&self, wing: Wing) -> Vec3 {
        let [from, to] = self.piece.surface.ends(wing).map(|end| self.points[end]);
        (to - from).cross(&(self.points[self.piece.surface.tip(wing)] - from)).cross(&(to - from)).normalize()
    }

    pub fn faces_down(&self, edge: &Edge) -> bool {
        self.inward(edge.first).dot(&self.up) > DOWNWARD
    }

    /// What faces down of the lowest openings. Of one that goes on up the front, as a jacket's does, that is only in its lower half.
    pub fn hem(&self) -> Option<Hemline> {
        let ([low, high], height) = (self.span(), |edge: &Edge| self.height(edge.ends[0]));
        let mut hems = Vec::new();
        for rim in self.rims() {
            let [least, most] = range_of(rim.iter().map(|edge| height(edge)));
            let ceiling = if most > high - (high - low) / 5.0 { (least + most) / 2.0 } else { f64::INFINITY };
            let hem = Vec::from_iter(
                rim.into_iter().filter(|edge| self.faces_down(edge) && height(edge) < ceiling),
            );
            let length: f64 = hem.iter().map(|edge| self.length(edge)).sum();
            hems.extend((length > 0.0).then(|| {
                (hem.iter().map(|edge| self.length(edge) * height(edge)).sum::<f64>() / length, hem)
            }));
        }
        let lowest = hems.iter().map(|hem| hem.0).reduce(f64::min)?;
        let edges = Vec::from_iter(
            hems.into_iter().filter(|hem| hem.0 <= lowest + LEVEL * (high - low)).flat_map(|hem| hem.1),
        );
        let point = |edge: &&Edge| {
            let Wing { triangle, corner } = edge.first;
            let ([a, b, c], uvs) = (
                self.piece.surface.triangles[triangle].map(|vertex| self.height(vertex)),
                self.uvs(triangle),
            );
            let (u, v) = (uvs[1] - uvs[0], uvs[2] - uvs[0]);
            let rise = (Vec2::new(v.y, -v.x) * (b - a) + Vec2::new(-u.y, u.x) * (c - a)) / u.perp(&v);
            let middle = (self.points[edge.ends[0]] + self.points[edge.ends[1]]) / 2.0;
            let uv = (uvs[(corner + 1) % 3] + uvs[(corner + 2) % 3]) / 2.0;
            (middle, self.length(edge), self.lever(triangle, uv, rise))
        };
        let heights = || edges.iter().flat_map(|edge| edge.ends).map(|vertex| self.height(vertex));
        let range = [f64::min, f64::max].map(|pick| heights().reduce(pick).unwrap_or(lowest));
        Some(Hemline { points: edges.iter().map(point).collect(), range })
    }

    /// On each side of its figure, the lowest seam that hangs there.
    pub fn side_seams(&self) -> Vec<SideSeam> {
        let Some(figure) = self.figure else { return Vec::new() };
        let rise = |edge: &Edge| self.height(edge.ends[1]) - self.height(edge.ends[0]);
        let seams = self.lines(|edge| {
            let is_on_trunk = edge.wings().all(|wing| !self.is_sleeve[wing.triangle]);
            self.piece.is_seam(edge) && is_on_trunk && rise(edge).abs() > STEEP * self.length(edge)
        });
        let mut found: [Option<(f64, SideSeam)>; 2] = Default::default();
        for seam in seams {
            let ends = || seam.iter().flat_map(|&edge| edge.ends.map(|end| (edge, end)));
            let lower =
                |a: &(&Edge, usize), b: &(&Edge, usize)| self.height(a.1).total_cmp(&self.height(b.1));
            let Some((bottom, top)) = ends().min_by(lower).zip(ends().max_by(lower)) else { continue };
            let (fall, away) =
                (self.points[bottom.1] - self.points[top.1], self.points[top.1] - figure.centers[2]);
            let (aside, side) = (away.dot(&figure.left).abs(), figure.side_of(self.points[top.1]));
            let angle = away.dot(&figure.front).abs().atan2(aside);
            // Its wings that run up it are all to one side: in front of it if this is one, and else behind.
            let runs_up = |edge: &Edge, wing: Wing| self.piece.surface.sign(wing) * rise(edge).signum();
            let wings = seam.iter().flat_map(|&edge| edge.wings().map(move |wing| (edge, wing)));
            let front = wings
                .map(|(edge, wing)| runs_up(edge, wing) * self.inward(wing).dot(&figure.front))
                .sum::<f64>()
                .signum();
            let levers = [(bottom, 1.0), (top, -1.0)].into_iter().flat_map(|((edge, vertex), sense)| {
                edge.wings().take(2).map(move |wing| {
                    let [tip, from, to] =
                        [0, 1, 2].map(|step| self.uvs(wing.triangle)[(wing.corner + step) % 3]);
                    let inward = Vec2::new(from.y - to.y, to.x - from.x).normalize()
                        * (to - from).perp(&(tip - from)).signum();
                    let uv = if self.piece.surface.ends(wing)[0] == vertex { from } else { to };
                    self.lever(wing.triangle, uv, inward * (sense * front * runs_up(edge, wing) / 2.0))
                })
            });
            let is_side_seam = -fall.dot(&self.up) > SIDE_SEAM_LENGTH * figure.height
                && aside > SIDE_SEAM_OFFSET * figure.height
                && angle < ASIDE;
            // The lower is better, and of two gores' seams the nearer to the side.
            let rank = self.height(bottom.1) / figure.height + angle / 10.0;
            if is_side_seam && found[side].as_ref().is_none_or(|best| rank < best.0) {
                found[side] = Some((
                    rank,
                    SideSeam { side, offset: fall.dot(&figure.front), levers: levers.collect() },
                ));
            }
        }
        found.into_iter().flatten().map(|entry| entry.1).collect()
    }
}
