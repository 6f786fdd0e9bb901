//! Joins stretches of a flat pattern's boundary, whatever their lengths and their numbers of vertices.
//!
//! A point of one lip meets the point at the same share of the other's length. Vertices that are each other's
//! nearest slide along their lips until they meet. Every other vertex gets a new partner, which splits a triangle.

use super::{Mesh, Surface};
use crate::math::{Groups, Vec2, Vec3};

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
    joins: Vec<[usize; 2]>,
    /// Each new vertex, after the ends of the edge that it split.
    pub splits: Vec<[usize; 3]>,
}

impl Sewing {
    pub fn new(surface: &Surface) -> Self {
        let mesh = Mesh::of_surface(surface, &Vec::from_iter(0..surface.positions.len()), 1.0);
        Self { mesh, stars: surface.stars(), joins: Vec::new(), splits: Vec::new() }
    }

    /// Joins two lips, first end to first end, and returns their lengths. Each is a list of boundary edges that no
    /// other seam has. `scale` takes a face's UVs to metres.
    pub fn sew(&mut self, lips: [&[[usize; 2]]; 2], scale: impl Fn(usize) -> f64) -> [f64; 2] {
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
                self.joins.extend(station.vertices.iter().map(|&vertex| [vertex, new]));
                last = Some((new, edge));
            }
        }
        measured.map(|lip| lip.1)
    }

    /// The mesh with each joined group of vertices made one, at their mean, and its vertex for each earlier one.
    pub fn close(self) -> (Mesh, Vec<usize>) {
        let mut groups = Groups::new(self.mesh.positions.len());
        self.joins.iter().for_each(|&[a, b]| groups.join(a, b));
        let labels = groups.labels();
        let mut sums = vec![(Vec3::zeros(), 0.0); labels.iter().max().map_or(0, |last| last + 1)];
        for (&label, position) in labels.iter().zip(&self.mesh.positions) {
            sums[label] = (sums[label].0 + position, sums[label].1 + 1.0);
        }
        let positions = sums.into_iter().map(|(sum, count)| sum / count).collect();
        let triangles =
            self.mesh.triangles.iter().map(|corners| corners.map(|vertex| labels[vertex])).collect();
        (Mesh { positions, triangles, ..self.mesh }, labels)
    }

    /// The triangle on a boundary edge, and its corners at the edge's ends.
    fn wing(&self, ends: [usize; 2]) -> (usize, [usize; 2]) {
        let corner = |triangle: usize, vertex| {
            self.mesh.triangles[triangle].iter().position(|&corner| corner == vertex)
        };
        let mut wings = self.stars[ends[0]].iter().filter_map(|&triangle| {
            Some((triangle, [corner(triangle, ends[0])?, corner(triangle, ends[1])?]))
        });
        wings.next_back().expect("a lip runs along edges")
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
        let (triangle, corners) = self.wing(ends);
        let mesh = &mut self.mesh;
        let (new, half) = (mesh.positions.len(), mesh.triangles.len());
        mesh.positions.push(position);
        mesh.triangles.push(mesh.triangles[triangle]);
        mesh.uvs.push(mesh.uvs[triangle]);
        mesh.faces.push(mesh.faces[triangle]);
        for (triangle, corner) in [(triangle, corners[1]), (half, corners[0])] {
            (mesh.triangles[triangle][corner], mesh.uvs[triangle][corner]) = (new, uv);
        }
        self.stars.push(vec![triangle]);
        self.stars[ends[1]].retain(|&known| known != triangle);
        mesh.triangles[half].iter().for_each(|&vertex| self.stars[vertex].push(half));
        self.splits.push([ends[0], ends[1], new]);
        new
    }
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
