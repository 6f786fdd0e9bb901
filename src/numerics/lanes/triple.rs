//! A vector of three components in each lane.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use nalgebra::Matrix3;

use super::line::{LANES, Lanes, Line};

#[derive(Clone, Copy)]
pub struct Triple<V>(pub [V; 3]);

impl<V: Lanes> Triple<V> {
    #[inline(always)]
    pub fn load(zero: V, [x, y, z]: &[Line; 3]) -> Self {
        Self([zero.load(x), zero.load(y), zero.load(z)])
    }

    /// One triple in every lane.
    #[inline(always)]
    pub fn splat(zero: V, &[x, y, z]: &[f64; 3]) -> Self {
        Self([zero.splat(x), zero.splat(y), zero.splat(z)])
    }

    #[inline(always)]
    pub fn lines(self) -> [Line; 3] {
        [self.0[0].line(), self.0[1].line(), self.0[2].line()]
    }

    /// The point with this index, among points that follow each other.
    #[inline(always)]
    pub fn at(zero: V, points: &[Line], index: usize) -> Self {
        Self::load(zero, &points.as_chunks().0[index])
    }

    #[inline(always)]
    pub fn between(zero: V, points: &[Line], from: usize, to: usize) -> Self {
        Self::at(zero, points, to) - Self::at(zero, points, from)
    }

    #[inline(always)]
    pub fn dot(self, Self(b): Self) -> V {
        (self.0[0] * b[0]).plus_product(self.0[1], b[1]).plus_product(self.0[2], b[2])
    }

    #[inline(always)]
    pub fn cross(self, Self(b): Self) -> Self {
        let a = self.0;
        Self([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])
    }

    /// `self + other × factor`.
    #[inline(always)]
    pub fn plus_scaled(self, Self(b): Self, factor: V) -> Self {
        let a = self.0;
        Self([
            a[0].plus_product(b[0], factor),
            a[1].plus_product(b[1], factor),
            a[2].plus_product(b[2], factor),
        ])
    }

    /// The product with a symmetric matrix.
    #[inline(always)]
    pub fn by(self, matrix: &[Self; 3]) -> Self {
        Self([matrix[0].dot(self), matrix[1].dot(self), matrix[2].dot(self)])
    }

    #[inline(always)]
    pub fn add_to(self, [x, y, z]: &mut [Line; 3]) {
        self.0[0].add_to(x);
        self.0[1].add_to(y);
        self.0[2].add_to(z);
    }
}

impl<V> AsMut<[Self]> for Triple<V> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [Self] {
        std::slice::from_mut(self)
    }
}

impl<V: Lanes> Add for Triple<V> {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self(b): Self) -> Self {
        Self([self.0[0] + b[0], self.0[1] + b[1], self.0[2] + b[2]])
    }
}

impl<V: Lanes> AddAssign for Triple<V> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<V: Lanes> Sub for Triple<V> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self(b): Self) -> Self {
        Self([self.0[0] - b[0], self.0[1] - b[1], self.0[2] - b[2]])
    }
}

impl<V: Lanes> Neg for Triple<V> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self([-self.0[0], -self.0[1], -self.0[2]])
    }
}

impl<V: Lanes> Mul<V> for Triple<V> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: V) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

/// A symmetric matrix in each lane.
#[repr(align(64))]
pub struct Symmetric([Line; 6]);

impl Symmetric {
    pub fn new(matrices: [&Matrix3<f64>; LANES]) -> Self {
        Self(
            [(0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (2, 2)]
                .map(|entry| matrices.map(|matrix| matrix[entry])),
        )
    }

    #[inline(always)]
    pub fn load<V: Lanes>(&self, zero: V) -> [Triple<V>; 3] {
        let [xx, xy, yy, xz, yz, zz] = self.0;
        [
            Triple::load(zero, &[xx, xy, xz]),
            Triple::load(zero, &[xy, yy, yz]),
            Triple::load(zero, &[xz, yz, zz]),
        ]
    }

    /// `½ vᵀ M v`.
    #[inline(always)]
    pub fn half_form<V: Lanes>(&self, vector: Triple<V>) -> V {
        vector.dot(vector.by(&self.load(vector.0[0]))) * 0.5
    }
}
