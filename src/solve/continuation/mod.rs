//! The one way to Newton's method. A [`stage::Stage`] says what to minimise, and the [`driver::Driver`] solves it, traces it and offers it to be saved.

pub mod descent;
pub mod driver;
pub mod failure;
pub mod increment;
pub mod iterate;
pub mod log;
pub mod pace;
pub mod prediction;
pub mod sprung;
pub mod stage;
pub mod stall;
pub mod target;
pub mod trace;
