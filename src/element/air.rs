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
static CUBIC: LazyLock<[Vec<[f64; 3]>; 6]> = LazyLock::new(|| POINTS.map(weights));
/// A pressure's work is of the seventh degree. A lower rule leaves a torque, which spins a cushion that nothing holds (Gatermann, 1988).
static PRESSED: LazyLock<Vec<Vec<[f64; 3]>>> = LazyLock::new(|| {
    let orbits = [
        [0.062_382_265_094_402_1, 0.067_517_867_073_916_1, 0.053_034_056_314_872_6],
        [0.055_225_456_656_926_6, 0.321_502_493_851_981_8, 0.087_762_817_428_892_2],
        [0.034_324_302_945_097_1, 0.660_949_196_186_735_7, 0.057_550_085_569_963_2],
        [0.515_842_334_353_591_8, 0.277_716_166_976_391_8, 0.134_986_374_019_605_6],
    ];
    let turned = |[a, b, share]: [f64; 3]| {
        [0, 1, 2].map(|turn| (Vec3::from_fn(|corner, _| [a, b, 1.0 - a - b][(corner + turn) % 3]), share))
    };
    orbits.into_iter().flat_map(turned).map(weights).collect()
});

/// The weights of a cubic triangle's nodes, at a point with a `share` of its area.
fn weights((at, share): (Vec3, f64)) -> Vec<[f64; 3]> {
    let [first, second] = [Vec3::y(), Vec3::z()].map(|corner| shapes(at, &[corner - Vec3::x()]));
    (0..10).map(|node| [shapes(at, &[])[node], first[node] * share / 2.0, second[node]]).collect()
}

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
        match (self.is_cubic, self.pressures.iter().any(|&pressure| pressure != 0.0)) {
            (false, _) => &*FLAT,
            (true, false) => &*CUBIC,
            (true, true) => &PRESSED,
        }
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
fn a_pressure_on_a_cubic_triangle_has_the_force_and_the_moment_of_its_rim() {
    use crate::geometry::mesh::cubic::{Net, combine, evaluate};
    let mut random = crate::numerics::math::Random::new(1);
    let mut net: Net<3> = std::array::from_fn(|_| random.vector());
    let loads = |net: &Net<3>| {
        let at_point = |point: &Vec<[f64; 3]>| {
            let [at, a, b] =
                [0, 1, 2].map(|part| combine(net, &std::array::from_fn(|node| point[node][part])));
            nalgebra::Matrix3x2::from_columns(&[a.cross(&b), at.cross(&a.cross(&b))])
        };
        PRESSED.iter().map(at_point).sum::<nalgebra::Matrix3x2<f64>>()
    };
    let before = loads(&net);
    net[9] = evaluate(&net, Vec3::repeat(1.0 / 3.0)) + random.vector();
    approx::assert_relative_eq!(loads(&net), before, epsilon = 1e-12);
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
