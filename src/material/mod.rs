//! Materials: laws from strain to stress, the constants and curves of a fabric, and the cards that state them.

mod amending;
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
mod stated;
mod tare;
mod tension_field;
#[cfg(test)]
mod tests;

pub use amending::BASE_KEY;
#[cfg(feature = "python")]
pub use card::read_fabric;
pub use card::{Card, base_of, card_of, read_card};
pub use convert::LabSheets;
pub use curve_file::read_tensile_curve;
pub use curve_keys::{curve_of_yarn, source};
pub use curves::{LEAST_RECOVERY, Measure, Rows};
pub use fabric::{Fabric, FabricConstants};
pub use inputs::{Input, inputs};
pub use lab_sheet::{GF_PER_CM, dial_of};
pub use law::{Law, Response, SharedLaw};
pub use membrane::MembraneLaw;
pub use recording::Recording;
pub use spline::Spline;
pub use tare::tared;
pub use tension_field::{Relaxed, TensionField};
