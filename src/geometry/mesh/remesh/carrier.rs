//! The old surface, split finely and along the rims of regions. The new mesh's vertices are chosen from its.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::brief::{Bound, Brief, Mark};
use super::walk::Place;
use crate::geometry::mesh::cubic;
use crate::geometry::mesh::surface::{Edge, Surface, Wing};
use crate::numerics::math::{Vec3, extent};

/// The carrier's edges are at most this share of the size of the new triangles.
const FINER: f64 = 1.0 / 3.0;
/// Along a curved rim, edges are at most this share of the radius, and so stray from it by a 2,000th of that.
const ON_RIM: f64 = 1.0 / 16.0;
/// A rim that runs beside a line, within this share of an edge, is taken to run on it.
const BESIDE: f64 = 0.1;
/// A rim passes through a vertex that is within this share of an edge.
const THROUGH_BY_EDGE: f64 = 1e-3;
/// A rim passes through a vertex that is within this share of the whole surface's extent.
const THROUGH_BY_EXTENT: f64 = 1e-6;
/// The most by which sizes grow over a distance, as a share of that.
const GRADING: f64 = 0.5;
/// Each pass halves the edges that are too long.
const MAX_PASSES: usize = 24;

/// A part of an old triangle.
#[derive(Clone, Copy)]
pub struct Shard {
    pub origin: usize,
    /// Its corners' weights in that, and where they rest.
    pub corners: [Vec3; 3],
    pub rest: [Vec3; 3],
}

pub struct Carrier<'a> {
    pub brief: &'a Brief<'a>,
    /// The old vertices come first.
    pub surface: Surface,
    /// One for each triangle.
    pub shards: Vec<Shard>,
    /// For each vertex, the edge that the new triangles are to have there.
    pub sizes: Vec<f64>,
    /// For each mark that is a region, whether it has each vertex.
    insides: Vec<Vec<bool>>,
}

impl<'a> Carrier<'a> {
    pub fn new(brief: &'a Brief<'a>) -> Self {
        let (count, corners) = (brief.surface.positions.len(), [Vec3::x(), Vec3::y(), Vec3::z()]);
        let whole = |(origin, net): (usize, &cubic::Net<3>)| Shard {
            origin,
            corners,
            rest: [net[0], net[1], net[2]],
        };
        let mut carrier = Self {
            brief,
            surface: brief.surface.clone(),
            shards: brief.rest.iter().enumerate().map(whole).collect(),
            sizes: vec![brief.edge; count],
            insides: vec![vec![true; count]; brief.marks.len()],
        };
        carrier.halve(Self::is_long);
        for (index, mark) in brief.marks.iter().enumerate() {
            let Mark::Region { bounds, radius } = mark else { continue };
            bounds.iter().for_each(|bound| carrier.cut(index, bound, *radius));
        }
        carrier
    }

    /// Lowers its sizes to these, and grades them. It fails if they would take too many triangles.
    pub fn resize(&mut self, sizes: Vec<f64>) -> Option<()> {
        let stars = self.surface.stars();
        // Numbers that are not negative sort as their bits do.
        let mut front = BinaryHeap::from_iter(
            sizes.iter().zip(0..).map(|(size, vertex)| Reverse((size.to_bits(), vertex))),
        );
        while let Some(Reverse((bits, vertex))) = front.pop() {
            let size = f64::from_bits(bits);
            if size < self.sizes[vertex] {
                self.sizes[vertex] = size;
                let sides = stars[vertex].iter().flat_map(|&triangle| self.surface.sides[triangle]);
                for edge in
                    sides.map(|edge| &self.surface.edges[edge]).filter(|edge| edge.ends.contains(&vertex))
                {
                    let further = size + GRADING * self.length(edge);
                    front.push(Reverse((further.to_bits(), edge.ends[0] + edge.ends[1] - vertex)));
                }
            }
        }
        let count = |(Shard { rest: [a, b, c], .. }, corners): (&Shard, &[usize; 3])| {
            let size = corners.iter().map(|&vertex| self.sizes[vertex]).sum::<f64>() / 3.0;
            (b - a).cross(&(c - a)).norm() / (size * size)
        };
        let count: f64 = self.shards.iter().zip(&self.surface.triangles).map(count).sum();
        (count <= self.brief.most_triangles as f64).then(|| self.halve(Self::is_long))
    }

    /// An edge's length at rest.
    pub fn length(&self, edge: &Edge) -> f64 {
        let Wing { triangle, corner } = edge.first;
        let rest = &self.shards[triangle].rest;
        (rest[(corner + 1) % 3] - rest[(corner + 2) % 3]).norm()
    }

    /// From a place on it to that on the old surface.
    pub fn home(&self, Place { triangle, at }: Place) -> Place {
        let shard = &self.shards[triangle];
        Place { triangle: shard.origin, at: cubic::within(shard.corners, at) }
    }

    /// The old side that a side is part of.
    pub fn parent(&self, Wing { triangle, corner }: Wing) -> Option<Wing> {
        let Place { triangle, at } =
            self.home(Place { triangle, at: Vec3::repeat(1.0) - Vec3::ith(corner, 1.0) });
        (0..3).find(|&corner| at[corner] == 0.0).map(|corner| Wing { triangle, corner })
    }

    /// The kind of the brief's line that an edge is part of, or zero.
    pub fn line(&self, edge: &Edge) -> usize {
        let old = self.brief.surface;
        self.parent(edge.first).map_or(0, |wing| self.brief.lines[old.sides[wing.triangle][wing.corner]])
    }

    /// The marks that have all that lies between some `corners` of a triangle.
    pub fn marks(&self, triangle: usize, corners: &[usize]) -> Vec<usize> {
        let (shard, old) = (&self.shards[triangle], self.brief.surface);
        let at: Vec3 = corners.iter().map(|&corner| shard.corners[corner]).sum();
        let has = |&mark: &usize| match &self.brief.marks[mark] {
            Mark::Region { .. } => {
                corners.iter().all(|&corner| self.insides[mark][self.surface.triangles[triangle][corner]])
            }
            Mark::Listed { vertices, edges } => match at.iter().filter(|&&weight| weight != 0.0).count() {
                1 => vertices.binary_search(&old.triangles[shard.origin][at.imax()]).is_ok(),
                2 => edges[old.sides[shard.origin][at.imin()]],
                _ => old.sides[shard.origin].iter().all(|&edge| edges[edge]),
            },
        };
        (0..self.brief.marks.len()).filter(has).collect()
    }

    /// The marks that have an edge.
    pub fn marks_along(&self, Wing { triangle, corner }: Wing) -> Vec<usize> {
        self.marks(triangle, &[(corner + 1) % 3, (corner + 2) % 3])
    }

    fn is_long(&self, edge: &Edge) -> bool {
        self.length(edge) > FINER * self.sizes[edge.ends[0]].min(self.sizes[edge.ends[1]])
    }

    fn halve(&mut self, is_long: impl Fn(&Self, &Edge) -> bool) {
        for _ in 0..MAX_PASSES {
            let cuts = Vec::from_iter(
                self.surface.edges.iter().filter(|edge| is_long(self, edge)).map(|edge| (edge.ends, 0.5)),
            );
            if cuts.is_empty() {
                break;
            }
            self.split(&cuts);
        }
    }

    /// Splits the edges that cross a `bound`, and leaves what is outside it out of the `mark`.
    fn cut(&mut self, mark: usize, bound: &Bound<'_>, radius: f64) {
        self.halve(|carrier, edge| {
            let length = carrier.surface.along(edge).norm();
            length > ON_RIM * radius && bound(carrier.surface.positions[edge.ends[0]]).abs() < length
        });
        let exact = Vec::from_iter(self.surface.positions.iter().map(|&at| bound(at)));
        let (mut levels, margin) = (exact.clone(), THROUGH_BY_EXTENT * extent(&self.surface.positions));
        for edge in &self.surface.edges {
            let ([a, b], length) = (edge.ends.map(|end| exact[end]), self.surface.along(edge).norm());
            let is_line = edge.wings().count() != 2 || self.line(edge) != 0;
            let is_beside = is_line && a.abs().max(b.abs()) < BESIDE * length;
            let passes =
                |end: &&usize| is_beside || exact[**end].abs() <= margin.max(THROUGH_BY_EDGE * (a - b).abs());
            edge.ends.iter().filter(passes).for_each(|&end| levels[end] = 0.0);
        }
        let crossing = |edge: &Edge| {
            let [a, b] = edge.ends.map(|end| levels[end]);
            (a * b < 0.0).then(|| (edge.ends, a / (a - b)))
        };
        self.split(&Vec::from_iter(self.surface.edges.iter().filter_map(crossing)));
        self.insides[mark].iter_mut().zip(levels).for_each(|(is_inside, level)| *is_inside &= level <= 0.0);
    }

    /// Each cut is an edge, and the share of the way along it at which it gets a vertex.
    fn split(&mut self, cuts: &[([usize; 2], f64)]) {
        let (mut positions, mut middles) = (std::mem::take(&mut self.surface.positions), HashMap::new());
        for &([a, b], share) in cuts {
            middles.extend([([a, b], (positions.len(), share)), ([b, a], (positions.len(), 1.0 - share))]);
            positions.push(positions[a] + (positions[b] - positions[a]) * share);
            self.sizes.push(self.sizes[a] + (self.sizes[b] - self.sizes[a]) * share);
            self.insides.iter_mut().for_each(|inside| inside.push(inside[a] && inside[b]));
        }
        let mut left =
            Vec::from_iter(self.surface.triangles.iter().copied().zip(self.shards.drain(..)).rev());
        let mut triangles = Vec::new();
        while let Some((corners, shard)) = left.pop() {
            let length = |[from, to]: &[usize; 2]| (shard.rest[*from] - shard.rest[*to]).norm();
            let sides = [[0, 1], [1, 2], [2, 0]]
                .into_iter()
                .filter(|side| middles.contains_key(&side.map(|end| corners[end])));
            let Some([from, to]) = sides.max_by(|a, b| length(a).total_cmp(&length(b))) else {
                triangles.push(corners);
                self.shards.push(shard);
                continue;
            };
            let (middle, share) = middles[&[corners[from], corners[to]]];
            let at = shard.corners[from].lerp(&shard.corners[to], share);
            let rest = cubic::evaluate(&self.brief.rest[shard.origin], at);
            left.extend([from, to].map(|moved| {
                let (mut corners, mut shard) = (corners, shard);
                (corners[moved], shard.corners[moved], shard.rest[moved]) = (middle, at, rest);
                (corners, shard)
            }));
        }
        self.surface = Surface::connect(positions, triangles, Vec::new(), Vec::new());
    }
}
