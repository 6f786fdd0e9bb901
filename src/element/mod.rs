//! Potential energy: elements, the terms that they add up to, and assembly.

mod air;
mod assembly;
mod barrier;
mod bending_friction;
mod collapse;
mod contact;
mod curved;
mod damper;
mod dihedral;
mod dof_map;
mod hinge;
mod interface;
mod layout;
mod limit;
mod load;
mod local;
mod material;
mod membrane;
mod plate;
mod potential;
mod rod;
mod spring;
mod strain_operator;
mod strain_operators;
mod strand;
#[cfg(test)]
mod tests;
mod vortex;
mod wind;

pub use air::{Air, PointLoad};
pub use barrier::Barrier;
pub use collapse::Collapse;
pub use contact::{Contact, ContactProperties, Expected, PairModel, flat};
pub use curved::{
    ALONG, CurvedBarrier, CurvedCollapse, CurvedMembrane, CurvedPlate, CurvedSide, POINTS, RestShape,
    Stabilization, mean, nearest_point, spread,
};
pub use dihedral::Fold;
pub use hinge::Hinge;
pub use interface::{Configuration, PastSteps};
pub use layout::{Layout, Node, Nodes};
pub use limit::YarnLimit;
pub use load::{Keyframes, PointForce, Weight};
pub use material::{LawPoint, MaterialPoint};
pub use membrane::Membrane;
pub use plate::{Plate, Side, curvature_map};
pub use potential::{Potential, Terms};
pub use rod::Bend;
pub use spring::{Dashpot, Spring};
pub use strain_operator::{StrainOperator, YarnFrame};
pub use strand::{Strand, StrandLaw};
pub use vortex::{Flow, Grid, Station, Stream, Transpose};
pub use wind::{Gust, WindField};
