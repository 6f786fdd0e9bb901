//! Pressure and the drag law on a triangle. They follow the surface, so they have no potential.
//!
//! With `N` the normal times the area that a point stands for, `n` its direction, and `w` the air's velocity relative to it,
//!
//! ```text
//! f = p N + ½ ρ |w| ((Cₙ − Cₜ)(w·N) n + Cₜ |N| w)
//! ```

use std::sync::LazyLock;

use nalgebra::Matrix3;

use super::curved::POINTS;
use super::layout::Node;
use super::wind::WindField;
use crate::geometry::mesh::cubic::shapes;
use crate::numerics::math::Vec3;

/// A triangle's points of quadrature. At each, every node has its weights in the position and in two tangents, whose cross product is `N`.
pub type Rule = [Vec<[f64; 3]>];

static FLAT: LazyLock<[Vec<[f64; 3]>; 1]> =
    LazyLock::new(|| [vec![[1.0 / 3.0, -0.5, -1.0], [1.0 / 3.0, 0.5, 0.0], [1.0 / 3.0, 0.0, 1.0]]]);
static CUBIC: LazyLock<[Vec<[f64; 3]>; 6]> = LazyLock::new(|| {
    POINTS.map(|(at, share)| {
        let [first, second] = [Vec3::y(), Vec3::z()].map(|corner| shapes(at, &[corner - Vec3::x()]));
        (0..10).map(|node| [shapes(at, &[])[node], first[node] * share / 2.0, second[node]]).collect()
    })
});

/// The wind and the pressure on one cloth.
pub struct Air {
    pub cloth: usize,
    /// The nodes of one triangle after another.
    pub nodes: Vec<Node>,
    /// One for each triangle.
    pub pressures: Vec<f64>,
    pub is_cubic: bool,
    pub wind: WindField,
    /// `½ ρ Cₙ` and `½ ρ Cₜ`.
    pub resistance: [f64; 2],
}

/// The forces at one point, and the derivatives of their sum.
pub struct PointLoad {
    /// The wind's and the pressure's.
    pub forces: [Vec3; 2],
    pub by_tangent: [Matrix3<f64>; 2],
    /// By `w`.
    pub by_wind: Matrix3<f64>,
}

impl Air {
    pub fn rule(&self) -> &'static Rule {
        if self.is_cubic { &*CUBIC } else { &*FLAT }
    }
}

impl PointLoad {
    /// `relative` is `w`.
    pub fn new([a, b]: [Vec3; 2], pressure: f64, resistance: [f64; 2], relative: Vec3) -> Self {
        let (area_vector, speed) = (a.cross(&b), relative.norm());
        let (area, normal) = (area_vector.norm(), area_vector.try_normalize(0.0).unwrap_or_default());
        let (across, along) = (resistance[0] - resistance[1], resistance[1]);
        let (square, head_on) = (normal * normal.transpose(), relative.dot(&normal));
        let resistance = (square * across + Matrix3::identity() * along) * area;
        let by_area = Matrix3::identity() * pressure
            + ((normal * relative.transpose() + (Matrix3::identity() - square) * head_on) * across
                + relative * normal.transpose() * along)
                * speed;
        let direction = relative.try_normalize(0.0).unwrap_or_default();
        Self {
            forces: [resistance * relative * speed, area_vector * pressure],
            by_tangent: [-b, a].map(|other| by_area * other.cross_matrix()),
            by_wind: resistance * (Matrix3::identity() * speed + relative * direction.transpose()),
        }
    }
}

#[test]
fn the_derivatives_are_exact() {
    let mut random = crate::numerics::math::Random::new(0);
    for _ in 0..20 {
        let [at, steps] = [(); 2].map(|()| [(); 3].map(|()| random.vector()));
        let load = |by: f64| {
            let [a, b, wind] = [0, 1, 2].map(|part| at[part] + steps[part] * by);
            PointLoad::new([a, b], 0.7, [0.9, 0.2], wind)
        };
        let (force, here) = (|by: f64| load(by).forces.iter().sum::<Vec3>(), load(0.0));
        let predicted =
            here.by_tangent[0] * steps[0] + here.by_tangent[1] * steps[1] + here.by_wind * steps[2];
        approx::assert_relative_eq!(predicted, (force(1e-6) - force(-1e-6)) / 2e-6, epsilon = 1e-7);
    }
}
