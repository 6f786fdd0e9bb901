//! Arithmetic, threads, sparse systems and Newton's method. Nothing here knows of cloth.

pub mod effort;
pub mod lanes;
pub mod linear;
pub mod math;
pub mod memory;
pub mod newton;
pub mod parts;
pub mod sorting;
pub mod threads;
