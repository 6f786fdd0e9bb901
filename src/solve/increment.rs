//! What one step minimises, besides contact.
//!
//! With the integrator's `v = u + α (x − xₙ)` and `a = α (v − v*)`, a time step is the minimum of
//!
//! ```text
//! Φ(x) = V(x) + Σ m |v − v*|²/2 + Σ c |v|²/2α + D(x)
//! ```
//!
//! whose gradient is `m a + c v + ∇V`, plus that of the dampers' `D`. A static step has only `V`.

use super::integrator::backward_difference;
use crate::description::Integrator;
use crate::discretization::{Discretization, Piece};
use crate::element::{Configuration, PastSteps};
use crate::forces::Coefficients;
use crate::numerics::linear::SymmetricMatrix;
use crate::numerics::math::{add_scaled, difference};
use crate::numerics::newton::{Lag, Objective, Value};
use crate::state::State;

#[derive(Clone)]
pub struct Increment<'a> {
    pub from: &'a State,
    model: &'a Discretization,
    pub time: f64,
    pub coefficients: Vec<Coefficients>,
    /// A further `c/h`, per mass.
    extra_drag: f64,
    /// The gradient of the loads' potential, which does not depend on the unknowns.
    load_gradient: Vec<f64>,
    /// A steady force besides the loads, or nothing.
    prop: Vec<f64>,
    imperfect: bool,
    is_unloaded: bool,
    /// Whether the limit on extension acts.
    is_limited: bool,
    barrier_share: f64,
    smoothing: f64,
    /// What the dampers need, if there are any: `α`, `γ`, and the unknowns at two earlier times.
    past_steps: Option<([f64; 2], [Vec<f64>; 2])>,
}

/// The forces on one unknown that come from its motion.
struct Motion {
    unknown: usize,
    energy: f64,
    force: f64,
    stiffness: f64,
}

impl<'a> Increment<'a> {
    /// A step in which the velocities stay as they are and have no effect, as in a static solve.
    pub fn new(from: &'a State, time: f64) -> Self {
        let model = &*from.model.0;
        Self {
            from,
            model,
            time,
            coefficients: from
                .velocity
                .iter()
                .map(|&offset| Coefficients { offset, ..Coefficients::default() })
                .collect(),
            extra_drag: 0.0,
            load_gradient: model.potential.load_gradient(&from.configuration(&from.x, time)),
            prop: Vec::new(),
            imperfect: false,
            is_unloaded: false,
            is_limited: true,
            barrier_share: 1.0,
            smoothing: 1.0,
            past_steps: None,
        }
    }

    pub fn in_time(from: &'a State, time: f64, integrator: Integrator) -> Self {
        let step = time - from.time;
        // Strain rates by Newmark's own rule would ring, so they are BDF2's, which are as accurate.
        let last = if integrator == Integrator::BackwardEuler { 0.0 } else { from.past.step };
        let past_steps = from.model.0.potential.has_dampers().then(|| {
            (backward_difference(step, last), [from.x.clone(), difference(&from.x, &from.past.moved)])
        });
        Self { coefficients: integrator.coefficients(from, step), past_steps, ..Self::new(from, time) }
    }

    /// No time passes, but the dampers feel the velocities, as over an `instant`.
    pub fn instant(from: &'a State, instant: f64) -> Self {
        let past_steps = from.model.0.potential.has_dampers().then(|| {
            let mut earlier = from.x.clone();
            add_scaled(&mut earlier, -instant, &from.velocity);
            (backward_difference(instant, 0.0), [earlier, Vec::new()])
        });
        Self { past_steps, ..Self::new(from, from.time) }
    }

    /// No time passes, and there are no loads and no limit on extension.
    pub fn unloaded(from: &'a State) -> Self {
        Self {
            load_gradient: vec![0.0; from.x.len()],
            is_unloaded: true,
            ..Self::new(from, from.time).unlimited()
        }
    }

    /// No time passes, and `from` is propped up so that it is in balance.
    pub fn balanced(from: &'a State) -> Self {
        let prop = from.model.0.potential.gradient(&from.current());
        Self { load_gradient: vec![0.0; prop.len()], prop, ..Self::new(from, from.time) }
    }

    /// The same step for the cloth with its imperfection.
    pub fn imperfect(self) -> Self {
        Self { imperfect: true, ..self }
    }

    /// The same step with no limit on extension.
    pub fn unlimited(self) -> Self {
        Self { is_limited: false, ..self }
    }

    /// The same step, with barriers that see only a `share` of the strain.
    pub fn within(self, share: f64) -> Self {
        Self { barrier_share: share, ..self }
    }

    /// The same step, with wrinkling membranes smoothed by this `factor` more.
    pub fn smoothed(self, factor: f64) -> Self {
        Self { smoothing: factor, ..self }
    }

    /// There is none if no fabric has a limit.
    pub fn limit_energy(&self, x: &[f64]) -> Option<f64> {
        self.model.potential.limit_energy(&self.at(x))
    }

    /// The same step against a force of `extra_drag` times mass times displacement.
    pub fn dragged(self, extra_drag: f64) -> Self {
        Self { extra_drag, ..self }
    }

    /// The sum of the loads' magnitudes.
    pub fn total_load(&self) -> f64 {
        self.load_gradient.iter().map(|force| force.abs()).sum()
    }

    /// The step that would be taken if no elastic force acted.
    pub fn flight(&self) -> Vec<f64> {
        let flight = |motion: Motion| match self.model.space.mass[motion.unknown] > 0.0 {
            true => -(motion.force + self.load_gradient[motion.unknown]) / motion.stiffness,
            false => 0.0,
        };
        self.motion(&self.from.x).map(flight).collect()
    }

    /// Guesses at a time step: to coast, and to keep the last step's acceleration or, if there was none, to fly freely.
    /// The second follows a turn, and so does not stretch the sheet as coasting does.
    pub fn guesses(&self) -> Vec<Vec<f64>> {
        let coasting = self.from.velocity.iter().map(|velocity| velocity * (self.time - self.from.time));
        let steady = self
            .coefficients
            .iter()
            .zip(&self.from.past.acceleration)
            .map(|(own, &acceleration)| own.displacement(acceleration));
        vec![coasting.collect(), if self.from.past.step > 0.0 { steady.collect() } else { self.flight() }]
    }

    /// Minus the dampers' force on each unknown, or nothing if there are none.
    pub fn damper_gradient(&self, x: &[f64]) -> Vec<f64> {
        if self.past_steps.is_some() { self.model.potential.damper_gradient(&self.at(x)) } else { Vec::new() }
    }

    fn at<'x>(&'x self, x: &'x [f64]) -> Configuration<'x> {
        let plain = self.from.configuration(x, self.time);
        Configuration {
            imperfect: self.imperfect,
            past_steps: self.past_steps.as_ref().map(|([rate, share], [last, earlier])| PastSteps {
                rate: *rate,
                share: *share,
                past: [last, earlier],
            }),
            load_factor: if self.is_unloaded { 0.0 } else { plain.load_factor },
            limited: self.is_limited,
            barrier_share: self.barrier_share,
            smoothing: self.smoothing,
            ..plain
        }
    }

    fn motion(&self, x: &[f64]) -> impl Iterator<Item = Motion> {
        (0..x.len()).map(
            #[inline(always)]
            move |unknown| self.motion_of(unknown, x[unknown] - self.from.x[unknown]),
        )
    }

    #[inline(always)]
    fn motion_of(&self, unknown: usize, moved: f64) -> Motion {
        let (mass, own) = (self.model.space.mass[unknown], &self.coefficients[unknown]);
        let stiffness = mass * self.extra_drag;
        let mut motion =
            Motion { unknown, energy: stiffness * moved * moved / 2.0, force: stiffness * moved, stiffness };
        if own.rate > 0.0 {
            let (drag, velocity) = (self.model.drag[unknown], own.velocity(moved));
            motion.energy +=
                (mass * (velocity - own.coasting).powi(2) + drag * velocity * velocity / own.rate) / 2.0;
            motion.force += mass * own.acceleration(moved) + drag * velocity;
            motion.stiffness += (mass * own.rate + drag) * own.rate;
        }
        motion
    }
}

impl Objective for Increment<'_> {
    fn value(&self, x: &[f64]) -> Value {
        let potentials = self.model.potential.energies(&self.at(x)).into_iter().map(|term| term.1);
        let propped =
            self.prop.iter().zip(x).zip(&self.from.x).map(|((force, to), from)| force * (from - to));
        let motion = self.motion(x).map(|motion| motion.energy).sum();
        Value::sum(potentials.chain([motion, propped.sum(), self.model.potential.dissipation(&self.at(x))]))
    }

    fn linearize(
        &self,
        x: &[f64],
        lag: Option<Lag<'_>>,
        gradient: &mut [f64],
        hessian: &mut SymmetricMatrix,
    ) -> Vec<f64> {
        self.model.potential.linearize(&Configuration { lag, ..self.at(x) }, gradient, hessian);
        add_scaled(gradient, -1.0, &self.prop);
        let mut loads: Vec<_> = self.load_gradient.iter().map(|force| force.abs()).collect();
        let mut stiffnesses = Vec::with_capacity(x.len());
        for Motion { unknown, force, stiffness, .. } in self.motion(x) {
            gradient[unknown] += force;
            stiffnesses.push(stiffness);
            loads[unknown] += force.abs();
        }
        hessian.add_inertia(stiffnesses);
        loads
    }

    fn is_tethered(&self) -> bool {
        self.extra_drag > 0.0 || self.coefficients.first().is_some_and(|own| own.rate > 0.0)
    }

    fn has_kinks(&self) -> bool {
        self.model.pieces.iter().any(Piece::wrinkles)
    }

    fn overshoot(&self, x: &[f64], step: &[f64], gradient: &mut [f64]) {
        self.model.potential.overshoot(&self.at(x), step, gradient);
    }

    fn safe_fraction(&self, x: &[f64], step: &[f64]) -> f64 {
        self.model.potential.safe_fraction(&self.at(x), step)
    }
}
