//! What a test on strips or squares reads, at several angles to the warp.

use super::rig::Rig;
use super::{LabError, Log};
use crate::material::Fabric;
use crate::solve::RunOptions;
use crate::state::State;

#[derive(Clone, Copy, Debug)]
pub enum Test {
    Cantilever,
    Tensile,
    Strip,
    Shear,
    Bending,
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

/// What a [`Bench`](crate::Bench) or a [`Strip`](crate::Strip) test read.
#[derive(Debug)]
pub struct Readings {
    pub(crate) test: Test,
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

    /// Each specimen's angle (rad), its curve in SI, and its last state. The curve is the strip's profile, force per width
    /// against extension or shear angle, or moment per width against curvature.
    pub fn specimens(&self) -> impl Iterator<Item = (f64, &[(f64, f64)], &State)> {
        self.cuts.iter().map(|cut| (cut.angle, &cut.curve[..], &cut.state))
    }

    /// Which specimens failed, and why.
    pub fn failures(&self) -> &[String] {
        &self.failures
    }

    pub(super) fn of(
        test: Test,
        options: &RunOptions,
        fabric: &Fabric,
        angles: &[f64],
        read: impl Fn(&mut Rig<'_>) -> Result<Cut, LabError> + Sync,
    ) -> Result<Self, LabError> {
        let mut log = Log::new(options);
        let cuts = log.side_by_side(angles, |&angle, log| read(&mut Rig { fabric, angle, log }));
        let mut readings = Self { test, cuts: Vec::new(), failures: Vec::new(), log };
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
