//! What one stage minimises, besides contact.
//!
//! With the integrator's `v = u + α (x − xₙ)` and `a = α (v − v*)`, a time step is the minimum of
//!
//! ```text
//! Φ(x) = V(x) + Σ m |v − v*|²/2 + Σ c |v|²/2α + D(x)
//! ```
//!
//! whose gradient is `m a + c v + ∇V`, plus that of the dampers' `D`. A static step has only `V`.

use super::stage::{Homotopy, Loads, Stage, StrainRates};
use crate::discretization::{Discretization, Piece};
use crate::element::{Configuration, PastSteps};
use crate::forces::Coefficients;
use crate::numerics::linear::SymmetricMatrix;
use crate::numerics::math::add_scaled;
use crate::numerics::newton::{Lag, Objective, Value};
use crate::state::State;

#[derive(Clone)]
pub struct Increment<'a> {
    pub from: &'a State,
    model: &'a Discretization,
    pub time: f64,
    pub coefficients: Vec<Coefficients>,
    pub has_inertia: bool,
    pub homotopy: Homotopy,
    /// The stage's drag, per mass.
    drag: f64,
    /// The gradient of the loads' potential, which does not depend on the unknowns.
    load_gradient: Vec<f64>,
    /// A steady force besides the loads, or nothing.
    prop: Vec<f64>,
    is_unloaded: bool,
    rates: Option<StrainRates>,
}

/// The forces on one unknown that come from its motion.
struct Motion {
    unknown: usize,
    energy: f64,
    force: f64,
    stiffness: f64,
}

impl<'a> Increment<'a> {
    /// The potential alone, under the loads of `time`. The velocities stay as they are, and have no effect.
    pub fn at_rest(from: &'a State, time: f64) -> Self {
        Self::loaded(from, Loads::At(time))
    }

    pub fn new(from: &'a State, stage: &Stage) -> Self {
        let mut increment =
            Self { drag: stage.drag, homotopy: stage.homotopy, ..Self::loaded(from, stage.loads) };
        increment.load_gradient.iter_mut().for_each(|force| *force *= stage.homotopy.load_share);
        increment.homotopy.is_limited &= !increment.is_unloaded;
        if let Some(inertia) = stage.inertia.clone() {
            (increment.has_inertia, increment.coefficients, increment.rates) =
                (true, inertia.coefficients, inertia.rates);
        }
        increment
    }

    fn loaded(from: &'a State, loads: Loads) -> Self {
        let (model, none) = (&*from.model.0, || vec![0.0; from.x.len()]);
        let (time, load_gradient, prop) = match loads {
            Loads::At(time) => {
                (time, model.potential.load_gradient(&from.configuration(&from.x, time)), Vec::new())
            }
            Loads::None => (from.time, none(), Vec::new()),
            Loads::Balancing => (from.time, none(), model.potential.gradient(&from.current())),
        };
        Self {
            from,
            model,
            time,
            coefficients: from
                .velocity
                .iter()
                .map(|&offset| Coefficients { offset, ..Coefficients::default() })
                .collect(),
            has_inertia: false,
            homotopy: Homotopy::NONE,
            drag: 0.0,
            load_gradient,
            prop,
            is_unloaded: matches!(loads, Loads::None),
            rates: None,
        }
    }

    /// This energy, with another `homotopy`.
    pub fn with(&self, homotopy: Homotopy) -> Self {
        Self { homotopy, ..self.clone() }
    }

    /// The energy of the limit on extension, if any fabric has one.
    pub fn limit_energy(&self, x: &[f64]) -> Option<f64> {
        self.model.potential.limit_energy(&self.at(x))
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
    pub fn guesses_in_time(&self) -> Vec<Vec<f64>> {
        let coasting = self.from.velocity.iter().map(|velocity| velocity * (self.time - self.from.time));
        let steady = self
            .coefficients
            .iter()
            .zip(&self.from.past.acceleration)
            .map(|(coefficients, &acceleration)| coefficients.displacement(acceleration));
        vec![coasting.collect(), if self.from.past.step > 0.0 { steady.collect() } else { self.flight() }]
    }

    /// Minus the dampers' force on each unknown, or nothing if there are none.
    pub fn damper_gradient(&self, x: &[f64]) -> Vec<f64> {
        if self.rates.is_some() { self.model.potential.damper_gradient(&self.at(x)) } else { Vec::new() }
    }

    fn at<'x>(&'x self, x: &'x [f64]) -> Configuration<'x> {
        let plain = self.from.configuration(x, self.time);
        Configuration {
            imperfect: self.homotopy.is_imperfect,
            past_steps: self.rates.as_ref().map(|StrainRates { alpha, gamma, past: [last, earlier] }| {
                PastSteps { rate: *alpha, share: *gamma, past: [last, earlier] }
            }),
            load_factor: if self.is_unloaded { 0.0 } else { self.homotopy.load_share * plain.load_factor },
            limited: self.homotopy.is_limited,
            limit_floor: self.homotopy.limit_floor,
            smoothing: self.homotopy.smoothing,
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
        let (mass, rule) = (self.model.space.mass[unknown], &self.coefficients[unknown]);
        let stiffness = mass * self.drag;
        let mut motion =
            Motion { unknown, energy: stiffness * moved * moved / 2.0, force: stiffness * moved, stiffness };
        if rule.rate > 0.0 {
            let (drag, velocity) = (self.model.drag[unknown], rule.velocity(moved));
            motion.energy +=
                (mass * (velocity - rule.coasting).powi(2) + drag * velocity * velocity / rule.rate) / 2.0;
            motion.force += mass * rule.acceleration(moved) + drag * velocity;
            motion.stiffness += (mass * rule.rate + drag) * rule.rate;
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
        self.drag > 0.0 || self.coefficients.first().is_some_and(|rule| rule.rate > 0.0)
    }

    fn has_kinks(&self) -> bool {
        // In a time step, inertia bounds the smooth part, and what is left of the model's error is friction in a law that turns round.
        self.model.pieces.iter().any(Piece::wrinkles) || (self.has_inertia && self.model.history.size() > 0)
    }

    fn overshoot(&self, x: &[f64], step: &[f64], gradient: &mut [f64]) {
        self.model.potential.overshoot(&self.at(x), step, gradient);
    }

    fn safe_fraction(&self, x: &[f64], step: &[f64]) -> f64 {
        self.model.potential.safe_fraction(&self.at(x), step)
    }
}
