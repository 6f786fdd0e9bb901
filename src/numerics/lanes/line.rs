//! Eight numbers in memory, and the same in registers.

use std::ops::Range;

use super::real::Real;

pub const LANES: usize = 8;

/// One number for each lane, in memory.
pub type Line = [f64; LANES];

/// A line in registers. Each value is proof that its instructions exist, so new ones are made from an old one.
pub trait Lanes: Real {
    /// Whether it takes only one register, of 32.
    const IS_NATIVE: bool;

    /// Runs `work`, which must be inlined, with these lanes' instructions enabled. A large part that several kernels share
    /// is an `#[inline(never)]` function that starts with this, so that it is compiled once and not in each of them.
    fn enter<T>(self, work: impl FnOnce() -> T) -> T;

    fn load(self, line: &Line) -> Self;

    fn line(self) -> Line;

    /// Zero outside these lanes.
    fn masked(self, lanes: Range<usize>) -> Self;

    #[inline(always)]
    fn is_any_below(self, bound: Self) -> bool {
        total(&self.if_below(bound, self.splat(1.0), self.splat(0.0)).line()) > 0.0
    }

    #[inline(always)]
    fn add_to(self, line: &mut Line) {
        *line = (self.load(line) + self).line();
    }
}

#[inline(always)]
pub fn total(line: &Line) -> f64 {
    ((line[0] + line[4]) + (line[2] + line[6])) + ((line[1] + line[5]) + (line[3] + line[7]))
}

/// Turns three numbers for each lane into three lines.
#[inline]
pub fn transposed(lanes: [crate::numerics::math::Vec3; LANES]) -> [Line; 3] {
    std::array::from_fn(|index| lanes.map(|lane| lane[index]))
}
