//! What a fitter reads of a garment on its body.

mod girths;
mod outline;
mod sheet;
mod worn;

pub use outline::Hemline;
pub use sheet::{FitSheet, Place};
pub use worn::Lever;
