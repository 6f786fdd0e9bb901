//! Adjusts some of a card's values until the virtual tests read what the real ones did.

use std::f64::consts::FRAC_PI_2;
use std::time::Instant;

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::bench::gradient_of_extension;
use super::cusick::Cusick;
use super::fitted::{Comparison, Fitted, Measurement, Varied};
use super::least_squares::{Residuals, minimize, misfit};
use super::rig::Rig;
use super::{LabError, Log};
use crate::description::{Material, ModelError, Settings, require};
use crate::material::{Card, Fabric, Measure, Recording, Rows, tared};
use crate::numerics::math::is_positive;
use crate::results::ProbeGradient;
use crate::solve::{Linearized, NUDGE, RunOptions};
use crate::state::State;

/// The uncertainty of a drape coefficient.
const DRAPE: f64 = 0.01;
/// The relative uncertainty of a bending length.
const LENGTH: f64 = 0.02;
/// The relative uncertainty of an extension.
const EXTENSION: f64 = 0.02;
/// An extension is known no better than this share of the largest on its curve.
const LEAST_EXTENSION: f64 = 0.005;
/// The change in the residuals, in uncertainties, that is not worth a step.
const ENOUGH: f64 = 0.02;
/// With a drape among the measurements, a change must be this large to be worth a step.
const ENOUGH_WITH_DRAPE: f64 = 0.5;

/// A tensile table with more rows than this is a tester's recording.
const RECORDING: usize = 32;
/// Fewer points than this do not show a curve's shape.
const SHAPE: usize = 3;

const FITTED: [&str; 6] = ["stretch", "coupling", "shear", "bending", "twist", "bending_friction"];
const NAMES: &str =
    "stretch, bending or bending_friction, each also with .warp or .weft; or shear, coupling or twist";

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Test {
    Drape(Cusick),
    /// At an angle to the warp.
    Cantilever(f64),
    /// At an angle, and under a force per width.
    Tensile(f64, f64),
}

/// Measurements, and the values of a card that may change to match them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fit {
    varied: Vec<String>,
    measurements: Vec<(Test, Measurement)>,
    /// The tensile recordings, each with its angle.
    recordings: Vec<(f64, Rows)>,
    #[serde(skip)]
    options: RunOptions,
}

impl Fit {
    /// Frees a value by its key in a card, such as `"shear"`, `"bending"` or `"stretch.weft"`.
    /// A pair that is freed whole keeps its ratio.
    #[must_use]
    pub fn vary(mut self, name: impl Into<String>) -> Self {
        // `--set` also reaches a yarn's value by its place.
        self.varied.push(name.into().replace(".0", ".warp").replace(".1", ".weft"));
        self
    }

    /// Adds a drape coefficient, and how to run the test for it.
    #[must_use]
    pub fn drape(self, coefficient: f64, test: Cusick) -> Self {
        self.with(Test::Drape(test), "drape coefficient".into(), coefficient, DRAPE)
    }

    /// Adds a bending length (m), at an angle to the warp (rad).
    #[must_use]
    pub fn bending_length(self, angle: f64, length: f64) -> Self {
        self.with(
            Test::Cantilever(angle),
            format!("bending length at {:.0}° (m)", angle.to_degrees()),
            length,
            LENGTH * length,
        )
    }

    /// Adds a tensile curve at an angle to the warp (rad): extensions as shares of the length, each with its
    /// force per width (N/m). Points with no force are left out. A recording is tared, and of a long one, or one with cycles, the first loading is matched.
    ///
    /// A yarn whose `stretch` is varied takes the shape of the curve along it, unless it is linear and a straight law fits.
    #[must_use]
    pub fn tensile(mut self, angle: f64, curve: &[(f64, f64)]) -> Self {
        let rows = tared(&Vec::from_iter(curve.iter().map(|&point| point.into()))).0;
        let is_recording = rows.len() > RECORDING || Recording(&rows).recovery().is_some();
        let curve = if is_recording { Recording(&rows).loading() } else { rows.clone() };
        self.recordings.push((angle, rows));
        let least = LEAST_EXTENSION * curve.iter().map(|point| point[0]).fold(0.0, f64::max);
        curve.iter().filter(|point| point[1] != 0.0).fold(self, |fit, &[extension, load]| {
            let name = format!("extension at {:.0}° under {load:.4} N/m", angle.to_degrees());
            fit.with(Test::Tensile(angle, load), name, extension, (EXTENSION * extension).max(least))
        })
    }

    fn with(mut self, test: Test, name: String, value: f64, uncertainty: f64) -> Self {
        self.measurements.push((test, Measurement { name, value, uncertainty }));
        self
    }

    /// Sets how it starts, and how it is stopped.
    #[must_use]
    pub fn options(self, options: RunOptions) -> Self {
        Self { options, ..self }
    }

    /// Fits `card`, and shows `observe` each trial's root-mean-square residual, in uncertainties.
    pub fn run(&self, card: &Card, mut observe: impl FnMut(f64)) -> Result<Fitted, LabError> {
        self.check(&card.fabric)?;
        let (given, card) = (&card.fabric, &self.with_measured_shapes(card));
        let (started, mut log, mut trials) = (Instant::now(), Log::default(), Vec::new());
        let has_drape = self.measurements.iter().any(|measurement| matches!(measurement.0, Test::Drape(_)));
        let enough = if has_drape { ENOUGH_WITH_DRAPE } else { ENOUGH };
        let minimum = minimize(self.varied.len(), enough, LabError::is_stop, |logarithms| {
            let mut trial = Log::new(&self.options);
            let simulated = self.simulate(&self.scaled(&card.fabric, logarithms)?, &mut trial);
            log.iterations += trial.iterations;
            let (simulated, gradients): (Vec<_>, Vec<_>) = simulated?.into_iter().unzip();
            let residuals =
                DVector::from_fn(simulated.len(), |index, _| self.residual(index, simulated[index]));
            let jacobian = self.jacobian(&card.fabric, logarithms, simulated.iter().copied().zip(&gradients));
            observe(misfit(&residuals));
            trials.push((logarithms.clone(), (trial, simulated)));
            Ok::<_, LabError>(Residuals(residuals, jacobian.ok()))
        })?;
        let (last, simulated) = trials
            .into_iter()
            .find(|trial| trial.0 == minimum.unknowns)
            .map(|trial| trial.1)
            .unwrap_or_default();

        let mut card = Card {
            fabric: self.scaled(&card.fabric, &minimum.unknowns)?,
            unused: Vec::new(),
            ..card.clone()
        };
        let varied = self.changes(given, &card.fabric, minimum.errors)?;
        for note in FITTED {
            if self.varied.iter().any(|name| name.split('.').next() == Some(note)) {
                card.notes.insert(0, (note, "fitted".into()));
            }
        }
        Ok(Fitted {
            card,
            varied,
            comparisons: self.comparisons(&simulated),
            measurements: self.measurements.iter().map(|entry| entry.1.clone()).zip(simulated).collect(),
            converged: minimum.converged,
            log: Log { iterations: log.iterations, wall: started.elapsed(), ..last },
        })
    }

    /// What became of each varied value from the `given` fabric to the `fitted` one.
    fn changes(
        &self,
        given: &Fabric,
        fitted: &Fabric,
        errors: Vec<Option<f64>>,
    ) -> Result<Vec<Varied>, ModelError> {
        let change = |(name, error): (&String, _)| {
            let (mut before, mut after) = (given.clone(), fitted.clone());
            let ((old, _), (values, unit)) = (values_of(&mut before, name)?, values_of(&mut after, name)?);
            // A measured curve replaces its yarn's constant before the search begins, so the search's own factor is only a part.
            let ratios = Vec::from_iter(
                values.iter().zip(old).filter(|pair| *pair.1 != 0.0).map(|(new, old)| new / *old),
            );
            let factor = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
            Ok(Varied { name: name.clone(), factor, error, values: values.into(), unit })
        };
        self.varied.iter().zip(errors).map(change).collect()
    }

    /// The card, in which each varied yarn has the curve that was measured along it, if it needs one.
    fn with_measured_shapes(&self, card: &Card) -> Card {
        let mut card = card.clone();
        for (yarn, key) in ["stretch.warp", "stretch.weft"].into_iter().enumerate() {
            let is_along = |angle: f64| (angle - FRAC_PI_2 * yarn as f64).sin().abs() < 1e-6;
            let recording = self.recordings.iter().find(|recording| is_along(recording.0));
            let is_varied = self.varied.iter().any(|name| name == "stretch" || name == key);
            let Some(recording) = recording.filter(|_| is_varied).map(|curve| Recording(&curve.1)) else {
                continue;
            };
            let rows = recording.loading();
            let (secant, largest) =
                (Measure::Stretch.constant(&rows), rows.last().map_or(0.0, |last| last[0]));
            let is_off_straight = |&row: &[f64; 2]| {
                let [strain, stress] = Measure::Stretch.conjugate(row);
                secant.is_some_and(|secant| {
                    (stress / secant - strain).abs()
                        > 2.0 * (EXTENSION * strain).max(LEAST_EXTENSION * largest)
                })
            };
            if rows.len() >= SHAPE
                && (!card.fabric.curves.stretch[yarn].is_empty() || rows.iter().any(is_off_straight))
            {
                card.fabric.set_stretch_curve(yarn, rows);
                card.notes.insert(0, ("stretch_curve", "fitted".into()));
            }
            if let Some(recovery) = recording.recovery() {
                card.fabric.curves.losses[yarn] = 1.0 - recovery;
                card.notes.insert(0, ("recovery", "fitted".into()));
            }
        }
        card
    }

    fn comparisons(&self, simulated: &[f64]) -> Vec<Comparison> {
        let of_recording = |(angle, rows): &(f64, Rows)| {
            let fitted =
                self.measurements.iter().zip(simulated).filter_map(|((test, _), &extension)| match *test {
                    Test::Tensile(cut_angle, load) if cut_angle == *angle => Some([extension, load]),
                    _ => None,
                });
            Comparison::tensile(
                format!("Tension at {:.0}° to the warp", angle.to_degrees()),
                [rows, &Vec::from_iter(fitted)],
            )
        };
        self.recordings.iter().map(of_recording).collect()
    }

    fn check(&self, fabric: &Fabric) -> Result<(), ModelError> {
        require(
            !self.varied.is_empty(),
            "no value is free to change",
            &format!("vary one or more of: {NAMES}"),
        )?;
        require(
            !self.measurements.is_empty(),
            "there is nothing to match",
            "give a drape coefficient, bending lengths or a tensile curve",
        )?;
        for (test, Measurement { name, value, uncertainty }) in &self.measurements {
            let is_possible = match *test {
                Test::Drape(_) | Test::Cantilever(_) => *value > 0.0 && *value < 1.0,
                Test::Tensile(_, load) => {
                    is_positive(load) && (0.0..3.0).contains(value) && is_positive(*uncertainty)
                }
            };
            require(
                is_possible,
                format!("{value} is impossible for the {name}"),
                "give a value above zero, and check its unit: a coefficient and a length in metres are below 1, and an extension with no unit is a share of the length",
            )?;
        }
        for (index, name) in self.varied.iter().enumerate() {
            let overlaps = |other: &String| other.split('.').zip(name.split('.')).all(|(a, b)| a == b);
            require(
                !self.varied[..index].iter().any(overlaps),
                format!("`{name}` is varied twice"),
                "name each value once",
            )?;
            let is_zero = values_of(&mut fabric.clone(), name)?.0.iter().all(|&value| value == 0.0);
            require(
                !is_zero,
                format!("`{name}` is zero, and a fit multiplies it"),
                "give it a first guess in the card",
            )?;
        }
        Ok(())
    }

    fn scaled(&self, fabric: &Fabric, logarithms: &DVector<f64>) -> Result<Fabric, ModelError> {
        let mut fabric = fabric.clone();
        // The default twist follows the rigidities, so it is fixed before they change.
        if self.varied.iter().any(|name| name == "twist") {
            fabric.twist = Some(fabric.bending_stiffness().m33);
        }
        for (name, logarithm) in self.varied.iter().zip(logarithms) {
            values_of(&mut fabric, name)?.0.iter_mut().for_each(|value| *value *= logarithm.exp());
            // The plate keeps its Poisson's ratio.
            fabric.bending_coupling *= match name.as_str() {
                "bending" => logarithm.exp(),
                "bending.warp" | "bending.weft" => logarithm.exp().sqrt(),
                _ => 1.0,
            };
        }
        Ok(fabric)
    }

    /// The miss of a measurement, in its uncertainties.
    fn residual(&self, index: usize, simulated: f64) -> f64 {
        match &self.measurements[index] {
            (Test::Drape(_), real) => (simulated - real.value) / real.uncertainty,
            (_, real) => real.residual(simulated),
        }
    }

    fn simulate(&self, fabric: &Fabric, log: &mut Log) -> Result<Vec<(f64, Gradient)>, LabError> {
        let simulate = |(test, _): &(Test, Measurement)| match *test {
            Test::Drape(ref test) => {
                let drape = test.clone().options(log.options.clone()).run(fabric, || ())?;
                log.add(drape.log.clone());
                let found = (drape.coefficient(), drape.gradients());
                drape.failures.into_iter().next().map_or(Ok(found), |failure| Err(failure.1))
            }
            Test::Cantilever(angle) => {
                let (cut, gradient) = Rig { fabric, angle, log }.cantilever()?;
                Ok((cut.values[0].1, vec![(cut.state, gradient)]))
            }
            Test::Tensile(angle, load) => {
                let (extension, state) = Rig { fabric, angle, log }.extension(load)?;
                let gradient = gradient_of_extension(&state);
                Ok((extension, vec![(state, gradient)]))
            }
        };
        self.measurements.iter().map(simulate).collect()
    }

    /// The residuals' Jacobian, by an adjoint solve for each specimen. So a drape's is that of its own folds.
    fn jacobian<'a>(
        &self,
        fabric: &Fabric,
        logarithms: &DVector<f64>,
        simulated: impl Iterator<Item = (f64, &'a Gradient)>,
    ) -> Result<DMatrix<f64>, ModelError> {
        let mut jacobian = DMatrix::zeros(self.measurements.len(), logarithms.len());
        for (row, (value, gradient)) in simulated.enumerate() {
            let step = NUDGE * self.measurements[row].1.uncertainty;
            let rate = (self.residual(row, value + step) - self.residual(row, value)) / step;
            for (state, of_specimen) in gradient {
                let linearized = Linearized::new(state, &Settings::equilibrium().policy(), None)?;
                let multipliers = linearized.solve(of_specimen)?;
                for column in 0..logarithms.len() {
                    let mut logarithms = logarithms.clone();
                    logarithms[column] += NUDGE;
                    let material = Material::Fabric(self.scaled(fabric, &logarithms)?);
                    let nudged = linearized
                        .nudged(&|description| description.cloths[0].material = material.clone())?;
                    jacobian[(row, column)] += rate * multipliers.change(&linearized.base, &nudged) / NUDGE;
                }
            }
        }
        Ok(jacobian)
    }
}

/// Each specimen that a measurement is read from, with the measurement's gradient there.
type Gradient = Vec<(State, ProbeGradient)>;

/// The values of the fabric that a key names, and their unit.
fn values_of<'a>(fabric: &'a mut Fabric, name: &str) -> Result<(&'a mut [f64], &'static str), ModelError> {
    let unknown = || ModelError::new(format!("`{name}` cannot be fitted"), format!("vary {NAMES}"));
    let (key, yarn) = name.split_once('.').unwrap_or((name, ""));
    if key == "twist" {
        fabric.twist = Some(fabric.bending_stiffness().m33);
    }
    let found =
        fabric.constants_mut().into_iter().find(|constant| constant.0 == key && FITTED.contains(&key));
    let (_, unit, values) = found.ok_or_else(unknown)?;
    let values = match (yarn, values.len()) {
        ("", _) => values,
        ("warp", 2) => &mut values[..1],
        ("weft", 2) => &mut values[1..],
        _ => return Err(unknown()),
    };
    Ok((values, unit))
}
