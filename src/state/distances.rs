//! How far a state is from another shape, as a root mean square by mass (m).

use super::current::State;
use crate::numerics::math::Vec3;

/// The root mean square of some moves, each of which comes with its mass.
pub fn rms_by_mass(moves: impl Iterator<Item = (f64, Vec3)>) -> f64 {
    let (squares, total) = moves.fold((0.0, 0.0), |(squares, total), (mass, moved)| {
        (squares + mass * moved.norm_squared(), total + mass)
    });
    (squares / total).sqrt()
}

impl State {
    /// The root mean square of the vertices' distance from where they rest. Sewn cloth has no such place, and its start serves.
    pub(crate) fn distance_from_rest(&self) -> f64 {
        let (model, mut rest) = (&*self.model.0, self.model.0.start.x.clone());
        for piece in model.pieces.iter().filter(|piece| !model.setup.cloths[piece.index].is_drawn()) {
            for (node, place) in piece.nodes.clone().zip(&piece.surface.positions) {
                rest[model.potential.layout.unknowns(node)].copy_from_slice(place.as_slice());
            }
        }
        self.distance_to(&rest)
    }

    /// How far the cloths are from their start, on any kind of mesh.
    pub(crate) fn mean_displacement(&self) -> f64 {
        let (model, layout) = (&*self.model.0, &self.model.0.potential.layout);
        let nodes = model.pieces.iter().flat_map(|piece| piece.nodes.clone());
        rms_by_mass(nodes.map(|node| {
            (
                self.space.mass[layout.unknowns(node).start],
                self.point(node) - layout.point(&model.start.x, node),
            )
        }))
    }

    /// The distance of its cubic triangles from other values of its own unknowns.
    pub(crate) fn distance_to(&self, before: &[f64]) -> f64 {
        let (model, layout) = (&*self.model.0, &self.model.0.potential.layout);
        let nodes = model.pieces.iter().flat_map(|piece| {
            piece.nodes.clone().zip(piece.curved().into_iter().flat_map(|curved| &curved.masses))
        });
        rms_by_mass(nodes.map(|(node, &mass)| (mass, self.point(node) - layout.point(before, node))))
    }
}
