//! A state's unknowns, node by node.

use super::current::State;
use crate::discretization::Piece;
use crate::element::Node;
use crate::geometry::collision::Points;
use crate::numerics::math::Vec3;

impl State {
    /// Where a node is.
    pub(crate) fn point(&self, node: Node) -> Vec3 {
        self.model.0.potential.layout.point(&self.x, node)
    }

    /// Where the vertices of a piece's surface are.
    pub(crate) fn vertices_of(&self, piece: &Piece) -> Vec<Vec3> {
        piece.nodes.clone().map(|node| self.point(node)).collect()
    }

    /// The connected part of cloth that a node belongs to.
    pub(crate) fn body_of(&self, node: Node) -> usize {
        self.space.body[self.model.0.potential.layout.unknowns(node).start]
    }

    /// Whether a support holds a node along any axis.
    pub(crate) fn is_held(&self, node: Node) -> bool {
        self.space.free[self.model.0.potential.layout.unknowns(node)].contains(&false)
    }

    /// The supports' force on each unknown, given the `gradient` of the energy.
    pub(crate) fn reaction_to(&self, gradient: &[f64]) -> Vec<f64> {
        gradient.iter().zip(&self.space.free).map(|(&force, &free)| if free { 0.0 } else { force }).collect()
    }

    /// The cloths and the obstacles, as contact sees them.
    pub(crate) fn contact_points(&self) -> Points {
        self.model.0.contact.points(&self.model.0.potential.layout, &self.x, &self.contact.obstacles)
    }

    /// Puts each of contact's points of cloth in its place.
    pub(crate) fn move_contact_points(&mut self, places: &[Vec3]) {
        let model = &self.model.0;
        for (&node, place) in model.contact.nodes.iter().zip(places) {
            self.x[model.potential.layout.unknowns(node)].copy_from_slice(place.as_slice());
        }
    }
}
