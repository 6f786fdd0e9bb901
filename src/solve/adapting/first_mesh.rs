//! Which cloths get cubic triangles, and how finely those are cut at the start.

use crate::description::{Cloth, ModelError, Settings};
use crate::discretization::{Model, Piece};
use crate::geometry::mesh::Cuts;
use crate::solve::tuning::TUNING;

/// The unknowns of a cubic triangle in a large mesh.
const PER_TRIANGLE: f64 = 18.0;

impl Settings {
    /// Whether a cloth gets cubic triangles.
    pub(crate) fn curves(&self, cloth: &Cloth) -> bool {
        cloth.can_curve() && (cloth.is_free() || (self.is_static() && self.shape_error.is_some()))
    }

    /// The cuts that each cloth starts with, unless it keeps flat triangles.
    pub(crate) fn first_cuts(&self, model: &Model) -> Vec<Option<Cuts>> {
        let cloths = model.0.setup.cloths.iter().zip(&model.0.pieces);
        let cuts = cloths.map(|(cloth, piece)| {
            let halvings = self.halvings_in_motion(model, cloth, piece) + 2 * self.mesh_level.unwrap_or(0);
            let paths = move |root| (1..1 << halvings).map(move |path| (root, path));
            (self.curves(cloth) && piece.is_sheet())
                .then(|| (0..piece.frames.len()).flat_map(paths).collect())
        });
        cuts.collect()
    }

    /// A motion's mesh does not adapt, so it is cut to the bending length at the start, as far as the budget goes. A live page keeps the first.
    fn halvings_in_motion(&self, model: &Model, cloth: &Cloth, piece: &Piece) -> usize {
        let Some(length) =
            cloth.bending_length().filter(|_| !self.is_static() && !self.is_endless && is_crumpled(model))
        else {
            return 0;
        };
        let room = self.max_unknowns as f64 / (PER_TRIANGLE * piece.frames.len() as f64);
        (piece.mean_edge() / (TUNING.meshes.in_motion * length)).powi(2).min(room).log2().floor() as usize
    }

    /// A cloth of cubic triangles also has a file `NAME_fine.obj`, which must not be another cloth's.
    pub(crate) fn check_fine_names(&self, model: &Model) -> Result<(), ModelError> {
        let names = || model.0.pieces.iter().map(|piece| &piece.name);
        let curved = names().zip(self.first_cuts(model)).filter(|entry| entry.1.is_some());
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
