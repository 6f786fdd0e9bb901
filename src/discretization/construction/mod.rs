//! Puts the cloths and the obstacles together into a model, and checks its start.

mod assemble;
mod cloth;
mod contact;
mod names;
mod nudge;
mod start;

pub use assemble::assemble;
pub use cloth::given;
pub use contact::{refusal, tie_pins};
pub use start::{prepare_start, relax, weld_in_place};
