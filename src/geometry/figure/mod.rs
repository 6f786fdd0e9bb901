//! Human figures: what is found in a mesh of one, and a mesh that is made from measurements.

mod anatomy;
mod mannequin;
mod parting;

pub use anatomy::{Figure, LEVELS, Limb};
pub use mannequin::{MEASURED_AT, USUAL_GIRTHS, mannequin};
