//! Inexact solves: when one on a mesh that is not the last has gone far enough.
//!
//! The last per cent of the energy takes most of a drape's iterations, and the next mesh undoes it. So a solve that only gives that
//! mesh its start ends once it gains much less than the error of its own mesh. Its state has no verdict on stability.

use crate::numerics::newton::Progress;
use crate::solve::tuning::TUNING;
use crate::state::State;

/// The value and the relative residual of each iteration of a search.
#[derive(Default)]
pub struct Laps(Vec<[f64; 2]>);

impl Laps {
    /// Every half lap, what the last lap has gained. While the residual is above the loads, the indicators show that and not the mesh's error.
    pub fn gain(&mut self, progress: &Progress) -> Option<f64> {
        self.0.push([progress.value, progress.relative_residual]);
        // The search is closing in on a saddle, as a flat sheet under compression is, and must get there to be led off it.
        if progress.shift > 0.0 && progress.relative_residual < TUNING.inexact.at_saddle {
            return None;
        }
        let lap = &self.0[self.0.len().checked_sub(TUNING.inexact.lap + 1)?..];
        (self.0.len().is_multiple_of(TUNING.inexact.lap / 2)
            && lap.iter().any(|&[_, residual]| residual < 1.0))
        .then(|| lap[0][0] - progress.value)
    }
}

impl State {
    /// Whether an inexact solve has ended at this state.
    pub(crate) fn is_inexact(&self) -> bool {
        self.is_static && self.time > 0.0 && self.stable.is_none() && self.model.0.curving.is_some()
    }

    /// Whether a fall of the energy by `gain` in one lap is little beside the error of its mesh.
    pub(crate) fn gains_little(&self, gain: f64) -> bool {
        gain.abs() < TUNING.inexact.little * self.cloths().flat_map(|cloth| cloth.indicators()).sum::<f64>()
    }
}
