//! Groups of triangles that edges join: the fans round a vertex, and the islands of a pattern.

use super::surface::{Edge, Surface, Wing};
use crate::numerics::math::{Groups, Vec2};

impl Surface {
    /// Sorts the triangles of a vertex's `star` into fans, across the edges at it that are `joined`.
    pub fn fans(&self, star: &[usize], joined: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let mut groups = Groups::new(star.len());
        for (place, &triangle) in star.iter().enumerate() {
            for index in self.sides[triangle].into_iter().filter(|&edge| joined(edge)) {
                let others = self.edges[index]
                    .wings()
                    .filter_map(|wing| star.iter().position(|&other| other == wing.triangle));
                others.for_each(|other| groups.join(place, other));
            }
        }
        let mut fans: Vec<Vec<usize>> = Vec::new();
        for (&triangle, label) in star.iter().zip(groups.labels()) {
            fans.resize(fans.len().max(label + 1), Vec::new());
            fans[label].push(triangle);
        }
        fans
    }

    /// Gives the triangles of `fan` a new vertex in place of `vertex`, for each of the `splits` in turn.
    pub fn split(&self, splits: &[(usize, Vec<usize>)]) -> Self {
        let (mut positions, mut triangles) = (self.positions.clone(), self.triangles.clone());
        for (vertex, fan) in splits {
            for &triangle in fan {
                triangles[triangle] = triangles[triangle]
                    .map(|corner| if corner == *vertex { positions.len() } else { corner });
            }
            positions.push(positions[*vertex]);
        }
        Self::connect(positions, triangles, self.faces.clone(), self.uvs.clone())
    }

    /// The same vertices, and only the `kept` triangles.
    pub fn with_only(&self, kept: &[usize]) -> Self {
        let (triangles, faces) =
            kept.iter().map(|&triangle| (self.triangles[triangle], self.faces[triangle])).unzip();
        Self::connect(
            self.positions.clone(),
            triangles,
            faces,
            kept.iter().filter_map(|&triangle| self.uvs.get(triangle).copied()).collect(),
        )
    }

    /// Two wings of an edge across which the UVs run on, with no gap and no fold.
    pub fn wings_of_island(&self, edge: &Edge) -> Option<[Wing; 2]> {
        let from_tip = |wing: Wing| -> [Vec2; 3] {
            let steps = if self.sign(wing) > 0.0 { [0, 1, 2] } else { [0, 2, 1] };
            steps.map(|step| self.uvs[wing.triangle][(wing.corner + step) % 3])
        };
        let run_on = |wings: &[Wing; 2]| {
            let [[tip, start, end], [other_tip, other_start, other_end]] = wings.map(from_tip);
            let side = |point: Vec2| (end - start).perp(&(point - start));
            (start - other_start).norm() + (end - other_end).norm() <= 1e-6 * (end - start).norm()
                && side(tip) * side(other_tip) < 0.0
        };
        edge.couples().find(run_on)
    }

    /// Each triangle's island of the UVs, counted from zero.
    pub fn islands(&self) -> Vec<usize> {
        let mut groups = Groups::new(self.triangles.len());
        for [first, second] in self.edges.iter().filter_map(|edge| self.wings_of_island(edge)) {
            groups.join(first.triangle, second.triangle);
        }
        groups.labels()
    }

    /// The vertices from `from` to `to` along the boundary, in the sense of the triangles' winding or against it.
    /// From a vertex to itself is the whole way round.
    pub fn rim(&self, from: usize, to: usize, with_winding: bool) -> Option<Vec<usize>> {
        let (tail, mut next) = (usize::from(!with_winding), vec![None; self.positions.len()]);
        for edge in self.boundary_edges() {
            next[edge.ends[tail]] = Some(edge.ends[1 - tail]);
        }
        let way: Vec<_> =
            std::iter::successors(Some(from), |&vertex| next[vertex]).take(next.len() + 1).collect();
        let last = way[1..].iter().position(|&vertex| vertex == to)? + 1;
        Some(way[..=last].to_vec())
    }
}
