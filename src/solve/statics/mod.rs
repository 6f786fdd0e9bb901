//! The path to the equilibrium of one load step on one mesh, and its derivatives.

pub mod adjoint;
pub mod balance;
pub mod direct;
pub mod load_step;
pub mod modes;
pub mod settling;
pub mod snapping;
