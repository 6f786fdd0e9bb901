//! Plane curves, and the segments and circles that they are made of.

use std::f64::consts::TAU;

use crate::numerics::math::Vec2;

/// An outline, a hole or a guide in a [`Shape`](super::Shape).
#[derive(Clone, Debug)]
pub struct Curve {
    pub(super) strokes: Vec<Stroke>,
    pub(super) closed: bool,
    /// The true outline's edges, if the strokes are only the polygon that the mesh follows.
    pub(super) curved: Option<Vec<Vec<Vec2>>>,
}

impl Curve {
    /// A circle.
    pub fn circle(center: [f64; 2], radius: f64) -> Self {
        Self { strokes: vec![Stroke::Circle(center.into(), radius)], closed: true, curved: None }
    }

    /// A closed polygon through `points`, in either direction.
    pub fn polygon(mut points: Vec<[f64; 2]>) -> Self {
        points.extend(points.first().copied());
        points.dedup();
        Self { closed: points.len() > 3, ..Self::line(points) }
    }

    /// An open line through `points`, or a single point. It can only be a guide.
    pub fn line(mut points: Vec<[f64; 2]>) -> Self {
        if let [only] = points[..] {
            points.push(only);
        }
        Self {
            strokes: points.windows(2).map(|ends| Stroke::Segment(ends[0].into(), ends[1].into())).collect(),
            closed: false,
            curved: None,
        }
    }
}

/// A piece of a curve, with a parameter that runs from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub enum Stroke {
    Segment(Vec2, Vec2),
    Circle(Vec2, f64),
}

impl Stroke {
    pub fn at(&self, t: f64) -> Vec2 {
        match *self {
            Self::Segment(a, b) => a + (b - a) * t,
            Self::Circle(center, radius) => center + Vec2::new((TAU * t).cos(), (TAU * t).sin()) * radius,
        }
    }

    pub fn length(&self) -> f64 {
        match *self {
            Self::Segment(a, b) => (b - a).norm(),
            Self::Circle(_, radius) => TAU * radius,
        }
    }

    /// The parameter of the nearest point.
    pub fn nearest(&self, point: Vec2) -> f64 {
        match *self {
            Self::Segment(a, b) if a == b => 0.0,
            Self::Segment(a, b) => ((point - a).dot(&(b - a)) / (b - a).norm_squared()).clamp(0.0, 1.0),
            Self::Circle(center, _) => ((point.y - center.y).atan2(point.x - center.x) / TAU).rem_euclid(1.0),
        }
    }

    pub fn distance(&self, point: Vec2) -> f64 {
        match *self {
            Self::Segment(..) => (point - self.at(self.nearest(point))).norm(),
            Self::Circle(center, radius) => ((point - center).norm() - radius).abs(),
        }
    }

    /// Whether a ray from `point` along x crosses it an odd number of times. A point is inside a closed curve if that holds of an odd number of its strokes.
    pub fn toggles(&self, point: Vec2) -> bool {
        match *self {
            Self::Circle(center, radius) => (point - center).norm() < radius,
            Self::Segment(a, b) => {
                (a.y > point.y) != (b.y > point.y)
                    && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
            }
        }
    }

    /// A segment's ends. A circle has none.
    pub fn ends(&self) -> Vec<Vec2> {
        if let Self::Segment(a, b) = *self { vec![a, b] } else { Vec::new() }
    }

    /// The points of a circle that lie farthest along each axis. A segment has none.
    pub fn quarter_points(&self) -> Vec<Vec2> {
        let Self::Circle(center, radius) = *self else { return Vec::new() };
        [Vec2::x(), Vec2::y(), -Vec2::x(), -Vec2::y()].map(|axis| center + axis * radius).into()
    }

    /// The points where two strokes cross or touch, to within `tolerance`.
    pub fn crossings(&self, other: &Self, tolerance: f64) -> Vec<Vec2> {
        let on_line = |foot: Vec2, direction: Vec2, center: Vec2, radius: f64| {
            let foot = foot + direction * direction.dot(&(center - foot));
            let half_chord = (radius * radius - (center - foot).norm_squared()).max(0.0).sqrt();
            vec![foot - direction * half_chord, foot + direction * half_chord]
        };
        let mut points = match (*self, *other) {
            (Self::Segment(a, b), Self::Segment(c, d))
                if (b - a).perp(&(d - c)).abs() <= tolerance * (d - c).norm() =>
            {
                vec![]
            }
            (Self::Segment(a, b), Self::Segment(c, d)) => {
                vec![self.at((c - a).perp(&(d - c)) / (b - a).perp(&(d - c)))]
            }
            (Self::Segment(a, b), Self::Circle(center, radius))
            | (Self::Circle(center, radius), Self::Segment(a, b)) => {
                on_line(a, (b - a).normalize(), center, radius)
            }
            (Self::Circle(a, r), Self::Circle(b, s)) => {
                let apart = b - a;
                let radical_foot = a + apart * (0.5 + (r * r - s * s) / (2.0 * apart.norm_squared()));
                on_line(radical_foot, Vec2::new(-apart.y, apart.x).normalize(), a, r)
            }
        };
        points.retain(|&point| self.distance(point) <= tolerance && other.distance(point) <= tolerance);
        points
    }
}
