//! Which cloths get cubic triangles, and how finely those are cut at the start.

use std::sync::Arc;

use crate::description::{Cloth, MAX_UNKNOWNS, ModelError, Settings};
use crate::discretization::Model;
use crate::solve::tuning::TUNING;
use crate::state::State;

/// The unknowns of a cubic triangle in a large mesh.
pub const PER_TRIANGLE: f64 = 18.0;

impl Settings {
    /// Whether a cloth gets cubic triangles.
    pub(crate) fn curves(&self, cloth: &Cloth) -> bool {
        cloth.can_curve()
            && (cloth.is_free() || self.remeshes(cloth) || (self.is_static() && self.shape_error.is_some()))
    }

    /// A live page moves the vertices that it was given.
    pub(super) fn remeshes(&self, cloth: &Cloth) -> bool {
        cloth.is_remeshed() && !self.is_endless
    }

    /// For each cloth, whether it gets cubic triangles.
    pub(crate) fn curved_cloths(&self, model: &Model) -> Vec<bool> {
        let cloths = model.0.setup.cloths.iter().zip(&model.0.pieces);
        cloths.map(|(cloth, piece)| self.curves(cloth) && piece.is_sheet()).collect()
    }

    /// A `start` of flat triangles, on the first meshes of cubic ones. A motion's check has coarser ones, if those can be had.
    pub(crate) fn first_meshes(&self, start: &State) -> Result<State, ModelError> {
        let rough = self.is_check.then(|| self.meshes_of(start, true).ok()).flatten();
        rough.map_or_else(|| self.meshes_of(start, false), Ok)
    }

    fn meshes_of(&self, start: &State, is_rough: bool) -> Result<State, ModelError> {
        let (model, mut remeshings, mut cuts) = (&start.model, Vec::new(), Vec::new());
        // A small budget limits refinement, and is no reason to fall back to flat triangles.
        let most = (self.max_unknowns.max(MAX_UNKNOWNS) as f64 / PER_TRIANGLE) as usize;
        for (piece, is_curved) in model.0.pieces.iter().zip(self.curved_cloths(model)) {
            let cloth = &model.0.setup.cloths[piece.index];
            let is_widened = is_rough && is_curved;
            let edge = || if self.remeshes(cloth) { cloth.fine_edge(false) } else { piece.mean_edge() };
            let least = if is_widened { TUNING.following.check_edge * edge() } else { 0.0 };
            let lay = || model.remeshing(piece.index, &start.vertices_of(piece), (least, most));
            let laid =
                ((self.remeshes(cloth) || is_widened) && !piece.frames.is_empty()).then(lay).transpose()?;
            let count = laid.as_ref().map_or(piece.frames.len(), |laid| laid.triangles.len());
            let halvings =
                if self.adapts() { 0 } else { cloth.coarsening } + 2 * self.mesh_level.unwrap_or(0);
            let paths = move |root| (1..1 << halvings).map(move |path| (root, path));
            cuts.push(is_curved.then(|| (0..count).flat_map(paths).collect()));
            remeshings.push(laid.map(Arc::new));
        }
        // Only a mesh that adapts can learn how taut the cloth is, and go on with other triangles.
        start.curved(remeshings, cuts, if self.is_static() || self.adapts() { 1.0 } else { f64::INFINITY })
    }

    /// A cloth of cubic triangles also has a file `NAME_fine.obj`, which must not be another cloth's.
    pub(crate) fn check_fine_names(&self, model: &Model) -> Result<(), ModelError> {
        let names = || model.0.pieces.iter().map(|piece| &piece.name);
        let curved = names().zip(self.curved_cloths(model)).filter(|entry| entry.1);
        let fine = Vec::from_iter(curved.map(|(name, _)| format!("{name}_fine").to_lowercase()));
        names().find(|name| fine.contains(&name.to_lowercase())).map_or(Ok(()), |name| {
            let problem = format!("cloth {name:?} has the name of the file of another cloth's fine mesh");
            Err(ModelError::new(problem, "give it a name that does not end in _fine"))
        })
    }
}
