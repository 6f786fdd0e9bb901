//! Studies that halve the mesh's edges or the time step.

use std::time::{Duration, Instant};

use super::distance::{SAME_SHAPE, distance};
use super::richardson::{Diagnosis, Quantity, is_asymptotic};
use crate::description::{ModelError, Output, require};
use crate::geometry::mesh::MAX_VERTICES;
use crate::numerics::math::is_positive;
use crate::results::{EnergyAccount, Health, Reading, Verdict};
use crate::solve::{Cause, Iteration, RunOptions, SAME_LENGTH, STOPPED, Scene, Simulation, Solution};
use crate::state::State;

pub const MAX_LEVELS: usize = 16;
/// The order at which the error of a mesh is expected to fall.
const MESH_ORDER: f64 = 2.0;
/// On one branch, each level moves the shape by less than this share of what the level before did.
const CONTRACTION: f64 = 0.7;
/// Shapes that differ by more than this share of their size are not of one branch, whatever came before.
const OTHER_SHAPE: f64 = 0.05;

/// A study of how a scene's probes converge, with Richardson's extrapolation and an error bar for each.
#[derive(Clone, Debug)]
pub struct Refinement {
    pub(crate) is_in_time: bool,
    levels: Option<usize>,
    pub(crate) tolerance: Option<f64>,
    budget: Duration,
}

pub struct Level {
    pub state: State,
    pub steps: usize,
    pub iterations: usize,
    pub seconds: f64,
    readings: Vec<Reading>,
    pub health: Health,
    pub verdict: Verdict,
    /// The [`distance`] from the level before.
    pub shift: f64,
    /// Whether it found that the shape of the level before is unstable.
    has_buckled: bool,
    /// Whether it is too coarse to wrinkle where the cloth is compressed.
    misses_wrinkles: bool,
    pub dt: f64,
    /// Its [`notable_numerical_loss`].
    numerical_loss: f64,
    pub energy: Option<EnergyAccount>,
}

impl Level {
    /// What is kept of the `solution` of a level's `scene`.
    fn of(scene: &Scene, solution: &Solution, before: Option<&Self>, begun: Instant) -> Self {
        let (simulation, state) = (&solution.simulation, solution.simulation.state());
        Self {
            state: state.clone(),
            steps: simulation.settings.steps(),
            iterations: simulation.trace().len(),
            readings: scene.readings(state),
            health: simulation.statistics.health.clone(),
            verdict: Verdict::of(&solution.checks(), &solution.warnings()),
            shift: before.map_or(0.0, |before| distance(&before.state, state)),
            has_buckled: simulation.statistics.saddles_left > 0,
            misses_wrinkles: scene.settings.misses_wrinkles(state),
            dt: scene.settings.timing.dt,
            numerical_loss: notable_numerical_loss(state, scene.settings.tolerance),
            energy: EnergyAccount::of(&solution.rows, state),
            seconds: begun.elapsed().as_secs_f64(),
        }
    }
}

/// Solves one level, given its index, its scene, its start if that is not the scene's own, and an observer.
pub type LevelSolver<'a, E> =
    dyn FnMut(usize, &Scene, Option<Simulation>, &mut dyn FnMut(&Iteration)) -> Result<Solution, E> + 'a;

/// What a [`Refinement`] found.
pub struct Convergence {
    /// The first level's.
    pub(crate) scene: Scene,
    pub(crate) levels: Vec<Level>,
    pub(crate) quantities: Vec<Quantity>,
    pub(crate) is_met: Option<bool>,
    pub(crate) warnings: Vec<String>,
    pub(crate) failure: Option<String>,
}

impl Convergence {
    /// Each probe's values, order, limit and error bar.
    pub fn quantities(&self) -> &[Quantity] {
        &self.quantities
    }

    /// The last state of each level that was solved, from the coarsest on.
    pub fn states(&self) -> impl Iterator<Item = &State> {
        self.levels.iter().map(|level| &level.state)
    }

    /// Whether the study's tolerance was met, if it has one.
    pub fn tolerance_met(&self) -> Option<bool> {
        self.is_met
    }

    /// What a user should know.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Why a level is missing, if one failed or was stopped.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }
}

impl Refinement {
    /// Cuts each triangle into four at each level. A static level starts from the equilibrium of the one before.
    pub fn mesh() -> Self {
        Self { is_in_time: false, levels: None, tolerance: None, budget: Duration::from_secs(600) }
    }

    /// Halves the time step at each level.
    pub fn time() -> Self {
        Self { is_in_time: true, ..Self::mesh() }
    }

    /// Sets the number of levels, the scene's own included, or with a tolerance the most. The default is 3 for the mesh
    /// and 4 for time, and with a tolerance 16.
    #[must_use]
    pub fn levels(self, levels: usize) -> Self {
        Self { levels: Some(levels), ..self }
    }

    /// Refines until every error bar is within this share of its value.
    #[must_use]
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// With a tolerance, starts no level that is expected to end later than this. The default is ten minutes.
    #[must_use]
    pub fn budget(self, budget: Duration) -> Self {
        Self { budget, ..self }
    }

    /// Solves the levels in memory, and tells `progress` what it is at.
    pub fn solve(
        &self,
        scene: &Scene,
        options: &RunOptions,
        progress: impl Fn(&str),
    ) -> Result<Convergence, ModelError> {
        self.conduct(&scene.stopped_by(options), &progress, &mut |_, scene, start, observe| {
            let Ok(solution) =
                Solution::begin(scene, start.unwrap_or_else(|| scene.placed())).finish(observe, &mut ());
            Ok(solution)
        })
    }

    pub(crate) fn conduct<E: From<ModelError>>(
        &self,
        scene: &Scene,
        progress: &dyn Fn(&str),
        solve: &mut LevelSolver<'_, E>,
    ) -> Result<Convergence, E> {
        let (started, most, mut warnings) = (Instant::now(), self.check(scene)?, scene.warnings().to_vec());
        let mut scene = scene.clone();
        scene.output = Output { frames: Vec::new(), ..scene.output };
        scene.settings.mesh_level = Some(0);
        if self.is_in_time {
            scene.settings.integrator = Some(scene.settings.method());
            if scene.settings.step_error.take().is_some() {
                warnings.push("solve.step_error is ignored, so that the steps are equal".into());
            }
        }
        let (first, mut levels, mut failure) = (scene.clone(), Vec::<Level>::new(), None);
        while levels.len() < most && !self.is_over(&first, &levels, started) {
            let (index, begun) = (levels.len(), Instant::now());
            let start =
                match levels.last().map(|last| self.refine(&mut scene, last, &mut warnings)).transpose() {
                    Ok(start) => start,
                    Err(error) => {
                        failure = Some(format!("level {index}: {error}"));
                        break;
                    }
                };
            scene.origin.name = format!("{}, level {index}", first.origin.name);
            scene.origin.level = format!("{} {index}", self.kind());
            let mut observe = |at: &Iteration| {
                progress(&format!("level {index}, step {}, iteration {}", at.step, at.iteration))
            };
            let solution = solve(index, &scene, start, &mut observe)?;
            if let Some(error) = solution.failure() {
                let is_stopped = error.cause() == Cause::Stopped;
                failure = Some(if is_stopped { STOPPED.into() } else { format!("level {index}: {error}") });
                break;
            }
            let simulation = &solution.simulation;
            // Panels are sewn once, and every level starts from that.
            if scene.model.0.start.unsewn.is_some() {
                scene.model = scene
                    .model
                    .with_drawn_starts(&simulation.state().model.drawn_starts())
                    .unwrap_or(scene.model);
            }
            // Only the finest level's health is warned of, when the study ends.
            let of_health = simulation.statistics.health.warnings();
            let others = simulation.warnings().into_iter().filter(|warning| !of_health.contains(warning));
            warnings.extend(others.map(|warning| format!("level {index}: {warning}")));
            levels.push(Level::of(&scene, &solution, levels.last(), begun));
        }
        Ok(self.conclude(first, levels, warnings, failure))
    }

    fn conclude(
        &self,
        scene: Scene,
        levels: Vec<Level>,
        mut warnings: Vec<String>,
        failure: Option<String>,
    ) -> Convergence {
        let (quantities, doubt) = (self.quantities(&scene, &levels), self.doubt(&levels));
        let is_met = self.tolerance.map(|tolerance| {
            !levels.is_empty() && quantities.iter().all(|quantity| quantity.meets(tolerance))
        });
        warnings.extend(levels.last().iter().flat_map(|last| last.health.warnings()));
        let said = |Diagnosis { finding, advice }| format!("{finding}. To get one, {advice}");
        warnings.extend(doubt.map(|doubt| format!("nothing has an error bar: {}", said(doubt))));
        let unbarred = quantities.iter().filter(|quantity| quantity.error.is_none() && doubt.is_none());
        warnings.extend(
            unbarred
                .map(|quantity| format!("{} has no error bar: {}", quantity.name, said(quantity.verdict))),
        );
        warnings.extend(
            (is_met == Some(false))
                .then(|| "the levels or the budget ran out before the tolerance was met".into()),
        );
        Convergence { scene, levels, quantities, is_met, warnings, failure }
    }

    /// Returns the most levels to solve.
    pub(crate) fn check(&self, scene: &Scene) -> Result<usize, ModelError> {
        let most = self.levels.unwrap_or(if self.tolerance.is_some() {
            MAX_LEVELS
        } else {
            3 + usize::from(self.is_in_time)
        });
        require(
            (2..=MAX_LEVELS).contains(&most),
            format!("a study cannot have {most} levels"),
            "give 2 to 16; an error bar needs 3",
        )?;
        require(
            self.tolerance.is_none_or(is_positive),
            "no error bar can meet that tolerance",
            "give a share of the value, such as 0.001",
        )?;
        require(
            !(self.is_in_time && scene.settings.is_static()),
            "a static scene has no time step",
            "set solve.mode = \"dynamic\", or study the mesh",
        )?;
        require(
            self.is_in_time || scene.model.0.pieces.iter().any(|piece| piece.is_sheet()),
            "springs are no mesh of anything finer",
            "study the time step instead",
        )?;
        if self.tolerance.is_none() && self.is_in_time {
            let mut finest = scene.settings.clone();
            finest.timing.dt /= f64::from(1 << (most - 1));
            finest.check()?;
        } else if self.tolerance.is_none() {
            let vertices =
                scene.model.0.pieces.iter().map(|piece| piece.nodes.len()).sum::<usize>() << (2 * (most - 1));
            require(
                vertices <= MAX_VERTICES,
                format!("the last level would have some {vertices} vertices, and four million is the most"),
                "give fewer levels",
            )?;
            scene.model.0.demand().refined(most - 1).check(scene.settings.factorizes()).map_err(|error| {
                ModelError::new(format!("at the last level, {}", error.problem), "give fewer levels")
            })?;
        }
        Ok(most)
    }

    /// Whether a tolerance is met, or another level would overrun the budget.
    fn is_over(&self, scene: &Scene, levels: &[Level], started: Instant) -> bool {
        let Some((tolerance, last)) = self.tolerance.zip(levels.last()) else { return false };
        let next = last.seconds * if self.is_in_time { 2.0 } else { 5.0 };
        started.elapsed().as_secs_f64() + next > self.budget.as_secs_f64()
            || self.quantities(scene, levels).iter().all(|quantity| quantity.meets(tolerance))
    }

    /// Makes `scene` the next level's, and starts its solve.
    fn refine(
        &self,
        scene: &mut Scene,
        last: &Level,
        warnings: &mut Vec<String>,
    ) -> Result<Simulation, ModelError> {
        if self.is_in_time {
            scene.settings.timing.dt = scene.settings.timing.dt.min(scene.settings.timing.duration) / 2.0;
            return scene.settings.check().map(|()| scene.placed());
        }
        on_finer_mesh(scene, &last.state, warnings)
    }

    pub(crate) fn kind(&self) -> &'static str {
        if self.is_in_time { "time" } else { "mesh" }
    }

    pub(crate) fn expected_order(&self, scene: &Scene) -> f64 {
        if self.is_in_time { scene.settings.method().order() } else { MESH_ORDER }
    }

    /// Why the last three levels are not of one solution, if they are not.
    pub(crate) fn doubt(&self, levels: &[Level]) -> Option<Diagnosis> {
        const SHORTER: &str = "start from a shorter step";
        const FINER: &str = "start from a finer mesh or a shorter step; for a drape, leave out `edge` or give solve.shape_error";
        let [.., before, middle, last] = levels else { return None };
        let has_torn = |level: &&Level| level.state.cloths().any(|cloth| cloth.torn_vertices() > 0);
        let (finding, advice) = if [before, middle, last].iter().any(has_torn) {
            ("the cloth tears, and a tear follows its mesh", "end the run before it tears")
        } else if self.is_in_time
            && before.dt > SAME_LENGTH * last.state.model.0.shortest_keyframe_gap(last.state.time())
        {
            ("the steps are longer than the time between two keyframes", SHORTER)
        } else if self.is_in_time && last.numerical_loss > CONTRACTION.sqrt() * middle.numerical_loss {
            (
                "the integrator damps the motion, and no less with shorter steps",
                "use \"bdf2\", and a shorter step",
            )
        } else if last.state.is_stable() == Some(false) {
            ("the equilibrium is not stable", "give an imperfection")
        } else if last.misses_wrinkles {
            ("the finest level is still too coarse to wrinkle where the cloth is compressed", FINER)
        } else if [middle, last].iter().any(|level| level.has_buckled && level.shift > SAME_SHAPE) {
            ("changed branch: a finer level buckled", FINER)
        } else if last.shift > (CONTRACTION * middle.shift).clamp(SAME_SHAPE, OTHER_SHAPE) {
            ("changed branch, or too coarse: the shapes do not draw together", FINER)
        } else if !self.is_in_time
            && last.shift > SAME_SHAPE
            && !is_asymptotic([before, middle, last].map(|level| level.shift), MESH_ORDER)
        {
            // While folds still slide from level to level, a probe may show the method's order by chance.
            ("the shape is not yet asymptotic", "add a level, to see whether its order holds")
        } else {
            return None;
        };
        Some(Diagnosis::new(finding, advice))
    }

    fn quantities(&self, scene: &Scene, levels: &[Level]) -> Vec<Quantity> {
        let quantity = |(index, reading): (usize, &Reading)| {
            let values = levels.iter().map(|level| level.readings[index].value).collect();
            Quantity::new(
                reading,
                values,
                self.expected_order(scene),
                scene.settings.tolerance,
                self.doubt(levels),
            )
        };
        levels.last().into_iter().flat_map(|last| last.readings.iter().enumerate()).map(quantity).collect()
    }
}

/// Cuts each triangle of the `scene` into four, and starts its solve, from the `last` state if that is an equilibrium.
pub(super) fn on_finer_mesh(
    scene: &mut Scene,
    last: &State,
    warnings: &mut Vec<String>,
) -> Result<Simulation, ModelError> {
    last.model.0.demand().refined(1).check(scene.settings.factorizes())?;
    let is_flat = |cloth: usize| last.model.0.pieces[cloth].curved().is_none();
    scene.model = scene.model.refined(is_flat)?;
    scene.settings.mesh_level = scene.settings.mesh_level.map(|level| level + 1);
    let sheets = scene.model.0.pieces.iter().filter(|piece| piece.is_sheet());
    let is_mixed = last.model.0.curving.is_some() && sheets.map(|piece| piece.index).any(is_flat);
    if !scene.settings.is_static() || is_mixed {
        return Ok(scene.placed());
    }
    let is_monotonic = scene.settings.steps() == 1 && last.has_no_path();
    let warm = Simulation::after(last, &scene.model, scene.settings.clone(), is_monotonic);
    warnings.extend(
        warm.is_none().then(|| "a level could not start from the one before, and started afresh".into()),
    );
    Ok(warm.unwrap_or_else(|| scene.placed()))
}

/// The energy that the integrator took, with that of impacts, which backward Euler takes whatever the method.
///
/// It is zero unless it is beyond the solver's error, and over a tenth of the kinetic energy, the real losses and the wind's work.
fn notable_numerical_loss(state: &State, tolerance: f64) -> f64 {
    let energies = state.energies();
    let entry = |name| energies.entry(name).unwrap_or(0.0);
    // The air's work counts whichever way it goes.
    let real = state.physical_loss() - entry("impact_loss") + entry("wind_work").max(0.0);
    let largest = energies.columns().map(|column| column.1.abs()).fold(0.0, f64::max);
    Some(entry("numerical_loss").abs() + entry("impact_loss"))
        .filter(|&loss| loss > 0.1 * (real + energies.kinetic()) + tolerance * largest)
        .unwrap_or(0.0)
}
