//! Adjusts some of a card's values until the virtual tests read what the real ones did.

use std::time::Instant;

use nalgebra::DVector;

use super::bench::Rig;
use super::cusick::Cusick;
use super::least_squares::minimize;
use super::{LabError, Log};
use crate::description::{ModelError, require};
use crate::material::{Card, Fabric};
use crate::numerics::math::is_positive;
use crate::solve::RunOptions;

/// The uncertainty of a drape coefficient, and the relative ones of a bending length and an extension.
const DRAPE: f64 = 0.01;
const LENGTH: f64 = 0.02;
const EXTENSION: f64 = 0.02;
/// An extension is known no better than this share of the largest on its curve.
const LEAST_EXTENSION: f64 = 0.005;
/// The change in the residuals, in uncertainties, that is not worth a step; and the same with a drape.
const ENOUGH: [f64; 2] = [0.02, 0.5];

const NAMES: &str =
    "stretch, bending or bending_friction, each also with .warp or .weft; or shear, coupling or twist";

#[derive(Clone, Debug)]
enum Test {
    Drape(Cusick),
    /// At an angle to the warp.
    Cantilever(f64),
    /// At an angle, and under a force per width.
    Tensile(f64, f64),
}

#[derive(Clone, Debug)]
pub struct Measurement {
    test: Test,
    pub name: String,
    pub value: f64,
    pub uncertainty: f64,
}

impl Measurement {
    /// Lengths and extensions are compared by their logarithms, so that a start that is far too small still
    /// has a slope. Near the measurement that is the miss over the uncertainty.
    fn residual(&self, simulated: f64) -> f64 {
        match self.test {
            Test::Drape(_) => (simulated - self.value) / self.uncertainty,
            _ if self.value > self.uncertainty => {
                (simulated / self.value).max(1e-12).ln() * self.value / self.uncertainty
            }
            _ => (simulated - self.value) / self.uncertainty,
        }
    }
}

/// Measurements, and the values of a card that may change to match them.
#[derive(Clone, Debug, Default)]
pub struct Fit {
    varied: Vec<String>,
    measurements: Vec<Measurement>,
}

pub struct Varied {
    pub name: String,
    /// What it was multiplied by.
    pub factor: f64,
    /// Its relative standard error, if the data determine it.
    pub error: Option<f64>,
}

/// A fitted card, its residuals, and what the data leave open.
pub struct Fitted {
    pub(crate) card: Card,
    pub(crate) varied: Vec<Varied>,
    /// Each with what the fitted card gives.
    pub(crate) measurements: Vec<(Measurement, f64)>,
    pub(crate) converged: bool,
    pub(crate) log: Log,
}

impl Fitted {
    /// The card.
    pub fn card(&self) -> &Card {
        &self.card
    }

    /// The varied values that the data do not determine, alone or apart from each other.
    pub fn undetermined(&self) -> impl Iterator<Item = &str> {
        self.varied.iter().filter(|varied| varied.error.is_none()).map(|varied| varied.name.as_str())
    }

    /// Each varied value's key, the factor that it was multiplied by, and its relative standard error if the data determine it.
    pub fn factors(&self) -> impl Iterator<Item = (&str, f64, Option<f64>)> {
        self.varied.iter().map(|varied| (varied.name.as_str(), varied.factor, varied.error))
    }

    /// Each measurement's name, its value, and what the fitted card gives for it.
    pub fn residuals(&self) -> impl Iterator<Item = (&str, f64, f64)> {
        self.measurements.iter().map(|(real, fitted)| (real.name.as_str(), real.value, *fitted))
    }

    /// Whether the search ended with nothing more to gain. The residuals may be large all the same.
    pub fn converged(&self) -> bool {
        self.converged
    }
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
    /// force per width (N/m). Points with no force are left out.
    #[must_use]
    pub fn tensile(self, angle: f64, curve: &[(f64, f64)]) -> Self {
        let least = LEAST_EXTENSION * curve.iter().map(|point| point.0).fold(0.0, f64::max);
        curve.iter().filter(|point| point.1 != 0.0).fold(self, |fit, &(extension, load)| {
            let name = format!("extension at {:.0}° under {load:.4} N/m", angle.to_degrees());
            fit.with(Test::Tensile(angle, load), name, extension, (EXTENSION * extension).max(least))
        })
    }

    fn with(mut self, test: Test, name: String, value: f64, uncertainty: f64) -> Self {
        self.measurements.push(Measurement { test, name, value, uncertainty });
        self
    }

    /// Fits `card`, and shows `observe` each trial's root-mean-square residual, in uncertainties.
    pub fn run(&self, card: &Card, observe: impl FnMut(f64)) -> Result<Fitted, LabError> {
        self.run_with(&RunOptions::default(), card, observe)
    }

    /// The same, with a way to stop it and to resume it.
    pub fn run_with(
        &self,
        options: &RunOptions,
        card: &Card,
        mut observe: impl FnMut(f64),
    ) -> Result<Fitted, LabError> {
        self.check(&card.fabric)?;
        let (started, mut log, mut trials) = (Instant::now(), Log::default(), Vec::new());
        let has_drape =
            self.measurements.iter().any(|measurement| matches!(measurement.test, Test::Drape(_)));
        let minimum =
            minimize(self.varied.len(), ENOUGH[usize::from(has_drape)], LabError::is_stop, |logarithms| {
                let mut trial = Log::new(options);
                let simulated = self.simulate(&self.scaled(&card.fabric, logarithms)?, &mut trial);
                log.iterations += trial.iterations;
                let simulated = simulated?;
                let residuals = self
                    .measurements
                    .iter()
                    .zip(&simulated)
                    .map(|(real, &simulated)| real.residual(simulated));
                let residuals = DVector::from_iterator(simulated.len(), residuals);
                observe(residuals.norm() / (residuals.len() as f64).sqrt());
                trials.push((logarithms.clone(), (trial, simulated)));
                Ok::<_, LabError>(residuals)
            })?;
        let (last, simulated) = trials
            .into_iter()
            .find(|trial| trial.0 == minimum.unknowns)
            .map(|trial| trial.1)
            .unwrap_or_default();

        let varied = self.varied.iter().zip(&minimum.unknowns).zip(minimum.errors);
        let varied: Vec<_> = varied
            .map(|((name, logarithm), error)| Varied { name: name.clone(), factor: logarithm.exp(), error })
            .collect();
        let mut card = Card {
            fabric: self.scaled(&card.fabric, &minimum.unknowns)?,
            unused: Vec::new(),
            ..card.clone()
        };
        for note in ["stretch", "coupling", "shear", "bending", "twist", "bending_friction"] {
            if self.varied.iter().any(|name| name.split('.').next() == Some(note)) {
                card.notes.insert(0, (note, "fitted".into()));
            }
        }
        Ok(Fitted {
            card,
            varied,
            measurements: self.measurements.iter().cloned().zip(simulated).collect(),
            converged: minimum.converged,
            log: Log { iterations: log.iterations, wall: started.elapsed(), ..last },
        })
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
        for Measurement { test, name, value, uncertainty } in &self.measurements {
            let is_possible = match *test {
                Test::Drape(_) => *value > 0.0 && *value < 1.0,
                Test::Cantilever(_) => *value > 0.0 && *value < 1.0,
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
            let is_zero = scale(&mut fabric.clone(), name, 1.0)?;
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
        if self.varied.iter().any(|name| name == "twist") {
            fabric.twist = Some(fabric.bending_stiffness().m33);
        }
        for (name, logarithm) in self.varied.iter().zip(logarithms) {
            scale(&mut fabric, name, logarithm.exp())?;
        }
        Ok(fabric)
    }

    fn simulate(&self, fabric: &Fabric, log: &mut Log) -> Result<Vec<f64>, LabError> {
        let simulate = |measurement: &Measurement| {
            let simulated = match measurement.test {
                Test::Drape(ref test) => {
                    let drape = test.run_with(&log.options, fabric, || ())?;
                    log.add(drape.log.clone());
                    let coefficient = drape.coefficient();
                    drape.failures.into_iter().next().map_or(Ok(coefficient), |failure| Err(failure.1))?
                }
                Test::Cantilever(angle) => Rig { fabric, angle, log }.cantilever()?.values[0].1,
                Test::Tensile(angle, load) => Rig { fabric, angle, log }.extension(load)?.0,
            };
            Ok(simulated)
        };
        self.measurements.iter().map(simulate).collect()
    }
}

/// Multiplies a value of the fabric, and tells whether it is zero.
fn scale(fabric: &mut Fabric, name: &str, factor: f64) -> Result<bool, ModelError> {
    let unknown = || ModelError::new(format!("`{name}` cannot be fitted"), format!("vary {NAMES}"));
    let (key, yarn) = name.split_once('.').unwrap_or((name, ""));
    let twist = fabric.bending_stiffness().m33;
    let values: &mut [f64] = match key {
        "stretch" => &mut fabric.stretch,
        "bending" => &mut fabric.bending,
        "bending_friction" => &mut fabric.bending_friction,
        "shear" => std::slice::from_mut(&mut fabric.shear),
        "coupling" => std::slice::from_mut(&mut fabric.coupling),
        "twist" => std::slice::from_mut(fabric.twist.get_or_insert(twist)),
        _ => return Err(unknown()),
    };
    let values = match (yarn, values.len()) {
        ("", _) => values,
        ("warp", 2) => &mut values[..1],
        ("weft", 2) => &mut values[1..],
        _ => return Err(unknown()),
    };
    values.iter_mut().for_each(|value| *value *= factor);
    let is_zero = values.iter().all(|&value| value == 0.0);
    if key == "bending" {
        // The plate keeps its Poisson's ratio.
        fabric.bending_coupling *= if yarn.is_empty() { factor } else { factor.sqrt() };
    }
    Ok(is_zero)
}
