//! A strip between two jaws, which keep its ends from narrowing.

use serde::{Deserialize, Serialize};

use super::LabError;
use super::driver::Driver;
use super::readings::{Cut, Readings, Test};
use super::rig::Rig;
use crate::description::{Cloth, Pin, Selection, require};
use crate::geometry::mesh::Shape;
use crate::material::{Fabric, GF_PER_CM, Recording, Rows, Spline};
use crate::numerics::math::{Vec3, is_positive};
use crate::solve::RunOptions;
use crate::state::State;
use crate::units::STANDARD_GRAVITY;

/// A move aims to change the force by this factor.
const GROWTH: f64 = 1.4;
/// A pull's first move aims at this share of the load.
const FIRST_SHARE: f64 = 0.005;
/// A pull ends within this share of its load.
const LOAD_TOLERANCE: f64 = 0.002;
/// The longest move, as a share of the length.
const LONGEST: f64 = 0.05;
/// A strip that is this many times longer has not taken its load.
const FARTHEST: f64 = 5.0;
const MAX_MOVES: usize = 400;
/// The way back has this many moves, which are shorter at first, where the force falls fast.
const MOVES_BACK: usize = 40;
const MAX_CYCLES: usize = 100;

/// A tensile test in jaws, out to a load and back. The strip is held flat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Strip {
    size: [f64; 2],
    load: f64,
    cycles: usize,
    #[serde(skip)]
    options: RunOptions,
}

impl Default for Strip {
    /// KES's: 5 cm between the jaws and 20 cm wide, once to 500 gf/cm.
    fn default() -> Self {
        Self { size: [0.05, 0.2], load: 500.0 * GF_PER_CM, cycles: 1, options: RunOptions::default() }
    }
}

impl Strip {
    /// Sets the length between the jaws, and the width (m).
    #[must_use]
    pub fn size(self, length: f64, width: f64) -> Self {
        Self { size: [length, width], ..self }
    }

    /// Sets the greatest force per width (N/m).
    #[must_use]
    pub fn load(self, load: f64) -> Self {
        Self { load, ..self }
    }

    /// Sets the number of cycles.
    #[must_use]
    pub fn cycles(self, cycles: usize) -> Self {
        Self { cycles, ..self }
    }

    /// Sets how it starts, and how it is stopped.
    #[must_use]
    pub fn options(self, options: RunOptions) -> Self {
        Self { options, ..self }
    }

    /// Tests a strip at each of the `angles` to the warp (rad). Its first cycle reads KES's `extension` (EM), `work` (WT), `linearity` (LT)
    /// and `recovery` (RT). The `loss` is the ledger's, per area, after all the cycles.
    pub fn run(&self, fabric: &Fabric, angles: &[f64]) -> Result<Readings, LabError> {
        let [length, width] = self.size;
        require(
            self.size.into_iter().all(is_positive) && (0.01..=100.0).contains(&(length / width)),
            format!("a strip of {length} m by {width} m cannot be tested"),
            "give a length and a width above zero, with their units, of which neither is over 100 times the other",
        )?;
        require(
            is_positive(self.load),
            "the load is not above zero",
            "give a force per width, such as 500gf/cm",
        )?;
        require(
            (1..=MAX_CYCLES).contains(&self.cycles),
            "the number of cycles is out of range",
            "give 1 to 100",
        )?;
        Readings::of(Test::Strip, &self.options, fabric, angles, |rig| self.cycled(rig))
    }

    fn cycled(&self, rig: &mut Rig<'_>) -> Result<Cut, LabError> {
        let (strokes, state) = rig.in_jaws(self.size, |jaws| {
            let cycle = |_| Ok([jaws.pull(self.load)?, jaws.release()?]);
            (0..self.cycles).map(cycle).collect::<Result<Vec<_>, LabError>>()
        })?;
        let [out, back] = strokes[0].each_ref().map(|stroke| area(stroke));
        let extension = extension_at(&strokes[0][0], self.load);
        let loss = state.energies().entry("law_loss").unwrap_or(0.0) / (self.size[0] * self.size[1]);
        let values = vec![
            ("extension", extension, ""),
            ("work", out, "J/m2"),
            ("linearity", 2.0 * out / (self.load * extension), "1"),
            ("recovery", back / out, ""),
            ("loss", loss, "J/m2"),
        ];
        let curve = strokes.iter().flatten().flatten().map(|&row| row.into()).collect();
        Ok(Cut { angle: rig.angle, values, curve, state })
    }
}

/// The area under a stroke's pull. A cubic through its rows has a tenth of the error of chords.
fn area(stroke: &[[f64; 2]]) -> f64 {
    let (mut rows, slack) =
        (stroke.to_vec(), stroke.iter().filter(|row| row[1] <= 0.0).map(|row| row[0]).fold(0.0, f64::max));
    if rows.first().zip(rows.last()).is_some_and(|(first, last)| first[0] > last[0]) {
        rows.reverse();
    }
    let rows = rising(rows.into_iter().map(|[extension, force]| [extension - slack, force]));
    rows.last().map_or(0.0, |last| Spline::through(&rows).at(last[0])[0])
}

fn rising(rows: impl IntoIterator<Item = [f64; 2]>) -> Rows {
    let mut last = [0.0; 2];
    rows.into_iter()
        .filter(|row| (row[0] > last[0] && row[1] > last[1]).then(|| last = *row).is_some())
        .collect()
}

/// Where a first pull has this force.
pub fn extension_at(pull: &[[f64; 2]], force: f64) -> f64 {
    let inverse = rising(pull.iter().map(|&[extension, force]| [force, extension]));
    if inverse.is_empty() { f64::NAN } else { Spline::through(&inverse).at(force)[1] }
}

pub struct Jaws<'a> {
    driver: &'a mut Driver,
    size: [f64; 2],
    /// No cut of the fabric is stiffer than about this.
    stiffness: f64,
    /// The extension and the force per width.
    now: [f64; 2],
}

impl Jaws<'_> {
    fn move_to(&mut self, extension: f64) -> Result<[f64; 2], LabError> {
        self.now = [extension, self.driver.pull(extension * self.size[0])? / self.size[1]];
        Ok(self.now)
    }

    /// Pulls until the force per width is `load`. Each move goes on from the last as an exponential would, so it falls short of its aim.
    pub fn pull(&mut self, load: f64) -> Result<Rows, LabError> {
        let (mut rows, mut step) = (vec![self.now], FIRST_SHARE * load / self.stiffness);
        while rows.len() < MAX_MOVES && self.now[0] < FARTHEST {
            let ([_, before], [extension, force]) =
                (self.now, self.move_to(self.now[0] + step.min(LONGEST))?);
            rows.push([extension, force]);
            if force > (1.0 - LOAD_TOLERANCE) * load {
                return Ok(rows);
            }
            let aim = (GROWTH * force).max(FIRST_SHARE * load).min(load);
            let factor =
                if before > 0.0 && force > before { (aim / force).ln() / (force / before).ln() } else { 1.0 };
            step = step.min(LONGEST) * factor.min(2.0) * if force > 0.0 { 1.0 } else { 2.0 };
        }
        Err(LabError::NoLoad(Recording(&rows).peak()))
    }

    /// Goes back until the strip is slack.
    pub fn release(&mut self) -> Result<Rows, LabError> {
        let (mut rows, top) = (vec![self.now], self.now[0]);
        for step in 1..=MOVES_BACK {
            if self.now[1] > 0.0 {
                rows.push(self.move_to(top * (1.0 - (step as f64 / MOVES_BACK as f64).powf(1.5)))?);
            }
        }
        Ok(rows)
    }
}

impl Rig<'_> {
    pub fn in_jaws<T>(
        &mut self,
        size: [f64; 2],
        work: impl FnOnce(&mut Jaws<'_>) -> Result<T, LabError>,
    ) -> Result<(T, State), LabError> {
        // It cannot bend. With a bending length of its own size, the engine gives every fabric the same cubic triangles, about 150.
        let mut fabric =
            Fabric { twist: None, bending_coupling: 0.0, ..self.fabric.clone() }.bending_friction([0.0; 2]);
        (fabric.curves.bending, fabric.bending_law) = Default::default();
        fabric.bending = [fabric.density * STANDARD_GRAVITY * (size[0] * size[1]).powf(1.5); 2];
        let (stiffness, corner) =
            (fabric.stretch[0].max(fabric.stretch[1]), Vec3::new(size[0], 0.0, size[1]));
        let end = |x: f64| Selection::Line(Vec3::x() * x, Vec3::new(x, 0.0, size[1]));
        let cloth = self
            .cut(Cloth::shaped("specimen", Shape::rectangle(size, size[0]), fabric))
            .pin(Pin::new(Selection::Box(-corner, 2.0 * corner)).axes([false, true, false]))
            .pin(Pin::new(end(0.0)));
        self.log.drive(cloth, [end(size[0])], 0.0, |driver| {
            work(&mut Jaws { driver, size, stiffness, now: [0.0; 2] })
        })
    }
}
