//! Potential energy: elements, the terms that they add up to, and assembly.

mod air;
mod assembly;
mod barrier;
mod collapse;
mod contact;
mod damper;
mod dihedral;
mod element;
mod gauge;
mod gauges;
mod hinge;
mod layout;
mod limit;
mod load;
mod local;
mod membrane;
mod plate;
mod potential;
mod set;
mod spring;
#[cfg(test)]
mod tests;
mod wiring;

pub use air::{Air, Gust};
pub use barrier::Barrier;
pub use collapse::Collapse;
pub use contact::{Contact, Expected, Finish, Touch, flat};
pub use damper::History;
pub use dihedral::Fold;
pub use element::Configuration;
pub use gauge::{Gauge, YarnFrame};
pub use hinge::Hinge;
pub use layout::{Layout, Node, Nodes};
pub use limit::YarnLimit;
pub use load::{Keyframes, PointForce, Weight};
pub use membrane::Membrane;
pub use plate::{Plate, Side};
pub use potential::{Potential, Terms};
pub use spring::{Dashpot, Spring};
