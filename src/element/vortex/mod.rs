//! The vortex lattice: thin lifting surfaces in steady, attached flow (Katz and Plotkin, 2001, chapter 12).
//!
//! Each cell is a ring of constant circulation, and no air crosses the surface at its control point. The last rings shed straight lines along
//! the wind. The force on each bound segment is Kutta and Joukowski's `ρ Γ v × l`, which includes the suction at the leading edge.
//! The forces of a strip that has stalled are then corrected.

mod flow;
mod grid;
mod induction;
mod stall;
mod transpose;

pub use flow::{Flow, Stream};
pub use grid::Grid;
pub use stall::Station;
pub use transpose::Transpose;
