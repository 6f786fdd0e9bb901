//! A state on other cubic triangles of the same first meshes.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::current::State;
use super::parting::{Roots, part};
use crate::description::ModelError;
use crate::discretization::{Curving, Discretization, MeshMap, Piece};
use crate::geometry::mesh::{Cuts, Remeshing};
use crate::numerics::math::{add_scaled, difference};

/// Each try gives up a little more where the last one's facets still crossed.
const TRIES: usize = 6;

impl State {
    /// This start, on cubic triangles. `cuts` has those of each cloth that is not to stay flat, and `remeshings` the meshes that some are cut from.
    pub(crate) fn curved(
        &self,
        remeshings: Vec<Option<Arc<Remeshing>>>,
        cuts: Vec<Option<Cuts>>,
        tautness: f64,
    ) -> Result<Self, ModelError> {
        let starts = self.model.0.pieces.iter().map(|piece| self.vertices_of(piece)).collect();
        let mut state =
            self.recut_in(Curving { flat: self.model.clone(), starts, remeshings, cuts, tautness }, TRIES)?;
        // A pin's rim may now pass through triangles that moved.
        state
            .velocity
            .iter_mut()
            .zip(&state.space.free)
            .for_each(|(speed, &is_free)| *speed *= f64::from(is_free));
        Ok(state)
    }

    /// This equilibrium of flat triangles, on cubic ones that are laid on each sheet and are no smaller. None may need more than the `most`.
    pub(crate) fn on_laid_meshes(&self, most: usize) -> Result<Self, ModelError> {
        let (flat, pieces, start) =
            (self.model.curvable()?, &self.model.0.pieces, Self::start(&self.model, true));
        let lay = |piece: &Piece| {
            flat.remeshing(piece.index, &self.vertices_of(piece), (piece.mean_edge(), most)).map(Arc::new)
        };
        let remeshings = pieces
            .iter()
            .map(|piece| piece.is_sheet().then(|| lay(piece)).transpose())
            .collect::<Result<_, _>>()?;
        let starts = pieces.iter().map(|piece| start.vertices_of(piece)).collect();
        let cuts = pieces.iter().map(|piece| piece.is_sheet().then(Cuts::new)).collect();
        self.recut_in(Curving { flat, starts, remeshings, cuts, tautness: 1.0 }, TRIES)
    }

    /// This state of cubic triangles, with other `cuts`.
    pub(crate) fn recut(&self, cuts: Vec<Option<Cuts>>, tautness: f64) -> Result<Self, ModelError> {
        self.recut_in(self.curving_with(cuts, tautness)?, 1)
    }

    fn curving_with(&self, cuts: Vec<Option<Cuts>>, tautness: f64) -> Result<Curving, ModelError> {
        let curving =
            self.model.0.curving.clone().ok_or_else(|| {
                ModelError::new("no cloth has cubic triangles", "leave the mesh to the engine")
            })?;
        Ok(Curving { cuts, tautness, ..curving })
    }

    /// This state on a mesh with these `cuts`, as far as the surface can be kept clear. In a tight stack the new nodes go onto the old facets, and if that will not do, the old
    /// triangles stay.
    pub(crate) fn recut_where_clear(
        &self,
        cuts: Vec<Option<Cuts>>,
        tautness: f64,
    ) -> Result<Self, ModelError> {
        self.recut_in(self.curving_with(cuts, tautness)?, TRIES)
    }

    fn recut_in(&self, mut curving: Curving, tries: usize) -> Result<Self, ModelError> {
        let old = &*self.model.0;
        let (mut faceted, mut kept) = (Roots::new(), Roots::new());
        for _ in 0..tries {
            let model = curving.clone().build()?;
            let mut x = match old.curving {
                Some(_) => self.interpolated_on(&model.0, &faceted),
                None => self.started_on(&model.0, &faceted),
            };
            let Err(crossing) = part(self, &model.0, &mut x) else {
                let state =
                    self.transferred_to(&model, &MeshMap::of_recutting([old, &model.0], |_| false), x);
                let too_large =
                    || ModelError::new("the elements do not fit in memory", "lower solve.max_unknowns");
                return state.relaxed().ok_or_else(too_large);
            };
            // With no place to give up, the next try would be the same.
            if crossing.is_empty() {
                break;
            }
            let near = around(&model.0, &crossing);
            if old.curving.is_some() {
                // A triangle that was to stay has been cut for its neighbours' sake.
                let again = Roots::from_iter(crossing.intersection(&kept).copied());
                kept.extend(crossing.intersection(&faceted).chain(&around(old, &again)));
                self.keep(&kept, &mut curving.cuts);
            } else {
                halve(&model.0, &crossing, &mut curving);
            }
            faceted.extend(near);
        }
        Err(ModelError::new(
            "the new surface could not be kept clear of what it touches",
            "state a finer first mesh",
        ))
    }

    /// Gives some `roots` the cuts that they have now.
    fn keep(&self, roots: &Roots, cuts: &mut [Option<Cuts>]) {
        for (piece, cuts) in self.model.0.pieces.iter().zip(cuts) {
            let (Some(curved), Some(cuts)) = (piece.curved(), cuts) else { continue };
            cuts.retain(|branch| !roots.contains(&(piece.index, branch.0)));
            let cells = curved.mesh.cells.iter().filter(|cell| roots.contains(&(piece.index, cell.root())));
            cells.for_each(|cell| cell.request(0, cuts));
        }
    }

    /// Another model's smooth start, or this one's flat triangles in some roots. Those serve everywhere once it has left its start.
    fn started_on(&self, new: &Discretization, faceted: &Roots) -> Vec<f64> {
        let (models, mut x) = ([&*self.model.0, new], new.pinned_at(self.time));
        let flat = MeshMap::of_recutting(models, |_| false).interpolate(models, &self.x);
        for piece in &new.pieces {
            let homes = piece.curved().into_iter().flat_map(|curved| curved.mesh.homes());
            let nodes = homes
                .filter(|home| self.time > 0.0 || faceted.contains(&(piece.index, home.1)))
                .map(|home| piece.node(home.0));
            let uncurved = piece.nodes.clone().filter(|_| piece.curved().is_none());
            let unknowns = nodes.chain(uncurved).flat_map(|node| new.potential.layout.unknowns(node));
            unknowns
                .filter(|&unknown| new.space.free[unknown])
                .for_each(|unknown| x[unknown] = flat[unknown]);
        }
        x
    }

    /// Its cubic surface at another model's nodes, or its facets in some roots. Both have the same start, so pins stay where they are to the bit.
    fn interpolated_on(&self, new: &Discretization, faceted: &Roots) -> Vec<f64> {
        let models = [&*self.model.0, new];
        let mut x = MeshMap::of_recutting(models, |root| !faceted.contains(&root))
            .interpolate(models, &difference(&self.x, &models[0].start.x));
        add_scaled(&mut x, 1.0, &new.start.x);
        let pinned = new.pinned_at(self.time);
        (0..x.len())
            .filter(|&unknown| !new.space.free[unknown])
            .for_each(|unknown| x[unknown] = pinned[unknown]);
        x
    }

    /// How far its cubic triangles are from those of a `coarser` state, as a root mean square by mass (m).
    pub(crate) fn distance_from(&self, coarser: &Self) -> f64 {
        self.distance_to(&coarser.interpolated_on(&self.model.0, &Roots::new()))
    }
}

/// The `roots`, and all that share a vertex with them.
fn around(model: &Discretization, roots: &Roots) -> Roots {
    let firsts = Vec::from_iter(
        model.pieces.iter().map(|piece| piece.curved().map_or(&piece.surface, |curved| &curved.mesh.first)),
    );
    let corners =
        |&(cloth, root): &(usize, usize)| firsts[cloth].triangles[root].map(|vertex| (cloth, vertex));
    let vertices = BTreeSet::from_iter(roots.iter().flat_map(corners));
    let all =
        (0..firsts.len()).flat_map(|cloth| (0..firsts[cloth].triangles.len()).map(move |root| (cloth, root)));
    all.filter(|root| corners(root).iter().any(|vertex| vertices.contains(vertex))).collect()
}

/// A laid mesh has no facets in common with the one that was given, and follows that only by having smaller ones in these `roots`.
fn halve(model: &Discretization, roots: &Roots, curving: &mut Curving) {
    for (piece, cuts) in model.pieces.iter().zip(&mut curving.cuts) {
        let (Some(curved), Some(cuts)) = (piece.curved().filter(|curved| curved.laid.is_some()), cuts) else {
            continue;
        };
        let cells = curved.mesh.cells.iter().filter(|cell| roots.contains(&(piece.index, cell.root())));
        cells.for_each(|cell| cell.request(1, cuts));
    }
}
