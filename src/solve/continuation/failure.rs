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
    /// Friction has begun to act. The driver returns that as an outcome.
    FrictionBegins,
    /// An obstacle's pose could not be read.
    Unreadable,
    Cancelled,
}

/// What may follow a failure. Every task retreats by this one rule.
#[derive(Clone, Copy, PartialEq)]
pub enum Retreat {
    /// Newton's method is stuck. More drag, a shorter step or the mesh before may do.
    Stuck,
    /// The supports have too far to go, which only a shorter step mends.
    TooLong,
    /// The try has left what can be computed. A shorter step or the mesh before may do.
    Unsound,
    /// A shorter step would end alike, but the mesh before still stands.
    Hopeless,
    /// The solve was stopped from outside, or memory has run out.
    Interrupted,
}

impl StepFailure {
    pub fn retreat(self) -> Retreat {
        match self {
            Self::OutOfIterations | Self::NoDescent | Self::Stalled => Retreat::Stuck,
            Self::TooFar | Self::Blocked => Retreat::TooLong,
            Self::NotFinite | Self::Trapped | Self::FrictionBegins => Retreat::Unsound,
            Self::Escaped | Self::Cycling | Self::Unreadable => Retreat::Hopeless,
            Self::Cancelled | Self::OutOfMemory => Retreat::Interrupted,
        }
    }

    /// Whether a shorter step may succeed where this one failed.
    pub fn allows_shorter_step(self) -> bool {
        !matches!(self.retreat(), Retreat::Hopeless | Retreat::Interrupted)
    }

    /// The failure of a minimisation that had these `contacts`.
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
