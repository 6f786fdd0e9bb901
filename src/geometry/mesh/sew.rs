//! Joins stretches of a flat pattern's boundary, whatever their lengths and their numbers of vertices.
//!
//! A point of one lip meets the point at the same share of the other's length. Vertices that are each other's
//! nearest slide along their lips until they meet. Every other vertex gets a new partner, which splits a triangle.

use std::collections::{BTreeMap, BTreeSet};

use super::error::MeshError;
use super::surface::Surface;
use super::triangles::Mesh;
use crate::numerics::math::{Groups, Vec2, Vec3};

/// A vertex at which a lip turns by more than this angle is a corner of the pattern, and does not slide.
const CORNER: f64 = 0.35;
/// Two corners meet if they are within this share of an edge.
const NEARLY: f64 = 0.1;

/// One edge of a lip, as it was cut.
struct Stitch {
    ends: [usize; 2],
    /// The shares of the lip's length at its ends.
    shares: [f64; 2],
    positions: [Vec3; 2],
    uvs: [Vec2; 2],
}

/// A place on a lip that has vertices: two where one panel's side ends and the next begins.
struct Station {
    share: f64,
    vertices: Vec<usize>,
    is_corner: bool,
}

/// A surface with UVs, while seams are made in it.
pub struct Sewing {
    mesh: Mesh,
    stars: Vec<Vec<usize>>,
    /// The pairs of vertices that meet.
    pub joins: Vec<[usize; 2]>,
    /// Each edge of a lip, with its lower end first.
    sewn: BTreeSet<[usize; 2]>,
    /// Each new vertex, after the ends of the edge that it split.
    pub splits: Vec<[usize; 3]>,
}

impl Sewing {
    pub fn new(surface: &Surface) -> Self {
        let mesh = Mesh::of_surface(surface, &Vec::from_iter(0..surface.positions.len()), 1.0);
        Self { mesh, stars: surface.stars(), joins: Vec::new(), sewn: BTreeSet::new(), splits: Vec::new() }
    }

    /// Joins two lips, first end to first end, and returns their lengths. Each is a list of boundary edges that no
    /// other seam has. `scale` takes a face's UVs to metres.
    pub fn sew(&mut self, lips: [&[[usize; 2]]; 2], scale: impl Fn(usize) -> f64) -> [f64; 2] {
        self.sewn.extend(lips.into_iter().flatten().copied().map(key));
        let measured = lips.map(|lip| self.stitches(lip, &scale));
        let stitches = [&measured[0].0, &measured[1].0];
        let mut stations = stitches.map(|stitches| stations(stitches));
        let partners = partners(&stations);
        for &[a, b] in &partners {
            let [first, second] = [&stations[0][a], &stations[1][b]];
            let share = match (first.is_corner, second.is_corner) {
                (true, false) => first.share,
                (false, true) => second.share,
                _ => (first.share + second.share) / 2.0,
            };
            self.joins
                .extend(first.vertices.iter().flat_map(|&a| second.vertices.iter().map(move |&b| [a, b])));
            for (lip, index) in [a, b].into_iter().enumerate() {
                let station = &mut stations[lip][index];
                station.share = share;
                if !station.is_corner {
                    self.slide(station.vertices[0], point(stitches[lip], share));
                }
            }
        }
        for (lip, other) in [(0, 1), (1, 0)] {
            // The last new vertex, and the edge as cut that it is on.
            let mut last = None;
            let single =
                (0..stations[lip].len()).filter(|&index| partners.iter().all(|pair| pair[lip] != index));
            for station in single.map(|index| &stations[lip][index]) {
                let edge = stations[other]
                    .partition_point(|known| known.share < station.share)
                    .clamp(1, stitches[other].len())
                    - 1;
                let [from, to] = stitches[other][edge].ends;
                let from = last.filter(|&(_, on)| on == edge).map_or(from, |(vertex, _)| vertex);
                let new = self.insert([from, to], point(stitches[other], station.share));
                self.sewn.extend([[from, new], [to, new]]);
                self.joins.extend(station.vertices.iter().map(|&vertex| [vertex, new]));
                last = Some((new, edge));
            }
        }
        measured.map(|lip| lip.1)
    }

    /// For each vertex, the one that it will be once the seams are closed.
    pub fn joined(&self) -> Vec<usize> {
        let mut groups = Groups::new(self.mesh.positions.len());
        self.joins.iter().for_each(|&[a, b]| groups.join(a, b));
        groups.labels()
    }

    /// Halves each edge that would fall on another though it is on no lip, as those across a pillow's corner would.
    pub fn keep_edges_apart(&mut self) {
        let (joined, mut edges) = (self.joined(), BTreeMap::<_, BTreeSet<_>>::new());
        for corners in self.whole_triangles(&joined).into_iter().map(|triangle| self.mesh.triangles[triangle])
        {
            for ends in [[0, 1], [1, 2], [2, 0]].map(|ends| ends.map(|corner| corners[corner])) {
                edges.entry(key(ends.map(|end| joined[end]))).or_default().insert(key(ends));
            }
        }
        let doubled = edges.into_values().filter(|edges| edges.len() > 1).flatten();
        for ends in Vec::from_iter(doubled.filter(|ends| !self.sewn.contains(ends))) {
            let new = self.mesh.positions.len();
            self.mesh.positions.push((self.mesh.positions[ends[0]] + self.mesh.positions[ends[1]]) / 2.0);
            self.stars.push(Vec::new());
            for (triangle, corners) in Vec::from_iter(self.wings(ends)) {
                let uv = corners.iter().map(|&corner| self.mesh.uvs[triangle][corner] / 2.0).sum();
                self.split(triangle, corners, new, uv);
            }
            self.splits.push([ends[0], ends[1], new]);
        }
    }

    /// Those that keep three corners.
    fn whole_triangles(&self, joined: &[usize]) -> Vec<usize> {
        let is_whole = |&triangle: &usize| {
            let [a, b, c] = self.mesh.triangles[triangle].map(|vertex| joined[vertex]);
            a != b && b != c && c != a
        };
        (0..self.mesh.triangles.len()).filter(is_whole).collect()
    }

    /// The surface with its seams still open.
    pub fn open(&self) -> Result<Surface, MeshError> {
        self.surface(self.mesh.positions.clone(), |vertex| vertex)
    }

    /// The surface with each joined group of vertices made one, at their mean. Its shape need not be sound: the
    /// triangles beside lips that lie apart may cross anything.
    pub fn closed(&self) -> Result<Surface, MeshError> {
        let joined = self.joined();
        let mut sums = vec![(Vec3::zeros(), 0.0); joined.iter().max().map_or(0, |last| last + 1)];
        for (&vertex, position) in joined.iter().zip(&self.mesh.positions) {
            sums[vertex] = (sums[vertex].0 + position, sums[vertex].1 + 1.0);
        }
        let positions = sums.into_iter().map(|(sum, count)| sum / count).collect();
        Ok(self.surface(positions, |vertex| joined[vertex])?.oriented()?.0)
    }

    fn surface(&self, positions: Vec<Vec3>, vertex: impl Fn(usize) -> usize) -> Result<Surface, MeshError> {
        let (mesh, kept) = (&self.mesh, self.whole_triangles(&self.joined()));
        Surface::connect(
            positions,
            kept.iter().map(|&triangle| mesh.triangles[triangle].map(&vertex)).collect(),
            kept.iter().map(|&triangle| mesh.faces[triangle]).collect(),
            kept.iter().map(|&triangle| mesh.uvs[triangle]).collect(),
        )
    }

    /// The triangles on an edge, each with its corners at the edge's ends.
    fn wings(&self, ends: [usize; 2]) -> impl DoubleEndedIterator<Item = (usize, [usize; 2])> {
        self.stars[ends[0]].iter().filter_map(move |&triangle| {
            let corner = |vertex| self.mesh.triangles[triangle].iter().position(|&corner| corner == vertex);
            Some((triangle, [corner(ends[0])?, corner(ends[1])?]))
        })
    }

    /// The one on a boundary edge.
    fn wing(&self, ends: [usize; 2]) -> (usize, [usize; 2]) {
        self.wings(ends).next_back().expect("a lip runs along edges")
    }

    fn stitches(&self, lip: &[[usize; 2]], scale: impl Fn(usize) -> f64) -> (Vec<Stitch>, f64) {
        let mut length = 0.0;
        let stitch = |&ends: &[usize; 2]| {
            let (triangle, corners) = self.wing(ends);
            let (uvs, start) = (corners.map(|corner| self.mesh.uvs[triangle][corner]), length);
            length += (uvs[1] - uvs[0]).norm() * scale(self.mesh.faces[triangle]);
            Stitch { ends, shares: [start, length], positions: ends.map(|end| self.mesh.positions[end]), uvs }
        };
        let mut stitches: Vec<_> = lip.iter().map(stitch).collect();
        stitches.iter_mut().flat_map(|stitch| &mut stitch.shares).for_each(|share| *share /= length);
        (stitches, length)
    }

    fn slide(&mut self, vertex: usize, (position, uv): (Vec3, Vec2)) {
        self.mesh.positions[vertex] = position;
        for &triangle in &self.stars[vertex] {
            let corners = self.mesh.triangles[triangle].into_iter().zip(&mut self.mesh.uvs[triangle]);
            corners.filter(|corner| corner.0 == vertex).for_each(|corner| *corner.1 = uv);
        }
    }

    fn insert(&mut self, ends: [usize; 2], (position, uv): (Vec3, Vec2)) -> usize {
        let ((triangle, corners), new) = (self.wing(ends), self.mesh.positions.len());
        self.mesh.positions.push(position);
        self.stars.push(Vec::new());
        self.split(triangle, corners, new, uv);
        self.splits.push([ends[0], ends[1], new]);
        new
    }

    /// Cuts a triangle in two at a `new` vertex between two of its `corners`.
    fn split(&mut self, triangle: usize, corners: [usize; 2], new: usize, uv: Vec2) {
        let mesh = &mut self.mesh;
        let (half, far) = (mesh.triangles.len(), mesh.triangles[triangle][corners[1]]);
        mesh.triangles.push(mesh.triangles[triangle]);
        mesh.uvs.push(mesh.uvs[triangle]);
        mesh.faces.push(mesh.faces[triangle]);
        for (triangle, corner) in [(triangle, corners[1]), (half, corners[0])] {
            (mesh.triangles[triangle][corner], mesh.uvs[triangle][corner]) = (new, uv);
        }
        self.stars[new].push(triangle);
        self.stars[far].retain(|&known| known != triangle);
        mesh.triangles[half].iter().for_each(|&vertex| self.stars[vertex].push(half));
    }
}

fn key([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

/// One before each stitch, and one after the last.
fn stations(stitches: &[Stitch]) -> Vec<Station> {
    let end = |share, vertex| Station { share, vertices: vec![vertex], is_corner: true };
    let between = stitches.windows(2).map(|pair| {
        let [before, after] = [&pair[0], &pair[1]];
        let mut vertices = vec![before.ends[1], after.ends[0]];
        vertices.dedup();
        let turn = (before.uvs[1] - before.uvs[0]).angle(&(after.uvs[1] - after.uvs[0]));
        Station {
            share: after.shares[0],
            is_corner: vertices.len() > 1 || before.uvs[1] != after.uvs[0] || turn > CORNER,
            vertices,
        }
    });
    let last = end(1.0, stitches[stitches.len() - 1].ends[1]);
    [end(0.0, stitches[0].ends[0])].into_iter().chain(between).chain([last]).collect()
}

/// The pairs of stations that meet.
fn partners(lips: &[Vec<Station>; 2]) -> Vec<[usize; 2]> {
    let nearest = |lip: &[Station], share: f64| {
        let after = lip.partition_point(|station| station.share < share).clamp(1, lip.len() - 1);
        if share - lip[after - 1].share < lip[after].share - share { after - 1 } else { after }
    };
    let [first, second] = lips;
    let meet = |&[a, b]: &[usize; 2]| {
        let edge = first[a.max(1)].share - first[a.max(1) - 1].share;
        let can_reach = !(first[a].is_corner && second[b].is_corner)
            || (first[a].share - second[b].share).abs() < NEARLY * edge;
        nearest(first, second[b].share) == a && can_reach
    };
    (0..first.len()).map(|a| [a, nearest(second, first[a].share)]).filter(meet).collect()
}

/// The position and the UV at a share of a lip's length.
fn point(stitches: &[Stitch], share: f64) -> (Vec3, Vec2) {
    let Stitch { shares, positions, uvs, .. } =
        &stitches[stitches.partition_point(|stitch| stitch.shares[1] < share).min(stitches.len() - 1)];
    let along = (share - shares[0]) / (shares[1] - shares[0]);
    (positions[0].lerp(&positions[1], along), uvs[0].lerp(&uvs[1], along))
}
