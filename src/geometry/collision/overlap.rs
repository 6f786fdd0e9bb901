//! How far two triangles reach past each other.

use crate::numerics::math::Vec3;

/// The separating axes of two triangles: their normals, and the nine across two sides.
pub const EVERY_AXIS: usize = 11;

/// The least overlap of two triangles' shadows on some axes. With all of them it is the shortest move that parts the
/// triangles. If it is negative, they are at least that far apart.
pub fn overlap(triangles: [[Vec3; 3]; 2], axes: usize) -> f64 {
    let [first, second] = triangles.map(|[a, b, c]| [b - a, c - b, a - c]);
    let across = first.into_iter().flat_map(|side| second.map(|other| side.cross(&other)));
    let all = [first[0].cross(&first[1]), second[0].cross(&second[1])].into_iter().chain(across);
    let along = |axis: Vec3| {
        let [[a, b, c], [d, e, f]] = triangles.map(|corners| corners.map(|corner| corner.dot(&axis)));
        (a.max(b).max(c) - d.min(e).min(f)).min(d.max(e).max(f) - a.min(b).min(c))
    };
    all.take(axes).filter_map(|axis| axis.try_normalize(0.0)).map(along).reduce(f64::min).unwrap_or(0.0)
}
