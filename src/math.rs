//! Small numerical pieces that several layers share.

use nalgebra::Vector3;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub type Vec3 = Vector3<f64>;

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `target += factor × source`.
pub fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target += factor * source;
    }
}

pub fn is_finite(vector: &Vec3) -> bool {
    vector.iter().all(|component| component.is_finite())
}

pub fn is_positive(value: f64) -> bool {
    value > 0.0 && value.is_finite()
}

pub fn is_non_negative(value: f64) -> bool {
    value >= 0.0 && value.is_finite()
}

/// The diagonal of the box that holds the points.
pub fn extent(points: &[Vec3]) -> f64 {
    let Some(&first) = points.first() else { return 0.0 };
    let (low, high) =
        points.iter().fold((first, first), |(low, high), point| (low.inf(point), high.sup(point)));
    (high - low).norm()
}

/// `b(y) = (1 − y)³/y` for a gap `y` in (0, 1), with `b′` and `b″`.
///
/// All three vanish at `y = 1`. The force grows as `1/y²`, so a heavy load leaves a wider gap
/// than under a logarithmic barrier, and Newton's method has more room.
pub fn barrier(gap: f64) -> [f64; 3] {
    if gap >= 1.0 {
        return [0.0; 3];
    }
    if gap <= 0.0 {
        return [f64::INFINITY, f64::NEG_INFINITY, f64::INFINITY];
    }
    let depth = 1.0 - gap;
    [
        depth.powi(3) / gap,
        -depth * depth * (1.0 + 2.0 * gap) / (gap * gap),
        2.0 * (1.0 - gap.powi(3)) / gap.powi(3),
    ]
}

/// Seeded random numbers that are the same on every platform.
pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Uniform in [0, 1).
    pub fn fraction(&mut self) -> f64 {
        self.0.random()
    }

    /// Uniform in [−1, 1).
    pub fn signed(&mut self) -> f64 {
        2.0 * self.fraction() - 1.0
    }

    /// Uniform in the cube [−1, 1)³.
    pub fn vector(&mut self) -> Vec3 {
        Vec3::from_fn(|_, _| self.signed())
    }
}

/// Disjoint sets of indices, each named by its smallest member.
pub struct Groups(Vec<usize>);

impl Groups {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b)] = a.min(b);
    }
}
