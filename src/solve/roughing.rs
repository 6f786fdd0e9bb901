//! When a solve on a mesh that is not the last has gone far enough.
//!
//! The last per cent of the energy takes most of a drape's iterations, and the next mesh undoes it. So a solve that only gives that
//! mesh its start ends once it gains much less than the error of its own mesh. Its state has no verdict on stability.

use crate::state::State;

/// The gain is judged over this many iterations.
pub const LAP: usize = 10;

/// A lap that gains this share of the mesh's error in energy gains little.
const LITTLE: f64 = 0.5;
/// Flat triangles have no indicators. The error in a drape's elastic energy is seldom below this share.
const FLAT_ERROR: f64 = 0.05;

impl State {
    /// Whether it is the end of such a solve.
    pub(super) fn is_rough(&self) -> bool {
        self.is_static && self.time > 0.0 && self.stable.is_none() && self.model.0.curving.is_some()
    }

    /// Whether a fall of the energy by `gain` in a [`LAP`] is little beside the error of its mesh.
    pub(super) fn gains_little(&self, gain: f64) -> bool {
        let error = match self.model.0.curving {
            Some(_) => self.cloths().flat_map(|cloth| cloth.indicators()).sum(),
            None => FLAT_ERROR * self.elastic_energy(),
        };
        gain.abs() < LITTLE * error
    }

    pub(super) fn elastic_energy(&self) -> f64 {
        let energies = self.energies();
        ["membrane", "bending"].into_iter().filter_map(|term| energies.term(term)).sum()
    }
}
