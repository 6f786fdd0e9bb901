//! Whether to trust a result: its health, its warnings, its checks and their verdict.

pub mod check;
pub mod health;
pub mod range;
pub mod unsteadiness;
pub mod verdict;
pub mod warnings;
