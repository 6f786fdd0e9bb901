//! Meshes of boxes, cylinders and surfaces of revolution. Their faces look outward.

use std::f64::consts::TAU;

use super::error::{MAX_VERTICES, MeshError, TOO_FINE};
use super::triangles::{Bow, Mesh};
use crate::numerics::math::{Vec2, Vec3, is_non_negative, is_positive};

/// A cylinder has at least so many sides.
const FEWEST_SIDES: f64 = 32.0;
/// A cylinder has at most so many sides.
const MOST_SIDES: f64 = 4096.0;

impl Mesh {
    /// The surface that a line of `[radius, y]` points sweeps round the y axis, in triangles whose sides
    /// are about `edge`. A radius of zero closes an end. The faces of a line that rises look outward.
    pub fn revolved(profile: &[[f64; 2]], edge: f64) -> Result<Self, MeshError> {
        let is_valid = |(index, &[radius, y]): (usize, &[f64; 2])| {
            let is_end = index == 0 || index + 1 == profile.len();
            y.is_finite() && if is_end { is_non_negative(radius) } else { is_positive(radius) }
        };
        let is_flat = |ends: &[[f64; 2]]| ends[0] == ends[1] || ends[0][0] + ends[1][0] == 0.0;
        if profile.len() < 2 || !profile.iter().enumerate().all(is_valid) || profile.windows(2).any(is_flat) {
            return Err(MeshError::Shape(
                "two or more distinct points, with a radius above zero but at the ends",
            ));
        }
        if !is_positive(edge) {
            return Err(MeshError::Shape("an edge length above zero"));
        }
        let length = |ends: &[[f64; 2]]| (ends[1][0] - ends[0][0]).hypot(ends[1][1] - ends[0][1]);
        let rows = |ends: &[[f64; 2]]| (length(ends) / (edge * 0.75_f64.sqrt())).round().max(1.0);
        let around = |radius: f64| if radius > 0.0 { (TAU * radius / edge).round().max(6.0) } else { 1.0 };
        if profile.windows(2).map(|ends| rows(ends) * around(ends[0][0].max(ends[1][0]))).sum::<f64>()
            > MAX_VERTICES as f64
        {
            return Err(TOO_FINE);
        }
        let later = profile.windows(2).flat_map(|ends| {
            (1..=rows(ends) as usize).map(|row| {
                let share = row as f64 / rows(ends);
                [0, 1].map(|axis| ends[0][axis] * (1.0 - share) + ends[1][axis] * share)
            })
        });
        let (mut positions, mut triangles, mut below) = (Vec::new(), Vec::new(), None);
        for (row, [radius, y]) in [profile[0]].into_iter().chain(later).enumerate() {
            let ring = Ring {
                first: positions.len(),
                count: around(radius) as usize,
                stagger: (row % 2) as f64 / 2.0,
            };
            positions.extend((0..ring.count).map(|index| {
                let (sin, cos) = (TAU * ring.turn(index)).sin_cos();
                Vec3::new(radius * cos, y, -radius * sin)
            }));
            triangles.extend(below.replace(ring).into_iter().flat_map(|below| stitch(below, ring)));
        }
        let mesh = Self::new(positions, triangles)?;
        let bow = |(ends, _): ([usize; 2], bool)| Bow {
            ends,
            points: [1.0, 2.0].map(|thirds| on_cone(ends.map(|end| mesh.positions[end]), thirds / 3.0)),
            bulge: Default::default(),
        };
        Ok(Self { bows: mesh.edges().into_iter().map(bow).collect(), ..mesh })
    }

    pub(crate) fn cuboid([a, b]: [Vec3; 2]) -> Result<Self, MeshError> {
        let ends = [a.inf(&b), a.sup(&b)];
        let corners = (0..8).map(|corner| Vec3::from_fn(|axis, _| ends[corner >> axis & 1][axis]));
        let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        Self::new(
            corners.collect(),
            faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
        )
    }

    /// A prism whose sides are within `tolerance` of the cylinder round it.
    pub(crate) fn cylinder(ends: [Vec3; 2], radius: f64, tolerance: f64) -> Result<Self, MeshError> {
        let sides =
            (TAU * (radius / (8.0 * tolerance)).sqrt()).ceil().clamp(FEWEST_SIDES, MOST_SIDES) as usize;
        let axis = (ends[1] - ends[0]).normalize();
        let first = axis.cross(&Vec3::ith(axis.iamin(), 1.0)).normalize();
        let spoke = |side: usize| {
            let (sin, cos) = (TAU * side as f64 / sides as f64).sin_cos();
            (first * cos + axis.cross(&first) * sin) * radius
        };
        let positions = ends.iter().flat_map(|end| (0..sides).map(move |side| end + spoke(side))).collect();
        let ring = |first| Ring { first, count: sides, stagger: 0.0 };
        let mut triangles = stitch(ring(0), ring(sides));
        // Halving keeps the thin triangles at the rim, where a fan would spread them over the whole face.
        let mut arcs = vec![(0, sides - 1)];
        while let Some((from, to)) = arcs.pop() {
            let middle = (from + to) / 2;
            if middle > from {
                triangles.extend([[to, middle, from], [from + sides, middle + sides, to + sides]]);
                arcs.extend([(from, middle), (middle, to)]);
            }
        }
        Self::new(positions, triangles)
    }
}

/// Takes the point at a `share` of a chord to the cone round y through its ends, or to their circle.
fn on_cone([from, to]: [Vec3; 2], share: f64) -> Vec3 {
    let at = from.lerp(&to, share);
    let [start, end, in_profile] = [from, to, at].map(|at| Vec2::new(at.xz().norm(), at.y));
    let Some(along) = (end - start).try_normalize(1e-9 * (to - from).norm()) else {
        let sweep = from.zx().perp(&to.zx()).atan2(from.zx().dot(&to.zx()));
        return nalgebra::Rotation3::new(Vec3::y() * sweep * share) * from;
    };
    let foot = start + along * along.dot(&(in_profile - start));
    Vec3::new(at.x * foot.x / in_profile.x, foot.y, at.z * foot.x / in_profile.x)
}

/// A ring of vertices round the axis, numbered in a run.
#[derive(Clone, Copy)]
struct Ring {
    first: usize,
    count: usize,
    /// Where it starts, in steps between its vertices.
    stagger: f64,
}

impl Ring {
    fn vertex(self, index: usize) -> usize {
        self.first + index % self.count
    }

    /// The share of a whole turn at a vertex.
    fn turn(self, index: usize) -> f64 {
        (index as f64 + self.stagger) / self.count as f64
    }
}

/// The triangles between two rings.
fn stitch(below: Ring, above: Ring) -> Vec<[usize; 3]> {
    let (mut low, mut high) = (0, 0);
    let next = |_| {
        let (base, top) = (below.vertex(low), above.vertex(high));
        let is_behind = below.turn(low) + below.turn(low + 1) <= above.turn(high) + above.turn(high + 1);
        if high == above.count || (low < below.count && is_behind) {
            low += 1;
            [base, below.vertex(low), top]
        } else {
            high += 1;
            [base, above.vertex(high), top]
        }
    };
    (0..below.count + above.count).map(next).filter(|[a, b, c]| a != b && b != c).collect()
}
