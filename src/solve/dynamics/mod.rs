//! One time step, its ledger, and the tears that follow it.

pub mod control;
pub mod integrator;
pub mod ledger;
pub mod step;
pub mod tearing;
