//! The cantilever, tensile and shear tests, on specimens cut along x with the warp at an angle to it.

use super::{LabError, Log};
use crate::description::{Cloth, Force, Pin, Selection, require};
use crate::discretization::Model;
use crate::geometry::mesh::{Mesh, Shape};
use crate::material::{Fabric, GF_PER_CM};
use crate::numerics::math::Vec3;
use crate::solve::RunOptions;
use crate::state::State;

/// The slope that a cantilever's tip is pushed out to meet, in degrees, and how closely.
const SLOPE: [f64; 2] = [41.5, 1e-4];
const STRIP_WIDTH: f64 = 0.025;
const STRIP_CELLS: usize = 32;
const MAX_OVERHANGS: usize = 30;
/// The tensile specimen, and the loads on it in gf/cm.
const TENSILE: ([f64; 2], [usize; 2]) = ([0.1, 0.05], [8, 4]);
const LOADS: [f64; 10] = [0.0, 5.0, 20.0, 50.0, 100.0, 150.0, 200.0, 300.0, 400.0, 500.0];
/// The shear frame's side and cells, and its angles in degrees.
const FRAME: (f64, usize) = (0.1, 2);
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
}

/// One specimen's results.
#[derive(Debug)]
pub struct Cut {
    pub angle: f64,
    /// Names, SI values and units.
    pub values: Vec<(&'static str, f64, &'static str)>,
    /// The strip's profile, or force against strain.
    pub curve: Vec<(f64, f64)>,
    pub state: State,
}

/// What a [`Bench`] test read.
#[derive(Debug)]
pub struct Readings {
    pub(crate) bench: Bench,
    pub(crate) cuts: Vec<Cut>,
    /// The specimens whose solves failed, in words.
    pub(crate) failures: Vec<String>,
    pub(crate) log: Log,
}

impl Readings {
    /// The reading of that name in SI units, for each angle that has no [failure](Self::failures).
    pub fn get(&self, name: &str) -> Vec<f64> {
        self.cuts
            .iter()
            .flat_map(|cut| &cut.values)
            .filter(|value| value.0 == name)
            .map(|value| value.1)
            .collect()
    }

    /// Whether the test was [stopped](crate::RunOptions::stop_on), so that specimens are missing.
    pub fn is_stopped(&self) -> bool {
        self.log.is_stopped
    }

    /// Each specimen's angle (rad), its curve in SI, and its last state. The curve is the strip's profile, or force per width
    /// against extension or shear angle.
    pub fn specimens(&self) -> impl Iterator<Item = (f64, &[(f64, f64)], &State)> {
        self.cuts.iter().map(|cut| (cut.angle, &cut.curve[..], &cut.state))
    }

    /// Which specimens failed, and why.
    pub fn failures(&self) -> &[String] {
        &self.failures
    }
}

impl Bench {
    /// Tests a specimen at each of the `angles` to the warp (rad). One whose solve fails leaves the others.
    pub fn run(self, fabric: &Fabric, angles: &[f64]) -> Result<Readings, LabError> {
        self.run_with(&RunOptions::default(), fabric, angles)
    }

    /// The same, with a way to stop it and to resume it.
    pub fn run_with(
        self,
        options: &RunOptions,
        fabric: &Fabric,
        angles: &[f64],
    ) -> Result<Readings, LabError> {
        let mut log = Log::new(options);
        let cuts = log.side_by_side(angles, |&angle, log| {
            let mut rig = Rig { fabric, angle, log };
            match self {
                Self::Cantilever => rig.cantilever(),
                Self::Tensile => rig.tensile(),
                Self::Shear => rig.shear(),
            }
        });
        let mut readings = Readings { bench: self, cuts: Vec::new(), failures: Vec::new(), log };
        for (cut, angle) in cuts.into_iter().zip(angles) {
            match cut {
                Ok(cut) => readings.cuts.push(cut),
                Err(error @ LabError::Setup(_)) => return Err(error),
                Err(error) if error.is_stop() => {}
                Err(error) => readings.failures.push(format!(
                    "the specimen at {:.0}° cannot take this test: {error}",
                    angle.to_degrees()
                )),
            }
        }
        Ok(readings)
    }
}

pub struct Rig<'a> {
    pub fabric: &'a Fabric,
    pub angle: f64,
    pub log: &'a mut Log,
}

fn positions(state: &State) -> Vec<Vec3> {
    state.cloths().flat_map(|cloth| cloth.positions()).collect()
}

fn vertices(indices: impl IntoIterator<Item = usize>) -> Selection {
    Selection::Vertices(indices.into_iter().collect())
}

impl Rig<'_> {
    fn cloth(&self, mesh: Mesh) -> Cloth {
        let (sin, cos) = self.angle.sin_cos();
        Cloth::new("specimen", mesh, self.fabric.clone()).warp(Vec3::new(cos, 0.0, sin)).self_contact(false)
    }

    pub fn cantilever(&mut self) -> Result<Cut, LabError> {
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
            if (tangent.atan().to_degrees() - SLOPE[0]).abs() < SLOPE[1] {
                let (length, weight) = (overhang / 2.0, self.fabric.density * Model::GRAVITY.norm());
                let values = vec![
                    ("bending_length", length, "m"),
                    ("bending_rigidity", weight * length.powi(3), "N m"),
                ];
                return Ok(Cut {
                    angle: self.angle,
                    values,
                    curve: middle.iter().map(|at| (at.x, at.y)).collect(),
                    state,
                });
            }
            // The tangent goes about as the cube of the overhang.
            let here = (overhang.ln(), (tangent / SLOPE[0].to_radians().tan()).ln());
            let power = last.replace(here).map_or(3.0, |last| (here.1 - last.1) / (here.0 - last.0));
            overhang *= (-here.1 / power.max(1.0)).clamp(-0.5, 0.5).exp();
            if !overhang.is_finite() {
                break;
            }
        }
        Err(LabError::NoOverhang)
    }

    /// The extension under a force per width that is spread evenly over both ends, which are free to narrow.
    pub fn extension(&mut self, load: f64) -> Result<(f64, State), LabError> {
        let ([length, width], [along, across]) = TENSILE;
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
    /// would buckle. The force per width is the work of the reactions, per area and angle.
    fn shear(&mut self) -> Result<Cut, LabError> {
        let (side, cells) = FRAME;
        let mesh = Shape::cells([side; 2], [cells; 2]).mesh()?;
        let (curve, state) = self.sweep(&SHEARS, |rig, degrees| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            let frame = (0..mesh.positions.len()).map(|vertex| {
                Pin::new(vertices([vertex]))
                    .displacement(Vec3::new(sin, 0.0, cos - 1.0) * mesh.positions[vertex].z)
            });
            let state = rig.log.settle(frame.fold(rig.cloth(mesh.clone()), Cloth::pin), 0.0)?;
            let reactions = state.cloths().flat_map(|cloth| cloth.reactions());
            let work: f64 = reactions
                .zip(&mesh.positions)
                .map(|(force, rest)| force.dot(&Vec3::new(cos, 0.0, -sin)) * rest.z)
                .sum();
            Ok(((degrees.to_radians(), work / (side * side)), state))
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
