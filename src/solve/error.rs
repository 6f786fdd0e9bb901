//! Why a solve has failed, for its user.

use std::fmt;

use super::continuation::failure::StepFailure;
use super::continuation::trace::Iteration;
use crate::state::State;

/// Why a step failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The iterations ran out.
    #[error("Newton's method ran out of iterations; raise solve.max_iterations, or take smaller steps")]
    OutOfIterations,
    /// No step lowered the energy.
    #[error("no step lowers the energy; look for a fold that has closed, or a triangle crushed flat")]
    NoDescent,
    /// A force or a stiffness overflowed.
    #[error("a force or stiffness is not finite; check the sizes of the loads and their units")]
    NotFinite,
    /// The factor did not fit in memory.
    #[error("the Cholesky factor does not fit in memory; use a coarser mesh, or block Jacobi")]
    OutOfMemory,
    /// A move of pins or handles would stretch a yarn past its limit, or crush a triangle flat.
    #[error(
        "the pins or handles cannot move on without stretching a yarn past its limit or crushing a triangle flat; shorten the move"
    )]
    MoveBlocked,
    /// The pins, handles or obstacles move too far in a step.
    #[error(
        "the pins, handles or obstacles move too far for the size of the cloth; check the move's unit, or take more steps"
    )]
    MoveTooLarge,
    /// An obstacle or a pin would push the cloth through something.
    #[error(
        "the cloth is trapped: what moves cannot go on without pushing it through something; shorten the move"
    )]
    Trapped,
    /// A gap closed under the loads alone, with no pin, handle or obstacle moving.
    #[error(
        "the cloth is squeezed until a gap closes; check the loads and their units, and that it fits where it starts"
    )]
    Squeezed,
    /// In a static solve, a cloth slid off what held it, or missed it.
    #[error("the cloth falls or slides away, so it has no equilibrium; add a floor, pins or friction")]
    FallsAway,
    /// A yarn is past its limit on extension before the step, as sewing or a change of mesh may leave it.
    #[error("a yarn is past its limit before the step begins")]
    StartOverstretched,
    /// The lips of a seam could not be drawn together.
    #[error(
        "a seam cannot close; check its sides and direction, and place its panels round what they are to enclose"
    )]
    SeamOpen,
    /// A garment has closed round the wrong part of its wearer.
    #[error(
        "the garment is not worn as it is meant; place each panel nearer to its own part of the body, or give it `on`"
    )]
    WornWrongly,
    /// A static solve went on for long with no gain.
    #[error(
        "Newton's method has stalled; refine the mesh where it is named below, or solve with mode = \"dynamic\""
    )]
    Stalled,
    /// In a static solve, the wind or the pressure keeps the cloth moving.
    #[error(
        "the cloth flutters: the air keeps it from coming to rest; solve with mode = \"dynamic\", or hold it more tautly"
    )]
    Flutters,
    /// A motion gained energy from nothing, though its steps were taken again by backward Euler.
    #[error("the motion has blown up; take shorter steps, or leave out solve.integrator")]
    BlownUp,
    /// What a tear would leave is no valid model.
    #[error("the cloth cannot tear as it must; mend or refine the mesh there, or raise `tear`")]
    CannotTear,
    /// The run was stopped from outside.
    #[error("it was stopped before it had converged")]
    Stopped,
    /// The work so far could not be saved, as on a full disk.
    #[error("its progress cannot be saved; make room on the disk, and resume")]
    Unsaved,
    /// The file of an obstacle's pose has changed or gone since the scene was read.
    #[error("an obstacle's pose has changed or can no longer be read; put its file back, and resume")]
    PoseUnreadable,
    /// Cloth that was sewn or refined intersects, and could not be untangled.
    #[error("the start cannot be untangled; move the cloths clear there, or check their layers")]
    Tangled,
}

impl From<StepFailure> for Cause {
    fn from(failure: StepFailure) -> Self {
        match failure {
            StepFailure::OutOfIterations => Self::OutOfIterations,
            StepFailure::Stalled => Self::Stalled,
            StepFailure::Cycling => Self::Flutters,
            StepFailure::NoDescent | StepFailure::FrictionBegins => Self::NoDescent,
            StepFailure::NotFinite => Self::NotFinite,
            StepFailure::OutOfMemory => Self::OutOfMemory,
            StepFailure::Blocked => Self::MoveBlocked,
            StepFailure::TooFar => Self::MoveTooLarge,
            StepFailure::Trapped => Self::Trapped,
            StepFailure::Escaped => Self::FallsAway,
            StepFailure::Unreadable => Self::PoseUnreadable,
            StepFailure::Cancelled => Self::Stopped,
        }
    }
}

/// The error of a lab test or a study that was stopped from outside.
pub const STOPPED: &str = "it was stopped before it had ended";

/// Why a solve has no start.
#[derive(Clone)]
pub struct Unfinished {
    pub cause: Cause,
    pub circumstances: String,
}

impl Unfinished {
    pub fn new(cause: impl Into<Cause>, circumstances: impl Into<String>) -> Self {
        Self { cause: cause.into(), circumstances: circumstances.into() }
    }
}

/// Where the preparation of a start has stopped, and why. The state may be a stand-in's.
pub type Unready = Box<(State, Unfinished)>;

/// A step that failed even in smaller parts.
#[derive(Clone, thiserror::Error)]
pub struct SolveError {
    pub(super) cause: Cause,
    pub(super) step: usize,
    /// In words: what was tried last, and where the largest unbalanced force was.
    pub(super) circumstances: String,
    pub(super) state: Box<State>,
    pub(super) trace: Vec<Iteration>,
}

impl SolveError {
    /// Why it failed.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// The step that failed, from one.
    pub fn step(&self) -> usize {
        self.step
    }

    /// The last state that met the tolerance, or the start.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Every Newton iteration up to the failure.
    pub fn trace(&self) -> &[Iteration] {
        &self.trace
    }
}

impl fmt::Display for SolveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "step {} failed: {}\n  {}", self.step, self.cause, self.circumstances)
    }
}

/// The trace is left out: it can run to thousands of rows.
impl fmt::Debug for SolveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SolveError({:?}: {self})", self.cause)
    }
}
