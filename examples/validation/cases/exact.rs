//! Intersection tests in whole numbers, by separating axes. They share no method with the library's.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, Zero};
use selvedge::State;

use super::Vec3;

pub type Triangle = [Vec3; 3];
type Exact = [BigInt; 3];

/// In units of 2⁻¹⁶⁰ m, which holds every bit of a coordinate above 10⁻³² m.
fn whole(value: f64) -> BigInt {
    BigInt::from_f64(value * 2_f64.powi(160)).unwrap()
}

fn exact(point: Vec3) -> Exact {
    [point.x, point.y, point.z].map(whole)
}

fn minus(a: &Exact, b: &Exact) -> Exact {
    [0, 1, 2].map(|axis| &a[axis] - &b[axis])
}

fn dot(a: &Exact, b: &Exact) -> BigInt {
    (0..3).map(|axis| &a[axis] * &b[axis]).sum()
}

fn cross(a: &Exact, b: &Exact) -> Exact {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| &a[i] * &b[j] - &a[j] * &b[i])
}

fn sides(triangle: &[Exact; 3]) -> [Exact; 3] {
    [0, 1, 2].map(|corner| minus(&triangle[(corner + 1) % 3], &triangle[corner]))
}

/// Whether two closed triangles have a point in common. Either may have collapsed to an edge.
pub fn meet(first: Triangle, second: Triangle) -> bool {
    let is_below =
        |a: &Triangle, b: &Triangle, axis: usize| a.iter().all(|a| b.iter().all(|b| a[axis] < b[axis]));
    if (0..3).any(|axis| is_below(&first, &second, axis) || is_below(&second, &first, axis)) {
        return false;
    }
    let (first, second) = (first.map(exact), second.map(exact));
    let (a, b) = (sides(&first), sides(&second));
    let normals = [cross(&a[0], &a[1]), cross(&b[0], &b[1])];
    let skew = a.iter().flat_map(|a| b.iter().map(move |b| cross(a, b)));
    let coplanar = normals.iter().flat_map(|normal| a.iter().chain(&b).map(move |side| cross(normal, side)));
    !normals.iter().cloned().chain(skew).chain(coplanar).any(|axis| {
        let [a, b] = [&first, &second].map(|triangle| triangle.each_ref().map(|corner| dot(corner, &axis)));
        a.iter().max() < b.iter().min() || b.iter().max() < a.iter().min()
    })
}

/// Whether a triangle has a point in a closed ball.
pub fn meets_ball(triangle: Triangle, center: Vec3, radius: f64) -> bool {
    let longest = (0..3).map(|corner| (triangle[corner] - triangle[0]).norm()).fold(0.0, f64::max);
    if (triangle[0] - center).norm() > 1.01 * (radius + longest) {
        return false;
    }
    let corners = triangle.map(|corner| minus(&exact(corner), &exact(center)));
    let (sides, squared) = (sides(&corners), whole(radius).pow(2));
    let normal = cross(&sides[0], &sides[1]);
    let at_side = |index: usize| {
        let (from, to, side) = (&corners[index], &corners[(index + 1) % 3], &sides[index]);
        let moment = cross(from, side);
        dot(from, from) <= squared
            || (dot(from, side).is_negative()
                && dot(to, side).is_positive()
                && dot(&moment, &moment) <= &squared * dot(side, side))
    };
    let is_over_face =
        (0..3).all(|index| dot(&cross(&corners[index], &sides[index]), &normal) > BigInt::zero());
    (0..3).any(at_side)
        || (is_over_face && dot(&corners[0], &normal).pow(2) <= squared * dot(&normal, &normal))
}

/// What cloth must stay out of.
pub enum Shape {
    /// Everything at or below this y.
    Floor(f64),
    Ball(Vec3, f64),
    Faces(Vec<Triangle>),
}

pub fn faces(positions: &[Vec3], triangles: &[[usize; 3]]) -> Shape {
    Shape::Faces(triangles.iter().map(|corners| corners.map(|vertex| positions[vertex])).collect())
}

impl Shape {
    /// A prism round an axis, with its corners on the cylinder of this radius.
    pub fn prism([from, to]: [Vec3; 2], radius: f64, sides: usize, phase: f64) -> Self {
        let axis = (to - from).normalize();
        let first = Vec3::ith((axis.iamax() + 1) % 3, 1.0);
        let spoke = |side: usize| {
            let (sin, cos) = (std::f64::consts::TAU * (side as f64 + phase) / sides as f64).sin_cos();
            (first * cos + axis.cross(&first) * sin) * radius
        };
        let faces = (0..sides).map(|side| [spoke(side), spoke(side + 1)]).flat_map(|[a, b]| {
            [
                [from, from + a, from + b],
                [to, to + a, to + b],
                [from + a, from + b, to + a],
                [to + a, to + b, from + b],
            ]
        });
        Self::Faces(faces.collect())
    }

    fn meets(&self, triangle: Triangle) -> bool {
        match self {
            Self::Floor(level) => triangle.iter().any(|corner| corner.y <= *level),
            Self::Ball(center, radius) => meets_ball(triangle, *center, *radius),
            Self::Faces(faces) => faces.iter().any(|face| meet(triangle, *face)),
        }
    }
}

/// How many triangles meet one of the `shapes`, plus how many pairs meet away from their common vertices.
pub fn intersections(state: &State, shapes: &[Shape]) -> usize {
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for cloth in super::surfaces(state) {
        triangles.extend(
            cloth.mesh().triangles().iter().map(|corners| corners.map(|vertex| vertex + points.len())),
        );
        points.extend(cloth.positions());
    }
    let at = |corners: [usize; 3]| corners.map(|vertex| points[vertex]);
    let left =
        |corners: &[usize; 3]| at(*corners).iter().map(|corner| corner.x).fold(f64::INFINITY, f64::min);
    triangles.sort_by(|a, b| left(a).total_cmp(&left(b)));
    // Two that share one vertex meet elsewhere only if the far side of one meets the other.
    let far_side = |of: [usize; 3], from: [usize; 3]| {
        let others: Vec<_> = of.into_iter().filter(|vertex| !from.contains(vertex)).collect();
        at([others[0], others[1], others[1]])
    };
    let pair_meets = |a: [usize; 3], b: [usize; 3]| match a.iter().filter(|vertex| b.contains(vertex)).count()
    {
        0 => meet(at(a), at(b)),
        1 => meet(far_side(a, b), at(b)) || meet(far_side(b, a), at(a)),
        _ => false,
    };
    let count = |(index, &a): (usize, &[usize; 3])| {
        let later =
            triangles[index + 1..].iter().take_while(|b| at(a).iter().any(|corner| corner.x >= left(b)));
        later.filter(|&&b| pair_meets(a, b)).count()
            + shapes.iter().filter(|shape| shape.meets(at(a))).count()
    };
    triangles.iter().enumerate().map(count).sum()
}
