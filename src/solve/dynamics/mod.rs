//! One time step, its ledger, and the tears and changes of mesh that follow it.

pub mod control;
pub mod integrator;
pub mod ledger;
pub mod step;
pub mod sudden;
