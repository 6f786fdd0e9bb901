//! Arithmetic on eight numbers at once, with the widest vector instructions that the processor has.
//!
//! Code that is generic over [`Lanes`] is entered through [`with_lanes`], and must be inlined into it
//! all the way: a function that is left out is compiled without those instructions, and is very slow, unless it
//! [enters](Lanes::enter) them itself.

mod angle;
mod line;
mod lines;
mod real;
mod triple;
mod wide;

pub use angle::atan2;
pub use line::{LANES, Lanes, Line, total, transposed};
pub use lines::Lines;
pub use real::Real;
pub use triple::{Symmetric, Triple};
pub use wide::Widest;
pub(crate) use wide::with_lanes;
