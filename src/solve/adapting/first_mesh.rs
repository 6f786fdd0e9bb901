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

    /// A `start` of flat triangles, on the first meshes of cubic ones.
    pub(crate) fn first_meshes(&self, start: &State) -> Result<State, ModelError> {
        let (model, mut remeshings, mut cuts) = (&start.model, Vec::new(), Vec::new());
        let most = self.max_unknowns as f64 / PER_TRIANGLE;
        // A small budget limits refinement, and is no reason to fall back to flat triangles.
        let most_laid = most.max(MAX_UNKNOWNS as f64 / PER_TRIANGLE);
        for (piece, is_curved) in model.0.pieces.iter().zip(self.curved_cloths(model)) {
            let cloth = &model.0.setup.cloths[piece.index];
            let lay = || model.remeshing(piece.index, &start.vertices_of(piece), (0.0, most_laid as usize));
            let laid = (self.remeshes(cloth) && !piece.frames.is_empty()).then(lay).transpose()?;
            let count = laid.as_ref().map_or(piece.frames.len(), |laid| laid.triangles.len());
            let edge = piece.mean_edge() * (piece.frames.len() as f64 / count as f64).sqrt();
            let adapts = self.is_static() && self.mesh_level.is_none();
            let least = if adapts { 0 } else { cloth.coarsening };
            let room = most / count as f64;
            let halvings =
                self.for_error(model, self.halvings_in_motion(model, cloth, edge, room).max(least), room)
                    + 2 * self.mesh_level.unwrap_or(0);
            let paths = move |root| (1..1 << halvings).map(move |path| (root, path));
            cuts.push(is_curved.then(|| (0..count).flat_map(paths).collect()));
            remeshings.push(laid.map(Arc::new));
        }
        // Only a static solve can learn how taut the cloth is, and go on with other triangles.
        start.curved(remeshings, cuts, if self.is_static() { 1.0 } else { f64::INFINITY })
    }

    /// A motion's mesh does not adapt, so its `edge` is cut to the bending length at the start, as far as there is `room` for more triangles.
    /// A live page keeps the first.
    fn halvings_in_motion(&self, model: &Model, cloth: &Cloth, edge: f64, room: f64) -> usize {
        let length =
            cloth.bending_length().filter(|_| !self.is_static() && !self.is_endless && is_crumpled(model));
        length.map_or(0, |length| {
            (edge / (TUNING.meshes.in_motion * length)).powi(2).min(room).log2().floor() as usize
        })
    }

    /// A motion's usual `halvings`, and one more for each halving of its error. Its check has one less or, if there is none to undo, one more.
    fn for_error(&self, model: &Model, halvings: usize, room: f64) -> usize {
        let finer =
            (halvings as f64 - self.looseness(model).log2().round()).min(room.log2().max(halvings as f64));
        let halvings = if self.is_static() || self.is_endless { halvings } else { finer as usize };
        if self.is_check { halvings.abs_diff(1) } else { halvings }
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

/// Whether anything can fold the cloth more sharply than its own weight does.
fn is_crumpled(model: &Model) -> bool {
    let (description, constraints) = (&model.0.setup, &model.0.constraints);
    description.cloths.len()
        + constraints.obstacles.len()
        + constraints.handles.len()
        + constraints.rotations.len()
        > 1
        || description.cloths.iter().any(|cloth| cloth.wind.is_some())
        || constraints.travel.iter().any(|&way| way != 0.0)
}
