//! Finds places on triangles by walking there, so that a walk stays on its own layer of a folded surface.

use crate::geometry::mesh::surface::stars_of;
use crate::numerics::math::Vec3;

/// A triangle, and barycentric weights in it.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub triangle: usize,
    pub at: Vec3,
}

/// Triangles to walk on.
pub struct Walk {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[usize; 3]>,
    /// The triangles round each point.
    pub stars: Vec<Vec<usize>>,
}

impl Walk {
    pub fn new(points: Vec<Vec3>, triangles: Vec<[usize; 3]>) -> Self {
        Self { stars: stars_of(&triangles, points.len()), points, triangles }
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|point| self.points[point])
    }

    /// The place at which a walk `from` a triangle stops coming nearer to the `target`.
    pub fn nearest(&self, from: usize, target: Vec3) -> Place {
        self.walk(from, target).1
    }

    /// The better of two walks. Beside a fold, one may set out on the wrong side.
    pub fn nearest_of(&self, from: [Place; 2], target: Vec3) -> Place {
        let [first, second] = from.map(|from| self.walk(from.triangle, target));
        if first.0 <= second.0 { first.1 } else { second.1 }
    }

    /// The squared distance that is left where a walk stops, and the place.
    fn walk(&self, from: usize, target: Vec3) -> (f64, Place) {
        let on = |triangle: usize| {
            let (distance, at) = closest(self.corners(triangle), target);
            (distance, Place { triangle, at })
        };
        let mut best = on(from);
        for _ in 0..self.triangles.len() {
            let around = self.triangles[best.1.triangle].iter().flat_map(|&point| &self.stars[point]);
            match around.map(|&triangle| on(triangle)).min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some(next) if next.0 < best.0 => best = next,
                _ => break,
            }
        }
        best
    }
}

/// The weights of the two `axes` whose sum is nearest to the `offset`, as a change of barycentric weights.
pub fn step_toward([u, v]: [Vec3; 2], offset: Vec3) -> Vec3 {
    let normal = u.cross(&v);
    let [s, t] = [offset.cross(&v), u.cross(&offset)].map(|part| part.dot(&normal) / normal.norm_squared());
    Vec3::new(-s - t, s, t)
}

/// The squared distance to a triangle, and the weights of its closest point.
fn closest([a, b, c]: [Vec3; 3], target: Vec3) -> (f64, Vec3) {
    let with_distance = |at: Vec3| ((a * at.x + b * at.y + c * at.z - target).norm_squared(), at);
    let inside = Vec3::x() + step_toward([b - a, c - a], target - a);
    if inside.iter().all(|&weight| weight >= 0.0) {
        return with_distance(inside);
    }
    let on_side = |from: usize| {
        let (to, corners) = ((from + 1) % 3, [a, b, c]);
        let along = corners[to] - corners[from];
        let share = (target - corners[from]).dot(&along) / along.norm_squared().max(f64::MIN_POSITIVE);
        with_distance(Vec3::ith(from, 1.0).lerp(&Vec3::ith(to, 1.0), share.clamp(0.0, 1.0)))
    };
    [1, 2].map(on_side).into_iter().fold(on_side(0), |best, next| if next.0 < best.0 { next } else { best })
}
