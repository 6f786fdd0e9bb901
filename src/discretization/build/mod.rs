//! From descriptions to an assembled model.

mod air;
mod assemble;
mod attached;
mod batch;
mod bending;
mod cloth;
mod contact;
mod curved;
mod cutting;
mod elastic;
mod given;
mod handles;
mod imperfection;
mod joints;
mod junction;
mod lattice;
mod layers;
mod locking_free;
mod members;
mod membrane;
mod metric;
mod names;
mod parts;
mod pattern;
mod refinement;
mod seams;
mod select;
mod smooth;
mod springs;
mod start;
mod supports;
mod track;
mod wrinkling;

pub use assemble::assemble;
pub use contact::{refusal, tie_pins};
pub use start::{prepare_start, relax, weld_in_place};
