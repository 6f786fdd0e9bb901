//! Triangles that all have area, and their edges. Those that share an edge are wound alike, except at a junction of three or more.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::numerics::math::{Groups, Vec2, Vec3, extent};
use crate::numerics::sorting::Sorting;

/// A triangle beside an edge, and its corner that faces the edge.
#[derive(Clone, Copy, Debug)]
pub struct Wing {
    pub triangle: usize,
    pub corner: usize,
}

#[derive(Clone, Debug)]
pub struct Edge {
    /// In the direction in which the first wing runs along the edge.
    pub ends: [usize; 2],
    pub first: Wing,
    pub second: Option<Wing>,
    /// The wings of a junction, past the second.
    pub more: Vec<Wing>,
}

#[derive(Clone, Debug)]
pub struct Surface {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[usize; 3]>,
    /// The input face, counted from one, of each triangle.
    pub faces: Vec<usize>,
    /// The UVs of each triangle's corners, or nothing.
    pub uvs: Vec<[Vec2; 3]>,
    pub edges: Vec<Edge>,
    /// For each triangle, the edge that faces each corner.
    pub sides: Vec<[usize; 3]>,
}

/// An edge's ends, the lower first, so that it has one name whichever way it runs.
pub fn edge_key<T: Ord + Copy>([a, b]: [T; 2]) -> [T; 2] {
    [a.min(b), a.max(b)]
}

/// The ends of a triangle's sides, from each corner to the next.
pub fn sides_of<T: Copy>([a, b, c]: [T; 3]) -> [[T; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// The `triangles` round each of `count` vertices.
pub fn stars_of(triangles: &[[usize; 3]], count: usize) -> Vec<Vec<usize>> {
    let mut stars = vec![Vec::new(); count];
    for (triangle, corners) in triangles.iter().enumerate() {
        corners.iter().for_each(|&vertex| stars[vertex].push(triangle));
    }
    stars
}

impl Surface {
    /// Finds the edges. Nothing is assumed of the winding.
    pub fn connect(
        positions: Vec<Vec3>,
        triangles: Vec<[usize; 3]>,
        faces: Vec<usize>,
        uvs: Vec<[Vec2; 3]>,
    ) -> Self {
        let mut edges: Vec<Edge> = Vec::new();
        let mut sides = vec![[0; 3]; triangles.len()];
        let mut known = HashMap::new();
        for (triangle, corners) in triangles.iter().enumerate() {
            for corner in 0..3 {
                let ends = [corners[(corner + 1) % 3], corners[(corner + 2) % 3]];
                let wing = Wing { triangle, corner };
                let index = *known.entry(edge_key(ends)).or_insert(edges.len());
                match edges.get_mut(index) {
                    None => edges.push(Edge { ends, first: wing, second: None, more: Vec::new() }),
                    Some(Edge { second: second @ None, .. }) => *second = Some(wing),
                    Some(Edge { more, .. }) => more.push(wing),
                }
                sides[triangle][corner] = index;
            }
        }
        Self { positions, triangles, faces, uvs, edges, sides }
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|vertex| self.positions[vertex])
    }

    /// The normal, with the triangle's area as its length.
    pub fn area_vector(&self, triangle: usize) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(&(c - a)) / 2.0
    }

    pub fn area(&self, triangle: usize) -> f64 {
        self.area_vector(triangle).norm()
    }

    /// From the edge's first end to its second.
    pub fn along(&self, edge: &Edge) -> Vec3 {
        self.positions[edge.ends[1]] - self.positions[edge.ends[0]]
    }

    /// The triangles round each vertex.
    pub fn stars(&self) -> Vec<Vec<usize>> {
        stars_of(&self.triangles, self.positions.len())
    }

    /// The edges that have only one triangle.
    pub(super) fn boundary_edges(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(|edge| edge.second.is_none())
    }

    /// For each vertex, the least height of the triangles round it. Across the surface, nothing that it
    /// is not joined to lies nearer.
    pub fn least_heights(&self) -> Vec<f64> {
        let mut heights = vec![f64::INFINITY; self.positions.len()];
        for (triangle, sides) in self.sides.iter().enumerate() {
            let longest = sides.iter().map(|&edge| self.along(&self.edges[edge]).norm()).fold(0.0, f64::max);
            let height = 2.0 * self.area(triangle) / longest;
            self.triangles[triangle].iter().for_each(|&vertex| heights[vertex] = height.min(heights[vertex]));
        }
        heights
    }

    /// The unit normal at a vertex from some of its triangles, with the weights that are exact on a
    /// sphere (Max, 1999). It is zero if there are none.
    pub fn normal_at(&self, vertex: usize, triangles: impl Iterator<Item = usize>) -> Vec3 {
        let weighted = triangles.map(|triangle| {
            let others = self.triangles[triangle].into_iter().filter(|&other| other != vertex);
            self.area_vector(triangle)
                / others
                    .map(|other| (self.positions[other] - self.positions[vertex]).norm_squared())
                    .product::<f64>()
        });
        weighted.sum::<Vec3>().try_normalize(0.0).unwrap_or_default()
    }

    /// The unit normal at each vertex.
    pub fn normals(&self) -> Vec<Vec3> {
        self.stars()
            .into_iter()
            .enumerate()
            .map(|(vertex, star)| self.normal_at(vertex, star.into_iter()))
            .collect()
    }

    /// With the vertices at `positions`, the direction from each into the cloth. It is zero off the boundary.
    pub fn inward(&self, positions: &[Vec3]) -> Vec<Vec3> {
        let mut inward = vec![Vec3::zeros(); positions.len()];
        for edge in self.boundary_edges() {
            let [from, to, tip] =
                [edge.ends[0], edge.ends[1], self.tip(edge.first)].map(|vertex| positions[vertex]);
            let across = (to - from).cross(&(tip - from)).cross(&(to - from)).normalize();
            edge.ends.iter().for_each(|&end| inward[end] += across);
        }
        inward.iter().map(|sum| sum.try_normalize(0.0).unwrap_or_default()).collect()
    }

    /// For each vertex, the first that coincides with it on the boundary, as across a slit, or itself.
    pub fn twins(&self) -> Vec<usize> {
        let (tolerance, askew) = (1e-9 * extent(&self.positions), Vec3::new(0.53, 0.59, 0.607));
        let boundary = self.boundary_edges().flat_map(|edge| edge.ends);
        let mut ranked: Vec<_> =
            boundary.map(|vertex| (self.positions[vertex].dot(&askew), vertex)).collect();
        ranked.order_by(|a, b| a.0.total_cmp(&b.0));
        let inward = self.inward(&self.positions);
        // Two layers lie to the same side of their rims, and must be kept apart.
        let are_layers = |a: usize, b: usize| inward[a].dot(&inward[b]) > 0.95;
        let mut groups = Groups::new(self.positions.len());
        for (index, &(rank, vertex)) in ranked.iter().enumerate() {
            for &(_, other) in ranked[index + 1..].iter().take_while(|next| next.0 <= rank + tolerance) {
                if (self.positions[other] - self.positions[vertex]).norm() <= tolerance
                    && !are_layers(vertex, other)
                {
                    groups.join(vertex, other);
                }
            }
        }
        (0..self.positions.len()).map(|vertex| groups.leader(vertex)).collect()
    }

    /// For each vertex, the source that is nearest to it across the surface, if any is connected to it.
    pub fn nearest_sources(&self, is_source: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let stars = self.stars();
        let mut nearest = vec![None; self.positions.len()];
        // Numbers that are not negative sort as their bits do.
        let mut front: BinaryHeap<_> = (0..nearest.len())
            .filter(|&vertex| is_source(vertex))
            .map(|source| Reverse((0, source, source)))
            .collect();
        while let Some(Reverse((_, vertex, source))) = front.pop() {
            if nearest[vertex].is_none() {
                nearest[vertex] = Some(source);
                let next = stars[vertex]
                    .iter()
                    .flat_map(|&triangle| self.triangles[triangle])
                    .filter(|&next| nearest[next].is_none());
                front.extend(next.map(|next| {
                    Reverse(((self.positions[next] - self.positions[source]).norm().to_bits(), next, source))
                }));
            }
        }
        nearest
    }

    /// Each vertex's straight distance from its [nearest source](Self::nearest_sources), or infinity.
    pub fn distances_from(&self, is_source: impl Fn(usize) -> bool) -> Vec<f64> {
        let distance = |(source, at): (Option<usize>, &Vec3)| {
            source.map_or(f64::INFINITY, |source| (at - self.positions[source]).norm())
        };
        self.nearest_sources(is_source).into_iter().zip(&self.positions).map(distance).collect()
    }

    /// The vertices of the shortest way along edges, if there is one.
    pub fn way(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        let (stars, mut onward) = (self.stars(), vec![None; self.positions.len()]);
        let mut front = BinaryHeap::from([Reverse((0, to, to))]);
        while let Some(Reverse((bits, vertex, next))) = front.pop().filter(|_| onward[from].is_none()) {
            if onward[vertex].is_none() {
                onward[vertex] = Some(next);
                let length = |other: usize| {
                    f64::from_bits(bits) + (self.positions[other] - self.positions[vertex]).norm()
                };
                let around = stars[vertex].iter().flat_map(|&triangle| self.triangles[triangle]);
                front.extend(around.map(|other| Reverse((length(other).to_bits(), other, vertex))));
            }
        }
        onward[from]?;
        Some(std::iter::successors(Some(from), |&vertex| onward[vertex].filter(|_| vertex != to)).collect())
    }

    /// Whether two of the triangle's sides are on the boundary.
    pub fn is_ear(&self, triangle: usize) -> bool {
        self.sides[triangle].iter().filter(|&&edge| self.edges[edge].second.is_none()).count() == 2
    }

    /// One if the side of a triangle that faces a `corner` runs as its edge does, and else minus one.
    pub fn sign(&self, Wing { triangle, corner }: Wing) -> f64 {
        let start = self.edges[self.sides[triangle][corner]].ends[0];
        if self.triangles[triangle][(corner + 1) % 3] == start { 1.0 } else { -1.0 }
    }

    /// The ends of a wing's side, in the sense of its triangle's winding.
    pub fn ends(&self, wing: Wing) -> [usize; 2] {
        [1, 2].map(|step| self.triangles[wing.triangle][(wing.corner + step) % 3])
    }

    /// The vertex at the tip of a wing.
    pub fn tip(&self, wing: Wing) -> usize {
        self.triangles[wing.triangle][wing.corner]
    }
}

impl Edge {
    /// Its ends, the lower first.
    pub fn key(&self) -> [usize; 2] {
        edge_key(self.ends)
    }

    pub fn is_junction(&self) -> bool {
        !self.more.is_empty()
    }

    pub fn wings(&self) -> impl Iterator<Item = Wing> + Clone {
        [self.first].into_iter().chain(self.second).chain(self.more.iter().copied())
    }

    /// Each two of its wings, once.
    pub fn couples(&self) -> impl Iterator<Item = [Wing; 2]> {
        self.wings()
            .enumerate()
            .flat_map(|(index, first)| self.wings().skip(index + 1).map(move |second| [first, second]))
    }
}
