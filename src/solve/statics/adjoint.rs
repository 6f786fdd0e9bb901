//! The derivatives of an equilibrium's readings, on its own mesh and in its own folds.
//!
//! With `R(x, p) = 0` on the free unknowns and a reading `J(x, p)`, one solve of `(∂R/∂x)ᵀ λ = ∂J/∂x` gives
//!
//! ```text
//! dJ/dp = ∂J/∂p − λ · ∂R/∂p
//! ```
//!
//! for every `p`. Those partial derivatives need no solve. Each is a difference at the same `x`, between the model and one that is built from a
//! description with `p` nudged. So they hold for every law and load, and for whatever a card derives from `p`.

use std::sync::Arc;

use crate::description::{ModelError, Setup, require};
use crate::discretization::{Discretization, Model};
use crate::forces::{ContactMode, Contacts, Forces};
use crate::numerics::linear::Order;
use crate::numerics::math::{add_scaled, difference, dot};
use crate::numerics::newton::{Adjoint, Failure, Policy};
use crate::results::ProbeGradient;
use crate::solve::continuation::increment::Increment;
use crate::state::{ContactState, State};

/// The relative nudge of a parameter. A difference errs by about this much, times a hundred in a barrier, and by rounding over this much.
pub const NUDGE: f64 = 3e-7;
/// A nudge that changes the forces by more than this share of them has changed the elements themselves.
const JUMP: f64 = 1e-2;

/// An equilibrium, with the factor of its Jacobian.
pub struct Linearized {
    /// It has the history that its last solve began with, so what was yielding goes on yielding.
    pub(super) state: State,
    forces: Forces,
    pub(super) adjoint: Adjoint,
    pub base: Residual,
}

/// An equilibrium's positions in some model, and `R` there.
pub struct Residual {
    pub state: State,
    gradient: Vec<f64>,
}

pub struct Multipliers {
    values: Vec<f64>,
    /// The reading's derivative by a move of each held unknown.
    pub by_move: Vec<f64>,
    pub has_converged: bool,
}

impl Multipliers {
    /// What the cloth's answer to a nudge adds to the reading.
    pub fn change(&self, base: &Residual, nudged: &Residual) -> f64 {
        -dot(&self.values, &difference(&nudged.gradient, &base.gradient))
    }
}

pub(super) fn refusal(failure: Failure) -> ModelError {
    match failure {
        Failure::Cancelled => ModelError::new(crate::solve::error::STOPPED, "run it again"),
        Failure::OutOfMemory => {
            ModelError::new("the Jacobian's factor does not fit in memory", "use a coarser mesh")
        }
        _ => ModelError::new(
            "the equilibrium's Jacobian cannot be factorised",
            "hold the cloth so that it has one rest",
        ),
    }
}

impl Linearized {
    pub fn new(equilibrium: &State, policy: &Policy, order: Option<Order>) -> Result<Self, ModelError> {
        let earlier =
            Some(&equilibrium.past.history).filter(|history| history.len() == equilibrium.history.len());
        let state = State { history: earlier.unwrap_or(&equilibrium.history).clone(), ..equilibrium.clone() };
        let (mut forces, increment) = (Forces::new(&state.model.0), Increment::at_rest(&state, state.time));
        // With no slip behind it, every pair sticks.
        let stuck = State {
            contact: ContactState { pairs: Arc::default(), ..state.contact.clone() },
            ..state.clone()
        };
        let begun = forces.contact.begin(&stuck, ContactMode::Ordinary(0.0));
        require(begun.is_ok(), "the cloth has left the scene", "hold it")?;
        forces.begin_solve(&state, state.time, &increment.coefficients);
        let adjoint = Adjoint::new((&state.space, policy, order), &increment, &mut forces, &state.x)
            .map_err(refusal)?;
        forces.transpose();
        Ok(Self { base: Residual::of(state.clone()), state, forces, adjoint })
    }

    pub fn solve(&self, slope: &ProbeGradient) -> Result<Multipliers, ModelError> {
        let (forces, free) = (&self.forces, &self.state.space.free);
        let transposed = |weights: &[f64], sums: &mut [f64]| forces.add_transposed(weights, sums);
        let mut gradient = if slope.x.is_empty() { vec![0.0; free.len()] } else { slope.x.clone() };
        if !slope.reaction.is_empty() {
            let held = Vec::from_iter(
                slope.reaction.iter().zip(free).map(|(entry, &free)| entry * f64::from(!free)),
            );
            add_scaled(&mut gradient, 1.0, &self.adjoint.times(&transposed, &held));
        }
        if !slope.wind.is_empty() {
            forces.add_wind_slope(&slope.wind, &mut gradient);
        }
        if let Some((obstacle, axis)) = slope.obstacle {
            forces.contact.add_force_slope(obstacle, axis, &mut gradient);
        }
        let (values, has_converged) = self.adjoint.solve(&transposed, &gradient).map_err(refusal)?;
        Ok(Multipliers {
            by_move: difference(&gradient, &self.adjoint.times(&transposed, &values)),
            values,
            has_converged,
        })
    }

    /// The response to what `nudge` does to the description. Fails if that is no model, or is one with other elements.
    pub fn nudged(&self, nudge: &dyn Fn(&mut Setup)) -> Result<Residual, ModelError> {
        let (old, mut setup) = (&self.state.model.0, Setup::clone(&self.state.model.0.setup));
        nudge(&mut setup);
        let has_same_air = old
            .setup
            .cloths
            .iter()
            .zip(&setup.cloths)
            .all(|(a, b)| a.wind == b.wind && a.pressure == b.pressure);
        let mut state = State { model: Model(Arc::new(old.nudged(setup)?)), ..self.state.clone() };
        let stretching = move_supports_with_cut(old, &mut state);
        if !has_same_air || stretching > 0.0 {
            Forces::record_loads(&mut state);
        }
        let (response, size) =
            (Residual::of(state), |forces: &[f64]| forces.iter().map(|force| force.abs()).sum::<f64>());
        let scale =
            [&self.base.gradient, &self.state.contact.gradient, &self.state.air[0], &self.state.air[1]];
        let scale = scale.map(|values| size(values)).iter().sum::<f64>()
            + Increment::at_rest(&self.state, self.state.time).total_load();
        let is_smooth = size(&difference(&response.gradient, &self.base.gradient))
            <= JUMP * scale + stretching
            || scale == 0.0;
        require(
            is_smooth,
            "the least change of it changes the elements",
            "give it a slightly different value",
        )?;
        Ok(response)
    }

    /// The loads on each unknown, and the moves of those that are held.
    pub(super) fn loading(&self) -> [Vec<f64>; 2] {
        let (state, model) = (&self.state, &self.state.model.0);
        let mut moves = difference(&state.x, &model.start.x);
        moves.iter_mut().zip(&state.space.free).for_each(|(moved, &free)| *moved *= f64::from(!free));
        [state.loads(), moves]
    }

    /// By what share the loads and moves may change before the softest mode has no stiffness.
    pub fn buckling_margin(mut self) -> Result<f64, ModelError> {
        let (state, [loads, moves]) = (&self.state, self.loading());
        let increment = Increment::at_rest(state, state.time);
        self.adjoint
            .buckling_margin(&increment, &mut self.forces, &state.x, [&loads, &moves])
            .map_err(refusal)
    }
}

/// Moves what is held in a nudged `state` as far as its cut has moved from the `old` one. Returns a bound on the forces of that move, which
/// the stiffness of the cloth makes large.
fn move_supports_with_cut(old: &Discretization, state: &mut State) -> f64 {
    let (new, mut stretching) = (state.model.clone(), 0.0);
    for (before, after) in old
        .pieces
        .iter()
        .zip(&new.0.pieces)
        .filter(|pair| pair.0.surface.positions != pair.1.surface.positions)
    {
        for (node, (from, to)) in
            before.nodes.clone().zip(before.surface.positions.iter().zip(&after.surface.positions))
        {
            for (axis, unknown) in old.potential.layout.unknowns(node).enumerate() {
                state.x[unknown] += (to[axis] - from[axis]) * f64::from(!state.space.free[unknown]);
            }
        }
        let stiffest = before.fabrics.iter().flat_map(|fabric| fabric.stretch).fold(0.0, f64::max);
        stretching += NUDGE * stiffest * state.space.length * before.nodes.len() as f64;
    }
    stretching
}

impl Residual {
    /// Friction's forces are left out, since no nudge changes them while the positions stay.
    fn of(mut state: State) -> Self {
        state.contact = Contacts::barriers_of(&state);
        let mut gradient = state.model.0.potential.gradient(&state.current());
        for (sign, part) in [(1.0, &state.contact.gradient), (-1.0, &state.air[0]), (-1.0, &state.air[1])] {
            add_scaled(&mut gradient, sign, part);
        }
        state.reaction =
            gradient.iter().zip(&state.space.free).map(|(entry, &free)| entry * f64::from(!free)).collect();
        Self { state, gradient }
    }
}
