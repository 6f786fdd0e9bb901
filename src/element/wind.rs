//! The apparent wind at a place and a time.

use std::f64::consts::TAU;

use nalgebra::Rotation3;

use crate::numerics::math::{Random, Vec3};

/// Enough that no period stands out in their sum.
const GUST_WAVES: usize = 12;
/// Below this share of a profile's height the wind is uniform, since a power law has no slope at the surface.
const LOWEST: f64 = 1e-3;

#[derive(Clone)]
pub struct WindField {
    /// The true wind's, at the profile's height.
    pub velocity: Vec3,
    /// The height, the exponent and the twist.
    pub profile: Option<[f64; 3]>,
    pub gusts: Vec<Gust>,
    /// The point under the origin that heights are measured from, and the unit vector that they are measured along.
    pub base: Vec3,
    pub up: Vec3,
    /// The boat's. The heading is a unit vector.
    pub speed: f64,
    pub heading: Vec3,
}

impl WindField {
    /// Without gusts.
    pub fn steady(&self, point: Vec3) -> Vec3 {
        self.with_shear(point)[0]
    }

    /// The steady wind at a `point`, and its derivative by the height.
    pub fn with_shear(&self, point: Vec3) -> [Vec3; 2] {
        let boat = self.heading * self.speed;
        let Some([height, exponent, twist]) = self.profile else {
            return [self.velocity - boat, Vec3::zeros()];
        };
        let share = (self.up.dot(&(point - self.base)) / height).max(LOWEST);
        let wind = Rotation3::new(self.up * (twist * (share - 1.0))) * self.velocity * share.powf(exponent);
        let shear = (wind * (exponent / share) + self.up.cross(&wind) * twist) / height;
        [wind - boat, if share > LOWEST { shear } else { Vec3::zeros() }]
    }

    /// What the gusts add everywhere at a time. With no time there are none.
    pub fn gust(&self, time: Option<f64>) -> Vec3 {
        let at = |time: f64| {
            self.gusts.iter().map(|gust| gust.amplitude * (gust.frequency * time + gust.phase).sin()).sum()
        };
        time.map_or(Vec3::zeros(), at)
    }

    /// Whether a cloth at rest feels it.
    pub fn blows(&self) -> bool {
        self.velocity != Vec3::zeros() || self.speed != 0.0
    }
}

/// One wave of the wind's velocity in time.
#[derive(Clone)]
pub struct Gust {
    amplitude: Vec3,
    frequency: f64,
    phase: f64,
}

impl Gust {
    /// Waves with periods from a quarter to four times `period`, whose sum has the root-mean-square speed `strength`.
    pub fn waves(strength: f64, period: f64, seed: u64) -> Vec<Self> {
        let mut random = Random::new(seed);
        let wave = |_| Self {
            amplitude: random.vector().normalize() * strength * (2.0 / GUST_WAVES as f64).sqrt(),
            frequency: TAU / period * 4_f64.powf(random.signed()),
            phase: TAU * random.fraction(),
        };
        (0..GUST_WAVES).map(wave).collect()
    }
}

#[test]
fn the_shear_is_exact_and_the_gusts_have_their_strength() {
    let wind = WindField {
        velocity: Vec3::x(),
        profile: Some([10.0, 0.2, 0.3]),
        gusts: Gust::waves(2.0, 1.0, 3),
        base: -Vec3::y(),
        up: Vec3::y(),
        speed: 0.4,
        heading: Vec3::z(),
    };
    let at = |height: f64| wind.with_shear(Vec3::y() * height);
    approx::assert_relative_eq!(at(9.0)[0], Vec3::new(1.0, 0.0, -0.4), epsilon = 1e-12);
    approx::assert_relative_eq!(at(2.0)[1], (at(2.0 + 1e-5)[0] - at(2.0 - 1e-5)[0]) / 2e-5, epsilon = 1e-8);
    let squares: f64 = (0..20_000).map(|tick| wind.gust(Some(0.037 * f64::from(tick))).norm_squared()).sum();
    approx::assert_relative_eq!((squares / 2e4).sqrt(), 2.0, max_relative = 0.03);
}
