//! Natural frequencies and buckling loads about an equilibrium, on finer and finer meshes until they stand still.

use super::refinement::on_finer_mesh;
use crate::description::{ModelError, Output, require};
use crate::document::rounded;
use crate::numerics::math::Vec3;
use crate::solve::{Eigenpair, Iteration, Linearized, RunOptions, STOPPED, Scene, Solution};
use crate::state::State;

/// Each mode takes several vectors of the finest mesh.
const MAX_COUNT: usize = 50;
/// The meshes end once no value has changed by more than this share. Its error is then about a third of that.
pub const MODE_TOLERANCE: f64 = 0.005;
/// Each mesh has four times the unknowns of the one before, so this only caps the loop.
const MAX_MESHES: usize = 6;
/// A frequency below this share of the highest is that of a rigid motion, and needs no finer mesh.
const RIGID: f64 = 1e-3;

/// A way to vibrate or to buckle.
#[derive(Clone)]
pub struct Mode {
    pub(crate) value: f64,
    pub(crate) error: Option<f64>,
    /// Of the equilibrium's unknowns. The vertex that moves farthest moves by one.
    pub(crate) shape: Vec<f64>,
    pub(crate) equilibrium: State,
}

impl Mode {
    fn new((value, mut shape): Eigenpair, equilibrium: &State) -> Self {
        let layout = &equilibrium.model.0.potential.layout;
        let nodes = equilibrium.model.0.pieces.iter().flat_map(|piece| piece.nodes.clone());
        let farthest = nodes.map(|node| layout.point(&shape, node).norm()).fold(f64::MIN_POSITIVE, f64::max);
        shape.iter_mut().for_each(|moved| *moved /= farthest);
        Self { value, error: None, shape, equilibrium: equilibrium.clone() }
    }

    /// A vibration's frequency (Hz), or the multiple of the scene's loads at which the cloth buckles.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// How much that changed from the mesh before, which bounds its error. It needs two meshes.
    pub fn error(&self) -> Option<f64> {
        self.error
    }

    /// How each vertex of a cloth's [mesh](crate::ClothState::mesh) moves, where the farthest point of any moves by one.
    pub fn shape(&self, cloth: &str) -> Option<Vec<Vec3>> {
        let (moved, still) = (self.equilibrium.displaced(&self.shape, 1.0), self.equilibrium.cloth(cloth)?);
        let places = moved.cloth(cloth)?.positions().into_iter().zip(still.positions());
        Some(places.map(|(to, from)| to - from).collect())
    }
}

/// One mesh's vibrations and ways to buckle, and a bound on the first of those if it was not found.
type Found = ([Vec<Mode>; 2], Option<f64>);

/// What [`Scene::modes`] found.
pub struct Modes {
    pub(crate) solution: Solution,
    /// The vibrations and the ways to buckle, on the last mesh and on the one before.
    pub(crate) finest: [Vec<Mode>; 2],
    pub(crate) coarser: Option<[Vec<Mode>; 2]>,
    pub(crate) iterations: usize,
    pub(crate) warnings: Vec<String>,
}

impl Modes {
    /// From the lowest frequency on.
    pub fn vibrations(&self) -> &[Mode] {
        &self.finest[0]
    }

    /// From the lowest factor on. There are none if the loads compress nothing.
    pub fn bucklings(&self) -> &[Mode] {
        &self.finest[1]
    }

    /// The equilibrium on the finest mesh, or why even the first has none.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }

    /// What a user should know, besides the [solution's](Solution::warnings).
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The greatest relative change of a value from the mesh before, if each was on that too.
    pub(crate) fn change(&self) -> Option<f64> {
        self.coarser.as_ref()?;
        let highest = self.vibrations().last().map_or(0.0, |mode| mode.value);
        let elastic = self.vibrations().iter().filter(|mode| mode.value > RIGID * highest);
        // The higher factors of a thin sheet are of ever finer wrinkles, and the first is what it bears.
        elastic
            .chain(self.bucklings().first())
            .try_fold(0.0, |most, mode| Some(f64::max(most, mode.error? / mode.value)))
    }

    /// Goes on to the `solution` of a finer mesh.
    fn advance(&mut self, solution: Solution, mut found: [Vec<Mode>; 2]) {
        for (mode, before) in
            found.iter_mut().zip(&self.finest).flat_map(|(now, before)| now.iter_mut().zip(before))
        {
            mode.error = Some((mode.value - before.value).abs());
        }
        self.iterations += solution.trace().len();
        (self.coarser, self.solution) = (Some(std::mem::replace(&mut self.finest, found)), solution);
    }
}

impl Scene {
    /// The lowest `count` natural frequencies and buckling loads about the scene's static equilibrium. Each triangle is cut into four until they stand
    /// still, or `max_unknowns` is spent. It tells `progress` what it is at.
    pub fn modes(
        &self,
        count: usize,
        options: &RunOptions,
        progress: impl Fn(&str),
    ) -> Result<Modes, ModelError> {
        self.check_modes(count)?;
        let mut scene = self.stopped_by(options);
        (scene.settings.mesh_level, scene.output) = (Some(0), Output::default());
        let solve = |scene: &Scene, start, level: usize| {
            let mut observe = |at: &Iteration| progress(&format!("mesh {level}, iteration {}", at.iteration));
            let Ok(solution) = Solution::begin(scene, start).finish(&mut observe, &mut ());
            progress(&format!("mesh {level}, modes"));
            let found = solution.failure().is_none().then(|| solution.modes(count)).transpose();
            found.map(|found| (solution, found))
        };
        let (solution, found) = solve(&scene, scene.placed(), 0)?;
        let (finest, mut bound) = found.unwrap_or_default();
        let (iterations, mut warnings) = (solution.trace().len(), Vec::new());
        let mut modes = Modes { solution, finest, coarser: None, iterations, warnings: Vec::new() };
        let has_mesh =
            modes.solution.failure().is_none() && scene.model.0.pieces.iter().any(|piece| piece.is_sheet());
        for level in (1..MAX_MESHES).filter(|_| has_mesh) {
            let state = modes.solution.state();
            if modes.change().is_some_and(|change| change <= MODE_TOLERANCE)
                || 4 * state.unknowns() > scene.settings.max_unknowns
            {
                break;
            }
            let start = on_finer_mesh(&mut scene, state, &mut warnings);
            match start.and_then(|start| solve(&scene, start, level)) {
                Ok((solution, Some((found, below)))) => {
                    bound = below;
                    modes.advance(solution, found);
                }
                Ok((solution, None)) => {
                    warnings.extend(solution.failure().map(|error| format!("a finer mesh failed: {error}")));
                    break;
                }
                Err(error) => {
                    warnings.push(format!("a finer mesh failed: {error}"));
                    break;
                }
            }
        }
        require(!scene.settings.cancellation.is_due(), STOPPED, "run it again")?;
        let unfound = |bound| {
            format!(
                "the search for the first buckling load did not converge; it is below {} times the loads",
                rounded(bound, 3)
            )
        };
        warnings.extend(bound.map(unfound));
        let state = modes.solution.state();
        let moving =
            state.space.free.iter().zip(&state.space.mass).filter(|&(&is_free, &mass)| is_free && mass > 0.0);
        let is_short =
            modes.solution.failure().is_none() && modes.vibrations().len() < count.min(moving.count());
        warnings.extend(
            is_short
                .then(|| format!("only {} of the {count} frequencies were found", modes.vibrations().len())),
        );
        Ok(Modes { warnings, ..modes })
    }

    pub(crate) fn check_modes(&self, count: usize) -> Result<(), ModelError> {
        require(
            self.settings.is_static(),
            "a motion has no equilibrium to vibrate about",
            "set solve = { mode = \"static\" }",
        )?;
        require(
            (1..=MAX_COUNT).contains(&count),
            format!("a study cannot have {count} modes"),
            "give 1 to 50",
        )
    }
}

impl Solution {
    fn modes(&self, count: usize) -> Result<Found, ModelError> {
        let (state, simulation) = (self.state(), &self.simulation);
        let (found, bound) =
            Linearized::new(state, &simulation.settings.policy(), simulation.order())?.modes(count)?;
        Ok((found.map(|found| found.into_iter().map(|pair| Mode::new(pair, state)).collect()), bound))
    }
}
