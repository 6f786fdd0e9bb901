//! Lanes on pulp's instruction sets.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Range, Sub};

use bytemuck::cast;
use pulp::{Scalar, Simd};

use super::line::{LANES, Lanes, Line};
use super::real::Real;
use crate::numerics::parts::Part;

/// In `N` registers.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd, const N: usize>(S, [S::f64s; N]);

/// Zero, in the best instruction set of this processor.
pub enum Widest {
    #[cfg(target_arch = "x86_64")]
    Avx512(Wide<pulp::x86::V4, 1>),
    #[cfg(target_arch = "x86_64")]
    Avx2(Wide<pulp::x86::V3, 2>),
    #[cfg(target_arch = "aarch64")]
    Neon(Wide<pulp::aarch64::Neon, 4>),
    Plain(Wide<Scalar, LANES>),
}

impl Widest {
    #[inline(always)]
    pub fn zero() -> Self {
        match pulp::Arch::new() {
            _ if Part::Lanes.is_off() => Self::Plain(Wide::zero(Scalar)),
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V4(simd) => Self::Avx512(Wide::zero(simd)),
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V3(simd) => Self::Avx2(Wide::zero(simd)),
            #[cfg(target_arch = "aarch64")]
            pulp::Arch::Neon(simd) => Self::Neon(Wide::zero(simd)),
            _ => Self::Plain(Wide::zero(Scalar)),
        }
    }
}

impl<S: Simd, const N: usize> Wide<S, N> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self(simd, cast([0.0_f64; LANES]))
    }
}

/// Makes each register anew. A closure might not be inlined. A loop would be copied thousands of times into each kernel,
/// and unrolling those copies would take much of the crate's compile time.
macro_rules! each {
    ($first:ident, |$simd:ident, $index:ident| $register:expr) => {
        each!($first, |$simd, $index| $register, 0 1 2 3 4 5 6 7)
    };
    ($first:ident, |$simd:ident, $index:ident| $register:expr, $($place:literal)*) => {{
        let ($simd, mut registers) = ($first.0, $first.1);
        $(if const { $place < N } {
            let $index = const { if $place < N { $place } else { 0 } };
            registers[$index] = $register;
        })*
        Wide($simd, registers)
    }};
}

macro_rules! operator {
    ($name:ident, $method:ident, $instruction:ident) => {
        impl<S: Simd, const N: usize> $name for Wide<S, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each!(self, |simd, i| simd.$instruction(self.1[i], other.1[i]))
            }
        }

        impl<S: Simd, const N: usize> $name<f64> for Wide<S, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.$method(self.splat(other))
            }
        }
    };
}
operator!(Add, add, add_f64s);
operator!(Sub, sub, sub_f64s);
operator!(Mul, mul, mul_f64s);
operator!(Div, div, div_f64s);

impl<S: Simd, const N: usize> AddAssign for Wide<S, N> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Simd, const N: usize> Neg for Wide<S, N> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        each!(self, |simd, i| simd.neg_f64s(self.1[i]))
    }
}

impl<S: Simd, const N: usize> Real for Wide<S, N> {
    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Self(self.0, [self.0.splat_f64s(value); N])
    }

    #[inline(always)]
    fn plus_product(self, a: Self, b: Self) -> Self {
        each!(self, |simd, i| simd.mul_add_e_f64s(a.1[i], b.1[i], self.1[i]))
    }

    #[inline(always)]
    fn minus_product(self, a: Self, b: Self) -> Self {
        each!(self, |simd, i| simd.negate_mul_add_e_f64s(a.1[i], b.1[i], self.1[i]))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        each!(self, |simd, i| simd.sqrt_f64s(self.1[i]))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        each!(self, |simd, i| simd.abs_f64s(self.1[i]))
    }

    #[inline(always)]
    fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self {
        each!(self, |simd, i| simd.select_f64s(
            simd.less_than_f64s(self.1[i], bound.1[i]),
            then.1[i],
            otherwise.1[i]
        ))
    }
}

impl<S: Simd, const N: usize> Lanes for Wide<S, N> {
    const IS_NATIVE: bool = N == 1;

    #[inline(always)]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn load(self, line: &Line) -> Self {
        Self(self.0, cast(*line))
    }

    #[inline(always)]
    fn line(self) -> Line {
        cast(self.1)
    }

    #[inline(always)]
    fn masked(self, lanes: Range<usize>) -> Self {
        let mask: [S::f64s; N] = cast(MASKS.0[lanes.start * (LANES + 1) + lanes.end]);
        each!(self, |simd, i| simd.and_f64s(self.1[i], mask[i]))
    }
}

/// For each range of lanes, all ones in those.
#[repr(align(64))]
struct Masks([[u64; LANES]; (LANES + 1) * (LANES + 1)]);

static MASKS: Masks = {
    let (mut masks, mut entry) = ([[0; LANES]; (LANES + 1) * (LANES + 1)], 0);
    while entry < masks.len() * LANES {
        let (index, lane) = (entry / LANES, entry % LANES);
        if index / (LANES + 1) <= lane && lane < index % (LANES + 1) {
            masks[index][lane] = u64::MAX;
        }
        entry += 1;
    }
    Masks(masks)
};

/// Evaluates `|zero| body`, where `zero` is of the [`Widest`] lanes.
macro_rules! with_lanes {
    (|$zero:ident| $body:expr) => {
        match $crate::numerics::lanes::Widest::zero() {
            #[cfg(target_arch = "x86_64")]
            $crate::numerics::lanes::Widest::Avx512($zero) => $crate::numerics::lanes::Lanes::enter(
                $zero,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::numerics::lanes::Widest::Avx2($zero) => $crate::numerics::lanes::Lanes::enter(
                $zero,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "aarch64")]
            $crate::numerics::lanes::Widest::Neon($zero) => $crate::numerics::lanes::Lanes::enter(
                $zero,
                #[inline(always)]
                || $body,
            ),
            $crate::numerics::lanes::Widest::Plain($zero) => $body,
        }
    };
}
pub(crate) use with_lanes;
