//! Values over a cloth: stresses, strains, error indicators and the fit of a garment.

pub mod colouring;
pub mod field;
pub mod fit;
pub mod indicator;
pub mod principal;
