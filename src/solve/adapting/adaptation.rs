//! A static solve's way from coarse meshes to fine ones, and the estimate of its error.
//!
//! Each mesh starts from the equilibrium of the one before, and so keeps its folds. Each is solved fully, since what a coarse one leaves to creep
//! costs more on the next, and passes there for a change of shape. If the error falls by a factor `ρ` from one to the next, and
//! the shape moves by `d`, then `d ρ/(1 − ρ)` is left. `ρ` is read from the [indicators](crate::results), which are of the same order.
//!
//! The meshes do not depend on the error that is asked for, so a smaller one only takes a load step further along its branch.
//!
//! Each mesh's triangles are stabilised for how [taut](super::tautness) the cloth was on the one before.

use super::marking::{Marks, cuts_of};
use crate::description::{CutCloth, ModelError, Settings, memory_for_growth};
use crate::numerics::math::Vec3;
use crate::solve::error::{Cause, SolveError};
use crate::solve::tuning::TUNING;
use crate::state::State;

/// Shapes that differ by less than this share of their size are the same.
const EXACT: f64 = 1e-10;
const SPENT: &str = "its folds still shift from mesh to mesh, and a finer one would take minutes; state solve.shape_error to go on";
pub const TOO_COARSE: &str = "the mesh is too coarse to wrinkle where the cloth is compressed";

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
    /// The estimate of the error that was left, as a root mean square by mass (m).
    pub shape_error: Option<f64>,
    /// The sum of the weighted indicators that cuts can lower (J).
    pub(crate) indicator: f64,
    /// The greatest peak stress of any cloth (N/m).
    pub peak_stress: f64,
    /// The wind's whole force.
    pub(crate) air: Vec3,
    /// The result that is sought, or zero if none is.
    pub(crate) sought: f64,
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
    /// What the mesh adapts to, if it does.
    pub(crate) fn wanted_error(&self, state: &State) -> Option<f64> {
        self.shape_error_of(state).filter(|_| self.mesh_level.is_none())
    }

    /// Whether an equilibrium of cubic triangles bears a compression that finer ones would shed by wrinkling.
    pub(crate) fn misses_wrinkles(&self, state: &State) -> bool {
        self.shape_error_of(state).is_some_and(|wanted| Marks::new(state, wanted).misses_wrinkles)
    }

    fn shape_error_of(&self, state: &State) -> Option<f64> {
        state.model.0.curving.as_ref().filter(|_| self.is_static())?;
        self.shape_error.or_else(|| state.default_error())
    }
}

impl Adaptation {
    pub fn shape_error(&self) -> Option<f64> {
        self.levels.last()?.shape_error
    }

    /// The estimate for a `state` that the last mesh has reached. What slid or yielded in earlier load steps did so on their meshes, and keeps their error.
    pub fn whole_error(&self, state: &State) -> Option<f64> {
        let last = self.shape_error().filter(|_| self.coarser.is_none())?;
        let has_memory = [state.contact.friction_work, state.bending_loss, state.law_loss] != [0.0; 3];
        let steps = self.levels.chunk_by(|a, b| a.step == b.step).filter(|_| has_memory);
        Some(steps.filter_map(|levels| levels.last()?.shape_error).fold(last, f64::max))
    }

    /// The error that the mesh leaves in a result, given its `change` from one mesh to the next. It is the last change, which an error that halves would
    /// leave. One change may be small by chance, so it is at least half of the one before.
    pub fn error_in(&self, change: impl Fn(&MeshLevel, &MeshLevel) -> f64) -> Option<f64> {
        let levels = self.levels.chunk_by(|a, b| a.step == b.step).next_back()?;
        let changes = levels.windows(2).rev().map(|pair| change(&pair[0], &pair[1]));
        changes
            .zip([1.0, 0.5])
            .map(|(change, share)| change * share)
            .reduce(f64::max)
            .filter(|_| self.coarser.is_none())
    }

    /// The error that the mesh leaves in the result that is sought.
    pub fn sought_error(&self) -> Option<f64> {
        self.error_in(|a, b| (b.sought - a.sought).abs())
    }

    /// Whether the result that is sought has settled. That takes two changes, since two rough meshes may agree by chance.
    pub fn has_sought(&self, settings: &Settings) -> bool {
        let errors = settings.sought.zip(self.sought_error());
        self.levels.len() > 2 && errors.is_some_and(|(sought, error)| error <= sought.error)
    }

    /// Takes note of an equilibrium, given the load step and the iterations so far. Returns the start on the next mesh, if there is to be one.
    pub fn next_mesh(&mut self, state: &State, settings: &Settings, counts: [usize; 2]) -> Option<State> {
        let before = self.coarser.take();
        let Some(wanted) = settings.wanted_error(state) else { return self.stiffened(state) };
        let marks = Marks::new(state, wanted);
        let change = before.as_ref().map(|before| state.distance_from(before));
        let is_stiffened = before.is_some_and(|before| before.x.len() == state.x.len());
        self.add_level((state, settings), &marks, change, is_stiffened, counts);
        if is_stiffened && self.shortfall.is_some() {
            return self.stiffened(state);
        }
        // A solve that has taken over another's mesh has its work behind it too.
        let was_spent =
            self.shortfall.take().is_some_and(|reason| reason.starts_with(SPENT)) && self.levels[0].step == 0;
        let is_near = self.shape_error().is_some_and(|error| error <= wanted) || self.has_sought(settings);
        let is_met = is_near && !marks.misses_wrinkles;
        if is_met && !state.is_too_soft() {
            return None;
        }
        let is_spent =
            settings.shape_error.is_none() && state.model.0.is_worn() && (was_spent || self.is_spent(state));
        match if is_spent { Err(SPENT.into()) } else { self.finer(state, &marks, settings.max_unknowns) } {
            Ok(finer) => {
                self.coarser = Some(state.clone());
                return Some(finer);
            }
            Err(mut reason) => {
                reason.extend(marks.misses_wrinkles.then(|| format!("; {TOO_COARSE}")));
                self.shortfall = Some(reason).filter(|_| !is_met);
            }
        }
        self.stiffened(state)
    }

    /// Records a mesh's equilibrium, which has moved by `change` from the one before. A mesh that `is_stiffened` has the same triangles as that one.
    fn add_level(
        &mut self,
        (state, settings): (&State, &Settings),
        marks: &Marks<'_>,
        change: Option<f64>,
        is_stiffened: bool,
        [step, iterations]: [usize; 2],
    ) {
        let indicator = marks.reducible();
        let shape_error = match is_stiffened {
            true => self.shape_error().zip(change).map(|(error, change)| error.max(change)),
            false => self.estimate(indicator, change, state),
        };
        let change_before = self.levels.last().and_then(|last| last.change);
        let least = least_error(state, marks.roughness(), [change_before, change]);
        let shape_error = shape_error.map(|error| error.max(least));
        self.levels.push(MeshLevel {
            step,
            unknowns: state.unknowns(),
            iterations,
            change,
            shape_error,
            indicator,
            peak_stress: state.cloths().map(|cloth| cloth.peak_stress().0).fold(0.0, f64::max),
            air: state.aerodynamics().map_or(Vec3::zeros(), |air| air.force),
            sought: settings.sought.map_or(0.0, |sought| (sought.read)(&state.facets())),
        });
    }

    /// Where an equilibrium on triangles that are too soft is solved again from, if there is to be no finer mesh.
    pub fn stiffened(&mut self, state: &State) -> Option<State> {
        let stiffer =
            state.is_too_soft().then(|| state.recut(cuts_of(state, |_, _| 0), state.tautness()).ok())??;
        self.coarser = Some(state.clone());
        Some(stiffer)
    }

    /// The equilibrium to go back to, if it was a finer or a stiffer mesh than that on which the solve of `state` failed.
    pub fn retreat(&mut self, state: &State, error: &SolveError) -> Option<State> {
        let coarser = self.coarser.take_if(|_| error.cause() != Cause::Stopped)?;
        let what = match coarser.x.len() == state.x.len() {
            true => "the run ends on triangles that are too soft for so taut a cloth, since stiffer ones",
            false => "the run ends on the last good mesh, since a finer mesh",
        };
        self.shortfall = Some(format!("{what} failed: {}; {}", error.cause(), error.circumstances));
        Some(coarser)
    }

    fn estimate(&self, indicator: f64, change: Option<f64>, state: &State) -> Option<f64> {
        let last = self.levels.last()?;
        let ratio = if last.indicator > 0.0 { indicator / last.indicator } else { 1.0 };
        // A new load step has the mesh of the last, and energy is quadratic in the error.
        let Some(change) = change else {
            return Some(last.shape_error? * ratio.sqrt()).filter(|_| last.indicator > 0.0);
        };
        // The change before may have been a snap, beside which any other is small.
        let before = self.levels.iter().rev().take(2).map_while(|level| level.change).reduce(f64::min);
        // One change confirms no rate, so the slowest is assumed.
        let is_minute = change <= TUNING.meshes.asymptotic * state.distance_from_rest();
        let growth = (state.unknowns() as f64 / last.unknowns as f64).max(TUNING.meshes.last_growth);
        let slowest = growth.powf(-TUNING.meshes.least_order);
        let unconfirmed = if is_minute { 0.0 } else { slowest };
        let least =
            before.map_or(unconfirmed, |before| (change / before).min(TUNING.meshes.usual_contraction));
        let contraction = ratio.max(least).max(TUNING.meshes.least_contraction).min(slowest);
        // After a snap the shape may stand still, though not where another path would have left it.
        let snap = last.shape_error.filter(|_| before < last.change);
        let after_snap = TUNING.meshes.least_contraction * snap.unwrap_or(0.0);
        Some((change * contraction / (1.0 - contraction)).max(after_snap))
    }

    /// Whether there is an estimate, and a finer mesh that took as many iterations as the last would bring the load step's work past a garment's.
    fn is_spent(&self, state: &State) -> bool {
        let (mut work, mut last) = (0.0, 0.0);
        for (index, level) in self.levels.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| self.levels[before]);
            last =
                (level.unknowns * (level.iterations - before.map_or(0, |before| before.iterations))) as f64;
            // The first mesh's iterations are mostly those of sewing, on a far smaller stand-in.
            work =
                if before.is_some_and(|before| before.step == level.step) { work + last } else { last / 2.0 };
        }
        self.shape_error().is_some() && work + last * self.growth(state) > TUNING.meshes.worn_work
    }

    /// A narrow miss of the default error needs less than the usual.
    fn growth(&self, state: &State) -> f64 {
        let (usual, last) = (TUNING.meshes.growth, TUNING.meshes.last_growth);
        let excess = self.shape_error().zip(state.default_error()).map(|(error, default)| error / default);
        if excess.is_some_and(|excess| excess > 1.0 && excess <= last.powf(TUNING.meshes.least_order)) {
            last
        } else {
            usual
        }
    }

    /// The `state` on the next mesh, which has at most `budget` unknowns. Fails with the reason why there is none.
    fn finer(&self, state: &State, marks: &Marks<'_>, budget: usize) -> Result<State, String> {
        let (unknowns, step) = (state.unknowns() as f64, self.levels.last().map_or(0, |last| last.step));
        if self.levels.iter().filter(|level| level.step == step).count() >= TUNING.meshes.max_meshes {
            return Err(format!("it was not met on {} meshes", TUNING.meshes.max_meshes));
        }
        let mut growth = self.growth(state).min(budget as f64 / unknowns);
        for _ in 0..3 {
            if budget as f64 <= TUNING.meshes.finer * unknowns {
                break;
            }
            if let Some(lack) = memory_for_growth(unknowns, growth) {
                return Err(format!(
                    "the run ends on the last mesh that fits in memory, since a finer one {lack}"
                ));
            }
            let finer = state
                .recut_where_clear(marks.cuts(growth), state.tautness())
                .map_err(|error| error.problem)?;
            let grown = finer.unknowns() as f64 / unknowns;
            match (finer.unknowns() <= budget, grown >= TUNING.meshes.finer) {
                (true, true) => return Ok(finer),
                (true, false) if marks.misses_wrinkles && grown > 1.0 => return Ok(finer),
                (true, false) if growth >= TUNING.meshes.finer.powi(2) => {
                    return Err("the triangles that are in error are as small as the cloth is thick".into());
                }
                (true, false) => break,
                (false, _) => growth *= 0.97 * budget as f64 / finer.unknowns() as f64,
            }
        }
        Err(format!("a finer mesh would have over {budget} unknowns, which is solve.max_unknowns"))
    }

    pub fn warning(&self, settings: &Settings, state: &State) -> Option<String> {
        let Some(wanted) = settings.wanted_error(state) else {
            let is_ignored =
                settings.is_static() && settings.shape_error.is_some() && state.model.0.curving.is_none();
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

/// On a rough mesh, folds are caught by the vertices, and the last two changes may be small. Energy is quadratic in the error, which is then at least this.
fn least_error(state: &State, roughness: f64, [before, change]: [Option<f64>; 2]) -> f64 {
    // Where two meshes agree to rounding, so may be all of the energy.
    if roughness <= TUNING.meshes.smooth || change.is_some_and(|change| change < EXACT * state.space.length) {
        return 0.0;
    }
    let least = TUNING.meshes.of_roughness * roughness.sqrt() * fold_size(state);
    // Folds that have stood still twice are not caught: the roughness is at seams or in contact.
    before.zip(change).map_or(least, |(before, last)| least.min(before.max(2.0 * last)))
}

/// The least bending length, unless the cloth is nearer than that to its rest. Cloth that wrinkles has no folds.
fn fold_size(state: &State) -> f64 {
    let length = |cloth: &CutCloth| cloth.bending_length().unwrap_or(f64::INFINITY);
    let folding = state.model.0.setup.cloths.iter().filter(|cloth| !cloth.wrinkles());
    folding.map(length).reduce(f64::min).map_or(0.0, |length| length.min(state.distance_from_rest()))
}

impl State {
    /// The shape error that its cubic triangles adapt to, unless the scene states one.
    pub(super) fn default_error(&self) -> Option<f64> {
        let model = &self.model.0;
        let moved = TUNING.meshes.of_motion * self.distance_to(&model.start.x);
        let defaults = model.pieces.iter().zip(&model.setup.cloths).filter_map(|(piece, cloth)| {
            let size = piece.curved()?.size();
            let most = TUNING.meshes.of_bending_length * cloth.bending_length().unwrap_or(f64::INFINITY);
            Some(moved.clamp(TUNING.meshes.least_of_size * size, TUNING.meshes.most_of_size * size).min(most))
        });
        defaults.reduce(f64::min)
    }

    /// The corners of the solved surface's facets.
    pub(crate) fn facets(&self) -> Vec<[Vec3; 3]> {
        let facets = self.fine_cloths().flat_map(|cloth| {
            let positions = cloth.positions();
            cloth.mesh().triangles().iter().map(move |corners| corners.map(|vertex| positions[vertex]))
        });
        facets.collect()
    }

    /// With each cubic triangle cut into four.
    pub(crate) fn quartered(&self) -> Result<Self, ModelError> {
        self.recut(cuts_of(self, |_, _| 2), self.tautness())
    }
}

#[test]
fn a_result_has_settled_only_after_two_small_changes() {
    let sought = crate::description::Sought { read: |_| 0.0, error: 0.1 };
    let settings = Settings { sought: Some(sought), ..Settings::equilibrium() };
    let has_settled = |values: &[f64]| {
        let level = |&sought| MeshLevel {
            step: 1,
            unknowns: 0,
            iterations: 0,
            change: None,
            shape_error: None,
            indicator: 0.0,
            peak_stress: 0.0,
            air: Vec3::zeros(),
            sought,
        };
        Adaptation { levels: values.iter().map(level).collect(), ..Adaptation::default() }
            .has_sought(&settings)
    };
    assert!(has_settled(&[1.0, 1.15, 1.1]) && has_settled(&[5.0, 1.0, 1.15, 1.1]));
    assert!(!has_settled(&[1.0, 1.0]) && !has_settled(&[1.0, 1.3, 1.3]) && !has_settled(&[1.0, 1.0, 1.2]));
}
