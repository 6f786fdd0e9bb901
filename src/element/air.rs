//! Wind and pressure on a triangle. They follow the surface, so they have no potential.
//!
//! With `N` the triangle's normal times its area, `n` its direction, and `w` the air's velocity relative to it,
//!
//! ```text
//! f = p N + ½ ρ |w| ((Cₙ − Cₜ)(w·N) n + Cₜ |N| w)
//! ```

use std::f64::consts::TAU;

use nalgebra::Matrix3;

use super::layout::Node;
use crate::numerics::math::{Random, Vec3};

/// Enough that no period stands out in their sum.
const GUST_WAVES: usize = 12;

/// The wind and the pressure on one cloth.
pub struct Air {
    /// Each with its pressure.
    pub triangles: Vec<([Node; 3], f64)>,
    pub velocity: Vec3,
    /// `½ ρ Cₙ` and `½ ρ Cₜ`.
    pub resistance: [f64; 2],
    pub gusts: Vec<Gust>,
}

/// One wave of the wind's velocity in time.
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

/// The forces on a whole triangle, and the derivatives of their sum.
pub struct AirLoad {
    /// The wind's and the pressure's.
    pub forces: [Vec3; 2],
    /// By each corner's position.
    pub by_corner: [Matrix3<f64>; 3],
    /// By the triangle's mean velocity.
    pub by_velocity: Matrix3<f64>,
}

impl Air {
    /// At a time, or with no gusts.
    pub fn wind(&self, time: Option<f64>) -> Vec3 {
        let gusts = time.into_iter().flat_map(|time| {
            self.gusts.iter().map(move |gust| gust.amplitude * (gust.frequency * time + gust.phase).sin())
        });
        gusts.fold(self.velocity, |sum, gust| sum + gust)
    }

    /// `relative` is `w`.
    pub fn load(&self, [a, b, c]: [Vec3; 3], pressure: f64, relative: Vec3) -> AirLoad {
        let (area_vector, speed) = ((b - a).cross(&(c - a)) / 2.0, relative.norm());
        let (area, normal) = (area_vector.norm(), area_vector.normalize());
        let (across, along) = (self.resistance[0] - self.resistance[1], self.resistance[1]);
        let (square, head_on) = (normal * normal.transpose(), relative.dot(&normal));
        let resistance = (square * across + Matrix3::identity() * along) * area;

        let by_area = Matrix3::identity() * pressure
            + ((normal * relative.transpose() + (Matrix3::identity() - square) * head_on) * across
                + relative * normal.transpose() * along)
                * speed;
        let by_relative = resistance
            * (Matrix3::identity() * speed
                + relative * relative.try_normalize(0.0).unwrap_or_default().transpose());
        AirLoad {
            forces: [resistance * relative * speed, area_vector * pressure],
            by_corner: [c - b, a - c, b - a].map(|side| by_area * side.cross_matrix() / 2.0),
            by_velocity: -by_relative,
        }
    }
}

#[test]
fn the_derivatives_are_exact_and_the_gusts_have_their_strength() {
    let air = Air {
        triangles: Vec::new(),

        velocity: Vec3::x(),
        resistance: [0.9, 0.2],
        gusts: Gust::waves(2.0, 1.0, 3),
    };
    let mut random = Random::new(0);
    for _ in 0..20 {
        let [corners, steps] = [(); 2].map(|()| [(); 3].map(|()| random.vector()));
        let (relative, faster) = (random.vector(), random.vector());
        let force = |by: f64| {
            air.load(
                [0, 1, 2].map(|corner| corners[corner] + steps[corner] * by),
                0.7,
                relative - faster * by,
            )
            .forces
            .iter()
            .sum::<Vec3>()
        };
        let load = air.load(corners, 0.7, relative);
        let predicted = (0..3).map(|corner| load.by_corner[corner] * steps[corner]).sum::<Vec3>()
            + load.by_velocity * faster;
        approx::assert_relative_eq!(predicted, (force(1e-6) - force(-1e-6)) / 2e-6, epsilon = 1e-7);
    }
    let squares: f64 =
        (0..20_000).map(|tick| (air.wind(Some(0.037 * f64::from(tick))) - Vec3::x()).norm_squared()).sum();
    approx::assert_relative_eq!((squares / 2e4).sqrt(), 2.0, max_relative = 0.03);
}
