//! A state on a uniformly refined mesh.

use super::current::State;
use crate::discretization::{MeshMap, Model, relax};
use crate::geometry::mesh::Surface;

impl State {
    /// This equilibrium in its [refined](Model::refined) model, with the new vertices on the chords, so that the surface
    /// is the same. Also gives the step that takes them onto the smooth surface.
    pub(crate) fn carried_to(&self, finer: &Model) -> (Self, Vec<f64>) {
        let (coarse, fine) = (&*self.model.0, &*finer.0);
        let state = self.transferred(finer, &MeshMap::of_refinement(coarse, fine));
        let mut smoothing = vec![0.0; state.x.len()];
        for (before, after) in coarse.pieces.iter().zip(&fine.pieces) {
            let positions = self.vertices_of(before);
            let smooth = Surface { positions, ..before.surface.clone() }.refined();
            for (node, smooth) in after.nodes.clone().zip(smooth.positions) {
                for (unknown, smooth) in fine.potential.layout.unknowns(node).zip(&smooth) {
                    smoothing[unknown] = (smooth - state.x[unknown]) * f64::from(state.space.free[unknown]);
                }
            }
        }
        (state, smoothing)
    }

    /// Sets the elements' own unknowns to their best.
    pub(crate) fn relaxed(mut self) -> Option<Self> {
        relax(&self.model.0.potential, &self.space.metric, &mut self.x).ok()?;
        Some(self)
    }
}
