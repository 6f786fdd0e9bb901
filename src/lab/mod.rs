//! Virtual test rigs, and fitting a card to what real ones measured.

mod bench;
mod cusick;
mod fit;
mod least_squares;
mod shadow;

use std::time::{Duration, Instant};

pub use bench::{Bench, Readings};
pub use cusick::{Cusick, Drape};
pub(crate) use cusick::{SUPPORT, Specimen};
pub use fit::{Fit, Fitted};

use crate::effort::side_by_side;
use crate::measure::Health;
use crate::mesh::MeshError;
use crate::model::{Cloth, Model, ModelError, State};
use crate::solve::{Settings, Simulation, SolveError};

/// Why a test or a fit has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LabError {
    /// The fabric or an option does not suit the test.
    #[error(transparent)]
    Setup(#[from] ModelError),

    /// A solve failed.
    #[error(transparent)]
    Solve(#[from] SolveError),
    /// The strip would not hang at the cantilever test's angle.
    #[error("no overhang brings the strip's tip to 41.5°; it may be too stretchy or too limp for the test")]
    NoOverhang,
}

impl From<MeshError> for LabError {
    fn from(error: MeshError) -> Self {
        ModelError::new(error, "check the edge length and its unit").into()
    }
}

/// What a test's solves cost, and how sound they were.
#[derive(Clone, Debug, Default)]
pub(crate) struct Log {
    pub iterations: usize,
    pub health: Health,
    pub warnings: Vec<String>,
    pub wall: Duration,
}

impl Log {
    /// The stable equilibrium of `cloth`, under this share of the Earth's gravity.
    fn settle(&mut self, cloth: Cloth, gravity: f64) -> Result<State, LabError> {
        let model = Model::new([cloth], Model::GRAVITY * gravity)?;
        let mut simulation = Simulation::new(&model, Settings::equilibrium())?;
        let outcome = simulation.run().cloned();
        let (health, mut warnings) = (simulation.tally.health.clone(), simulation.warnings());
        // Of many solves, only the worst health is worth a warning.
        warnings.retain(|warning| !health.warnings().contains(warning));
        self.add(Self { iterations: simulation.trace().len(), health, warnings, wall: Duration::ZERO });
        Ok(outcome?)
    }

    fn add(&mut self, other: Self) {
        self.iterations += other.iterations;
        self.health = std::mem::take(&mut self.health).worst(other.health);
        self.warnings.extend(other.warnings);
    }

    /// Runs the jobs side by side, each with a log that is then added to this one.
    fn side_by_side<J: Sync, T: Send>(
        &mut self,
        jobs: &[J],
        run: impl Fn(&J, &mut Self) -> T + Sync,
    ) -> Vec<T> {
        let started = Instant::now();
        let results = side_by_side(jobs, |job| {
            let mut log = Self::default();
            (run(job, &mut log), log)
        });
        self.wall += started.elapsed();
        let keep = |(result, log)| {
            self.add(log);
            result
        };
        results.into_iter().map(keep).collect()
    }
}
