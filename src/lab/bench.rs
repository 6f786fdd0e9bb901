//! The cantilever, tensile and shear tests.

use super::LabError;
use super::readings::{Cut, Readings, Test};
use super::rig::{Rig, frame_force, in_frame, positions, vertices};
use crate::description::{Cloth, Force, Pin, require};
use crate::discretization::Model;
use crate::geometry::mesh::Shape;
use crate::material::{Fabric, GF_PER_CM};
use crate::numerics::math::Vec3;
use crate::results::ProbeGradient;
use crate::solve::RunOptions;
use crate::state::State;

/// The slope that a cantilever's tip is pushed out to meet.
const SLOPE_DEGREES: f64 = 41.5;
/// How closely a cantilever's tip meets its slope.
const SLOPE_TOLERANCE: f64 = 1e-4;
const STRIP_WIDTH: f64 = 0.025;
const STRIP_CELLS: usize = 32;
const MAX_OVERHANGS: usize = 30;
const TENSILE_SIZE: [f64; 2] = [0.1, 0.05];
const TENSILE_CELLS: [usize; 2] = [8, 4];
/// The loads on the tensile specimen (gf/cm).
const LOADS: [f64; 10] = [0.0, 5.0, 20.0, 50.0, 100.0, 150.0, 200.0, 300.0, 400.0, 500.0];
const FRAME_SIDE: f64 = 0.1;
const FRAME_CELLS: usize = 2;
/// The angles of the shear frame, in degrees.
const SHEARS: [f64; 8] = [0.0, 0.5, 1.5, 2.5, 4.0, 5.0, 6.5, 8.0];

/// A test on a strip or a square of cloth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bench {
    /// Reads `bending_length`, half the overhang whose tip meets a 41.5° slope, and the `bending_rigidity`
    /// that FAST would give for it.
    Cantilever,
    /// Reads `extension_5`, `extension_100` and `extension_500`: shares of the length, at those loads in gf/cm.
    Tensile,
    /// Reads `shear_rigidity`, the slope from 0.5° to 2.5° in a hinged frame.
    Shear,
    /// Shears to ±8° and back. It reads KES's `shear_rigidity` (G), `hysteresis` (2HG) and `hysteresis_5` (2HG5), and the ledger's `loss` per area in one loop.
    ShearCycle,
    /// Bends evenly to ±2.5 /cm and back. It reads KES's `bending_rigidity` (B) and `hysteresis` (2HB), and that `loss`.
    BendingCycle,
}

choices!(Bench:
    "cantilever" => Cantilever, "tensile" => Tensile, "shear" => Shear, "shear-cycle" => ShearCycle, "bending-cycle" => BendingCycle,
);

impl Bench {
    /// Tests a specimen at each of the `angles` to the warp (rad). One whose solve fails leaves the others.
    pub fn run(self, fabric: &Fabric, angles: &[f64]) -> Result<Readings, LabError> {
        self.options(RunOptions::default()).run(fabric, angles)
    }

    /// Sets how it starts, and how it is stopped.
    pub fn options(self, options: RunOptions) -> BenchTest {
        BenchTest { bench: self, options }
    }
}

/// A [`Bench`] with its options.
#[derive(Clone, Debug)]
pub struct BenchTest {
    bench: Bench,
    options: RunOptions,
}

impl BenchTest {
    /// Tests the specimens as [`Bench::run`] does.
    pub fn run(&self, fabric: &Fabric, angles: &[f64]) -> Result<Readings, LabError> {
        let Self { bench, options } = self;
        let (test, read): (_, fn(&mut Rig<'_>) -> _) = match bench {
            Bench::Cantilever => (Test::Cantilever, |rig| Ok(rig.cantilever()?.0)),
            Bench::Tensile => (Test::Tensile, |rig| rig.tensile()),
            Bench::Shear => (Test::Shear, |rig| rig.shear()),
            Bench::ShearCycle => (Test::Shear, |rig| rig.shear_cycle()),
            Bench::BendingCycle => (Test::Bending, |rig| rig.bending_cycle()),
        };
        Readings::of(test, options, fabric, angles, read)
    }
}

impl Rig<'_> {
    /// A cantilever's cut, with the gradient of the bending length: the overhang makes up for what the tip does.
    pub fn cantilever(&mut self) -> Result<(Cut, ProbeGradient), LabError> {
        require(
            self.fabric.bends(),
            "a fabric with no bending rigidity has no bending length",
            "give `bending`",
        )?;
        let [warp, weft] = self.fabric.bending_lengths();
        let mut overhang = 2.0 * (warp * self.angle.cos().powi(2) + weft * self.angle.sin().powi(2));
        let half_across =
            (STRIP_WIDTH / overhang * STRIP_CELLS as f64 / 4.0).round().clamp(1.0, 8.0) as usize;
        // The logarithms of the last overhang, and of its slope's tangent over the one sought.
        let mut last: Option<(f64, f64)> = None;
        for _ in 0..MAX_OVERHANGS {
            let mesh = Shape::cells([overhang, STRIP_WIDTH], [STRIP_CELLS, 2 * half_across]).mesh()?;
            let root = vertices((0..=2 * half_across).map(|row| row * (STRIP_CELLS + 1)));
            let state = self.log.settle(self.cloth(mesh).pin(Pin::new(root).clamp(true)), 1.0)?;
            let middle = &positions(&state)[half_across * (STRIP_CELLS + 1)..][..=STRIP_CELLS];
            let tangent = -middle[STRIP_CELLS].y / middle[STRIP_CELLS].x;
            // The tangent goes about as the cube of the overhang.
            let here = (overhang.ln(), (tangent / SLOPE_DEGREES.to_radians().tan()).ln());
            let power = last.replace(here).map_or(3.0, |last| (here.1 - last.1) / (here.0 - last.0));
            if (tangent.atan().to_degrees() - SLOPE_DEGREES).abs() < SLOPE_TOLERANCE {
                let (length, weight) = (overhang / 2.0, self.fabric.density * Model::GRAVITY.norm());
                let values = vec![
                    ("bending_length", length, "m"),
                    ("bending_rigidity", weight * length.powi(3), "N m"),
                ];
                let (tip, curve) = (middle[STRIP_CELLS], middle.iter().map(|at| (at.x, at.y)).collect());
                let by_tip = Vec3::new(1.0 / tip.x, -1.0 / tip.y, 0.0) * (length / power.max(1.0));
                let gradient =
                    weighted_gradient(&state, &[(half_across * (STRIP_CELLS + 1) + STRIP_CELLS, by_tip)]);
                return Ok((Cut { angle: self.angle, values, curve, state }, gradient));
            }
            overhang *= (-here.1 / power.max(1.0)).clamp(-0.5, 0.5).exp();
            if !overhang.is_finite() {
                break;
            }
        }
        Err(LabError::NoOverhang)
    }

    /// The extension under a force per width that is spread evenly over both ends, which are free to narrow.
    pub fn extension(&mut self, load: f64) -> Result<(f64, State), LabError> {
        let ([length, width], [along, across]) = (TENSILE_SIZE, TENSILE_CELLS);
        let middle = across / 2 * (along + 1);
        let mesh = Shape::cells([length, width], [along, across]).mesh()?;
        // Between two plates, it cannot wrinkle.
        let flat = Pin::new(vertices(0..mesh.positions.len())).axes([false, true, false]);
        let mut cloth = self.cloth(mesh).pin(flat).pin(Pin::new(vertices([middle])));
        for row in 0..=across {
            let force = Vec3::x() * load * width / across as f64 * if row % across == 0 { 0.5 } else { 1.0 };
            let first = row * (along + 1);
            cloth = cloth
                .force(Force::steady(vertices([first]), -force))
                .force(Force::steady(vertices([first + along]), force));
        }
        let state = self.log.settle(cloth, 0.0)?;
        let at = positions(&state);
        Ok(((at[middle + along] - at[middle]).norm() / length - 1.0, state))
    }

    fn tensile(&mut self) -> Result<Cut, LabError> {
        let (curve, state) = self.sweep(&LOADS, |rig, load| {
            rig.extension(load * GF_PER_CM).map(|(extension, state)| ((extension, load * GF_PER_CM), state))
        })?;
        let values = vec![
            ("extension_5", curve[1].0, ""),
            ("extension_100", curve[4].0, ""),
            ("extension_500", curve[9].0, ""),
        ];
        Ok(Cut { angle: self.angle, values, curve, state })
    }

    /// The frame's sides keep their length. It carries every vertex, since on the bias a yarn is pushed and
    /// would buckle.
    fn shear(&mut self) -> Result<Cut, LabError> {
        let mesh = Shape::cells([FRAME_SIDE; 2], [FRAME_CELLS; 2]).mesh()?;
        let (curve, state) = self.sweep(&SHEARS, |rig, degrees| {
            let angle = degrees.to_radians();
            let frame = mesh.positions.iter().enumerate();
            let frame = frame
                .map(|(vertex, rest)| Pin::new(vertices([vertex])).displacement(in_frame(angle, rest.z)[0]));
            let state = rig.log.settle(frame.fold(rig.cloth(mesh.clone()), Cloth::pin), 0.0)?;
            Ok(((angle, frame_force(&state, &mesh, FRAME_SIDE, angle)), state))
        })?;
        let rigidity = (curve[3].1 - curve[1].1) / (curve[3].0 - curve[1].0);
        Ok(Cut { angle: self.angle, values: vec![("shear_rigidity", rigidity, "N/m")], curve, state })
    }

    /// A point of the curve for each setting, and the last state.
    fn sweep(
        &mut self,
        settings: &[f64],
        point: impl Fn(&mut Self, f64) -> Result<(Point, State), LabError>,
    ) -> Result<(Vec<Point>, State), LabError> {
        let (curve, mut states): (_, Vec<_>) =
            settings.iter().map(|&setting| point(self, setting)).collect::<Result<_, _>>()?;
        Ok((curve, states.swap_remove(settings.len() - 1)))
    }
}

type Point = (f64, f64);

/// The gradient of a weighted sum of the specimen's vertices.
fn weighted_gradient(state: &State, weights: &[(usize, Vec3)]) -> ProbeGradient {
    state.cloths().next().map(|cloth| cloth.slope(weights.iter().copied())).unwrap_or_default()
}

/// The gradient of [`Rig::extension`].
pub fn gradient_of_extension(state: &State) -> ProbeGradient {
    let ([length, _], [along, across], at) = (TENSILE_SIZE, TENSILE_CELLS, positions(state));
    let middle = across / 2 * (along + 1);
    let by_end = (at[middle + along] - at[middle]).normalize() / length;
    weighted_gradient(state, &[(middle + along, by_end), (middle, -by_end)])
}
