//! Joins lines of a flat pattern, whatever their lengths and their numbers of vertices.
//!
//! A point of one lip meets the point at the same share of the other's length. Vertices that are each other's
//! nearest slide along their lips until they meet. Every other vertex gets a new partner, which splits a triangle.

use std::collections::{BTreeMap, BTreeSet};

use super::error::MeshError;
use super::surface::{Surface, edge_key, sides_of};
use super::triangles::Mesh;
use crate::numerics::math::{Groups, Vec2, Vec3};
use crate::numerics::sorting::Sorting;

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

/// Edges, one after another.
pub type Lip = Vec<[usize; 2]>;

/// A place along a seam at which some of its lips have vertices.
#[derive(Clone)]
struct Station {
    share: f64,
    is_corner: bool,
    is_button: bool,
    stops: Vec<Stop>,
}

/// What one lip has at a station: two vertices where one panel's side ends and the next begins.
#[derive(Clone)]
struct Stop {
    lip: usize,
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

    /// Joins lips, first end to first end, and returns each with its new vertices, and its length. No other seam has their
    /// edges. With `buttons`, they are joined only at so many places. `scale` takes a face's UVs to metres.
    pub fn sew(
        &mut self,
        lips: &[Lip],
        buttons: Option<usize>,
        scale: impl Fn(usize) -> f64,
    ) -> Vec<(Lip, f64)> {
        let (stitches, lengths): (Vec<_>, Vec<_>) = lips.iter().map(|lip| self.stitches(lip, &scale)).unzip();
        let of_lips = stitches.iter().enumerate().map(|(lip, stitches)| stations(lip, stitches));
        let mut stations = of_lips.chain(buttons.map(button_stations)).reduce(merged).unwrap_or_default();
        for station in &stations {
            for stop in station
                .stops
                .iter()
                .filter(|stop| !stop.is_corner && (station.stops.len() > 1 || station.is_button))
            {
                self.slide(stop.vertices[0], point(&stitches[stop.lip], station.share));
            }
        }
        let mut sewn = vec![Lip::new(); lips.len()];
        for lip in (0..lips.len()).rev() {
            sewn[lip] = self.fill_stations(lip, &stitches[lip], &mut stations);
        }
        for Station { stops, .. } in stations.iter().filter(|station| station.is_button || buttons.is_none())
        {
            let others = || stops[1..].iter().flat_map(|stop| &stop.vertices);
            self.joins.extend(stops[0].vertices.iter().flat_map(|&a| others().map(move |&b| [a, b])));
        }
        self.sewn.extend(sewn.iter().flatten().filter(|_| buttons.is_none()).copied().map(edge_key));
        sewn.into_iter().zip(lengths).collect()
    }

    /// Gives a lip a vertex at each station where it has none, and returns its edges.
    fn fill_stations(&mut self, lip: usize, stitches: &[Stitch], stations: &mut [Station]) -> Lip {
        let mut edges = Lip::new();
        // The edges as cut that have begun, and the last vertex.
        let (mut begun, mut last) = (0, None);
        for station in stations {
            let known = station.stops.iter().position(|stop| stop.lip == lip);
            if known.is_none() {
                let [from, to] = stitches[begun.clamp(1, stitches.len()) - 1].ends;
                let (position, uv) = point(stitches, station.share);
                let new = self.insert([last.unwrap_or(from), to], position, |_| uv);
                station.stops.push(Stop { lip, vertices: vec![new], is_corner: false });
            }
            let vertices = &station.stops[known.unwrap_or(station.stops.len() - 1)].vertices;
            edges.extend(last.map(|last| [last, vertices[0]]));
            (begun, last) = (begun + usize::from(known.is_some()), vertices.last().copied());
        }
        edges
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
            for ends in sides_of(corners) {
                edges.entry(edge_key(ends.map(|end| joined[end]))).or_default().insert(edge_key(ends));
            }
        }
        let doubled = edges.into_values().filter(|edges| edges.len() > 1).flatten();
        for ends in Vec::from_iter(doubled.filter(|ends| !self.sewn.contains(ends))) {
            let middle = (self.mesh.positions[ends[0]] + self.mesh.positions[ends[1]]) / 2.0;
            self.insert(ends, middle, |uvs| uvs.iter().map(|uv| uv / 2.0).sum());
        }
    }

    /// The triangles that keep three corners.
    fn whole_triangles(&self, joined: &[usize]) -> Vec<usize> {
        let is_whole = |&triangle: &usize| {
            let [a, b, c] = self.mesh.triangles[triangle].map(|vertex| joined[vertex]);
            a != b && b != c && c != a
        };
        (0..self.mesh.triangles.len()).filter(is_whole).collect()
    }

    /// The surface with its seams still open.
    pub fn open(&self) -> Surface {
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
        Ok(self.surface(positions, |vertex| joined[vertex]).oriented()?.0)
    }

    fn surface(&self, positions: Vec<Vec3>, vertex: impl Fn(usize) -> usize) -> Surface {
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

    /// The triangle on a boundary edge, or either of those on an inner one.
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

    /// Splits an edge at a new vertex. `uv` gives that its UV in each triangle, from those of the edge's ends there.
    fn insert(&mut self, ends: [usize; 2], position: Vec3, uv: impl Fn([Vec2; 2]) -> Vec2) -> usize {
        let new = self.mesh.positions.len();
        self.mesh.positions.push(position);
        self.stars.push(Vec::new());
        for (triangle, corners) in Vec::from_iter(self.wings(ends)) {
            self.split(triangle, corners, new, uv(corners.map(|corner| self.mesh.uvs[triangle][corner])));
        }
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

/// A station before each stitch of a lip, and one after the last.
fn stations(lip: usize, stitches: &[Stitch]) -> Vec<Station> {
    let station = |share, vertices, is_corner| Station {
        share,
        is_corner,
        is_button: false,
        stops: vec![Stop { lip, vertices, is_corner }],
    };
    let between = stitches.windows(2).map(|pair| {
        let [before, after] = [&pair[0], &pair[1]];
        let mut vertices = vec![before.ends[1], after.ends[0]];
        vertices.dedup();
        let turn = (before.uvs[1] - before.uvs[0]).angle(&(after.uvs[1] - after.uvs[0]));
        let is_corner = vertices.len() > 1 || before.uvs[1] != after.uvs[0] || turn > CORNER;
        station(after.shares[0], vertices, is_corner)
    });
    let last = station(1.0, vec![stitches[stitches.len() - 1].ends[1]], true);
    [station(0.0, vec![stitches[0].ends[0]], true)].into_iter().chain(between).chain([last]).collect()
}

/// The stations of so many buttons, and of the lips' ends. No lip has a vertex at them yet.
fn button_stations(count: usize) -> Vec<Station> {
    let gaps = if count == 1 { 2 } else { count - 1 };
    let station = |index: usize| Station {
        share: index as f64 / gaps as f64,
        is_corner: true,
        is_button: count > 1 || index == 1,
        stops: Vec::new(),
    };
    (0..=gaps).map(station).collect()
}

/// The stations of both in order, with those that meet made one.
fn merged(mut first: Vec<Station>, second: Vec<Station>) -> Vec<Station> {
    let partners = partners([&first, &second]);
    for (index, other) in second.into_iter().enumerate() {
        let Some(&[partner, _]) = partners.iter().find(|pair| pair[1] == index) else {
            first.push(other);
            continue;
        };
        let matched = &mut first[partner];
        matched.share = match (matched.is_corner, other.is_corner) {
            (true, false) => matched.share,
            (false, true) => other.share,
            _ => (matched.share + other.share) / 2.0,
        };
        matched.is_corner |= other.is_corner;
        matched.is_button |= other.is_button;
        matched.stops.extend(other.stops);
    }
    first.order_by(|a, b| a.share.total_cmp(&b.share));
    first
}

/// The pairs of stations that meet.
fn partners(lips: [&[Station]; 2]) -> Vec<[usize; 2]> {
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
