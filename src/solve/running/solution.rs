//! The run loop: a scene's steps, and what is kept of each.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::checks::{of_error, of_solve};
use super::options::RunOptions;
use super::scene::{AFRESH, Scene};
use crate::document::Record;
use crate::results::{Check, Row, Verdict};
use crate::solve::continuation::log::Observer;
use crate::solve::continuation::trace::Iteration;
use crate::solve::error::{Cause, SolveError};
use crate::solve::stepping::simulation::Simulation;
use crate::state::State;

/// A scene's solve, as far as it came. It needs no folder.
pub struct Solution {
    pub(crate) scene: Scene,
    pub(crate) simulation: Simulation,
    /// The start's, and one for each step.
    pub(crate) rows: Vec<Row>,
    pub(crate) failure: Option<SolveError>,
    pub(crate) wall: Duration,
    /// From further seeds.
    pub(crate) others: Vec<Self>,
}

/// Is shown a run as it goes, to write its frames and checkpoints.
pub trait Recorder {
    type Error;

    /// Is offered a way to save the solve after each stage of sewing, and each iteration of a static step. An error ends the run.
    fn inside_step(
        &mut self,
        _save: &dyn Fn() -> Record,
        _trace: &[Iteration],
        _rows: &[Row],
    ) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Is shown the state that a mesh ends with, when another is to follow.
    fn after_mesh(&mut self, _state: &State) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Is shown the start once it is prepared, and the end of each step.
    fn after_step(&mut self, _run: &Solution) -> Result<(), Self::Error> {
        Ok(())
    }

    /// The steps have ended, and the state is still the last that met the tolerance.
    fn after_steps(&mut self, _run: &Solution) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// Records nothing.
impl Recorder for () {
    type Error = Infallible;
}

/// Passes a solve's iterations to its caller, and its stages to a recorder. The recorder's first error stops the solve.
struct Audience<'a, R: Recorder> {
    observe: &'a mut dyn FnMut(&Iteration),
    recorder: &'a mut R,
    rows: &'a [Row],
    error: Option<R::Error>,
}

impl<R: Recorder> Observer for Audience<'_, R> {
    fn see(&mut self, iteration: &Iteration) {
        (self.observe)(iteration);
    }

    fn see_mesh(&mut self, state: &State) {
        self.error = self.error.take().or_else(|| self.recorder.after_mesh(state).err());
    }

    fn offer(&mut self, save: &dyn Fn() -> Record, trace: &[Iteration]) -> ControlFlow<()> {
        self.error = self.error.take().or_else(|| self.recorder.inside_step(save, trace, self.rows).err());
        if self.error.is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl RunOptions {
    /// Starts a static solve from the equilibrium of a scene with a slightly different cut, size, fabric or body. It keeps that one's mesh and its folds.
    /// A scene that is too unlike it is solved afresh, with a warning.
    #[must_use]
    pub fn start_from(self, earlier: &Solution) -> Self {
        Self { earlier: Some(earlier.simulation.save().into()), ..self }
    }
}

impl Scene {
    /// Solves the scene in memory, showing `observe` each Newton iteration. A solve that fails or is stopped gives what it
    /// had reached, and its [failure](Solution::failure).
    pub fn solve(&self, options: &RunOptions, mut observe: impl FnMut(&Iteration)) -> Solution {
        let solution = self.solve_before(options, &mut observe, &mut ());
        let again = self.retried(options, &solution);
        again.map_or(solution, |scene| scene.solve_before(&options.afresh(), &mut observe, &mut ()))
    }

    /// The scene to solve afresh, if a `solution` that began from the earlier one of the `options` has failed.
    pub(crate) fn retried(&self, options: &RunOptions, solution: &Solution) -> Option<Self> {
        let was_warm = options.earlier.is_some()
            && !solution.scene.warnings.iter().any(|warning| warning.starts_with(AFRESH));
        (was_warm && solution.has_failed()).then(|| {
            let mut scene = self.clone();
            scene.warnings.push(format!("{AFRESH}: the solve from there failed"));
            scene
        })
    }

    /// Solves the scene in memory, and shows its first seed's run to a `recorder`.
    pub(crate) fn solve_before(
        &self,
        options: &RunOptions,
        observe: &mut dyn FnMut(&Iteration),
        recorder: &mut impl Recorder<Error = Infallible>,
    ) -> Solution {
        let (started, mut scene) = (Instant::now(), self.stopped_by(options));
        let simulation = scene.begin(options);
        let Ok(first) = Solution::begin(&scene, simulation).finish(observe, recorder);
        let Ok(solution) = first.with_other_seeds(&mut |_, scene| {
            Solution::begin(scene, scene.placed()).finish(observe, &mut ())
        });
        solution.lasting(started.elapsed())
    }
}

impl Solution {
    /// Whether it has failed of itself, and was not stopped.
    pub(crate) fn has_failed(&self) -> bool {
        self.failure().is_some() && !self.is_stopped()
    }

    pub(crate) fn begin(scene: &Scene, simulation: Simulation) -> Self {
        Self::with_rows(scene, simulation, Vec::new())
    }

    pub(crate) fn with_rows(scene: &Scene, simulation: Simulation, rows: Vec<Row>) -> Self {
        Self {
            scene: scene.clone(),
            simulation,
            rows,
            failure: None,
            wall: Duration::ZERO,
            others: Vec::new(),
        }
    }

    /// The run loop: prepares the start, and takes the steps that are left.
    pub(crate) fn finish<R: Recorder>(
        mut self,
        observe: &mut dyn FnMut(&Iteration),
        recorder: &mut R,
    ) -> Result<Self, R::Error> {
        let started = Instant::now();
        if !self.simulation.is_dressed() {
            self.rows.clear();
        }
        self.failure = loop {
            let mut observer = Audience { observe, recorder, rows: &self.rows, error: None };
            let stepped = if self.rows.is_empty() {
                self.simulation.prepare(&mut observer);
                Ok(true)
            } else {
                self.simulation.take_step(&mut observer)
            };
            observer.error.map_or(Ok(()), Err)?;
            match stepped {
                Ok(true) => self.add_row(self.simulation.steps_done()),
                end => break end.err(),
            }
            recorder.after_step(&self)?;
        };
        recorder.after_steps(&self)?;
        if self.is_stopped() {
            self.simulation.show_iterate();
        }
        let is_ahead = self.rows.last().is_some_and(|row| row.time < self.state().time());
        if let Some(step) = self.failure.as_ref().map(SolveError::step).filter(|_| is_ahead) {
            self.add_row(step);
        }
        Ok(Self { wall: started.elapsed(), ..self })
    }

    /// With an estimate for a motion, or for flat triangles. A single run has one, and the many solves of a study or a fit are spared it.
    pub(crate) fn compared(mut self) -> Self {
        let started = Instant::now();
        match (&self.failure, self.scene.settings.is_static()) {
            (None, true) => self.simulation.compare(),
            (None, false) => self.failure = self.simulation.check_motion(&self.scene.model).err(),
            (Some(_), _) => {}
        }
        Self { wall: self.wall + started.elapsed(), ..self }
    }

    pub(crate) fn lasting(self, wall: Duration) -> Self {
        Self { wall, ..self }
    }

    fn add_row(&mut self, step: usize) {
        self.rows.push(Row::new(&self.scene.probes, step, self.state()));
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.failure.as_ref().is_some_and(|error| error.cause() == Cause::Stopped)
    }

    /// Why it did not reach its end, if it did not.
    pub fn failure(&self) -> Option<&SolveError> {
        self.failure.as_ref()
    }

    /// The last state. If a static step was stopped, it is the last iterate, which the [warnings](Self::warnings) say.
    pub fn state(&self) -> &State {
        self.simulation.state()
    }

    /// Every Newton iteration.
    pub fn trace(&self) -> &[Iteration] {
        self.simulation.trace()
    }

    /// The [estimate](Simulation::air_force_error) of the error in the wind's force (N).
    pub fn air_force_error(&self) -> Option<f64> {
        self.simulation.air_force_error()
    }

    /// How long it took.
    pub fn duration(&self) -> Duration {
        self.wall
    }

    /// What a user should know of the scene and of its solve.
    pub fn warnings(&self) -> Vec<String> {
        [self.scene.warnings(), &self.simulation.warnings()].concat()
    }

    /// Whether to trust the result, as the report lists it.
    pub fn checks(&self) -> Vec<Check> {
        let mut checks =
            of_solve(&self.simulation, self.failure.as_ref().map(ToString::to_string).as_deref());
        checks.extend(of_error(&self.simulation, self.spread().map(|spread| (spread.count, spread.shape))));
        let seeds = self.others.iter().map(Self::verdict);
        checks.extend((!self.others.is_empty()).then(|| Check::of_parts("Other seeds", seeds)));
        checks
    }

    /// The one word on its [checks](Self::checks) and its [warnings](Self::warnings).
    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.checks(), &self.warnings())
    }

    /// The time, or the share of the loads, at the start and after each step. Every series has a value at each.
    pub fn times(&self) -> Vec<f64> {
        self.rows.iter().map(|row| row.time).collect()
    }

    /// The series of a probe's reading, such as `"tip_y"`, in SI.
    pub fn probe(&self, name: &str) -> Option<Vec<f64>> {
        let column = self.scene.readings(self.state()).iter().position(|reading| reading.name == name)?;
        self.rows.iter().map(|row| row.probes.get(column).copied()).collect()
    }

    /// The series of an energy or of an entry of the ledger (J), by its column in `energy.csv`.
    pub fn energy(&self, name: &str) -> Option<Vec<f64>> {
        let column = self.state().energies().columns().position(|column| column.0 == name)?;
        self.rows.iter().map(|row| row.energies.get(column).copied()).collect()
    }

    /// The series of a support's or an obstacle's force on the cloths (N).
    pub fn force(&self, name: &str) -> Option<Vec<[f64; 3]>> {
        if let Some(index) = self.state().supports().position(|support| support.name() == name) {
            return self.rows.iter().map(|row| Some(row.supports.get(index)?[0])).collect();
        }
        let index = self.state().obstacles().position(|obstacle| obstacle.name() == name)?;
        self.rows.iter().map(|row| row.forces.get(index).copied()).collect()
    }
}
