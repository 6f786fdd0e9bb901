//! A strip of 100 mm × 20 mm and 0.2 kg/m², clamped at one end, under its own weight.

use selvedge::{Cloth, Fabric, Model, Pin, Shape, State};

use super::{Elements, Equilibrium, Solved, Triangles, Vec3, equilibrium, mean_of, plane, surfaces};

pub const LENGTH: f64 = 0.1;
pub const WIDTH: f64 = 0.02;
const DENSITY: f64 = 0.2;

/// `Γ = density × g × L³/B`, and the elastica's reach and drop over `L`.
pub const ELASTICA: [(f64, [f64; 2]); 3] = [
    (1.0, [0.991_246_4, 0.123_471_4]),
    (10.0, [0.656_353_8, 0.700_199_7]),
    (100.0, [0.159_223_4, 0.937_523_9]),
];

/// The `Γ` at which the upright strip buckles (Greenhill, 1881).
pub const GREENHILL: f64 = 7.837;

#[derive(Clone, Copy)]
pub struct Strip {
    pub gamma: f64,
    pub edge: f64,
    pub seed: u64,
    /// `K`, in N/m.
    pub stretch: f64,
    /// `Kₛ/K`: a half is isotropic.
    pub shear_ratio: f64,
    /// The rigidity across the strip, over that along it.
    pub cross_rigidity: f64,
    /// From the strip's length to the warp, in degrees.
    pub cut: f64,
    pub elements: Elements,
    pub triangles: Triangles,
}

impl Strip {
    pub fn new(gamma: f64, edge: f64) -> Self {
        Self {
            gamma,
            edge,
            seed: 0,
            stretch: 2e4,
            shear_ratio: 0.5,
            cross_rigidity: 1.0,
            cut: 0.0,
            elements: Elements::default(),
            triangles: Triangles::Default,
        }
    }

    pub fn cloth(&self) -> Solved<Cloth> {
        let mesh = Shape::rectangle([LENGTH, WIDTH], self.edge).seed(self.seed).mesh()?;
        let along = DENSITY * 9.81 * LENGTH.powi(3) / self.gamma;
        let bending = if self.cut == 90.0 {
            [along * self.cross_rigidity, along]
        } else {
            [along, along * self.cross_rigidity]
        };
        let fabric =
            Fabric::woven(DENSITY, 3e-4, [self.stretch; 2], self.stretch * self.shear_ratio, bending);
        let (sin, cos) = self.cut.to_radians().sin_cos();
        let cloth = Cloth::new("strip", mesh, fabric)
            .warp(Vec3::new(cos, 0.0, sin))
            .pin(Pin::new(plane(0, 0.0)).clamp(true));
        Ok(self.elements.on(cloth))
    }

    pub fn solve(&self, gravity: Vec3) -> Solved<Equilibrium> {
        equilibrium(self.cloth()?, gravity, self.triangles)
    }

    /// The middle of the free end, over the length.
    fn tip(&self, gravity: Vec3) -> Solved<Vec3> {
        Ok(mean_of(&self.solve(gravity)?.state, LENGTH) / LENGTH)
    }

    /// The level strip's distance from the elastica, as a root mean square by mass (m).
    pub fn shape_error(&self, state: &State) -> f64 {
        let (curve, mut sum) = (elastica(self.gamma), 0.0);
        for cloth in surfaces(state) {
            let (rest, now) = (cloth.mesh().positions(), cloth.positions());
            for &[a, b, c] in cloth.mesh().triangles() {
                let area = (rest[b] - rest[a]).cross(&(rest[c] - rest[a])).norm() / 2.0;
                for vertex in [a, b, c] {
                    let place = rest[vertex].x / LENGTH * (curve.len() - 1) as f64;
                    let before = (place as usize).min(curve.len() - 2);
                    let exact = curve[before].lerp(&curve[before + 1], place - before as f64) * LENGTH;
                    sum += area / 3.0 * (now[vertex] - exact - Vec3::z() * rest[vertex].z).norm_squared();
                }
            }
        }
        (sum / (LENGTH * WIDTH)).sqrt()
    }

    /// The level strip's distance from the elastica's tip, over the length.
    pub fn tip_error(&self) -> Solved<f64> {
        let (_, [reach, drop]) =
            ELASTICA.iter().find(|row| row.0 == self.gamma).ok_or("no elastica for this Γ")?;
        Ok((self.tip(Model::GRAVITY)?.xy() - Vec3::new(*reach, -drop, 0.0).xy()).norm())
    }

    /// The mean tip error of three irregular meshes, since one alone says little about the order.
    pub fn mean_tip_error(&self) -> Solved<f64> {
        (0..3).map(|seed| Ok(Self { seed, ..*self }.tip_error()? / 3.0)).sum()
    }

    /// How far the upright strip's tip leans, over the length. It starts perfectly straight.
    pub fn lean(&self) -> Solved<f64> {
        Ok(self.tip(-9.81 * Vec3::x())?.y.abs())
    }

    /// The least `Γ` at which the upright strip leans, by bisection.
    pub fn buckling_gamma(&self) -> Solved<f64> {
        let (mut straight, mut buckled) = (1.0, 30.0);
        for _ in 0..15 {
            let gamma = (straight + buckled) / 2.0;
            *(if (Self { gamma, ..*self }).lean()? > 1e-3 { &mut buckled } else { &mut straight }) = gamma;
        }
        Ok((straight + buckled) / 2.0)
    }
}

/// Points of the elastica of unit length, `θ″ = −Γ (1 − s) cos θ`, by bisection on the tip's angle and Verlet's steps.
fn elastica(gamma: f64) -> Vec<Vec3> {
    const STEPS: usize = 20_000;
    let step = 1.0 / STEPS as f64;
    let from_tip = |tip: f64| {
        let mut angles = vec![tip, tip];
        for index in 1..STEPS {
            let bend = step * step * gamma * index as f64 * step * angles[index].cos();
            angles.push(2.0 * angles[index] - angles[index - 1] - bend);
        }
        angles
    };
    let [mut low, mut high] = [0.0, std::f64::consts::FRAC_PI_2];
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        *if from_tip(middle).iter().any(|&angle| angle < 0.0) { &mut low } else { &mut high } = middle;
    }
    let mut points = vec![Vec3::zeros()];
    for pair in from_tip(high).windows(2).rev() {
        let (sin, cos) = ((pair[0] + pair[1]) / 2.0).sin_cos();
        points.push(points[points.len() - 1] + Vec3::new(cos, -sin, 0.0) * step);
    }
    points
}
