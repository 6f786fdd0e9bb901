//! The lines along which two sheets cross, and the way to move them that shortens those fastest (Volino and Magnenat-Thalmann, 2006).
//!
//! Two triangles cross in a segment, each of whose ends is where an edge `e` of one goes through the other's plane, with the normal `n`.
//! If the first triangle moves by `t`, that end moves by `t − e (n·t)/(n·e)` if the edge is its own, and else by `e (n·t)/(n·e)`.

use std::collections::HashMap;

use super::crossing::pierces;
use super::placement::Points;
use super::world::World;
use crate::numerics::math::{Groups, Vec3};

/// An edge that grazes a plane counts as if it met it at this cotangent, so that it does not outweigh a whole line.
const GRAZING: f64 = 20.0;

/// Where an edge of one of two triangles goes through the other.
struct End {
    side: usize,
    edge: [u32; 2],
    place: Vec3,
}

impl World {
    /// For each pair of triangles, the unit direction in which the first should move away from the second. It is the same along a whole line.
    pub(super) fn partings(&self, at: &Points, pairs: &[[[u32; 3]; 2]]) -> Vec<Vec3> {
        // A group is one line as it lies on one of the sheets.
        let (mut groups, mut seen, mut gradients) =
            (Groups::new(2 * pairs.len()), HashMap::new(), Vec::new());
        for (index, &triangles) in pairs.iter().enumerate() {
            let ends = self.ends(at, triangles);
            for End { side, edge: [a, b], .. } in &ends {
                let this_end = 2 * index + side;
                let earlier = *seen.entry((*a.min(b), *a.max(b), triangles[1 - side])).or_insert(this_end);
                groups.join(this_end, earlier);
                groups.join(this_end ^ 1, earlier ^ 1);
            }
            gradients.push(self.gradient(at, triangles, &ends));
        }
        let (lines, mut sums) = (groups.labels(), vec![Vec3::zeros(); 2 * pairs.len()]);
        for (sides, gradient) in lines.chunks(2).zip(&gradients) {
            sums[sides[0]] += gradient;
            sums[sides[1]] -= gradient;
        }
        let direction = |(index, &triangles): (usize, &[[u32; 3]; 2])| {
            let [[a, b, c], [d, e, f]] = self.placed(at, triangles);
            // Triangles that only touch have no line.
            let normal = (e - d).cross(&(f - d));
            let across = normal * normal.dot(&(a + b + c - d - e - f)).signum();
            let choices = [-sums[lines[2 * index]], -gradients[index]];
            let along_line = choices.into_iter().find_map(|choice| choice.try_normalize(1e-9));
            along_line.or(across.try_normalize(0.0)).unwrap_or(Vec3::y())
        };
        pairs.iter().enumerate().map(direction).collect()
    }

    fn ends(&self, at: &Points, triangles: [[u32; 3]; 2]) -> Vec<End> {
        let end = |index: usize| {
            let (side, other) = (index / 3, triangles[1 - index / 3]);
            let edge = [0, 1].map(|step| triangles[side][(index + step) % 3]);
            let place = |point| self.position(at, point);
            let place =
                pierces(edge.map(place), other.map(place)).filter(|_| !self.are_joined(&edge, &other))?;
            Some(End { side, edge, place })
        };
        (0..6).filter_map(end).collect()
    }

    /// The gradient of the segment's length, by the first triangle's motion. Where the two share a corner, the segment starts there.
    fn gradient(&self, at: &Points, triangles: [[u32; 3]; 2], ends: &[End]) -> Vec3 {
        let shared = triangles[0].into_iter().find(|&point| self.are_joined(&[point], &triangles[1]));
        let places = Vec::from_iter(
            ends.iter().map(|end| end.place).chain(shared.map(|point| self.position(at, point))),
        );
        let [first, second, ..] = places[..] else { return Vec3::zeros() };
        let along = (first - second).try_normalize(0.0).unwrap_or_default();
        let normals = self.placed(at, triangles).map(|[a, b, c]| (b - a).cross(&(c - a)).normalize());
        let of_end = |(end, sign): (&End, f64)| {
            let (edge, normal) =
                (self.position(at, end.edge[1]) - self.position(at, end.edge[0]), normals[1 - end.side]);
            let slide = normal * (along.dot(&edge) / normal.dot(&edge)).clamp(-GRAZING, GRAZING);
            (if end.side == 0 { along - slide } else { slide }) * sign
        };
        ends.iter().zip([1.0, -1.0]).map(of_end).filter(|part| part.norm().is_finite()).sum()
    }
}
