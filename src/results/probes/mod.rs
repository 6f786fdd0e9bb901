//! The quantities that a run follows, and their gradients.

pub mod gradient;
pub mod probe;
pub mod row;
pub mod shadow;
pub mod side;
