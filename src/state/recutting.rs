//! A state on other cubic triangles of the same first meshes.

use super::current::State;
use super::parting::part;
use crate::description::ModelError;
use crate::discretization::{Curving, Discretization, MeshMap};
use crate::geometry::mesh::Cuts;
use crate::numerics::math::{add_scaled, difference};

impl State {
    /// `cuts` has those of each cloth that is not to stay flat. A state of flat triangles must be a start.
    pub(crate) fn recut(&self, cuts: Vec<Option<Cuts>>) -> Result<Self, ModelError> {
        let old = &*self.model.0;
        let starts = || {
            let of_piece = |nodes: std::ops::Range<_>| {
                nodes.map(|node| old.potential.layout.point(&self.x, node)).collect()
            };
            old.pieces.iter().map(|piece| of_piece(piece.nodes.clone())).collect()
        };
        let starts = old.curving.as_ref().map_or_else(starts, |curving| curving.starts.clone());
        let model = Curving { flat: self.model.flat().clone(), starts, cuts }.build()?;
        let mut x =
            if old.curving.is_some() { self.interpolated_on(&model.0) } else { model.0.start.x.clone() };
        if !part(self, &model.0, &mut x) {
            return Err(ModelError::new(
                "the new surface could not be kept clear of what it touches",
                "state a finer first mesh",
            ));
        }
        let state = self.transferred_to(&model, &MeshMap::of_recutting([old, &model.0], false), x);
        state
            .relaxed()
            .ok_or_else(|| ModelError::new("the elements do not fit in memory", "lower solve.max_unknowns"))
    }

    /// Its cubic surface at another model's nodes. Both have the same start, so pins stay where they are to the bit.
    fn interpolated_on(&self, new: &Discretization) -> Vec<f64> {
        let models = [&*self.model.0, new];
        let mut x =
            MeshMap::of_recutting(models, true).interpolate(models, &difference(&self.x, &models[0].start.x));
        add_scaled(&mut x, 1.0, &new.start.x);
        let pinned = new.pinned_at(self.time);
        (0..x.len())
            .filter(|&unknown| !new.space.free[unknown])
            .for_each(|unknown| x[unknown] = pinned[unknown]);
        x
    }

    /// How far its cubic triangles are from those of a `coarser` state, as a root mean square by mass (m).
    pub(crate) fn distance_from(&self, coarser: &Self) -> f64 {
        self.distance_to(&coarser.interpolated_on(&self.model.0))
    }

    /// The same from where they rest.
    pub(crate) fn distance_from_rest(&self) -> f64 {
        let (model, mut rest) = (&*self.model.0, self.x.clone());
        for piece in &model.pieces {
            for (node, place) in piece.nodes.clone().zip(&piece.surface.positions) {
                rest[model.potential.layout.unknowns(node)].copy_from_slice(place.as_slice());
            }
        }
        self.distance_to(&rest)
    }

    /// The same from other values of its own unknowns.
    pub(crate) fn distance_to(&self, before: &[f64]) -> f64 {
        let (model, mut squares, mut total) = (&*self.model.0, 0.0, 0.0);
        for piece in &model.pieces {
            for (node, mass) in piece.nodes.clone().zip(piece.curved.iter().flat_map(|curved| &curved.masses))
            {
                let [now, before] = [&self.x[..], before].map(|x| model.potential.layout.point(x, node));
                (squares, total) = (squares + mass * (now - before).norm_squared(), total + mass);
            }
        }
        (squares / total).sqrt()
    }
}
