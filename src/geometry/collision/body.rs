//! A cloth or an obstacle, as the facets that a search looks at.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::tree::{Bounds, Tree, arrange};
use crate::geometry::mesh::{edge_key, sides_of};
use crate::numerics::math::{Vec3, point_key};

/// Faces whose unit normals differ by less than this lie in one plane.
const COPLANAR: f64 = 1e-9;

/// An obstacle's shape.
#[derive(Clone, Debug)]
pub enum Solid {
    /// What is behind a plane: a point of it, and its unit normal.
    HalfSpace(Vec3, Vec3),
    /// What is within a radius of a segment, whose ends may be one point.
    Capsule([Vec3; 2], f64),
    /// Triangles, which need not be closed or form a manifold.
    Faces(Vec<[Vec3; 3]>),
    /// Triangles between vertices that each move on their own.
    Deforming(Vec<Vec3>, Vec<[usize; 3]>),
}

/// A triangle, or a segment or point with its last corner repeated. Each vertex and edge of a body
/// is owned by one facet at most, so that no pair is found twice.
#[derive(Clone, Copy, Debug)]
pub struct Facet {
    pub corners: [u32; 3],
    /// Its place among the triangles as they were given.
    pub index: u32,
    owns_vertex: [bool; 3],
    /// For the edge from each corner to the next.
    owns_edge: [bool; 3],
}

impl Facet {
    #[inline]
    pub fn is_face(&self) -> bool {
        self.corners[1] != self.corners[2]
    }

    /// The corners that it owns, from 0 to 2.
    #[inline]
    pub fn vertices(&self) -> impl Iterator<Item = usize> {
        (0..3).filter(|&corner| self.owns_vertex[corner])
    }

    /// The corners at the ends of each edge that it owns.
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        [[0, 1], [1, 2], [2, 0]].into_iter().filter(|ends| self.owns_edge[ends[0]])
    }
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub points: Range<u32>,
    /// In the order of a tree's leaves.
    pub facets: Vec<Facet>,
    /// The radius of a sphere or capsule.
    pub core: f64,
    /// Half a cloth's thickness.
    pub half_thickness: f64,
    pub touches_itself: bool,
    pub is_half_space: bool,
    /// Whether every edge of an obstacle has faces on both sides.
    pub is_closed: bool,
    /// An obstacle's edges and points that are inside a flat region. A point is listed as an edge to itself.
    pub flat: HashSet<[u32; 2]>,
    /// An obstacle's boxes where it rests.
    pub resting: Tree,
}

/// Makes facets that own the edges that `counts`, and their ends.
pub fn facets(corners: &[[u32; 3]], rest: &[Vec3], counts: impl Fn([u32; 2]) -> bool) -> Vec<Facet> {
    let mut facets: Vec<_> = (0..)
        .zip(corners)
        .map(|(index, &corners)| Facet { corners, index, owns_vertex: [false; 3], owns_edge: [false; 3] })
        .collect();
    arrange(&mut facets, &|facet| facet.corners.iter().map(|&point| rest[point as usize]).sum());
    let (mut vertices, mut edges) = (HashSet::new(), HashSet::new());
    for facet in &mut facets {
        for (corner, edge) in sides(facet.corners).into_iter().enumerate().filter(|side| counts(side.1)) {
            facet.owns_edge[corner] = edge[0] != edge[1] && edges.insert(edge);
            for end in [corner, (corner + 1) % 3] {
                facet.owns_vertex[end] |= vertices.insert(facet.corners[end]);
            }
        }
    }
    facets
}

/// A face that has collapsed stays, as a segment.
fn as_facet([a, b, c]: [u32; 3]) -> [u32; 3] {
    if a == b || a == c { [b + c - a, a, a] } else { [a, b, c] }
}

/// The edges that have an odd number of faces.
pub fn rim(facets: &[Facet]) -> HashSet<[u32; 2]> {
    let mut odd = HashSet::new();
    for edge in facets.iter().filter(|facet| facet.is_face()).flat_map(|facet| sides(facet.corners)) {
        if !odd.remove(&edge) {
            odd.insert(edge);
        }
    }
    odd
}

/// Each side's ends, the lower first.
fn sides(corners: [u32; 3]) -> [[u32; 2]; 3] {
    sides_of(corners).map(edge_key)
}

impl Body {
    /// Makes an obstacle, and adds its points to `rest`.
    pub fn obstacle(solid: &Solid, rest: &mut Vec<Vec3>) -> Self {
        let first = rest.len() as u32;
        let body = match solid {
            Solid::HalfSpace(point, normal) => {
                rest.extend([*point, point + normal]);
                Self { is_half_space: true, ..Self::default() }
            }
            Solid::Capsule(ends, radius) => {
                rest.extend(ends);
                let last = first + u32::from(ends[0] != ends[1]);
                Self {
                    facets: facets(&[[first, last, last]], rest, |_| true),
                    core: *radius,
                    ..Self::default()
                }
            }
            Solid::Faces(faces) => Self::weld(faces, rest),
            Solid::Deforming(positions, triangles) => {
                rest.extend(positions);
                let corners = Vec::from_iter(
                    triangles.iter().map(|triangle| as_facet(triangle.map(|vertex| first + vertex as u32))),
                );
                let facets = facets(&corners, rest, |_| true);
                Self { is_closed: rim(&facets).is_empty(), facets, ..Self::default() }
            }
        };
        Self { points: first..rest.len() as u32, ..body }
    }

    /// Whether it is a plane, a sphere or a capsule, whose gaps are negative inside it.
    pub fn is_smooth(&self) -> bool {
        self.is_half_space || self.core > 0.0
    }

    /// The tree of its facets, given the `bounds` of each point.
    pub fn fit(&self, bounds: impl Fn(u32) -> Bounds + Sync) -> Tree {
        Tree::fit(self.facets.len(), |leaf| {
            let [a, b, c] = self.facets[leaf].corners;
            bounds(a).union(&bounds(b)).union(&bounds(c))
        })
    }

    /// The tree of its facets, while its own `points` keep still.
    pub fn tree_at(&self, points: &[Vec3]) -> Tree {
        let at = |point: u32| points[(point - self.points.start) as usize];
        self.fit(|point| Bounds::around(at(point), at(point), self.core).known())
    }

    /// Its points' places among those of the world.
    pub fn span(&self) -> Range<usize> {
        self.points.start as usize..self.points.end as usize
    }

    /// This obstacle, with its points numbered from `first`.
    pub fn renumbered(&self, first: u32) -> Self {
        let moved = |point: u32| point - self.points.start + first;
        Self {
            points: first..moved(self.points.end),
            facets: self
                .facets
                .iter()
                .map(|facet| Facet { corners: facet.corners.map(moved), ..*facet })
                .collect(),
            flat: self.flat.iter().map(|ends| ends.map(moved)).collect(),
            resting: self.resting.clone(),
            ..*self
        }
    }

    /// An edge inside a flat region is left out: nothing can reach it but through the region's faces or rim.
    fn weld(faces: &[[Vec3; 3]], rest: &mut Vec<Vec3>) -> Self {
        let mut known = HashMap::new();
        let mut point_at = |at: Vec3| {
            *known.entry(point_key(at)).or_insert_with(|| {
                rest.push(at);
                rest.len() as u32 - 1
            })
        };
        let corners: Vec<_> = faces.iter().map(|face| as_facet(face.map(&mut point_at))).collect();
        // For each edge, the direction in which each of its faces leaves it.
        let mut wings: HashMap<_, Vec<Vec3>> = HashMap::new();
        for face in corners.iter().filter(|face| face[1] != face[2]) {
            for (side, ends) in sides(*face).into_iter().enumerate() {
                let [from, to, tip] =
                    [ends[0], ends[1], face[(side + 2) % 3]].map(|point| rest[point as usize]);
                wings.entry(ends).or_default().push((to - from).cross(&(tip - from)).normalize());
            }
        }
        let is_flat = |edge| {
            wings.get(&edge).is_some_and(|wings| wings.len() == 2 && (wings[0] + wings[1]).norm() < COPLANAR)
        };
        let facets = facets(&corners, rest, |edge| !is_flat(edge));
        let mut flat: HashSet<_> = wings
            .keys()
            .copied()
            .filter(|&edge| is_flat(edge))
            .flat_map(|[a, b]| [[a, b], [a, a], [b, b]])
            .collect();
        for point in facets.iter().flat_map(|facet| facet.vertices().map(|corner| facet.corners[corner])) {
            flat.remove(&[point; 2]);
        }
        Self { facets, flat, is_closed: wings.values().all(|wings| wings.len() % 2 == 0), ..Self::default() }
    }

    /// For each of its points, those that share a side of a facet with it. They count from its first.
    pub fn neighbours(&self) -> Vec<Vec<usize>> {
        let mut neighbours = vec![Vec::new(); self.points.len()];
        for ends in
            self.facets.iter().flat_map(|facet| facet.edges().map(|ends| ends.map(|end| facet.corners[end])))
        {
            let [a, b] = ends.map(|end| (end - self.points.start) as usize);
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        neighbours
    }
}
