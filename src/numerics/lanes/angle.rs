//! The arctangent, with no branches.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use super::line::Lanes;

/// Pairs of terms of `atan t = Σ (−1)ᵏ t²ᵏ⁺¹/(2k + 1)`. For `|t| ≤ tan(π/8)` the rest is below rounding.
const PAIRS: i32 = 10;

/// The angle of the point `(x, y)`, in `[−π, π]`.
#[inline(always)]
pub fn atan2<V: Lanes>(y: V, x: V) -> V {
    let (zero, across, along) = (x.splat(0.0), y.abs(), x.abs());
    let (low, high) = (across.if_below(along, across, along), across.if_below(along, along, across));
    // Past π/8, the angle is measured from π/4.
    let turning = high * (SQRT_2 - 1.0);
    let t = turning.if_below(low, low - high, low)
        / turning.if_below(low, low + high, high).max(x.splat(f64::MIN_POSITIVE));
    let (square, mut even, mut odd) = (t * t, zero, zero);
    for pair in (0..PAIRS).rev() {
        even = x.splat(1.0 / f64::from(4 * pair + 1)).plus_product(even, square * square);
        odd = x.splat(1.0 / f64::from(4 * pair + 3)).plus_product(odd, square * square);
    }
    let angle =
        turning.if_below(low, x.splat(FRAC_PI_4), zero).plus_product(t, even.minus_product(odd, square));
    let angle = along.if_below(across, -angle + FRAC_PI_2, angle);
    let angle = x.if_below(zero, -angle + PI, angle);
    y.if_below(zero, -angle, angle)
}

#[cfg(test)]
mod tests {
    use super::super::wide::Wide;
    use super::*;
    use crate::numerics::lanes::LANES;
    use crate::numerics::lanes::Line;
    use crate::numerics::lanes::with_lanes;
    use crate::numerics::math::Random;

    #[test]
    fn it_is_the_standard_librarys_to_rounding() {
        let mut random = Random::new(0);
        let mut line =
            || -> Line { [(); LANES].map(|()| random.signed() * 10_f64.powf(4.0 * random.signed().powi(3))) };
        let axes = ([0.0, 0.0, 1.0, -1.0, 0.0, 1.0, -1.0, 1.0], [1.0, -1.0, 0.0, 0.0, 0.0, 1.0, -1.0, -1.0]);
        for (y, x) in (0..5000).map(|_| (line(), line())).chain([axes]) {
            let plain = Wide::<_, LANES>::zero(pulp::Scalar);
            let widest = with_lanes!(|zero| atan2(zero.load(&y), zero.load(&x)).line());
            for angles in [widest, atan2(plain.load(&y), plain.load(&x)).line()] {
                for lane in 0..LANES {
                    approx::assert_relative_eq!(
                        angles[lane],
                        y[lane].atan2(x[lane]),
                        epsilon = 0.0,
                        max_relative = 4.0 * f64::EPSILON
                    );
                }
            }
        }
    }
}
