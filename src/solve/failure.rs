//! Why a try at a step ends without a state. A smaller try may follow, so this is not yet an error.

use crate::forces::{Contacts, Interruption};
use crate::numerics::newton::Failure;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepFailure {
    OutOfIterations,
    /// The iterations have long brought no gain.
    Stalled,
    /// A force with no potential drives the iterates round and round.
    Cycling,
    NoDescent,
    NotFinite,
    OutOfMemory,
    /// Moving the held unknowns in one go would pass a barrier.
    Blocked,
    /// Moving the held unknowns in one go is too far for a linear prediction.
    TooFar,
    /// What moves cannot go on without passing through something.
    Trapped,
    /// Something has moved off without bound.
    Escaped,
    /// Friction has begun to act, so the equilibrium depends on the path to it.
    FrictionBegins,
    /// An obstacle's pose could not be read.
    Unreadable,
    Cancelled,
}

impl StepFailure {
    /// Of a minimisation with these `contacts`.
    pub fn of(failure: Failure, contacts: &Contacts) -> Self {
        match failure {
            Failure::OutOfIterations => Self::OutOfIterations,
            Failure::NoDescent => Self::NoDescent,
            Failure::NotFinite => Self::NotFinite,
            Failure::OutOfMemory => Self::OutOfMemory,
            Failure::Interrupted => contacts.interruption.map_or(Self::NoDescent, Self::from),
            Failure::Cancelled => Self::Cancelled,
        }
    }
}

impl From<Interruption> for StepFailure {
    fn from(interruption: Interruption) -> Self {
        match interruption {
            Interruption::FrictionBegins => Self::FrictionBegins,
            Interruption::Escaped => Self::Escaped,
        }
    }
}
