//! Which cloths get cubic triangles, and how finely those are cut at the start.

use std::f64::consts::PI;
use std::sync::Arc;

use crate::description::{Cloth, MAX_UNKNOWNS, ModelError, Settings};
use crate::discretization::{Model, Piece};
use crate::element::Node;
use crate::solve::tuning::TUNING;
use crate::state::State;

/// The unknowns of a cubic triangle in a large mesh.
pub const PER_TRIANGLE: f64 = 18.0;
/// Of more pinned vertices than this, only some are compared.
const SAMPLED_PINS: usize = 200;

impl Settings {
    /// Whether a cloth gets cubic triangles.
    pub(crate) fn curves(&self, cloth: &Cloth) -> bool {
        cloth.can_curve()
            && (cloth.is_free() || self.remeshes(cloth) || (self.is_static() && self.shape_error.is_some()))
    }

    /// A live page moves the vertices that it was given.
    fn remeshes(&self, cloth: &Cloth) -> bool {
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
            let parts = self.shorter_edge(model, piece).map_or(1.0, |shorter| (edge / shorter).powi(2));
            let halvings = parts.min(most / count as f64).log2() as usize + 2 * self.mesh_level.unwrap_or(0);
            let paths = move |root| (1..1 << halvings).map(move |path| (root, path));
            cuts.push(is_curved.then(|| (0..count).flat_map(paths).collect()));
            remeshings.push(laid.map(Arc::new));
        }
        // Only a static solve can learn how taut the cloth is, and go on with other triangles.
        start.curved(remeshings, cuts, if self.is_static() { 1.0 } else { f64::INFINITY })
    }

    /// The edge that a first mesh is cut to, if its own may be too long.
    ///
    /// A motion's mesh does not adapt, and a live page keeps the first. A static solve keeps the number of wrinkles that its first mesh has.
    fn shorter_edge(&self, model: &Model, piece: &Piece) -> Option<f64> {
        let cloth = &model.0.setup.cloths[piece.index];
        if !self.is_static() {
            let length = cloth.bending_length().filter(|_| !self.is_endless && is_crumpled(model))?;
            return Some(TUNING.meshes.in_motion * length);
        }
        let size = piece.frames.iter().map(|frame| frame.area).sum::<f64>().sqrt();
        let is_chosen = (cloth.is_free() || self.remeshes(cloth)) && !piece.wrinkles();
        let wavelength = is_chosen.then(|| wavelength(model, piece, size)).flatten()?;
        Some((TUNING.meshes.of_wavelength * wavelength).max(TUNING.meshes.finest_first * size))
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

/// That of the wrinkles in a cloth of this `size` whose pins move apart: `2 √(π L) (B/T)^¼` (Cerda and Mahadevan, 2003).
fn wavelength(model: &Model, piece: &Piece, size: f64) -> Option<f64> {
    let (layout, moved) = (&model.0.potential.layout, model.0.pinned_at(1.0));
    let is_pinned = |&node: &Node| layout.unknowns(node).any(|unknown| !model.0.space.free[unknown]);
    let pinned = Vec::from_iter(piece.nodes.clone().filter(is_pinned));
    let sample = || pinned.iter().step_by(1 + pinned.len() / SAMPLED_PINS);
    let extension = |a: Node, b: Node| {
        let [before, after] =
            [&model.0.start.x, &moved].map(|x| (layout.point(x, a) - layout.point(x, b)).norm());
        after - before
    };
    let most = sample().flat_map(|&a| sample().map(move |&b| extension(a, b))).fold(0.0, f64::max);
    let fabric = piece.fabrics.first().filter(|fabric| fabric.bends() && most > 0.0)?;
    let tension = fabric.stretch[0].min(fabric.stretch[1]) * most / size;
    Some(2.0 * (PI * size).sqrt() * (fabric.bending[0].max(fabric.bending[1]) / tension).powf(0.25))
}
