//! A cloth's surface as its user gave it: meshed, cleaned and sewn, with its selections and its sides.

pub mod cutting;
pub mod given;
pub mod joints;
pub mod laid;
mod meshed;
pub mod morphing;
pub mod pattern;
pub mod seams;
pub mod select;
pub mod sides;
pub mod smooth;
