//! The material law of one point, which a program can supply.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

/// A material law at one point of a sheet: from strain and history to energy, stress and tangent.
///
/// Everything is in yarn axes, and per area of the rest shape.
///
/// | given to | strain | stress |
/// | --- | --- | --- |
/// | [`Fabric::membrane_law`](crate::Fabric::membrane_law) | Green's `(E₁₁, E₂₂, 2 E₁₂)` | second Piola–Kirchhoff force per width `(N₁, N₂, N₁₂)`, in N/m |
/// | [`Fabric::bending_law`](crate::Fabric::bending_law) | change of curvature `(κ₁₁, κ₂₂, 2 κ₁₂)`, in 1/m | moment per width `(M₁, M₂, M₁₂)`, in N |
///
/// A step is a minimisation, so a law with history is written as an incremental potential (Ortiz and Stainier, 1999):
/// its energy is what would be stored at `strain`, plus what would be lost on the way there from the `history` that the step
/// began with. The drop in that energy when the history is [updated](Self::update) is the ledger's `law_loss`.
///
/// Its [`Debug`] text tells it from other laws when work is resumed, so that should show its constants.
pub trait Law: Debug + Send + Sync + RefUnwindSafe {
    /// The response at a trial strain. It is asked of strains that no step ends at, so it must be defined for all.
    fn respond(&self, strain: [f64; 3], history: &[f64]) -> Response;

    /// How many numbers of history each point has. They start at zero.
    fn history_size(&self) -> usize {
        0
    }

    /// Moves the history on to `strain`. It is called at the start, unless a static solve has just sewn that, and after every solve that is kept: a step, a substep,
    /// or a stage on the path of a static solve with friction. So a law must not depend on how often that is.
    fn update(&self, _strain: [f64; 3], _history: &mut [f64]) {}

    /// While the third strain is smaller than this in size, it is the fabric's linear law, and need not be called.
    #[doc(hidden)]
    fn linear_range(&self) -> f64 {
        0.0
    }
}

/// What a [`Law`] gives at one strain.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Response {
    /// Per rest area (J/m²).
    pub energy: f64,
    /// The energy's gradient by the strain.
    pub stress: [f64; 3],
    /// The stress's derivative by the strain, which is symmetric.
    pub tangent: [[f64; 3]; 3],
}

impl Response {
    /// From an energy and its first two derivatives.
    pub fn new(energy: f64, stress: [f64; 3], tangent: [[f64; 3]; 3]) -> Self {
        Self { energy, stress, tangent }
    }
}

/// A law as a fabric holds it.
#[derive(Clone, Debug)]
pub struct SharedLaw(pub Arc<dyn Law>);

impl PartialEq for SharedLaw {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
