//! A model at one moment.

use std::fmt;
use std::sync::Arc;

use super::contact::ContactState;
use super::ledger::Ledger;
use super::touch::{Spot, Touch};
use crate::discretization::{Model, Schedule};
use crate::element::Configuration;
use crate::numerics::math::Vec3;
use crate::numerics::newton::Space;

/// A model's positions, velocities and reactions at one moment.
#[derive(Clone)]
pub struct State {
    pub(crate) model: Model,
    /// The model's, with the vertices that handles now hold.
    pub(crate) space: Arc<Space>,
    /// For each handle that holds, its displacement since it took hold.
    pub(crate) handle_moves: Vec<Option<Vec3>>,
    pub(crate) x: Vec<f64>,
    pub(crate) velocity: Vec<f64>,
    /// The supports' force on each unknown.
    pub(crate) reaction: Vec<f64>,
    /// Seconds in a dynamic solve; the share of the loads in a static one.
    pub(crate) time: f64,
    pub(crate) is_static: bool,
    pub(crate) stable: Option<bool>,
    pub(crate) contact: ContactState,
    /// The fields on the triangles, such as the plastic curvature, as the model's `history` lays them out.
    pub(crate) history: Arc<[f64]>,
    /// The energy lost since the start to friction in bending, and in the laws that a program has supplied.
    pub(crate) bending_loss: f64,
    pub(crate) law_loss: f64,
    /// The wind's and the pressure's force on each unknown, or nothing if there is no air.
    pub(crate) air: [Vec<f64>; 2],
    /// Minus the dampers' force on each unknown, or nothing if there are none.
    pub(crate) damping: Vec<f64>,
    pub(crate) past: Past,
    pub(crate) ledger: Ledger,
    pub(crate) touch: Arc<Touch>,
}

/// The time step that led to a state. There is only an acceleration at the start, and after a sudden change.
#[derive(Clone, Default)]
pub(crate) struct Past {
    pub step: f64,
    pub moved: Vec<f64>,
    pub velocity_change: Vec<f64>,
    pub acceleration: Vec<f64>,
    /// Whether it had an impact.
    pub has_landed: bool,
    /// In a static solve, the history that it began with.
    pub history: Arc<[f64]>,
}

impl State {
    pub(crate) fn start(model: &Model, is_static: bool) -> Self {
        Self::start_at(model, is_static, model.0.start.x.clone())
    }

    /// A start at other unknowns than the model's own.
    pub(crate) fn start_at(model: &Model, is_static: bool, x: Vec<f64>) -> Self {
        let mut fresh = Self {
            space: model.0.space.clone(),
            handle_moves: vec![None; model.0.constraints.handles.len()],
            damping: Vec::new(),
            history: vec![0.0; model.0.history.size()].into(),
            law_loss: 0.0,
            bending_loss: 0.0,
            model: model.clone(),
            velocity: if is_static { vec![0.0; x.len()] } else { model.0.start.velocity.clone() },
            air: Default::default(),
            past: Past::default(),
            ledger: Ledger::default(),
            touch: Arc::default(),
            reaction: vec![0.0; x.len()],
            x,
            time: 0.0,
            is_static,
            stable: None,
            contact: ContactState {
                obstacles: model.0.constraints.first_placements(),
                pairs: Arc::default(),
                forces: vec![Vec3::zeros(); model.0.constraints.obstacles.len()],
                gradient: Vec::new(),
                energy: 0.0,
                friction_work: 0.0,
                obstacle_work: 0.0,
                barrier_work: 0.0,
                clearance: 1.0,
            },
        };
        fresh.hold(
            model.0.constraints.handles.iter().map(|handle| is_static || handle.schedule.held.contains(&0.0)),
        );
        fresh.with_first_history()
    }

    /// With the history that it has at the start. A static solve loads sewn cloth from flat: the shape in which its seams were closed
    /// has the kinks of a coarse mesh, which would stay in it as creases.
    pub(crate) fn with_first_history(self) -> Self {
        if self.is_static && self.model.flat().0.start.is_newly_sewn {
            return self;
        }
        Self { bending_loss: 0.0, law_loss: 0.0, ..self.with_history_updated() }
    }

    /// Makes the handles take hold and let go as they are to at `time`. A static solve's always hold.
    pub(crate) fn update_handles(&mut self, schedules: &[Schedule], time: f64) {
        let holds = schedules.iter().map(|schedule| schedule.held.contains(&time));
        if !self.is_static && !holds.clone().eq(self.handle_moves.iter().map(Option::is_some)) {
            self.hold(holds);
        }
    }

    /// If a force jumps within `margin` of now, moves the clock just past that, and forgets the past that it makes useless.
    pub(crate) fn pass_jumps(&mut self, margin: f64) {
        let jumps =
            self.model.0.force_keys().filter(|&(time, jumps)| jumps && (time - self.time).abs() <= margin);
        if let Some(jump) =
            jumps.map(|key| key.0).reduce(f64::max).filter(|_| !self.is_static && self.time > 0.0)
        {
            let after = self.time.max(jump * (1.0 + 1e-11));
            let [earlier, later] = [self.time, after]
                .map(|time| self.model.0.potential.load_energy(&self.configuration(&self.x, time)));
            (self.time, self.past) = (after, Past::default());
            self.ledger.force_work += later - earlier;
        }
    }

    /// `holds` says for each handle whether it does.
    pub(crate) fn hold(&mut self, holds: impl Iterator<Item = bool>) {
        (self.space, self.past) = (self.model.0.space.clone(), Past::default());
        for ((moved, handle), holds) in
            self.handle_moves.iter_mut().zip(&self.model.0.constraints.handles).zip(holds)
        {
            *moved = holds.then(|| moved.unwrap_or_default());
            for &(unknown, _) in handle.support.unknowns.iter().filter(|_| holds) {
                Arc::make_mut(&mut self.space).free[unknown] = false;
            }
        }
        for (&spot, &is_pinned) in &self.touch.pins {
            let unknowns = self.unknowns_of(spot);
            Arc::make_mut(&mut self.space).free[unknowns].fill(!is_pinned);
        }
    }

    pub(crate) fn unknowns_of(&self, (cloth, vertex): Spot) -> std::ops::Range<usize> {
        self.model.0.potential.layout.unknowns(self.model.0.pieces[cloth].node(vertex))
    }

    /// The time of the keyframes at the solve's `time`. A static solve goes through them all.
    pub(crate) fn keyframe_time(&self, time: f64) -> f64 {
        if self.is_static { time * self.model.0.constraints.last_keyframe() } else { time }
    }

    /// Whether a static solve came here with no keyframes and no sliding, either of which could have unloaded the cloth.
    pub(crate) fn has_no_path(&self) -> bool {
        self.model.0.constraints.last_keyframe() == 0.0 && self.contact.friction_work == 0.0
    }

    /// With the history of its mesh's start, so that the next solve is one monotonic loading from there. A coarse mesh that had
    /// yielded too far would otherwise leave its error in every finer one.
    pub(crate) fn with_history_of_start(self) -> Self {
        Self { history: Self::start(&self.model, true).history, bending_loss: 0.0, law_loss: 0.0, ..self }
    }

    /// Ends a step: the material's history moves on to the strains that it has now.
    pub(crate) fn with_history_updated(self) -> Self {
        let (history, [to_friction, in_laws]) = self.model.0.history.after_step(&self.current());
        let (bending_loss, law_loss) = (self.bending_loss + to_friction, self.law_loss + in_laws);
        Self { history: history.into(), bending_loss, law_loss, ..self }
    }

    /// The time in seconds or, in a static solve, the share of the loads that is applied.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Whether the exact Hessian has no negative curvature. Only an equilibrium is checked.
    pub fn is_stable(&self) -> Option<bool> {
        self.stable
    }

    /// The unknowns `x` under the loads of `time`. A static solve scales the loads' last values, but has them all at every pose of a body.
    pub(crate) fn configuration<'a>(&'a self, x: &'a [f64], time: f64) -> Configuration<'a> {
        let share = if self.model.0.constraints.has_poses() { time.ceil() } else { time };
        let (time, load_factor) = if self.is_static { (f64::INFINITY, share) } else { (time, 1.0) };
        Configuration { history: &self.history, ..self.model.0.potential.at(x, time, load_factor) }
    }

    pub(crate) fn current(&self) -> Configuration<'_> {
        self.configuration(&self.x, self.time)
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").field("model", &self.model).field("time", &self.time).finish_non_exhaustive()
    }
}
