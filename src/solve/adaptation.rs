//! A static solve's way from coarse meshes to fine ones, and the estimate of its error.
//!
//! Each mesh starts from the equilibrium of the one before, and so keeps its folds. If the error falls by a factor `ρ` from one to the next, and
//! the shape moves by `d`, then `d ρ/(1 − ρ)` is left. `ρ` is read from the [indicators](crate::results), which are of the same order.
//!
//! The meshes of the first step are softened, which halves their iterations. The last of them is then solved again at its true stiffness.
//! A softened mesh errs more, and to the same side, so its estimate stands unless that second solve moves the shape further.

use super::error::{Cause, SolveError};
use super::marking::{Marks, cuts_of};
use crate::description::{ModelError, Settings};
use crate::discretization::Model;
use crate::geometry::mesh::Cuts;
use crate::results::Health;
use crate::state::State;

/// The default shape error is the lesser of these shares of a cloth's size and of its bending length. The first is a hundredth
/// in a drape coefficient, and the second keeps the folds of a large cloth in their places.
const DEFAULT_ERROR: [f64; 2] = [0.002, 0.25];
/// `ρ` is believed between these. Less is luck, and more would make the estimate boundless.
const CONTRACTION: [f64; 2] = [0.3, 0.75];
/// The least and the most by which the triangles are asked to grow. A smaller step would tell nothing of the error.
const GROWTH: [f64; 2] = [1.3, 1.7];
/// A mesh that has not grown by this factor is no finer.
const LEAST_GROWTH: f64 = 1.15;
/// Each has more triangles than the last, so this only caps the loop.
const MAX_MESHES: usize = 60;

/// One of the meshes that a static solve went through.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshLevel {
    /// The load step, from one.
    pub step: usize,
    /// Its number of unknowns.
    pub unknowns: usize,
    /// The Newton iterations of the whole solve, up to its end.
    pub iterations: usize,
    /// How far the shape moved from the mesh before, as a root mean square by mass (m).
    pub change: Option<f64>,
    /// The estimate of the error that was left, likewise.
    pub shape_error: Option<f64>,
    /// Whether its triangles were softened. The last one's never are.
    pub is_softened: bool,
    /// The sum of its triangles' indicators (J).
    pub(super) indicator: f64,
}

#[derive(Clone, Default)]
pub struct Adaptation {
    pub levels: Vec<MeshLevel>,
    /// The equilibrium that the present mesh started from, until that has its own.
    pub coarser: Option<State>,
    /// Why the last mesh does not meet the shape error.
    pub shortfall: Option<String>,
}

impl Settings {
    /// The cuts that each cloth starts with, unless it keeps flat triangles.
    pub(crate) fn first_cuts(&self, model: &Model) -> Vec<Option<Cuts>> {
        let cloths = model.0.description.cloths.iter().zip(&model.0.pieces);
        let cuts = cloths.map(|(cloth, piece)| {
            let is_wanted = cloth.is_free() || (self.is_static && self.shape_error.is_some());
            let paths =
                move |root| (1..1 << (2 * self.mesh_level.unwrap_or(0))).map(move |path| (root, path));
            (is_wanted && cloth.can_curve() && piece.is_sheet())
                .then(|| (0..piece.frames.len()).flat_map(paths).collect())
        });
        cuts.collect()
    }

    /// A cloth of cubic triangles also has a file `NAME_fine.obj`, which must not be another cloth's.
    pub(super) fn check_fine_names(&self, model: &Model) -> Result<(), ModelError> {
        let names = || model.0.pieces.iter().map(|piece| &piece.name);
        let curved = names().zip(self.first_cuts(model)).filter(|entry| entry.1.is_some());
        let fine = Vec::from_iter(curved.map(|(name, _)| format!("{name}_fine").to_lowercase()));
        names().find(|name| fine.contains(&name.to_lowercase())).map_or(Ok(()), |name| {
            let problem = format!("cloth {name:?} has the name of the file of another cloth's fine mesh");
            Err(ModelError::new(problem, "give it a name that does not end in _fine"))
        })
    }

    /// What the mesh adapts to, if it does.
    pub(crate) fn wanted_error(&self, model: &Model) -> Option<f64> {
        let defaults = model.0.pieces.iter().zip(&model.0.description.cloths).filter_map(|(piece, cloth)| {
            let size = piece.curved.as_ref()?.membranes.iter().map(|own| own.rest.area()).sum::<f64>().sqrt();
            Some(
                (DEFAULT_ERROR[0] * size)
                    .min(DEFAULT_ERROR[1] * cloth.bending_length().unwrap_or(f64::INFINITY)),
            )
        });
        let default = defaults.reduce(f64::min).filter(|_| self.is_static && self.mesh_level.is_none())?;
        Some(self.shape_error.unwrap_or(default))
    }
}

impl Adaptation {
    pub fn shape_error(&self) -> Option<f64> {
        self.levels.last()?.shape_error
    }

    /// Takes note of the equilibrium that ends a `step`, after so many `iterations`. Returns it on the next mesh, if there is to be one.
    pub fn next(
        &mut self,
        state: &State,
        settings: &Settings,
        [step, iterations]: [usize; 2],
    ) -> Option<State> {
        let before = self.coarser.take();
        let Some(wanted) = settings.wanted_error(&state.model) else { return self.stiffened(state) };
        let indicators = Vec::from_iter(state.cloths().map(|cloth| cloth.indicators()));
        let (indicator, change) =
            (indicators.iter().flatten().sum(), before.as_ref().map(|before| state.distance_from(before)));
        let is_stiffened = before.is_some_and(|before| before.is_softened && !state.is_softened);
        let shape_error = match is_stiffened {
            true => self.shape_error().zip(change).map(|(error, change)| error.max(change)),
            false => self.estimate(indicator, change),
        };
        self.levels.push(MeshLevel {
            step,
            unknowns: state.x.len(),
            iterations,
            change,
            shape_error,
            is_softened: state.is_softened,
            indicator,
        });
        if is_stiffened && self.shortfall.is_some() {
            return None;
        }
        self.shortfall = None;
        if shape_error.is_some_and(|error| error <= wanted) && !Health::of(state).is_too_coarse() {
            return self.stiffened(state);
        }
        // The error falls about as the square of the unknowns.
        let growth =
            shape_error.map_or(GROWTH[1], |error| (error / wanted).sqrt().clamp(GROWTH[0], GROWTH[1]));
        match self.finer(state, &Marks::new(state, &indicators), growth, settings.budget()) {
            Ok(finer) => {
                self.coarser = Some(state.clone());
                return Some(finer);
            }
            Err(reason) => self.shortfall = Some(reason),
        }
        self.stiffened(state)
    }

    /// Where a softened equilibrium is solved again from.
    pub fn stiffened(&mut self, state: &State) -> Option<State> {
        self.coarser = state.is_softened.then(|| state.clone());
        state.is_softened.then(|| State { is_softened: false, ..state.clone() })
    }

    /// The equilibrium to go back to, if it was a finer mesh than that on which the solve of `state` failed.
    pub fn retreat(&mut self, state: &State, error: &SolveError) -> Option<State> {
        let coarser = self
            .coarser
            .take_if(|coarser| error.cause() != Cause::Stopped && coarser.is_softened == state.is_softened)?;
        self.shortfall = Some(format!("a finer mesh failed: {}; {}", error.cause(), error.circumstances));
        Some(coarser)
    }

    fn estimate(&self, indicator: f64, change: Option<f64>) -> Option<f64> {
        let last = self.levels.last()?;
        let ratio = if last.indicator > 0.0 { indicator / last.indicator } else { 1.0 };
        // A new load step has the mesh of the last.
        let Some(change) = change else {
            return Some(last.shape_error? * ratio).filter(|_| last.indicator > 0.0);
        };
        let contraction = ratio.clamp(CONTRACTION[0], CONTRACTION[1]);
        Some(change * contraction / (1.0 - contraction))
    }

    /// Fails with the reason why there is none.
    fn finer(
        &self,
        state: &State,
        marks: &Marks<'_>,
        mut growth: f64,
        budget: usize,
    ) -> Result<State, String> {
        let (unknowns, step) = (state.x.len() as f64, self.levels.last().map_or(0, |last| last.step));
        let spent = || format!("a finer mesh would have over {budget} unknowns, which is solve.max_unknowns");
        if self.levels.iter().filter(|level| level.step == step).count() >= MAX_MESHES {
            return Err(format!("it was not met on {MAX_MESHES} meshes"));
        }
        growth = growth.min(budget as f64 / unknowns);
        for _ in 0..3 {
            if budget as f64 <= LEAST_GROWTH * unknowns {
                break;
            }
            let finer = state.recut(marks.cuts(growth)).map_err(|error| error.problem)?;
            let grown = finer.x.len() as f64 / unknowns;
            match (finer.x.len() <= budget, grown >= LEAST_GROWTH) {
                (true, true) => return Ok(finer),
                (true, false) if growth >= GROWTH[0] => {
                    return Err("the triangles that are in error are as small as the cloth is thick".into());
                }
                (true, false) => break,
                (false, _) => growth *= 0.97 * budget as f64 / finer.x.len() as f64,
            }
        }
        Err(spent())
    }

    pub fn warning(&self, settings: &Settings, model: &Model) -> Option<String> {
        let Some(wanted) = settings.wanted_error(model) else {
            let is_ignored =
                settings.is_static && settings.shape_error.is_some() && model.0.curving.is_none();
            let ignored = || {
                "solve.shape_error is ignored: hinges, constant strain, lattices and cloth that tears keep their mesh".into()
            };
            let refused = self
                .shortfall
                .as_ref()
                .map(|reason| format!("the cloth keeps its first mesh, of flat triangles: {reason}"));
            return refused.or(is_ignored.then(ignored));
        };
        let reached = match self.shape_error() {
            Some(error) => format!("the shape's error is estimated at {:.2e} m", error),
            None => "the shape's error has no estimate".into(),
        };
        self.shortfall
            .as_ref()
            .map(|reason| format!("{reached}, where {wanted:.2e} m was asked for: {reason}"))
    }
}

impl State {
    /// With each cubic triangle cut into four.
    pub(super) fn quartered(&self) -> Result<Self, ModelError> {
        self.recut(cuts_of(self, |_, _| 2))
    }
}
