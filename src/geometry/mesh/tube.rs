//! A tube with round ends, such as a limb. Its triangles depend only on the number of its points, so it can be posed.

use std::f64::consts::{FRAC_PI_2, TAU};

use nalgebra::{UnitQuaternion, Vector4};

use super::error::MeshError;
use super::triangles::Mesh;
use crate::numerics::math::{Vec3, is_positive};

/// The vertices of a ring, the rings from one point to the next, and those of an end.
const AROUND: usize = 24;
const ALONG: usize = 8;
const CAP: usize = 5;

impl Mesh {
    /// The closed surface round a smooth line through points, each `[x, y, z, radius]`. Its faces look outward.
    pub fn tube(points: &[[f64; 4]]) -> Result<Self, MeshError> {
        let points = Vec::from_iter(points.iter().copied().map(Vector4::from));
        let are_apart = points.windows(2).all(|ends| is_positive((ends[1] - ends[0]).xyz().norm()));
        if points.len() < 2 || !are_apart || !points.iter().all(|point| is_positive(point.w)) {
            return Err(MeshError::Shape("two or more distinct points, each with a radius above zero"));
        }
        let axis = spline(&points);
        let tangent = |ring: usize| {
            (axis[(ring + 1).min(axis.len() - 1)] - axis[ring.saturating_sub(1)]).xyz().normalize()
        };
        // Each ring is turned from the last by the least angle, so that the surface does not twist.
        let across = if tangent(0).z.abs() < 0.9 { Vec3::z() } else { Vec3::x() };
        let (mut normal, mut rings) = (tangent(0).cross(&across).normalize(), Vec::new());
        for (ring, point) in axis.iter().enumerate() {
            normal = UnitQuaternion::rotation_between(&tangent(ring.saturating_sub(1)), &tangent(ring))
                .unwrap_or_default()
                * normal;
            let [before, after] =
                [0, axis.len() - 1].map(|end| if ring == end { CAP as isize - 1 } else { 0 });
            for (sin, cos) in (-before..=after).map(|step| (FRAC_PI_2 * step as f64 / CAP as f64).sin_cos()) {
                let axes = [normal, tangent(ring).cross(&normal)].map(|axis| axis * point.w * cos);
                rings.push((point.xyz() + tangent(ring) * point.w * sin, axes));
            }
        }
        let angles = || (0..AROUND).map(|step| TAU * step as f64 / AROUND as f64);
        let positions = rings.iter().flat_map(|(center, [a, b])| {
            angles().map(move |angle| center + a * angle.cos() + b * angle.sin())
        });
        let poles = [(0, -1.0), (axis.len() - 1, 1.0)]
            .map(|(ring, sign)| axis[ring].xyz() + tangent(ring) * axis[ring].w * sign);
        let (pole, vertex) = (rings.len() * AROUND, |ring: usize, step: usize| ring * AROUND + step % AROUND);
        let mut triangles = Vec::new();
        for step in 0..AROUND {
            for [a, b, c, d] in (1..rings.len()).map(|ring| {
                [(ring - 1, 0), (ring - 1, 1), (ring, 1), (ring, 0)]
                    .map(|(ring, more)| vertex(ring, step + more))
            }) {
                triangles.extend([[a, b, c], [a, c, d]]);
            }
            let last = rings.len() - 1;
            triangles.extend([
                [pole, vertex(0, step + 1), vertex(0, step)],
                [pole + 1, vertex(last, step), vertex(last, step + 1)],
            ]);
        }
        Self::new(positions.chain(poles).collect(), triangles)
    }
}

/// Places along the cubic spline through the points, whose slopes are those of the parabolas through each three.
fn spline(points: &[Vector4<f64>]) -> Vec<Vector4<f64>> {
    let length = |span: usize| (points[span + 1] - points[span]).xyz().norm();
    let slope = |point: usize| {
        let [before, after] = [point.saturating_sub(1), point.min(points.len() - 2)];
        let chord = |span: usize| (points[span + 1] - points[span]) / length(span);
        (chord(before) * length(after) + chord(after) * length(before)) / (length(before) + length(after))
    };
    let place = |index: usize| {
        let (span, t) = (index / ALONG, (index % ALONG) as f64 / ALONG as f64);
        let bulge = (slope(span) * (1.0 - t) - slope(span + 1) * t) * (length(span) * t * (1.0 - t));
        points[span].lerp(&points[span + 1], t * t * (3.0 - 2.0 * t)) + bulge
    };
    (0..ALONG * (points.len() - 1)).map(place).chain(points.last().copied()).collect()
}
