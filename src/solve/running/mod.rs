//! A whole scene's solve: the run loop, its further seeds and its checks.

pub mod checks;
pub mod journal;
pub mod options;
pub mod scene;
pub mod seeds;
pub mod solution;
