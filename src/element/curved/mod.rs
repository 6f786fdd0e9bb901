//! The cubic shell triangle, after Neunteufel and Schöberl (2019 and 2021), as a minimisation.
//!
//! Its unknowns are the positions of ten nodes, and three slopes on each edge. Its strain and its curvature are quadratic
//! tensor fields, which are held by their values at six material points.

mod barrier;
mod bend;
mod collapse;
mod kinks;
mod membrane;
mod plate;
mod reference;
mod rest;
mod stabilization;
mod stretch;
mod tensors;

pub use barrier::CurvedBarrier;
pub use bend::CurvedSide;
pub use collapse::CurvedCollapse;
pub use membrane::CurvedMembrane;
pub use plate::CurvedPlate;
pub use reference::{ALONG, POINTS, nearest_point, spread};
pub use rest::RestShape;
pub use stabilization::{Stabilization, mean};
