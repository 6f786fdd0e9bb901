//! One minimisation, as plain data. Every task of a solve is a sequence of these.

use super::iterate::Place;
use crate::forces::{Coefficients, ContactMode};
use crate::numerics::newton::Goal;

#[derive(Clone)]
pub struct Stage {
    pub loads: Loads,
    /// The stage meets a force of this times mass times displacement (1/s²).
    pub drag: f64,
    /// A time step has inertia, and no other stage has.
    pub inertia: Option<Inertia>,
    pub homotopy: Homotopy,
    pub contact: ContactMode,
    pub goal: Goal,
    pub until: Until,
    /// Where it lies on the path of a load step. The iterates of a stage that has no place are not saved.
    pub place: Option<Place>,
}

#[derive(Clone, Copy)]
pub enum Loads {
    /// The scene's loads at this time, or at this share of them in a static solve.
    At(f64),
    /// No loads, and no limit on extension.
    None,
    /// The steady forces that keep the stage's start in balance.
    Balancing,
}

/// How a stage may end short of its goal.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    /// It may not, and fails when its iterations run out.
    Converged,
    /// At its last iterate, when its iterations run out.
    Spent,
    /// After a step of Newton's method that was worth no more than this (J), and lowered the residual.
    Settled(f64),
}

/// The changes to the energy that make a stage easier than the true problem.
#[derive(Clone, Copy)]
pub struct Homotopy {
    /// Whether the rest shape has the cloth's imperfection.
    pub is_imperfect: bool,
    /// Whether the limit on extension acts.
    pub is_limited: bool,
    /// The gap below which the limit's barrier is a parabola.
    pub limit_floor: f64,
    /// The factor on the smoothing of wrinkling membranes.
    pub smoothing: f64,
    /// The factor on the weight and the other dead loads.
    pub load_share: f64,
}

impl Homotopy {
    /// The true problem.
    pub const NONE: Self =
        Self { is_imperfect: false, is_limited: true, limit_floor: 0.0, smoothing: 1.0, load_share: 1.0 };
}

/// How a time step's velocities and accelerations follow from its displacement.
#[derive(Clone)]
pub struct Inertia {
    /// One for each unknown.
    pub coefficients: Vec<Coefficients>,
    /// What the dampers need, if there are any.
    pub rates: Option<StrainRates>,
}

/// The backward difference `α [(xₙ₊₁ − xₙ) − γ (xₙ − xₙ₋₁)]`.
#[derive(Clone)]
pub struct StrainRates {
    pub alpha: f64,
    pub gamma: f64,
    /// `xₙ` and `xₙ₋₁`.
    pub past: [Vec<f64>; 2],
}

impl Stage {
    /// The true problem under these `loads`, with no drag, which must converge.
    pub fn new(loads: Loads, contact: ContactMode, goal: Goal) -> Self {
        Self {
            loads,
            drag: 0.0,
            inertia: None,
            homotopy: Homotopy::NONE,
            contact,
            goal,
            until: Until::Converged,
            place: None,
        }
    }

    /// A stage that prepares a start. It has no friction, and its ties or its drag are given per mass.
    pub fn frictionless(loads: Loads, drag: f64, goal: Goal) -> Self {
        Self { drag, until: Until::Spent, ..Self::new(loads, ContactMode::Frictionless(1.0), goal) }
    }
}
