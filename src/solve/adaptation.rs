//! A static solve's way from coarse meshes to fine ones, and the estimate of its error.
//!
//! Each mesh starts from the equilibrium of the one before, and so keeps its folds. If the error falls by a factor `ρ` from one to the next, and
//! the shape moves by `d`, then `d ρ/(1 − ρ)` is left. `ρ` is read from the [indicators](crate::results), which are of the same order.
//!
//! The first meshes are softened, which halves their iterations and keeps them from locking. The last one is not, unless its true stiffness fails.

use super::error::{Cause, SolveError};
use super::marking::{Marks, cuts_of};
use crate::description::{Cloth, ModelError, Settings, memory_for_growth};
use crate::discretization::{Model, Piece};
use crate::geometry::mesh::Cuts;
use crate::numerics::math::Vec3;
use crate::results::Health;
use crate::state::State;

/// The default shape error is this share of how far the cloth has moved, so that shallow wrinkles are resolved too.
const OF_MOTION: f64 = 0.25;
/// It is kept between these shares of the cloth's size. Folds slide by about the greater at no cost of energy.
const OF_SIZE: [f64; 2] = [0.001, 0.006];
/// And below this share of the bending length, which keeps the folds of a large cloth in their places.
const OF_BENDING_LENGTH: f64 = 0.5;
/// The last iterations on a mesh let folds slide, and do so again on each finer one. The default allows this many times as much for that.
pub const SLIDING: f64 = 2.0;
/// `ρ` is believed between the first and the last of these. More is the noise of folds that slide. Below the second it is
/// believed only as far as the changes themselves have shrunk.
const CONTRACTION: [f64; 3] = [0.05, 0.3, 0.6];
/// On a mesh that is rougher than this, folds are caught by the vertices, and may move little from one mesh to the next.
const SMOOTH: f64 = 0.002;
/// Shapes that differ by less than this share of their size are the same.
const EXACT: f64 = 1e-10;
/// Energy is quadratic in the error, so the estimate is then at least this times a fold's size and the root of the roughness.
const OF_ROUGHNESS: f64 = 0.8;
/// A mesh that is rougher than this would lock, and so would the next.
const LOCKING: f64 = 0.07;
/// The least and the most by which the triangles grow in number. A smaller step would tell nothing of the error.
const GROWTH: [f64; 2] = [1.4, 1.8];
/// The next mesh aims at this many times less error than is wanted.
const MARGIN: f64 = 1.2;
/// A mesh that has not grown by this factor is no finer.
const LEAST_GROWTH: f64 = 1.15;
/// In a motion that crumples the cloth, its edges are from this many bending lengths to √2 times that.
const IN_MOTION: f64 = 1.0;
/// The unknowns of a cubic triangle in a large mesh.
const PER_TRIANGLE: f64 = 18.0;
/// A change of stiffness makes the estimate too cautious. A mesh with fewer unknowns than this is refined once more, for a true one.
const CHEAP: usize = 20_000;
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
    /// Whether its triangles were softened. The last one's are not, unless the solve warns of it.
    pub is_softened: bool,
    /// The sum of its triangles' indicators (J).
    pub(super) indicator: f64,
    /// The wind's whole force.
    pub(super) air: Vec3,
}

/// How far the solve on one mesh goes, and what may follow it.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// It may end [short](super::roughing) of an equilibrium, since another mesh may follow.
    Rough,
    /// It completes a rough solve that met the shape error.
    Polish,
    /// It goes to an equilibrium at once.
    Exact,
    /// It completes a rough solve after a finer mesh has failed, and nothing follows.
    Last,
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
    /// Whether a cloth gets cubic triangles.
    pub(crate) fn curves(&self, cloth: &Cloth) -> bool {
        cloth.can_curve() && (cloth.is_free() || (self.is_static && self.shape_error.is_some()))
    }

    /// The cuts that each cloth starts with, unless it keeps flat triangles.
    pub(crate) fn first_cuts(&self, model: &Model) -> Vec<Option<Cuts>> {
        let cloths = model.0.description.cloths.iter().zip(&model.0.pieces);
        let cuts = cloths.map(|(cloth, piece)| {
            let halvings = self.halvings_in_motion(model, cloth, piece) + 2 * self.mesh_level.unwrap_or(0);
            let paths = move |root| (1..1 << halvings).map(move |path| (root, path));
            (self.curves(cloth) && piece.is_sheet())
                .then(|| (0..piece.frames.len()).flat_map(paths).collect())
        });
        cuts.collect()
    }

    /// A motion's mesh does not adapt, so it is cut to the bending length at the start, as far as the budget goes. A live page keeps the first.
    fn halvings_in_motion(&self, model: &Model, cloth: &Cloth, piece: &Piece) -> usize {
        let Some(length) =
            cloth.bending_length().filter(|_| !self.is_static && !self.is_endless && is_crumpled(model))
        else {
            return 0;
        };
        let room = self.budget() as f64 / (PER_TRIANGLE * piece.frames.len() as f64);
        (piece.mean_edge() / (IN_MOTION * length)).powi(2).min(room).log2().floor() as usize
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
    pub(crate) fn wanted_error(&self, state: &State) -> Option<f64> {
        let model = &state.model.0;
        model.curving.as_ref().filter(|_| self.is_static && self.mesh_level.is_none())?;
        let default = || {
            let moved = OF_MOTION * state.distance_to(&model.start.x);
            let cloths = model.pieces.iter().zip(&model.description.cloths);
            let defaults = cloths.filter_map(|(piece, cloth)| {
                let size =
                    piece.curved.as_ref()?.membranes.iter().map(|own| own.rest.area()).sum::<f64>().sqrt();
                let most = OF_BENDING_LENGTH * cloth.bending_length().unwrap_or(f64::INFINITY);
                Some(moved.clamp(OF_SIZE[0] * size, OF_SIZE[1] * size).min(most))
            });
            defaults.reduce(f64::min)
        };
        self.shape_error.or_else(default)
    }
}

impl Adaptation {
    pub fn shape_error(&self) -> Option<f64> {
        self.levels.last()?.shape_error
    }

    /// The error that the mesh leaves in the wind's force (N). It is the last change, which an error that halves would leave. One change may be small by
    /// chance, so it is at least half of the one before.
    pub fn force_error(&self) -> Option<f64> {
        let levels = self.levels.chunk_by(|a, b| a.step == b.step).next_back()?;
        let changes = levels.windows(2).rev().map(|pair| (pair[1].air - pair[0].air).norm());
        changes
            .zip([1.0, 0.5])
            .map(|(change, share)| change * share)
            .reduce(f64::max)
            .filter(|_| self.coarser.is_none())
    }

    /// Takes note of the state that ends a `pass`, given the load step and the iterations so far. Returns the start of the next, if there is one.
    pub fn after(
        &mut self,
        state: &State,
        settings: &Settings,
        counts: [usize; 2],
        pass: Pass,
    ) -> Option<(State, Pass)> {
        if pass == Pass::Last {
            return None;
        }
        // A mesh is judged anew after its polish, so this judgement is only tried.
        let mut judged = self.clone();
        let next = judged.next_mesh(state, settings, counts, pass == Pass::Polish);
        if next.is_none() && pass == Pass::Rough && state.is_rough() {
            return Some((state.clone(), Pass::Polish));
        }
        *self = judged;
        next.map(|next| {
            let may_refine = self.shortfall.is_none() && settings.wanted_error(&next).is_some();
            (next, if may_refine { Pass::Rough } else { Pass::Exact })
        })
    }

    fn next_mesh(
        &mut self,
        state: &State,
        settings: &Settings,
        [step, iterations]: [usize; 2],
        is_polished: bool,
    ) -> Option<State> {
        let before = self.coarser.take();
        let Some(wanted) = settings.wanted_error(state) else { return self.stiffened(state) };
        let indicators = Vec::from_iter(state.cloths().map(|cloth| cloth.indicators()));
        let (indicator, change) =
            (indicators.iter().flatten().sum(), before.as_ref().map(|before| state.distance_from(before)));
        let was_softened = before.as_ref().is_some_and(|before| before.is_softened);
        let is_stiffened = was_softened && before.is_some_and(|before| before.x.len() == state.x.len());
        let marks = Marks::new(state, &indicators);
        // Where two meshes agree to rounding, so may be all of the energy.
        let is_exact = change.is_some_and(|change| change < EXACT * state.space.length);
        let roughness = if is_exact { 0.0 } else { roughness(state, marks.reducible()) };
        let shape_error = match is_stiffened {
            true => self.shape_error().zip(change).map(|(error, change)| error.max(change)),
            // The indicators of the two do not compare.
            false if was_softened && !state.is_softened => change,
            false => self.estimate(indicator, change),
        };
        let least = if roughness > SMOOTH { OF_ROUGHNESS * roughness.sqrt() * fold_size(state) } else { 0.0 };
        let shape_error = shape_error.map(|error| error.max(least));
        self.levels.push(MeshLevel {
            step,
            unknowns: state.unknowns(),
            iterations,
            change,
            shape_error,
            is_softened: state.is_softened,
            indicator,
            air: state.aerodynamics().map_or(Vec3::zeros(), |air| air.force),
        });
        if is_stiffened && self.shortfall.is_some() {
            return None;
        }
        self.shortfall = None;
        let health = Health::of(state);
        let allowed = if is_polished && settings.shape_error.is_none() { SLIDING * wanted } else { wanted };
        let is_met = shape_error.is_some_and(|error| error <= allowed) && !health.is_too_coarse();
        if is_met && !state.is_softened && (!was_softened || state.unknowns() > CHEAP) {
            return None;
        }
        if is_met && state.is_softened && state.unknowns() > CHEAP {
            return self.stiffened(state);
        }
        // In folded cloth the error falls about as the unknowns grow.
        let expected = shape_error.or((least > 0.0).then_some(MARGIN * least)).unwrap_or(f64::INFINITY);
        let growth = (MARGIN * (expected / wanted).max(health.coarseness())).clamp(GROWTH[0], GROWTH[1]);
        match self.finer(state, &marks, growth, settings.budget()) {
            Ok(finer) => {
                self.coarser = Some(state.clone());
                return Some(State {
                    is_softened: state.is_softened && roughness > LOCKING && !is_met,
                    ..finer
                });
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

    /// The equilibrium to go back to, if it was a finer or a stiffer mesh than that on which the solve of `state` failed.
    pub fn retreat(&mut self, state: &State, error: &SolveError) -> Option<State> {
        let coarser = self.coarser.take_if(|_| error.cause() != Cause::Stopped)?;
        let what = match coarser.x.len() == state.x.len() {
            true => {
                "the run ends on softened triangles, which drape too softly, since those of the true stiffness"
            }
            false => "the run ends on the last good mesh, since a finer mesh",
        };
        self.shortfall = Some(format!("{what} failed: {}; {}", error.cause(), error.circumstances));
        Some(coarser)
    }

    fn estimate(&self, indicator: f64, change: Option<f64>) -> Option<f64> {
        let last = self.levels.last()?;
        let ratio = if last.indicator > 0.0 { indicator / last.indicator } else { 1.0 };
        // A new load step has the mesh of the last, and energy is quadratic in the error.
        let Some(change) = change else {
            return Some(last.shape_error? * ratio.sqrt()).filter(|_| last.indicator > 0.0);
        };
        let is_comparable =
            self.levels.iter().rev().nth(1).is_some_and(|own| own.is_softened == last.is_softened);
        let shrinking = last.change.filter(|_| is_comparable).map_or(0.0, |before| change / before);
        let contraction = ratio.max(shrinking.min(CONTRACTION[1])).clamp(CONTRACTION[0], CONTRACTION[2]);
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
        let (unknowns, step) = (state.unknowns() as f64, self.levels.last().map_or(0, |last| last.step));
        let spent = || format!("a finer mesh would have over {budget} unknowns, which is solve.max_unknowns");
        if self.levels.iter().filter(|level| level.step == step).count() >= MAX_MESHES {
            return Err(format!("it was not met on {MAX_MESHES} meshes"));
        }
        growth = growth.min(budget as f64 / unknowns);
        for _ in 0..3 {
            if budget as f64 <= LEAST_GROWTH * unknowns {
                break;
            }
            if let Some(lack) = memory_for_growth(unknowns, growth) {
                return Err(format!(
                    "the run ends on the last mesh that fits in memory, since a finer one {lack}"
                ));
            }
            let finer = state.recut_where_clear(marks.cuts(growth)).map_err(|error| error.problem)?;
            let grown = finer.unknowns() as f64 / unknowns;
            match (finer.unknowns() <= budget, grown >= LEAST_GROWTH) {
                (true, true) => return Ok(finer),
                (true, false) if growth >= GROWTH[0] => {
                    return Err("the triangles that are in error are as small as the cloth is thick".into());
                }
                (true, false) => break,
                (false, _) => growth *= 0.97 * budget as f64 / finer.unknowns() as f64,
            }
        }
        Err(spent())
    }

    pub fn warning(&self, settings: &Settings, state: &State) -> Option<String> {
        let Some(wanted) = settings.wanted_error(state) else {
            let is_ignored =
                settings.is_static && settings.shape_error.is_some() && state.model.0.curving.is_none();
            let ignored = || {
                "solve.shape_error is ignored: hinges, constant strain, lattices and cloth that tears keep their mesh".into()
            };
            let refused = self.shortfall.as_ref().map(|reason| match state.model.0.curving {
                None => format!("the cloth keeps its first mesh, of flat triangles: {reason}"),
                Some(_) => reason.clone(),
            });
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

/// Whether anything can fold the cloth more sharply than its own weight does.
fn is_crumpled(model: &Model) -> bool {
    let (description, constraints) = (&model.0.description, &model.0.constraints);
    description.cloths.len()
        + constraints.obstacles.len()
        + constraints.handles.len()
        + constraints.rotations.len()
        > 1
        || description.cloths.iter().any(|cloth| cloth.wind.is_some())
        || constraints.travel.iter().any(|&way| way != 0.0)
}

/// The sum of the indicators over the elastic energy.
fn roughness(state: &State, indicator: f64) -> f64 {
    let energies = state.energies();
    let stored: f64 = ["membrane", "bending"].into_iter().filter_map(|term| energies.term(term)).sum();
    if stored > indicator { indicator / stored } else { 1.0 }
}

/// The least bending length, unless the cloth is nearer than that to its rest.
fn fold_size(state: &State) -> f64 {
    let lengths = state.model.0.description.cloths.iter().filter_map(|cloth| cloth.bending_length());
    lengths.fold(state.distance_from_rest(), f64::min)
}

impl State {
    /// With each cubic triangle cut into four.
    pub(super) fn quartered(&self) -> Result<Self, ModelError> {
        self.recut(cuts_of(self, |_, _| 2))
    }
}
