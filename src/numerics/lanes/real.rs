//! Arithmetic with no branches, for formulas that serve both one number and a line of them.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

pub trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + Add<f64, Output = Self>
    + Mul<f64, Output = Self>
{
    fn splat(self, value: f64) -> Self;

    /// `self + a b`, which may be rounded only once.
    fn plus_product(self, a: Self, b: Self) -> Self;

    /// `self − a b`, which may be rounded only once.
    fn minus_product(self, a: Self, b: Self) -> Self;

    fn sqrt(self) -> Self;

    fn abs(self) -> Self;

    /// `then` if `self < bound`, and else `otherwise`.
    fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self;

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        other.if_below(self, other, self)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.if_below(other, other, self)
    }

    #[inline(always)]
    fn recip(self) -> Self {
        self.splat(1.0) / self
    }
}

impl Real for f64 {
    fn splat(self, value: f64) -> Self {
        value
    }

    fn plus_product(self, a: Self, b: Self) -> Self {
        self + a * b
    }

    fn minus_product(self, a: Self, b: Self) -> Self {
        self - a * b
    }

    fn sqrt(self) -> Self {
        f64::sqrt(self)
    }

    fn abs(self) -> Self {
        f64::abs(self)
    }

    fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self {
        if self < bound { then } else { otherwise }
    }
}
