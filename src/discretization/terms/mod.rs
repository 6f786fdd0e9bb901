//! What each part of a cloth's description adds to a model: nodes, energy terms and constraints.

pub mod air;
pub mod attached;
pub mod batch;
pub mod bending;
pub mod curved;
pub mod elastic;
pub mod handles;
pub mod imperfection;
pub mod junction;
pub mod lattice;
pub mod layers;
pub mod locking_free;
pub mod members;
pub mod membrane;
pub mod metric;
pub mod parts;
pub mod refinement;
pub mod springs;
pub mod stiffening;
pub mod supports;
pub mod track;
pub mod wrinkling;
