use std::fmt;
use std::sync::Arc;

use super::{Model, Schedule};
use crate::collision::{Pair, Placement};
use crate::energy::Configuration;
use crate::math::Vec3;
use crate::newton::Space;

/// A model's positions, velocities and reactions at one moment.
#[derive(Clone)]
pub struct State {
    pub(crate) model: Model,
    /// The model's, with the vertices that handles now hold.
    pub(crate) space: Arc<Space>,
    /// For each handle that holds, its displacement since it took hold.
    pub(crate) grips: Vec<Option<Vec3>>,
    pub(crate) x: Vec<f64>,
    pub(crate) velocity: Vec<f64>,
    /// The supports' force on each unknown.
    pub(crate) reaction: Vec<f64>,
    /// Seconds in a dynamic solve; the share of the loads in a static one.
    pub(crate) time: f64,
    pub(crate) is_static: bool,
    pub(crate) stable: Option<bool>,
    pub(crate) bearing: Bearing,
    /// The permanent set of each triangle that may have friction in bending, and the energy lost to it since the start.
    pub(crate) sets: Arc<[Vec3]>,
    pub(crate) bending_loss: f64,
    /// The wind's and the pressure's force on each unknown, or nothing if there is no air.
    pub(crate) air: [Vec<f64>; 2],
    /// Minus the dampers' force on each unknown, or nothing if there are none.
    pub(crate) damping: Vec<f64>,
    pub(crate) past: Past,
    pub(crate) ledger: Ledger,
}

/// The time step that led to a state. There is only an acceleration at the start, and after a sudden change.
#[derive(Clone, Default)]
pub(crate) struct Past {
    pub step: f64,
    pub moved: Vec<f64>,
    pub sped_up: Vec<f64>,
    pub acceleration: Vec<f64>,
}

/// The work done on the cloths, and their losses other than to friction, since the start of a dynamic solve.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Ledger {
    /// The total energy then.
    pub opening: f64,
    pub support_work: f64,
    pub handle_work: f64,
    pub obstacle_work: f64,
    /// What changes of the forces have added to their potential.
    pub force_work: f64,
    pub wind_work: f64,
    pub pressure_work: f64,
    pub drag_loss: f64,
    pub damping_loss: f64,
    pub tear_loss: f64,
    pub numerical_loss: f64,
}

/// What bears on what.
#[derive(Clone)]
pub(crate) struct Bearing {
    pub obstacles: Vec<Placement>,
    /// In order of their pairs.
    pub holds: Arc<[Hold]>,
    /// Each obstacle's force on the cloths.
    pub forces: Vec<Vec3>,
    /// Minus the contact force on each unknown, or nothing if there is none.
    pub gradient: Vec<f64>,
    /// The barriers'.
    pub energy: f64,
    /// Done against friction since the start.
    pub friction_work: f64,
    /// In the last step: the obstacles' work, and the barriers' last gradient times the motion across them.
    pub obstacle_work: f64,
    pub barrier_work: f64,
    /// The least gap over its range, or one.
    pub clearance: f64,
}

/// A pair in contact.
#[derive(Clone, Copy)]
pub(crate) struct Hold {
    pub pair: Pair,
    pub force: f64,
    /// The elastic part.
    pub slip: Vec3,
}

impl State {
    pub(crate) fn start(model: &Model, is_static: bool) -> Self {
        Self::start_at(model, is_static, model.0.start.clone())
    }

    /// The same, at other unknowns than the model's own.
    pub(crate) fn start_at(model: &Model, is_static: bool, x: Vec<f64>) -> Self {
        let mut unset = Self {
            space: model.0.space.clone(),
            grips: vec![None; model.0.handles.len()],
            damping: Vec::new(),
            sets: vec![Vec3::zeros(); model.0.sets].into(),
            bending_loss: 0.0,
            model: model.clone(),
            velocity: if is_static { vec![0.0; x.len()] } else { model.0.velocity.clone() },
            air: Default::default(),
            past: Past::default(),
            ledger: Ledger::default(),
            reaction: vec![0.0; x.len()],
            x,
            time: 0.0,
            is_static,
            stable: None,
            bearing: Bearing {
                obstacles: model.0.placements(0.0),
                holds: Arc::default(),
                forces: vec![Vec3::zeros(); model.0.courses.len()],
                gradient: Vec::new(),
                energy: 0.0,
                friction_work: 0.0,
                obstacle_work: 0.0,
                barrier_work: 0.0,
                clearance: 1.0,
            },
        };
        unset.hold(model.0.handles.iter().map(|handle| is_static || handle.schedule.held.contains(&0.0)));
        Self { bending_loss: 0.0, ..unset.with_sets_moved() }
    }

    /// Makes the handles take hold and let go as they are to at `time`. A static solve's always hold.
    pub(crate) fn grip(&mut self, schedules: &[Schedule], time: f64) {
        let holds = schedules.iter().map(|schedule| schedule.held.contains(&time));
        if !self.is_static && !holds.clone().eq(self.grips.iter().map(Option::is_some)) {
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
    pub(super) fn hold(&mut self, holds: impl Iterator<Item = bool>) {
        (self.space, self.past) = (self.model.0.space.clone(), Past::default());
        for ((grip, handle), holds) in self.grips.iter_mut().zip(&self.model.0.handles).zip(holds) {
            *grip = holds.then(|| grip.unwrap_or_default());
            for &(unknown, _) in handle.support.unknowns.iter().filter(|_| holds) {
                Arc::make_mut(&mut self.space).free[unknown] = false;
            }
        }
    }

    /// The time of the keyframes at the solve's `time`. A static solve goes through them all.
    pub(crate) fn keyframe_time(&self, time: f64) -> f64 {
        if self.is_static { time * self.model.0.last_keyframe() } else { time }
    }

    /// Ends a step: the friction in bending keeps what it has slipped.
    pub(crate) fn with_sets_moved(self) -> Self {
        let plates = self.model.0.frictional.iter().flat_map(|plates| plates.iter());
        let (mut sets, mut bending_loss) = (self.sets.to_vec(), self.bending_loss);
        for (index, set, loss) in plates.filter_map(|plate| plate.slide(&self.current())) {
            sets[index] = set;
            bending_loss += loss;
        }
        Self { sets: sets.into(), bending_loss, ..self }
    }

    /// The time in seconds or, in a static solve, the share of the loads that is applied.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Whether the exact Hessian has no negative curvature. Only an equilibrium is checked.
    pub fn is_stable(&self) -> Option<bool> {
        self.stable
    }

    /// The unknowns `x` under the loads of `time`. A static solve scales the loads' last values.
    pub(crate) fn configuration<'a>(&'a self, x: &'a [f64], time: f64) -> Configuration<'a> {
        let (time, load_factor) = if self.is_static { (f64::INFINITY, time) } else { (time, 1.0) };
        Configuration { sets: &self.sets, ..self.model.0.potential.at(x, time, load_factor) }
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
