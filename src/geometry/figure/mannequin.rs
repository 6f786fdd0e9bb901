//! A smooth figure in an A pose, with y up and facing +z. Lengths here are shares of its height.
//!
//! It is the level set of a field: a trunk of oval sections, blended with round cones for the neck, the head and the limbs.

use std::f64::consts::TAU;

use nalgebra::Vector4;

use crate::geometry::mesh::{Mesh, Ring};
use crate::numerics::math::{Vec3, bisect};

/// The levels of its bust, waist and hip, and the girths that it has there unless they are stated.
pub const MEASURED_AT: [f64; 3] = [0.725, 0.635, 0.495];
pub const USUAL_GIRTHS: [f64; 3] = [0.56, 0.46, 0.6];
/// The trunk's sections: the level, half the width, and the depth before and behind.
const TRUNK: [[f64; 4]; 11] = [
    [0.45, 0.06, 0.03, 0.04],
    [0.47, 0.095, 0.05, 0.07],
    [0.5, 0.108, 0.058, 0.08],
    [0.56, 0.1, 0.064, 0.069],
    [0.635, 0.083, 0.06, 0.052],
    [0.68, 0.087, 0.064, 0.057],
    [0.725, 0.094, 0.078, 0.064],
    [0.765, 0.097, 0.06, 0.068],
    [0.8, 0.098, 0.04, 0.061],
    [0.825, 0.076, 0.027, 0.05],
    [0.845, 0.034, 0.02, 0.036],
];
/// The sections are superellipses of this power.
const OVAL: f64 = 2.3;
/// Chains of round cones on its left, each point as `[x, y, z, radius]`.
const HEAD: [[f64; 4]; 4] = [
    [0.0, 0.82, -0.01, 0.035],
    [0.0, 0.868, 0.0, 0.032],
    [0.0, 0.912, 0.012, 0.043],
    [0.0, 0.951, 0.008, 0.049],
];
const ARM: [[f64; 4]; 4] = [
    [0.103, 0.795, -0.012, 0.028],
    [0.22, 0.682, -0.012, 0.023],
    [0.32, 0.585, 0.0, 0.015],
    [0.385, 0.523, 0.01, 0.012],
];
const LEG: [[f64; 4]; 6] = [
    [0.057, 0.475, -0.004, 0.051],
    [0.061, 0.4, -0.002, 0.047],
    [0.064, 0.285, -0.008, 0.032],
    [0.066, 0.205, -0.018, 0.033],
    [0.067, 0.02, -0.022, 0.02],
    [0.073, 0.016, 0.08, 0.016],
];
/// The width of the fillets between its parts.
const BLEND: f64 = 0.016;
/// The cells of the grid that its surface is found on, and how many there are along each axis from the grid's corner.
const CELL: f64 = 0.008;
const CELLS: [usize; 3] = [120, 129, 48];
const CORNER: Vec3 = Vec3::new(-0.48, -0.013, -0.192);
/// The girths are nearly in proportion to their scales, so a few rounds meet them.
const ROUNDS: usize = 8;

/// Its surface, with the `girths` of its bust, waist and hip. All are in the unit of its `height`.
pub fn mannequin(height: f64, girths: [f64; 3]) -> Mesh {
    let mut field = Field { scales: [1.0; 3] };
    for _ in 0..ROUNDS {
        field.scales = [0, 1, 2]
            .map(|level| field.scales[level] * girths[level] / height / field.girth(MEASURED_AT[level]));
    }
    let (points, triangles) = surface_net(&|at| field.at(at));
    Mesh::new(points.iter().map(|at| at * height).collect(), triangles)
        .expect("a net has vertices, and each of its corners is one")
}

struct Field {
    /// The factors on the sections at the bust, the waist and the hip.
    scales: [f64; 3],
}

impl Field {
    /// About the distance from the surface, which is negative inside.
    fn at(&self, point: Vec3) -> f64 {
        let (point, [bust, _, hip]) = (Vec3::new(point.x.abs(), point.y, point.z), self.scales);
        // The arms move out with the chest, and the limbs thicken less than the trunk.
        let arm = ARM.map(|[x, y, z, radius]| [x + ARM[0][0] * (bust - 1.0), y, z, radius * bust.sqrt()]);
        let leg = LEG.map(|[x, y, z, radius]| [x * hip, y, z, radius * hip.powf(y / LEG[0][1])]);
        [chain(&HEAD, point), chain(&arm, point), chain(&leg, point)]
            .into_iter()
            .fold(self.trunk(point), blended)
    }

    fn trunk(&self, point: Vec3) -> f64 {
        let level = point.y.clamp(TRUNK[0][0], TRUNK[TRUNK.len() - 1][0]);
        let ([bust, waist, hip], [at_bust, at_waist, at_hip]) = (self.scales, MEASURED_AT);
        let scales = [[at_hip, hip], [at_waist, waist], [at_bust, bust], [0.8, bust], [0.85, 1.0]];
        let ([_, width, before, behind], [_, scale]) =
            (smoothly(&TRUNK, level), smoothly(&scales, level.max(at_hip)));
        let [width, depth] = [width, if point.z > 0.0 { before } else { behind }].map(|half| half * scale);
        let outside =
            (((point.x / width).powf(OVAL) + (point.z.abs() / depth).powf(OVAL)).powf(OVAL.recip()) - 1.0)
                * width.min(depth);
        -blended(-outside, (point.y - TRUNK[0][0]).min(TRUNK[TRUNK.len() - 1][0] - point.y))
    }

    /// Round the trunk, which every ray from its axis leaves once.
    fn girth(&self, level: f64) -> f64 {
        let on_surface = |step: u32| {
            let (sin, cos) = (TAU * f64::from(step) / 96.0).sin_cos();
            let along = |reach: f64| Vec3::new(cos * reach, level, sin * reach);
            let outside = (1..200)
                .map(|cells| CELL / 4.0 * f64::from(cells))
                .find(|&reach| self.at(along(reach)) > 0.0);
            let inside = outside.unwrap_or(0.0) - CELL / 4.0;
            along(inside + bisect(CELL / 4.0, |more| self.at(along(inside + more)) < 0.0))
        };
        Ring { points: (0..96).map(on_surface).collect(), normal: Vec3::y() }.girth()
    }
}

/// The distance from a chain of round cones that taper gently.
fn chain(points: &[[f64; 4]], at: Vec3) -> f64 {
    let cone = |ends: &[[f64; 4]]| {
        let [from, to] = [ends[0], ends[1]].map(Vector4::from);
        let along = (to - from).xyz();
        let nearest = from.lerp(&to, ((at - from.xyz()).dot(&along) / along.norm_squared()).clamp(0.0, 1.0));
        (at - nearest.xyz()).norm() - nearest.w
    };
    points.windows(2).map(cone).fold(f64::INFINITY, f64::min)
}

/// The smaller of two distances, with a fillet.
fn blended(a: f64, b: f64) -> f64 {
    a.min(b) - (BLEND - (a - b).abs()).max(0.0).powi(2) / (4.0 * BLEND)
}

/// The row at a `level`, on a cubic through the `rows` that does not overshoot them (Fritsch and Butland, 1984).
fn smoothly<const N: usize>(rows: &[[f64; N]], level: f64) -> [f64; N] {
    let span = rows.partition_point(|row| row[0] <= level).clamp(1, rows.len() - 1) - 1;
    let length = |span: usize| rows[span + 1][0] - rows[span][0];
    std::array::from_fn(|column| {
        let chord = |span: usize| (rows[span + 1][column] - rows[span][column]) / length(span);
        let slope = |row: usize| {
            let [before, after] = [row.saturating_sub(1), row.min(rows.len() - 2)].map(chord);
            if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
        };
        let t = (level - rows[span][0]) / length(span);
        let bulge = (slope(span) - chord(span)) * (1.0 - t) - (slope(span + 1) - chord(span)) * t;
        rows[span][column] + length(span) * t * (chord(span) + (1.0 - t) * bulge)
    })
}

/// A vertex in each cell that the surface passes through, and a quadrilateral round each edge that it crosses (Gibson, 1998).
fn surface_net(field: &(dyn Fn(Vec3) -> f64 + Sync)) -> (Vec<Vec3>, Vec<[usize; 3]>) {
    let strides = [1, CELLS[0], CELLS[0] * CELLS[1]];
    let place =
        |node: usize| CORNER + Vec3::from_fn(|axis, _| (node / strides[axis] % CELLS[axis]) as f64) * CELL;
    let values = Vec::from_iter((0..strides[2] * CELLS[2]).map(|node| field(place(node))));
    let (mut vertex_of, mut sums, mut triangles) =
        (vec![usize::MAX; values.len()], Vec::<Vector4<f64>>::new(), Vec::new());
    // The figure is clear of the grid's faces, so every edge that it crosses has four cells.
    for (node, axis) in (0..values.len() - strides[2]).flat_map(|node| (0..3).map(move |axis| (node, axis))) {
        let (here, next) = (values[node], values[node + strides[axis]]);
        if (here < 0.0) == (next < 0.0) {
            continue;
        }
        let crossing = place(node) + Vec3::ith(axis, CELL * here / (here - next));
        let [u, v] = [1, 2].map(|turn| strides[(axis + turn) % 3]);
        let [a, b, c, d] = [node - u - v, node - v, node, node - u].map(|cell| {
            if vertex_of[cell] == usize::MAX {
                vertex_of[cell] = sums.len();
                sums.push(Vector4::zeros());
            }
            sums[vertex_of[cell]] += crossing.push(1.0);
            vertex_of[cell]
        });
        triangles.extend(if here < 0.0 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
    }
    let onto_surface = |sum: &Vector4<f64>| {
        let (at, step) = (sum.xyz() / sum.w, CELL / 8.0);
        let slope = Vec3::from_fn(|axis, _| {
            (field(at + Vec3::ith(axis, step)) - field(at - Vec3::ith(axis, step))) / (2.0 * step)
        });
        at - (slope * field(at) / slope.norm_squared().max(f64::EPSILON)).cap_magnitude(CELL / 4.0)
    };
    (sums.iter().map(onto_surface).collect(), triangles)
}
