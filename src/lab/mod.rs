//! Virtual test rigs, and fitting a card to what real ones measured.

mod analyzer;
mod bench;
mod cusick;
mod cycles;
mod driver;
mod fit;
mod fitted;
mod least_squares;
mod loops;
mod pulls;
mod raw;
mod readings;
mod rig;
mod shadow;
mod strip;

pub use bench::{Bench, BenchTest};
pub use cusick::{Cusick, Drape, SUPPORT, Specimen};
pub use fit::Fit;
pub use fitted::{Comparison, Fitted, Varied};
pub use raw::{Direction, RawReadings, Trial};
pub use readings::{Readings, Test};
pub use strip::Strip;

use std::time::{Duration, Instant};

use crate::description::{Cloth, ModelError, Settings};
use crate::discretization::Model;
use crate::geometry::mesh::MeshError;
use crate::numerics::effort::side_by_side;
use crate::results::{Check, Health, Verdict};
use crate::solve::{Cause, RunOptions, Simulation, SolveError};
use crate::state::State;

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
    /// The strip would not take its load. This is the most that it took (N/m).
    #[error("the strip took only {0:.3e} N/m, however far it was pulled; give a smaller load, with its unit")]
    NoLoad(f64),
}

impl LabError {
    /// Whether the work was [stopped](crate::RunOptions::stop_on).
    pub fn is_stop(&self) -> bool {
        matches!(self, Self::Solve(error) if error.cause() == Cause::Stopped)
    }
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
    pub is_stopped: bool,
    /// The verdict of each equilibrium that was found.
    verdicts: Vec<Verdict>,
    options: RunOptions,
}

impl Log {
    fn new(options: &RunOptions) -> Self {
        Self { options: options.clone(), ..Self::default() }
    }

    /// The stable equilibrium of `cloth`, under this share of the Earth's gravity.
    fn settle(&mut self, cloth: Cloth, gravity: f64) -> Result<State, LabError> {
        Ok(self.solve(cloth, gravity, Settings::equilibrium())?.state().clone())
    }

    fn solve(&mut self, cloth: Cloth, gravity: f64, settings: Settings) -> Result<Simulation, LabError> {
        let description = format!("{cloth:?} {gravity}");
        let model = Model::new([cloth], Model::GRAVITY * gravity)?;
        Simulation::check(&model, &settings)?;
        let (simulation, error) = self.options.journal().solve(&description, &model, settings);
        self.is_stopped |= error.as_ref().is_some_and(|error| error.cause() == Cause::Stopped);
        let (health, mut warnings) = (simulation.statistics.health.clone(), simulation.warnings());
        // Of many solves, only the worst health is worth a warning.
        warnings.retain(|warning| !health.warnings().contains(warning));
        let verdicts = Vec::from_iter(error.is_none().then(|| simulation.verdict(None)));
        self.add(Self {
            iterations: simulation.trace().len(),
            health,
            warnings,
            verdicts,
            ..Self::default()
        });
        error.map_or(Ok(simulation), |error| Err(error.into()))
    }

    fn add(&mut self, other: Self) {
        self.iterations += other.iterations;
        self.is_stopped |= other.is_stopped;
        self.health = std::mem::take(&mut self.health).worst(other.health);
        self.warnings.extend(other.warnings);
        self.verdicts.extend(other.verdicts);
    }

    /// The check that sums up its equilibria, if it has any.
    pub fn solves(&self) -> Option<Check> {
        (!self.verdicts.is_empty()).then(|| Check::of_parts("Solves", self.verdicts.iter().copied()))
    }

    /// Runs the jobs side by side, each with a log that is then added to this one.
    fn side_by_side<J: Sync, T: Send>(
        &mut self,
        jobs: &[J],
        run: impl Fn(&J, &mut Self) -> T + Sync,
    ) -> Vec<T> {
        let started = Instant::now();
        let results = side_by_side(jobs, |job| {
            let mut log = Self::new(&self.options);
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
