//! A side or a hem, as a probe follows it.

use crate::description::SideReading;
use crate::element::Node;
use crate::numerics::math::Vec3;
use crate::results::ClothState;
use crate::state::State;

/// The cloths' sides of one name.
pub struct Side<'a> {
    /// Each with its length at rest.
    edges: Vec<([Node; 2], f64)>,
    state: &'a State,
}

impl<'a> Side<'a> {
    /// `name` may be led by a panel's, as in `"front.hem"`.
    pub fn of(cloths: &[ClothState<'a>], name: &str) -> Option<Self> {
        let mut edges = Vec::new();
        for ClothState { piece, .. } in cloths {
            let lines = piece.sides.iter().filter(|(names, _)| names[1] == name || names.join(".") == name);
            let of_piece = std::collections::BTreeSet::from_iter(lines.flat_map(|side| &side.1));
            let length =
                |&[a, b]: &[usize; 2]| (piece.surface.positions[a] - piece.surface.positions[b]).norm();
            edges.extend(of_piece.into_iter().map(|ends| (ends.map(|end| piece.node(end)), length(ends))));
        }
        (!edges.is_empty()).then(|| Self { edges, state: cloths[0].state })
    }

    /// The nodes that make the place that is read, each with its weight.
    pub fn place(&self, reading: SideReading) -> Vec<(Node, f64)> {
        let (nodes, up) = (self.edges.iter().flat_map(|edge| edge.0), self.state.model.0.up());
        let lower =
            |a: &Node, b: &Node| self.state.point(*a).dot(&up).total_cmp(&self.state.point(*b).dot(&up));
        match reading {
            SideReading::Lowest => Vec::from_iter(nodes.min_by(lower).map(|node| (node, 1.0))),
            SideReading::Highest => Vec::from_iter(nodes.max_by(lower).map(|node| (node, 1.0))),
            _ => {
                let whole: f64 = self.edges.iter().map(|edge| edge.1).sum();
                self.edges
                    .iter()
                    .flat_map(|(ends, length)| ends.map(|end| (end, length / (2.0 * whole))))
                    .collect()
            }
        }
    }

    pub fn length(&self) -> f64 {
        self.edges.iter().map(|([a, b], _)| (self.state.point(*a) - self.state.point(*b)).norm()).sum()
    }

    /// The gradient of its length.
    pub fn lengthening(&self) -> impl Iterator<Item = (Node, Vec3)> {
        self.edges.iter().flat_map(|&([a, b], _)| {
            let along = (self.state.point(b) - self.state.point(a)).normalize();
            [(a, -along), (b, along)]
        })
    }
}
