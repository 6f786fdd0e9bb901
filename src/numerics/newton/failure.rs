//! Why a minimisation ends without a minimum.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    OutOfIterations,
    /// No step within the trust region lowers the objective.
    NoDescent,
    NotFinite,
    OutOfMemory,
    /// The interaction or the observer has ended it, for a reason that only it knows.
    Interrupted,
    /// It was cancelled from another thread.
    Cancelled,
}
