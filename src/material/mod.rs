//! Materials: laws from strain to stress, the constants and curves of a fabric, and the cards that state them.

mod bending;
mod cantilever;
mod card;
mod convert;
mod curve_file;
mod curve_keys;
mod curves;
mod dials;
mod display;
mod fabric;
mod inputs;
mod lab_sheet;
mod law;
mod laws;
mod membrane;
mod recording;
mod sheet_curves;
mod spline;
mod tension_field;
#[cfg(test)]
mod tests;

pub use card::{BASE_KEY, Card, card_of, read_card, read_fabric};
pub use curve_file::read_tensile_curve;
pub use curves::{LEAST_RECOVERY, Measure, Rows};
pub use fabric::{Fabric, FabricConstants};
pub use inputs::{Input, inputs};
pub use lab_sheet::GF_PER_CM;
pub use law::{Law, Response, SharedLaw};
pub use membrane::MembraneLaw;
pub use recording::Recording;
pub use spline::Spline;
pub use tension_field::{Relaxed, TensionField};
