//! Why a linear system has no solution.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinearError {
    Indefinite,
    OutOfMemory,
    Cancelled,
}
