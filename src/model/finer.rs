//! A model on a finer mesh, and a state carried over to it.

use super::{Cloth, Model, ModelError, State, build};
use crate::math::Vec3;
use crate::mesh::Surface;

impl Model {
    /// With each triangle cut into four. Springs that are cloth stay as they are.
    pub(crate) fn refined(&self) -> Result<Self, ModelError> {
        self.with_sheets(|cloth| cloth.refine += 1)
    }

    /// With no imperfections.
    pub(crate) fn perfect(&self) -> Result<Self, ModelError> {
        if self.0.has_imperfection {
            self.with_sheets(|cloth| cloth.imperfection = None)
        } else {
            Ok(self.clone())
        }
    }

    fn with_sheets(&self, change: fn(&mut Cloth)) -> Result<Self, ModelError> {
        let (description, mut cloths) = (&self.0.description, self.0.description.cloths.clone());
        cloths
            .iter_mut()
            .zip(&self.0.pieces)
            .filter(|(_, piece)| !piece.membrane.is_empty())
            .for_each(|(cloth, _)| change(cloth));
        Self::with_obstacles(cloths, description.obstacles.clone(), description.gravity)
    }
}

impl State {
    /// This equilibrium in its [refined](Model::refined) model, with the new vertices on the chords, so that the surface
    /// is the same. Also gives the step that takes them onto the smooth surface.
    pub(crate) fn carried_to(&self, finer: &Model) -> Option<(Self, Vec<f64>)> {
        let (coarse, fine) = (&*self.model.0, &*finer.0);
        let (mut state, mut smoothing) = (Self::start(finer, true), vec![0.0; fine.start.len()]);
        for (before, after) in coarse.pieces.iter().zip(&fine.pieces) {
            let positions =
                before.nodes.clone().map(|node| coarse.potential.layout.point(&self.x, node)).collect();
            let deformed = Surface { positions, ..before.surface.clone() };
            let middles = deformed
                .edges
                .iter()
                .map(|edge| deformed.positions[edge.ends[0]] + deformed.along(edge) / 2.0);
            let flat: Vec<Vec3> = deformed.positions.iter().copied().chain(middles).collect();
            for ((node, flat), smooth) in
                after.nodes.clone().zip(flat).zip(deformed.refined().ok()?.positions)
            {
                for (axis, unknown) in fine.potential.layout.unknowns(node).enumerate() {
                    state.x[unknown] = flat[axis];
                    smoothing[unknown] = (smooth[axis] - flat[axis]) * f64::from(state.space.free[unknown]);
                }
            }
        }
        (state.time, state.grips, state.bearing.obstacles) =
            (self.time, self.grips.clone(), self.bearing.obstacles.clone());
        Some((state, smoothing))
    }

    /// Sets the elements' own unknowns to their best.
    pub(crate) fn relaxed(mut self) -> Option<Self> {
        build::relax(&self.model.0.potential, &self.space.metric, &mut self.x).ok()?;
        Some(self)
    }
}
